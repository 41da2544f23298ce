//! Doing steps for each row of a list, and keeping what was read.
//!
//! `Loop` hands out the rows one at a time, and its caller does the steps. `list` moves about in the list on the page,
//! `paging` turns its pages, and `visits` knows which of its rows are done. `items` decides what becomes of each row.

mod items;
mod list;
mod paging;
mod visits;

use std::ops::Range;

use mynah_browser::injected_api::{Entry, Item};
use mynah_model::{ACTING_CAP, List, READING_CAP, RunEvent, Step, Vars, shorten};

pub use self::items::{Ending, Items};
use self::list::ListView;
use crate::{
    runner::Runner,
    stop::{Cause, Result},
};

const LONGEST_LABEL: usize = 80;

pub struct Loop<'a> {
    step: &'a Step,
    list: &'a List,
    view: ListView<'a>,
    /// It has no steps to do.
    only_reads: bool,
    /// A loop inside it keeps the rows.
    has_inner_rows: bool,
    /// What had been captured before it.
    outer: Vars,
    count: usize,
}

/// How things stood when an item's steps began.
pub struct Visit {
    tabs: usize,
    history: usize,
    rows: usize,
    pub label: String,
    /// The row's first link, or else the list's address.
    pub link: String,
    /// Its own, or that of the row which it may be.
    pub key: String,
    /// It may be a row that was done already, and has moved.
    pub is_doubtful: bool,
}

impl<'a> Loop<'a> {
    /// `body` are the indexes of the steps inside it.
    pub fn new(run: &Runner, step: &'a Step, list: &'a List, body: Range<usize>, has_just_arrived: bool) -> Self {
        let inner = || run.steps()[body.clone()].iter().filter(|inner| !inner.disabled);
        let only_reads = inner().next().is_none();
        Self {
            step,
            list,
            view: ListView::new(run, step, list, only_reads, has_just_arrived),
            only_reads,
            has_inner_rows: inner().any(|inner| inner.action.list().is_some()),
            outer: run.values.checkpoint(),
            count: 0,
        }
    }

    /// False if an optional step's list is not there.
    pub async fn find_list(&mut self, run: &Runner) -> Result<bool> {
        self.view.find(run).await
    }

    /// Goes to the next row that has steps to be done. A loop that only reads goes through all its rows here.
    pub async fn next_item(&mut self, run: &mut Runner) -> Result<Option<Visit>> {
        if self.list.last && self.count == 0 {
            return self.last_item(run).await;
        }
        while !self.has_enough() {
            let waiting = self.view.waiting(if self.only_reads { usize::MAX } else { 1 });
            if waiting.is_empty() && !self.view.show_more(run).await? {
                break;
            }
            for (entry, nth) in &waiting {
                self.view.mark_done(entry);
                if !self.is_wanted(run, entry)? {
                    continue;
                }
                self.take_up(run, entry)?;
                if !self.only_reads {
                    return self.begin_item(run, entry, *nth).await.map(Some);
                }
                self.keep_row(run, true)?;
                if self.has_enough() {
                    return Ok(None);
                }
            }
            if self.only_reads && !waiting.is_empty() {
                self.report_item(run, String::new());
            }
        }
        Ok(None)
    }

    async fn last_item(&mut self, run: &mut Runner) -> Result<Option<Visit>> {
        let mut last = None;
        loop {
            for (entry, nth) in self.view.waiting(usize::MAX) {
                self.view.mark_done(&entry);
                last = self.is_wanted(run, &entry)?.then_some((entry, nth)).or(last);
            }
            if !self.view.show_more(run).await? {
                break;
            }
        }
        let Some((entry, nth)) = last else { return Ok(None) };
        self.take_up(run, &entry)?;
        if self.only_reads {
            return self.keep_row(run, true).map(|()| None);
        }
        self.begin_item(run, &entry, nth).await.map(Some)
    }

    /// Closes the item's tabs, and gets back to the list.
    pub async fn finish_item(&mut self, run: &mut Runner, visit: Visit, ending: Ending) -> Result<()> {
        self.count -= usize::from(ending != Ending::Done);
        if ending == Ending::Untouched {
            return self.keep_row(run, false);
        } else if ending == Ending::BrokenOff {
            // What the item's steps were still to send must not leave now.
            run.changes.begin(self.step, run.values.inputs_of(self.step));
            run.changes.take_back();
            run.signals.take_back();
        }
        run.enter_tab(self.step).await?;
        // The next item opens tabs of its own, which take these places.
        run.tabs.close_after(visit.tabs).await;
        if ending == Ending::BrokenOff {
            self.view.reload(run).await?;
        }
        if !self.has_enough() {
            self.view.return_to(run, visit.history).await?;
        }
        self.keep_row(run, ending == Ending::Done && run.files.rows() == visit.rows && !self.has_inner_rows)
    }

    /// Stops if there may be rows that it has not seen.
    pub fn check_whole(&self) -> Result<()> {
        if self.has_enough() && !self.list.last { Ok(()) } else { self.view.check_whole() }
    }

    pub fn report_end(&self, run: &Runner) {
        let (id, count) = (|| self.step.id.clone(), self.count);
        run.reporter.emit(RunEvent::ActionApplied { step_id: id(), action: self.step.kind() });
        run.reporter.emit(RunEvent::LoopEnded { step_id: id(), items: count });
        run.reporter.emit(RunEvent::AssertPassed {
            step_id: id(),
            details: format!("the list was gone through, and had {count} to do"),
        });
    }

    fn has_enough(&self) -> bool {
        self.count > 0 && (self.list.last || self.list.first == Some(self.count))
    }

    fn is_wanted(&self, run: &Runner, entry: &Entry) -> Result<bool> {
        for filter in &self.list.filters {
            let mut fields = self.list.fields.iter().zip(&entry.values);
            let text = fields.find(|(field, _)| field.name == filter.field).map_or("", |(_, text)| text);
            let unclear = |why| Cause::FilterUnclear {
                filter: run.values.words(&filter.describe()),
                row: entry.key().into(),
                why,
            };
            if !filter.test.passes(text, &run.values.render(&filter.value), &run.now).map_err(unclear)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Counts a row, and makes variables of its fields.
    fn take_up(&mut self, run: &mut Runner, entry: &Entry) -> Result<()> {
        let cap = self.list.cap.unwrap_or(if self.only_reads { READING_CAP } else { ACTING_CAP });
        if self.count == cap {
            return Err(Cause::TooManyItems { cap }.into());
        }
        self.count += 1;
        for (field, value) in self.list.fields.iter().zip(&entry.values) {
            if field.hidden { run.values.set(&field.name, value) } else { run.values.capture(&field.name, value) }
        }
        Ok(())
    }

    async fn begin_item(&mut self, run: &mut Runner, entry: &Entry, nth: usize) -> Result<Visit> {
        let label = run.values.redact(&shorten(entry.key(), LONGEST_LABEL));
        self.report_item(run, label.clone());
        let mut links = self
            .list
            .fields
            .iter()
            .zip(&entry.values)
            .filter(|(field, value)| field.attribute == "href" && value.starts_with("http"));
        let link = run.values.redact(links.next().map_or(self.view.address(), |(_, link)| link));
        let item = Item {
            depth: self.step.depth,
            turn: run.reporter.count_item(),
            list: self.list.clone(),
            key: entry.key().into(),
            mark: entry.mark.clone(),
            nth,
            is_alone: self.view.is_alone(entry),
            outer: run.values.item_of(&self.step.target).cloned().map(Box::new),
        };
        run.values.enter_item(item);
        let (tabs, history) = (run.tabs.number_new(), run.tab().history().await?.0);
        let former = self.view.visit(entry);
        let (is_doubtful, key) = (former.is_some(), former.unwrap_or_else(|| entry.key().into()));
        Ok(Visit { tabs, history, rows: run.files.rows(), label, link, key, is_doubtful })
    }

    fn report_item(&self, run: &Runner, label: String) {
        run.reporter.emit(RunEvent::ItemStarted { step_id: self.step.id.clone(), number: self.count, label });
    }

    /// Ends an item. What it captured becomes a row of the results if it `is_own_row`.
    fn keep_row(&self, run: &mut Runner, is_own_row: bool) -> Result<()> {
        if is_own_row {
            run.files.keep_row(&run.values.results())?;
        }
        run.values.forget_since(&self.outer);
        Ok(())
    }
}
