//! Doing steps for each row of a list, and keeping what was read.

use std::{fs::File, io::Write, ops::Range};

use mynah_model::{ACTING_CAP, List, READING_CAP, ROWS_FILE, RunEvent, Step, Vars, shorten, template};
use serde_json::json;

use crate::{
    filters,
    listing::Walk,
    query,
    runner::Runner,
    stop::{Result, Stop},
    visits::Entry,
};

impl Runner {
    /// `body` are the indexes of the steps inside the loop.
    pub async fn each(&mut self, step: &Step, body: Range<usize>) -> Result<()> {
        let list = step.list.clone().unwrap_or_default();
        let only_reads = self.run.plan.steps[body.clone()].iter().all(|inner| inner.disabled);
        let mut walk = Walk::new(self, step, &list, only_reads);
        if !self.find_list(&mut walk).await? {
            self.skip(step, "It is optional, and its list is not there.");
            return Ok(());
        }
        let (outer, own, mut count) = (self.captured.clone(), self.current, 0);
        let cap = list.cap.unwrap_or(if only_reads { READING_CAP } else { ACTING_CAP });
        'list: loop {
            let waiting = walk.visits.waiting().map(|(entry, nth)| (entry.clone(), nth));
            let waiting: Vec<_> = waiting.take(if only_reads { usize::MAX } else { 1 }).collect();
            if waiting.is_empty() && !self.show_more(&mut walk).await? {
                break;
            }
            for (entry, nth) in &waiting {
                walk.visits.mark_done(entry);
                if !self.is_wanted(&list, entry)? {
                    continue;
                } else if count == cap {
                    return Err(Stop::new(
                        format!("at most {cap} items"),
                        "the list has more",
                        "Those before the cap were done. Raise the cap if there should be more.",
                    ));
                }
                count += 1;
                self.take_up(&list, entry);
                let rows = self.rows;
                if !only_reads {
                    self.emit(RunEvent::ItemStarted {
                        step_id: step.id.clone(),
                        number: count,
                        label: self.redact(&shorten(entry.key(), 80)),
                    });
                    self.item(&mut walk, (entry, *nth), body.clone(), list.first == Some(count)).await?;
                    self.current = own;
                }
                let has_inner_rows =
                    self.run.plan.steps[body.clone()].iter().any(|inner| inner.list.is_some() && !inner.disabled);
                if self.rows == rows && !has_inner_rows {
                    self.keep_row()?;
                }
                self.captured.clone_from(&outer);
                if list.first == Some(count) {
                    break 'list;
                }
            }
            if only_reads && !waiting.is_empty() {
                self.emit(RunEvent::ItemStarted { step_id: step.id.clone(), number: count, label: String::new() });
            }
        }
        self.emit(RunEvent::ActionApplied { step_id: step.id.clone(), action: step.action });
        self.emit(RunEvent::LoopEnded { step_id: step.id.clone(), items: count });
        self.emit(RunEvent::AssertPassed {
            step_id: step.id.clone(),
            details: format!("the list was gone through, and had {count} to do"),
        });
        Ok(())
    }

    fn is_wanted(&self, list: &List, entry: &Entry) -> Result<bool> {
        for filter in &list.filters {
            let text = list
                .fields
                .iter()
                .zip(&entry.values)
                .find(|(field, _)| field.name == filter.field)
                .map_or("", |(_, text)| text);
            let verdict =
                filters::passes(text, filter.test, &template::render(&filter.value, &self.run.vars), &self.run.now);
            let sought = || format!("whether {} in the row of “{}”", self.words(&filter.describe()), entry.key());
            if !verdict.map_err(|why| Stop::new(sought(), why, "Change the loop's filter."))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn take_up(&mut self, list: &List, entry: &Entry) {
        for (field, value) in list.fields.iter().zip(&entry.values) {
            self.run.vars.insert(field.name.clone(), value.clone());
            self.captured.extend((!field.hidden).then(|| (field.name.clone(), value.clone())));
        }
    }

    async fn item(
        &mut self,
        walk: &mut Walk<'_>,
        (entry, nth): (&Entry, usize),
        body: Range<usize>,
        is_last: bool,
    ) -> Result<()> {
        let (step, own) = (walk.step, self.current);
        self.turns += 1;
        let is_alone = walk.visits.shown().iter().filter(|other| other.key() == entry.key()).count() == 1;
        let outer = query::item_of(&step.aim, &self.run.vars);
        let item = json!({"depth": step.depth, "turn": self.turns, "list": walk.list, "key": entry.key(), "mark": entry.mark, "nth": nth, "isAlone": is_alone, "outer": outer});
        self.run.vars.insert(query::item_name(step.depth), item.to_string());
        self.note_new_tabs();
        let (tabs, history) = (self.known_tabs.len(), self.tab.history().await?.0);
        Box::pin(self.steps_in(body)).await?;

        self.current = own;
        self.enter_tab(step).await?;
        // The next item opens tabs of its own, which take these places.
        self.note_new_tabs();
        for tab in self
            .known_tabs
            .split_off(tabs)
            .into_iter()
            .filter_map(|number| self.run.browser.tabs().into_iter().nth(number))
        {
            tab.close().await.ok();
        }
        walk.turned.clear();
        if is_last { Ok(()) } else { self.return_to_list(walk, history).await }
    }

    fn keep_row(&mut self) -> Result<()> {
        let row: Vars = self.captured.iter().map(|(name, value)| (name.clone(), self.redact(value))).collect();
        let path = self.run.home.join(&self.run.folder).join(ROWS_FILE);
        let written = File::options()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(format!("{}\n", json!(row)).as_bytes()));
        self.rows += 1;
        written.map_err(|error| Stop::because(format!("A row could not be saved: {error}. Check the free space")))
    }
}
