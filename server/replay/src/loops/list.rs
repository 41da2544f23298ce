//! A loop's view of its list: looking at it, getting back to it, and getting to more of it.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use mynah_browser::{
    Frame,
    injected_api::{Entry, Item, ListReading},
};
use mynah_model::{List, Step, address::Address};

use super::{
    paging::Paging,
    visits::{Kinship, Since, Visits},
};
use crate::{
    actions,
    runner::{Runner, pause},
    stop::{Cause, Result, Stop, unless_replaced},
};

const LIST_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a list gets to show more after it was scrolled to its end, and after its pager was clicked.
const GROWTH_TIMEOUT: Duration = Duration::from_millis(900);
const TURN_TIMEOUT: Duration = Duration::from_secs(4);
/// For how long a busy site stops the clock, and when more rows are given up on all the same.
const LONGEST_BUSY: Duration = Duration::from_secs(32);
const LONGEST_WAIT: Duration = Duration::from_secs(64);
/// A request from just before the wait began may be the one for more rows.
const LEAD: Duration = Duration::from_secs(1);
/// Between two looks: at rows that are being drawn, and for rows that are to come.
const DRAWING_POLL_MS: u64 = 15;
const POLL_MS: u64 = 50;

pub struct ListView<'a> {
    step: &'a Step,
    list: &'a List,
    /// The row of the loop around the list.
    outer: Option<Item>,
    visits: Visits,
    /// The document and the address at which it was last seen.
    place: (u64, String),
    /// Loading its address anew gives the same list: no step has filtered or sorted it since.
    can_reload: bool,
    paging: Paging,
    /// The pages that were turned to since the last item, which shows a pager that goes round.
    turned: HashSet<Vec<String>>,
}

fn marks(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.content.clone()).collect()
}

impl<'a> ListView<'a> {
    pub fn new(run: &Runner, step: &'a Step, list: &'a List, only_reads: bool, has_just_arrived: bool) -> Self {
        Self {
            step,
            list,
            outer: run.values.item_of(&step.target).cloned(),
            visits: Visits::new(only_reads),
            place: Default::default(),
            can_reload: has_just_arrived && step.target.frame.is_none() && step.target.item.is_none(),
            paging: Paging::new(run, step, list),
            turned: HashSet::new(),
        }
    }

    /// Up to `most` of the rows that are shown and not done, each with how many before it have its mark.
    pub fn waiting(&self, most: usize) -> Vec<(Entry, usize)> {
        self.visits.waiting().take(most).map(|(entry, nth)| (entry.clone(), nth)).collect()
    }

    pub fn mark_done(&mut self, entry: &Entry) {
        self.visits.mark_done(entry);
    }

    /// The steps for a row begin. If it may be one that was done already, in another place, gives that one's key.
    pub fn visit(&mut self, entry: &Entry) -> Option<String> {
        let own = (self.visits.kinship(entry) == Kinship::Doubtful).then(|| entry.key());
        let key = self.visits.former_key(entry).or(own).map(String::from);
        self.visits.visit(entry);
        key
    }

    pub fn address(&self) -> &str {
        &self.place.1
    }

    /// At the list's end: stops if the page has shown that there may be more rows than were seen.
    pub fn check_whole(&self) -> Result<()> {
        self.paging.check_whole(self.visits.passed(), self.can_reload)
    }

    /// After an item that failed, whatever it has left on the page.
    pub async fn reload(&mut self, run: &Runner) -> Result<()> {
        if self.can_reload {
            run.signals.allow_leaving();
            // An address that differs only after its # would load nothing.
            if run.tab().url() == self.place.1 && !run.signals.is_page_an_answer() {
                actions::reload(run).await?;
            } else {
                actions::open(run, &self.place.1).await?;
            }
            run.signals.expect_dialogs([]);
        }
        Ok(())
    }

    /// Whether no other row has this one's key.
    pub fn is_alone(&self, entry: &Entry) -> bool {
        self.visits.shown().iter().filter(|other| other.key() == entry.key()).count() == 1
    }

    /// False if an optional step's list is not there.
    pub async fn find(&mut self, run: &Runner) -> Result<bool> {
        let default = if self.step.optional { GROWTH_TIMEOUT } else { LIST_TIMEOUT };
        let timeout = self.step.timeout_ms.map_or(default, Duration::from_millis);
        let Some(mut entries) = self.rows(run, timeout.min(TURN_TIMEOUT), timeout).await? else {
            return if self.step.optional { Ok(false) } else { Err(self.unusable("the page has no such list")) };
        };
        if unless_replaced(self.frame(run).rewind_list(self.list, self.outer.as_ref()).await)? == Some(true) {
            let first = self.rows(run, LIST_TIMEOUT, LIST_TIMEOUT).await?;
            entries = first.ok_or_else(|| self.unusable("it went away as it was scrolled to its start"))?;
        }
        self.paging.survey(&self.frame(run), self.outer.as_ref(), entries.len()).await?;
        self.take_in(run, entries, Since::Paging);
        self.turned.insert(marks(self.visits.shown()));
        Ok(true)
    }

    /// After an item's steps, which may have led to other pages. The list was at this place in the `history`.
    pub async fn return_to(&mut self, run: &Runner, history: usize) -> Result<()> {
        self.turned.clear();
        run.tabs.finish_recent_saving().await?;
        run.tabs.until_idle().await;
        let is_there = run.tab().url() == self.place.1 || self.is_on_its_page(run) && self.read(run).await?.is_some();
        if !is_there {
            self.go_back(run, history).await?;
        }
        let is_last = self.visits.waiting().next().is_none();
        let timeout = if is_last { GROWTH_TIMEOUT } else { LIST_TIMEOUT };
        let entries = match self.rows(run, timeout, timeout).await? {
            Some(entries) if is_last || !entries.is_empty() => entries,
            None if is_last && self.is_on_its_page(run) => Vec::new(),
            _ => return Err(self.unusable("it was not there after the steps for an item")),
        };
        if run.tab().documents() != self.place.0 && !self.can_reload && !self.visits.recognises(&entries) {
            return Err(Cause::ListChanged.into());
        }
        self.take_in(run, entries, Since::Steps);
        Ok(())
    }

    /// False at the list's end.
    pub async fn show_more(&mut self, run: &Runner) -> Result<bool> {
        let (frame, mut has_scrolled) = (self.frame(run), false);
        let may_turn = !self.list.one_page;
        let is_full = may_turn
            && self.paging.is_full(self.visits.shown().len())
            && self.paging.find(&frame, self.outer.as_ref()).await?;
        while !is_full && unless_replaced(frame.scroll_list(self.list, self.outer.as_ref()).await)? == Some(true) {
            has_scrolled = true;
            if let Some(entries) = self.other_rows(run, Duration::ZERO).await? {
                self.paging.note_growth();
                self.take_in(run, entries, Since::Scrolling);
                return Ok(true);
            }
        }
        let has_pager = is_full || may_turn && self.paging.find(&frame, self.outer.as_ref()).await?;
        // Rows that went have let others move up from the next page, which Next would now pass over.
        let may_have_moved_up = self.paging.was_found() || may_turn && self.visits.shown().is_empty();
        let has_shrunk = self.visits.take_shrunk();
        let entries = if has_shrunk && self.can_reload && may_have_moved_up {
            actions::open(run, &self.place.1).await?;
            self.turned.clear();
            self.rows(run, GROWTH_TIMEOUT, GROWTH_TIMEOUT).await?
        } else if has_pager {
            let first = self.visits.shown().first().map(|entry| entry.content.clone());
            if !self.paging.turn(run, &frame, self.outer.as_ref(), self.visits.shown().len()).await? {
                return Err(self.unusable("the control for more of it cannot be clicked"));
            }
            let entries = self.other_rows(run, TURN_TIMEOUT).await;
            run.changes.turn_page(false);
            let entries = entries?;
            if has_shrunk && entries.iter().flatten().next().is_some_and(|now| Some(&now.content) != first.as_ref()) {
                self.paging.note_shrunk(self.visits.shown().len());
            }
            entries
        } else if has_scrolled || self.step.depth == 0 {
            self.other_rows(run, GROWTH_TIMEOUT).await?
        } else {
            None
        };
        let Some(entries) = entries.filter(|entries| self.turned.insert(marks(entries))) else { return Ok(false) };
        self.take_in(run, entries, Since::Paging);
        Ok(true)
    }

    fn unusable(&self, seen: impl Into<String>) -> Stop {
        Cause::ListUnusable {
            fields: self.list.fields.iter().map(|field| field.name.clone()).collect(),
            seen: seen.into(),
        }
        .into()
    }

    fn frame(&self, run: &Runner) -> Frame {
        run.tabs.frame_for(&self.step.target)
    }

    /// Whatever the query says.
    fn is_on_its_page(&self, run: &Runner) -> bool {
        Address::parse(&run.tab().url()).place() == Address::parse(&self.place.1).place()
    }

    fn take_in(&mut self, run: &Runner, entries: Vec<Entry>, since: Since) {
        self.place = run.tabs.place();
        self.visits.see(entries, since);
    }

    async fn go_back(&self, run: &Runner, history: usize) -> Result<()> {
        let by = history as isize - run.tab().history().await?.0 as isize;
        if by >= 0 {
            return Ok(());
        }
        // Going back through a page that a form sent would send it again, so the way there is made in one move.
        let before = run.tabs.place();
        run.tab().travel(by).await?;
        run.tabs.until(LIST_TIMEOUT, || run.tabs.place() != before).await;
        run.tabs.until_idle().await;
        // The browser may show the list as it was before the steps.
        if self.can_reload && run.tab().documents() != before.0 && run.signals.has_changed_site() {
            actions::reload(run).await?;
        }
        Ok(())
    }

    async fn read(&self, run: &Runner) -> Result<Option<ListReading>> {
        run.judge_signals(self.step)?;
        if run.tab().is_loading() {
            run.tabs.until_idle().await;
        }
        match unless_replaced(self.frame(run).read_list(self.list, self.outer.as_ref()).await)?.flatten() {
            Some(ListReading { missing_column: Some(column), .. }) => {
                Err(self.unusable(format!("it has no column “{column}”")))
            }
            reading => {
                Ok(reading.map(|reading| ListReading { entries: self.visits.marked(reading.entries), ..reading }))
            }
        }
    }

    /// The rows once they have come. A list with none gets `emptiness` to fill, and one that is not there `absence`.
    async fn rows(&self, run: &Runner, emptiness: Duration, absence: Duration) -> Result<Option<Vec<Entry>>> {
        self.rows_after(run, None, emptiness, absence).await
    }

    /// As `rows`, where a look has just given `last`.
    async fn rows_after(
        &self,
        run: &Runner,
        mut last: Option<Vec<Entry>>,
        emptiness: Duration,
        absence: Duration,
    ) -> Result<Option<Vec<Entry>>> {
        run.tabs.until_idle().await;
        let (mut since, began) = (Instant::now(), Instant::now());
        if last.is_some() {
            pause(&self.frame(run), DRAWING_POLL_MS).await;
        }
        loop {
            let reading = self.read(run).await?;
            if run.tab().is_busy() && began.elapsed() < LONGEST_BUSY {
                since = Instant::now();
            }
            match reading {
                Some(ListReading { entries, .. }) if !entries.is_empty() => {
                    // Rows that are still being drawn differ from one look to the next.
                    if last.as_ref() == Some(&entries) || began.elapsed() > GROWTH_TIMEOUT {
                        return Ok(Some(entries));
                    }
                    last = Some(entries);
                }
                Some(ListReading { is_unreadable: true, .. }) if since.elapsed() > LIST_TIMEOUT => {
                    return Err(self.unusable("its rows are not as they were"));
                }
                Some(ListReading { is_unreadable: false, .. }) if since.elapsed() > emptiness => {
                    return Ok(Some(Vec::new()));
                }
                None if since.elapsed() > absence => return Ok(None),
                _ => {}
            }
            pause(&self.frame(run), DRAWING_POLL_MS).await;
        }
    }

    /// Waits for other rows than those that were last seen.
    async fn other_rows(&self, run: &Runner, timeout: Duration) -> Result<Option<Vec<Entry>>> {
        let (mut since, began, known) = (Instant::now(), Instant::now(), marks(self.visits.shown()));
        loop {
            let seen = self.read(run).await?.map(|reading| reading.entries);
            if seen.as_ref().is_none_or(|entries| marks(entries) != known) {
                let entries = self.rows_after(run, seen, TURN_TIMEOUT, LIST_TIMEOUT).await?;
                let entries = entries.ok_or_else(|| self.unusable("it went away as more of it was asked for"))?;
                if marks(&entries) != known {
                    return Ok(Some(entries));
                }
            }
            let awaits_rows =
                run.tab().awaits(began - LEAD..began + GROWTH_TIMEOUT, false) && began.elapsed() < LONGEST_BUSY;
            if run.tab().is_busy() || awaits_rows {
                since = Instant::now();
            } else if since.elapsed() >= timeout {
                return Ok(None);
            }
            if began.elapsed() > LONGEST_WAIT {
                return Err(self.unusable("the site did not send more of it in time"));
            }
            pause(&self.frame(run), POLL_MS).await;
        }
    }
}
