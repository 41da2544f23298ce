//! A loop's view of its list: looking at it, getting back to it, and getting to more of it.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use mynah_browser::Frame;
use mynah_model::{Action, List, Step};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    query,
    runner::Runner,
    stop::{Result, Stop, TEACH_AGAIN, unless_replaced},
    visits::{Entry, Since, Visits},
};

const PATIENCE: Duration = Duration::from_secs(8);
/// How long a list gets to show more after it was scrolled to its end, and after its pager was clicked.
const GROWTH: Duration = Duration::from_millis(900);
const TURN: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reading {
    entries: Vec<Entry>,
    missing_column: Option<String>,
    is_unreadable: bool,
}

pub struct Walk<'a> {
    pub step: &'a Step,
    pub list: &'a List,
    pub visits: Visits,
    /// The list and the item around it, as the script takes them.
    arguments: Value,
    /// The address and the document in which it was last seen.
    place: (String, u64),
    /// Loading its address anew gives the same list: no step has filtered or sorted it since.
    can_reload: bool,
    has_pager: bool,
    /// The pages that were turned to since the last item, which shows a pager that goes round.
    pub turned: HashSet<Vec<String>>,
}

impl<'a> Walk<'a> {
    pub fn new(runner: &Runner, step: &'a Step, list: &'a List, only_reads: bool) -> Self {
        let arguments = json!([list, query::item_of(&step.aim, &runner.run.vars)]);
        let can_reload = runner.has_just_arrived && step.aim.frame.is_none() && step.aim.item.is_none();
        Self {
            step,
            list,
            visits: Visits::new(only_reads),
            arguments,
            place: Default::default(),
            can_reload,
            has_pager: false,
            turned: HashSet::new(),
        }
    }

    fn stop(&self, found: impl Into<String>) -> Stop {
        let names: Vec<_> = self.list.fields.iter().take(4).map(|field| field.name.as_str()).collect();
        Stop::new(format!("the list with {}", names.join(", ")), found, TEACH_AGAIN)
    }
}

impl Runner {
    fn frame_for(&self, walk: &Walk) -> Frame {
        query::frame_of(&walk.step.aim, &self.tab, true).unwrap_or_else(|| self.tab.main_frame())
    }

    async fn read(&self, walk: &Walk<'_>) -> Result<Option<Reading>> {
        self.judge_signals(walk.step)?;
        if self.tab.is_loading() {
            self.until_idle().await;
        }
        let reading: Option<Reading> =
            unless_replaced(self.frame_for(walk).call("readList", walk.arguments.clone()).await)?.flatten();
        match reading {
            Some(Reading { missing_column: Some(column), .. }) => {
                Err(walk.stop(format!("it has no column “{column}”")))
            }
            reading => Ok(reading.map(|reading| Reading { entries: walk.visits.marked(reading.entries), ..reading })),
        }
    }

    /// The rows once they have come. A list with none gets `emptiness` to fill, and one that is not there `absence`.
    async fn rows(&self, walk: &Walk<'_>, emptiness: Duration, absence: Duration) -> Result<Option<Vec<Entry>>> {
        self.until_idle().await;
        let (mut since, began, mut last) = (Instant::now(), Instant::now(), None);
        loop {
            let reading = self.read(walk).await?;
            if self.tab.is_busy() && began.elapsed() < 4 * PATIENCE {
                since = Instant::now();
            }
            match reading {
                // Rows that are still being drawn differ from one look to the next.
                Some(Reading { entries, .. })
                    if !entries.is_empty() && (last.as_ref() == Some(&entries) || began.elapsed() > GROWTH) =>
                {
                    return Ok(Some(entries));
                }
                Some(Reading { entries, .. }) if !entries.is_empty() => last = Some(entries),
                Some(Reading { is_unreadable: true, .. }) if since.elapsed() > PATIENCE => {
                    return Err(walk.stop("its rows are not as they were"));
                }
                Some(Reading { is_unreadable: false, .. }) if since.elapsed() > emptiness => {
                    return Ok(Some(Vec::new()));
                }
                None if since.elapsed() > absence => return Ok(None),
                _ => {}
            }
            self.pause(&self.frame_for(walk), 15).await;
        }
    }

    fn take_in(&self, walk: &mut Walk, entries: Vec<Entry>, since: Since) {
        walk.place = (self.tab.url(), self.tab.documents());
        walk.visits.see(entries, since);
    }

    /// False if an optional step's list is not there.
    pub async fn find_list(&self, walk: &mut Walk<'_>) -> Result<bool> {
        let patience =
            walk.step.timeout_ms.map_or(if walk.step.optional { GROWTH } else { PATIENCE }, Duration::from_millis);
        match self.rows(walk, patience.min(TURN), patience).await? {
            Some(mut entries) => {
                if unless_replaced(self.frame_for(walk).call("rewindList", walk.arguments.clone()).await)? == Some(true)
                {
                    let first = self.rows(walk, PATIENCE, PATIENCE).await?;
                    entries = first.ok_or_else(|| walk.stop("it went away as it was scrolled to its start"))?;
                }
                self.take_in(walk, entries, Since::Paging);
            }
            None if walk.step.optional => return Ok(false),
            None => return Err(walk.stop("the page has no such list")),
        }
        walk.turned.insert(walk.visits.shown().iter().map(|entry| entry.mark.clone()).collect());
        Ok(true)
    }

    /// After an item's steps, which may have led to other pages.
    pub async fn return_to_list(&mut self, walk: &mut Walk<'_>, history: usize) -> Result<()> {
        self.finish_saving(self.began).await?;
        self.until_idle().await;
        let is_same_page = |url: &str| url.split(['?', '#']).next() == walk.place.0.split(['?', '#']).next();
        let is_there =
            self.tab.url() == walk.place.0 || is_same_page(&self.tab.url()) && self.read(walk).await?.is_some();
        if !is_there && self.tab.history().await?.0 > history {
            // Going back through a page that a form sent would send it again, so the way there is made in one move.
            let by = history as isize - self.tab.history().await?.0 as isize;
            let before = (self.tab.documents(), self.tab.url());
            self.tab.travel(by).await?;
            self.run
                .browser
                .wait_for(PATIENCE, || ((self.tab.documents(), self.tab.url()) != before).then_some(()))
                .await;
            self.until_idle().await;
            // The browser may show the list as it was before the steps.
            if walk.can_reload && self.tab.documents() != before.0 && self.signals.heard.lock().changes > 0 {
                self.leave(&Step { action: Action::Reload, ..Step::default() }).await?;
            }
        }
        let is_last = walk.visits.waiting().next().is_none();
        let entries = match self
            .rows(walk, if is_last { GROWTH } else { PATIENCE }, if is_last { GROWTH } else { PATIENCE })
            .await?
        {
            Some(entries) if is_last || !entries.is_empty() => entries,
            None if is_last && is_same_page(&self.tab.url()) => Vec::new(),
            _ => return Err(walk.stop("it was not there after the steps for an item")),
        };
        if self.tab.documents() != walk.place.1 && !walk.can_reload && !walk.visits.recognises(&entries) {
            return Err(Stop::new(
                "the list as it was left",
                "it came back with other rows",
                "Open each item in a tab of its own, so that the list keeps its filter.",
            ));
        }
        self.take_in(walk, entries, Since::Steps);
        Ok(())
    }

    /// Waits for other rows than those that were last seen.
    async fn other_rows(&self, walk: &Walk<'_>, patience: Duration) -> Result<Option<Vec<Entry>>> {
        let (mut since, began) = (Instant::now(), Instant::now());
        let marks = |entries: &[Entry]| entries.iter().map(|entry| entry.mark.clone()).collect::<Vec<_>>();
        let known = marks(walk.visits.shown());
        loop {
            if self.read(walk).await?.is_none_or(|reading| marks(&reading.entries) != known) {
                let entries = self
                    .rows(walk, TURN, PATIENCE)
                    .await?
                    .ok_or_else(|| walk.stop("it went away as more of it was asked for"))?;
                if marks(&entries) != known {
                    return Ok(Some(entries));
                }
            }
            if self.tab.is_busy()
                || self.tab.awaits(began - Duration::from_secs(1)..began + GROWTH, false)
                    && began.elapsed() < 4 * PATIENCE
            {
                since = Instant::now();
            } else if since.elapsed() >= patience {
                return Ok(None);
            }
            if began.elapsed() > 8 * PATIENCE {
                return Err(walk.stop("the site did not send more of it in time"));
            }
            self.pause(&self.frame_for(walk), 50).await;
        }
    }

    /// False at the list's end.
    pub async fn show_more(&mut self, walk: &mut Walk<'_>) -> Result<bool> {
        let frame = self.frame_for(walk);
        let mut has_scrolled = false;
        while unless_replaced(frame.call("scrollList", walk.arguments.clone()).await)? == Some(true) {
            has_scrolled = true;
            if let Some(entries) = self.other_rows(walk, Duration::ZERO).await? {
                self.take_in(walk, entries, Since::Scrolling);
                return Ok(true);
            }
        }
        let has_pager =
            !walk.list.one_page && unless_replaced(frame.call("hasPager", walk.arguments.clone()).await)? == Some(true);
        walk.has_pager |= has_pager;
        // Rows that went have let others move up from the next page, which Next would now pass over.
        let is_emptied = walk.visits.shown().is_empty();
        let entries = if std::mem::take(&mut walk.visits.has_shrunk)
            && walk.can_reload
            && (walk.has_pager || is_emptied && !walk.list.one_page)
        {
            self.leave(&Step {
                action: Action::Navigate,
                value: Some(mynah_model::template::escape(&walk.place.0)),
                ..Step::default()
            })
            .await?;
            walk.turned.clear();
            self.rows(walk, GROWTH, GROWTH).await?
        } else if has_pager {
            let point = unless_replaced(frame.call("pagerPoint", walk.arguments.clone()).await)?.flatten();
            if !self.click_at(&frame, point).await? {
                return Err(walk.stop("the control for more of it cannot be clicked"));
            }
            self.other_rows(walk, TURN).await?
        } else if has_scrolled || walk.step.depth == 0 {
            self.other_rows(walk, GROWTH).await?
        } else {
            None
        };
        let Some(entries) = entries else { return Ok(false) };
        if !walk.turned.insert(entries.iter().map(|entry| entry.mark.clone()).collect()) {
            return Ok(false);
        }
        self.take_in(walk, entries, Since::Paging);
        Ok(true)
    }
}
