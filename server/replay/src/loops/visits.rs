//! Which rows of a list have been dealt with, while the list shrinks, grows, scrolls and changes.

use std::collections::{HashMap, HashSet};

use mynah_browser::injected_api::Entry;

/// What came between two looks at the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Since {
    Steps,
    Scrolling,
    Paging,
}

#[derive(Default)]
pub struct Visits {
    /// The loop has no steps, so rows change only as the list moves on.
    only_reads: bool,
    shown: Vec<Entry>,
    /// How many rows with each mark are done. They count as the first ones.
    done: HashMap<String, usize>,
    keys: HashSet<String>,
    /// A row has left the list through the loop's steps.
    has_shrunk: bool,
}

fn counts(entries: &[Entry]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    entries.iter().for_each(|entry| *counts.entry(entry.mark.as_str()).or_default() += 1);
    counts
}

impl Visits {
    pub fn new(only_reads: bool) -> Self {
        Self { only_reads, ..Self::default() }
    }

    pub fn shown(&self) -> &[Entry] {
        &self.shown
    }

    /// A place in the list is a part of a row's mark only while no step can move the row.
    pub fn marked(&self, mut entries: Vec<Entry>) -> Vec<Entry> {
        entries.iter_mut().filter(|_| self.only_reads).for_each(|entry| entry.mark += &entry.index);
        entries
    }

    pub fn see(&mut self, now: Vec<Entry>, since: Since) {
        let last = std::mem::replace(&mut self.shown, now);
        let (before, after) = (counts(&last), counts(&self.shown));
        if self.only_reads {
            // In a list with equal rows, one on the next page is another row.
            let has_equals = before.len() < last.len() || after.len() < self.shown.len();
            let is_new_page = since == Since::Paging && has_equals && !self.shown.starts_with(&last);
            self.done.retain(|mark, _| !is_new_page && after.contains_key(mark.as_str()));
            return;
        }
        self.keys.extend(self.shown.iter().map(|entry| entry.key().to_owned()));
        let more = |of: &HashMap<&str, usize>, than: &HashMap<&str, usize>, mark: &str| {
            of[mark].saturating_sub(than.get(mark).copied().unwrap_or(0))
        };
        let mut came: Vec<_> = self.shown.iter().filter(|entry| more(&after, &before, &entry.mark) > 0).collect();
        let mut seen = HashSet::new();
        for gone in last.iter().filter(|entry| since != Since::Paging && seen.insert(&entry.mark)) {
            for _ in 0..more(&before, &after, &gone.mark).min(self.done.get(&gone.mark).copied().unwrap_or(0)) {
                // The same name with other texts is the same row, changed.
                match came.iter().position(|entry| entry.key() == gone.key()) {
                    Some(place) => *self.done.entry(came.remove(place).mark.clone()).or_default() += 1,
                    None => self.has_shrunk |= since == Since::Steps,
                }
                if since == Since::Steps && after.contains_key(gone.mark.as_str()) {
                    self.done.entry(gone.mark.clone()).and_modify(|count| *count -= 1);
                }
            }
        }
    }

    /// The rows that are shown and not done, each with how many before it have its mark.
    pub fn waiting(&self) -> impl Iterator<Item = (&Entry, usize)> {
        let mut earlier = HashMap::<&str, usize>::new();
        self.shown.iter().filter_map(move |entry| {
            let nth = *earlier.entry(&entry.mark).and_modify(|count| *count += 1).or_default();
            (nth >= self.done.get(&entry.mark).copied().unwrap_or(0)).then_some((entry, nth))
        })
    }

    /// Whether a row has left the list since this was last asked.
    pub fn take_shrunk(&mut self) -> bool {
        std::mem::take(&mut self.has_shrunk)
    }

    pub fn mark_done(&mut self, entry: &Entry) {
        *self.done.entry(entry.mark.clone()).or_default() += 1;
    }

    /// Whether a list that was loaded anew can be the one that was left. A filter or an order that the page has lost
    /// would put strangers among the known rows.
    pub fn recognises(&self, now: &[Entry]) -> bool {
        let is_known = |entry: &&Entry| self.keys.contains(entry.key());
        match now.iter().rposition(|entry| is_known(&entry)) {
            Some(last) => now[..last].iter().all(|entry| is_known(&entry)),
            None => self.waiting().next().is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row is its name and, after a colon, its state.
    fn rows(texts: &[&str]) -> Vec<Entry> {
        let entry = |text: &&str| Entry {
            values: text.split(':').map(String::from).collect(),
            mark: text.to_string(),
            index: String::new(),
        };
        texts.iter().map(entry).collect()
    }

    #[test]
    fn each_row_is_visited_once_whether_it_stays_changes_or_goes() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let mut list: Vec<_> =
                (0..random.usize(1..9)).map(|id| (id, format!("{}:open", random.char('a'..='d')))).collect();
            let (total, fate, mut visited, mut visits) = (list.len(), random.u8(..3), Vec::new(), Visits::new(false));
            loop {
                visits.see(rows(&list.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>()), Since::Steps);
                let Some((entry, nth)) = visits.waiting().next().map(|(entry, nth)| (entry.clone(), nth)) else {
                    break;
                };
                visits.mark_done(&entry);
                let place = (0..list.len()).filter(|place| list[*place].1 == entry.mark).nth(nth).unwrap();
                visited.push(list[place].0);
                match fate {
                    0 => _ = list.remove(place),
                    1 => list[place].1 = list[place].1.replace("open", "paid"),
                    _ => {}
                }
            }
            assert_eq!(visited, (0..total).collect::<Vec<_>>());
        }
    }

    #[test]
    fn reading_takes_equal_rows_on_each_page_and_a_shifted_row_once() {
        for (pages, expected) in [([["a", "a"], ["a", "b"]], 4), ([["a", "b"], ["b", "c"]], 3)] {
            let (mut visits, mut taken) = (Visits::new(true), 0);
            for page in pages {
                visits.see(rows(&page), Since::Paging);
                let waiting: Vec<_> = visits.waiting().map(|(entry, _)| entry.clone()).collect();
                waiting.iter().for_each(|entry| visits.mark_done(entry));
                taken += waiting.len();
            }
            assert_eq!(taken, expected);
        }
    }

    #[test]
    fn a_list_that_lost_its_filter_is_not_recognised() {
        let mut visits = Visits::new(false);
        visits.see(rows(&["b", "d"]), Since::Steps);
        assert!(visits.recognises(&rows(&["d", "e"])));
        assert!(!visits.recognises(&rows(&["a", "b", "c", "d"])) && !visits.recognises(&rows(&["x"])));
    }
}
