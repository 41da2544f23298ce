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
    /// How many rows with each content are done. They count as the first ones.
    done: HashMap<String, usize>,
    keys: HashSet<String>,
    /// A row has left the list through the loop's steps.
    has_shrunk: bool,
    /// A row has moved into the ids of another, so they are places.
    has_place_ids: bool,
    /// By key: the rows for which the steps were begun.
    visited: HashMap<String, Vec<Visited>>,
    /// By content: how many looks at the list there had been when it was first seen.
    first_seen: HashMap<String, usize>,
    looks: usize,
    /// How many rows have been dealt with in any way.
    passed: usize,
}

struct Visited {
    entry: Entry,
    look: usize,
    /// It went out of sight through its steps, to another page or for good.
    has_left: bool,
}

/// What a row whose content is new has to do with the visited ones that have its key.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Kinship {
    Other,
    /// Only its change can tell.
    Doubtful,
    Same,
}

fn digits(entry: &Entry) -> String {
    entry
        .values
        .iter()
        .filter(|value| !value.contains("://"))
        .flat_map(|value| value.chars())
        .filter(char::is_ascii_digit)
        .collect()
}

impl Visited {
    fn kinship(&self, entry: &Entry) -> Kinship {
        // Two rows may have one id, as that of their customer. Their figures then differ.
        let may_be_it = self.has_left || digits(entry) == digits(&self.entry);
        let shared = entry.ids.iter().filter(|id| self.entry.ids.contains(id)).count();
        match (entry.ids.len(), self.entry.ids.len()) {
            (0, _) | (_, 0) if may_be_it => Kinship::Doubtful,
            _ if shared == 0 => Kinship::Other,
            (own, _) if shared == own && may_be_it => Kinship::Same,
            _ => Kinship::Doubtful,
        }
    }
}

fn counts(entries: &[Entry]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    entries.iter().for_each(|entry| *counts.entry(entry.content.as_str()).or_default() += 1);
    counts
}

/// Whether a row that `came` is one that has `gone`, with other texts. `last` are the rows that were shown with that one.
fn is_changed(gone: &Entry, came: &Entry, last: &[Entry]) -> bool {
    let shares_id = gone.ids.is_empty() || came.ids.is_empty() || came.ids.iter().any(|id| gone.ids.contains(id));
    let is_renamed = !gone.ids.is_empty()
        && came.ids == gone.ids
        && !gone.key().is_empty()
        && came.key().contains(gone.key())
        && last.iter().all(|other| other.key() != came.key());
    // An id that another row had a moment ago is a place.
    let has_moved =
        came.ids.iter().any(|id| last.iter().any(|other| other.key() != gone.key() && other.ids.contains(id)));
    came.key() == gone.key() && (shares_id || has_moved) || is_renamed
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
        entries.iter_mut().filter(|_| self.only_reads).for_each(|entry| entry.content += &entry.index);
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
        self.looks += 1;
        let keys_before: HashMap<_, _> =
            last.iter().filter(|entry| !entry.ids.is_empty()).map(|entry| (&entry.ids, entry.key())).collect();
        let has_moved = |entry: &Entry| {
            keys_before.get(&entry.ids).is_some_and(|key| *key != entry.key())
                && last.iter().any(|old| old.key() == entry.key())
        };
        self.has_place_ids |= since == Since::Steps && self.shown.iter().any(has_moved);
        self.shown.iter().for_each(|entry| _ = self.first_seen.entry(entry.content.clone()).or_insert(self.looks));
        let more = |of: &HashMap<&str, usize>, than: &HashMap<&str, usize>, mark: &str| {
            of[mark].saturating_sub(than.get(mark).copied().unwrap_or(0))
        };
        let mut came: Vec<_> = self.shown.iter().filter(|entry| more(&after, &before, &entry.content) > 0).collect();
        let mut seen = HashSet::new();
        for gone in last.iter().filter(|entry| since != Since::Paging && seen.insert(&entry.content)) {
            for _ in 0..more(&before, &after, &gone.content).min(self.done.get(&gone.content).copied().unwrap_or(0)) {
                match came.iter().position(|entry| is_changed(gone, entry, &last)) {
                    Some(place) => *self.done.entry(came.remove(place).content.clone()).or_default() += 1,
                    None if since == Since::Steps => {
                        self.has_shrunk = true;
                        self.visited
                            .get_mut(gone.key())
                            .into_iter()
                            .flatten()
                            .for_each(|visited| visited.has_left = true);
                    }
                    None => {}
                }
                if since == Since::Steps && after.contains_key(gone.content.as_str()) {
                    self.done.entry(gone.content.clone()).and_modify(|count| *count -= 1);
                }
            }
        }
        // Where ids are only places, a namesake has moved into that of the row that went.
        let named = |entries: &[Entry], key: &str| entries.iter().filter(|entry| entry.key() == key).count();
        let latest = self
            .visited
            .iter_mut()
            .filter(|_| since == Since::Steps)
            .filter_map(|(key, rows)| Some((key, rows.last_mut()?)));
        for (key, Visited { entry, .. }) in
            latest.filter(|(_, it)| it.look + 1 == self.looks && !it.entry.ids.is_empty())
        {
            let has_stayed = after.get(entry.content.as_str()) >= before.get(entry.content.as_str());
            if has_stayed && named(&self.shown, key) < named(&last, key) {
                self.done.entry(entry.content.clone()).and_modify(|count| *count = count.saturating_sub(1));
                (entry.ids, self.has_shrunk) = (Vec::new(), true);
            }
        }
    }

    /// A row that was in sight together with a visited one is another.
    pub fn kinship(&self, entry: &Entry) -> Kinship {
        let since = self.first_seen.get(&entry.content).copied().unwrap_or(self.looks);
        let earlier = self.visited.get(entry.key()).into_iter().flatten().filter(|visited| visited.look < since);
        let is_renamed = self
            .former_key(entry)
            .is_some_and(|key| !key.is_empty() && entry.key() != key && entry.key().contains(key));
        if is_renamed {
            Kinship::Same
        } else {
            earlier.map(|visited| visited.kinship(entry)).max().unwrap_or(Kinship::Other)
        }
    }

    /// The key of a visited row that left its ids vacant, if this row has come up with them since.
    pub fn former_key(&self, entry: &Entry) -> Option<&str> {
        let since = *self.first_seen.get(&entry.content).filter(|_| !entry.ids.is_empty() && !self.has_place_ids)?;
        let is_it = |it: &&Visited| it.has_left && it.look + 1 < since && it.entry.ids == entry.ids;
        self.visited.values().flatten().find(is_it).map(|visited| visited.entry.key())
    }

    pub fn passed(&self) -> usize {
        self.passed
    }

    /// The steps for a row begin.
    pub fn visit(&mut self, entry: &Entry) {
        let visited = Visited { entry: entry.clone(), look: self.looks, has_left: false };
        self.visited.entry(entry.key().into()).or_default().push(visited);
    }

    /// The rows that are shown and not done, each with how many before it have its mark.
    pub fn waiting(&self) -> impl Iterator<Item = (&Entry, usize)> {
        let (mut equals, mut twins) = (HashMap::<&str, usize>::new(), HashMap::<&str, usize>::new());
        self.shown.iter().filter_map(move |entry| {
            let before = *equals.entry(&entry.content).and_modify(|count| *count += 1).or_default();
            let nth = *twins.entry(&entry.mark).and_modify(|count| *count += 1).or_default();
            let is_done =
                before < self.done.get(&entry.content).copied().unwrap_or(0) || self.kinship(entry) == Kinship::Same;
            (!is_done).then_some((entry, nth))
        })
    }

    /// Whether a row has left the list since this was last asked.
    pub fn take_shrunk(&mut self) -> bool {
        std::mem::take(&mut self.has_shrunk)
    }

    pub fn mark_done(&mut self, entry: &Entry) {
        self.passed += 1;
        *self.done.entry(entry.content.clone()).or_default() += 1;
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
            content: text.to_string(),
            ..Entry::default()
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
    fn a_row_that_comes_back_is_known_by_its_id_and_a_namesake_is_not_taken_for_it() {
        let row = |state: &str, id: &str| Entry {
            values: vec!["Ada".into(), state.into()],
            ids: id.split_whitespace().map(String::from).collect(),
            content: format!("{state} {id}"),
            ..Entry::default()
        };
        for (id, later, kinship) in [
            ("7", "7", Kinship::Same),
            ("7", "9", Kinship::Other),
            ("", "", Kinship::Doubtful),
            ("7", "7 9", Kinship::Doubtful),
        ] {
            let (mut visits, due, back) = (Visits::new(false), row("due", id), row("reminded", later));
            visits.see(vec![due.clone()], Since::Paging);
            visits.mark_done(&due);
            visits.visit(&due);
            visits.see(rows(&["Bo"]), Since::Steps);
            visits.see(vec![back.clone()], Since::Paging);
            assert_eq!(
                (visits.kinship(&back), visits.waiting().count()),
                (kinship, usize::from(kinship != Kinship::Same))
            );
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
