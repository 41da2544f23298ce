//! The browser's tabs as a plan numbers them, the one that is worked in, and waiting for it.

use std::time::{Duration, Instant};

use mynah_browser::{Browser, Frame, Tab};
use mynah_model::{ActionKind, FrameRef, Step, Target, Vars, address, template};
use tokio::sync::watch;

use crate::stop::{Cause, Result};

/// How long a site gets to answer.
pub const SITE_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a page that has loaded gets to fetch its data.
const DATA_TIMEOUT: Duration = Duration::from_secs(5);
const NEW_TAB_TIMEOUT: Duration = Duration::from_secs(8);
/// How long the address gets to change after a move through the history.
pub const TRAVEL_TIMEOUT: Duration = Duration::from_secs(5);
/// A request that has been open for longer, and belongs to no step in hand, is a long poll.
const RECENT: Duration = Duration::from_secs(3);

pub struct Tabs {
    browser: Browser,
    current: Tab,
    /// The browser's number for each of the plan's tabs.
    known: Vec<usize>,
    /// How many of the browser's tabs have been looked at.
    seen: usize,
    front: watch::Sender<usize>,
    began: Instant,
}

impl Tabs {
    pub fn new(browser: Browser, first: Tab, front: watch::Sender<usize>) -> Self {
        Self {
            known: vec![first.number],
            seen: browser.tabs().len(),
            browser,
            current: first,
            front,
            began: Instant::now(),
        }
    }

    pub fn browser(&self) -> &Browser {
        &self.browser
    }

    pub fn current(&self) -> &Tab {
        &self.current
    }

    /// The newest tab that is still open, unless the current one is.
    pub fn last_open(&self) -> Tab {
        let all = self.browser.tabs().into_iter().chain([self.current.clone()]);
        all.rev().find(|tab| !tab.is_closed()).unwrap_or_else(|| self.current.clone())
    }

    /// The open ones that the run has used.
    pub fn own(&mut self) -> Vec<Tab> {
        self.number_new();
        self.browser.tabs().into_iter().filter(|tab| self.known.contains(&tab.number) && !tab.is_closed()).collect()
    }

    /// Gives the tabs that have opened since the plan's next numbers, and says how many have one.
    pub fn number_new(&mut self) -> usize {
        let count = self.browser.tabs().len();
        self.known.extend(self.seen..count);
        self.seen = count;
        self.known.len()
    }

    /// Tabs that a person opened get no number, unless `step` waits for one.
    pub fn ignore_new(&mut self, step: &Step) {
        if step.tab < self.known.len() {
            self.seen = self.browser.tabs().len();
        }
    }

    /// Closes the tabs after the first `count`, and frees their numbers.
    pub async fn close_after(&mut self, count: usize) {
        self.number_new();
        let tabs = self.browser.tabs();
        for tab in self.known.split_off(count).into_iter().filter_map(|number| tabs.get(number)) {
            tab.close().await.ok();
        }
    }

    fn tab_of(&mut self, step: &Step) -> Option<Tab> {
        self.number_new();
        self.browser.tabs().get(*self.known.get(step.tab)?).cloned()
    }

    /// The tab that has a page, as itself or in a frame. A tab that is known by its address gives up its number.
    fn tab_showing(&mut self, page: &FrameRef) -> Option<Tab> {
        let tab =
            self.browser.tabs().into_iter().rev().find(|tab| !tab.is_closed() && frame_showing(tab, page).is_some())?;
        if frame_showing(&tab, page) == Some(tab.main_frame()) && self.number_new() > 1 {
            let first = self.known[0];
            self.known.retain(|number| *number != tab.number || *number == first);
        }
        Some(tab)
    }

    /// Goes to the step's tab. True if another tab is in front now.
    pub async fn enter(&mut self, step: &Step) -> Result<bool> {
        let elsewhere = step.page_elsewhere();
        if elsewhere.is_none() && self.known.get(step.tab) == Some(&self.current.number) {
            return Ok(false);
        }
        let browser = self.browser.clone();
        self.finish_recent_saving().await?;
        self.current = match elsewhere.map_or_else(|| self.tab_of(step), |_| None) {
            None if elsewhere.is_some() => {
                let found = browser.wait_for(NEW_TAB_TIMEOUT, || self.tab_showing(elsewhere?)).await;
                found.ok_or(Cause::NoNewTab)?
            }
            None if step.kind() == ActionKind::Navigate => browser.new_tab().await?,
            _ => browser.wait_for(NEW_TAB_TIMEOUT, || self.tab_of(step)).await.ok_or(Cause::NoNewTab)?,
        };
        if self.current.is_closed() {
            return Ok(false);
        }
        self.current.bring_to_front().await?;
        self.front.send_replace(self.current.number);
        self.until_idle().await;
        Ok(true)
    }

    /// Waits until `holds`, for up to `timeout`, and says whether it does.
    pub async fn until(&self, timeout: Duration, mut holds: impl FnMut() -> bool) -> bool {
        self.browser.wait_for(timeout, || holds().then_some(())).await.is_some()
    }

    /// Whether a request that was sent before `moment` is still unanswered.
    pub fn awaits_any_before(&self, moment: Instant) -> bool {
        self.current.awaits(self.began..moment, false)
    }

    /// Waits for the answers to the changes that the page has sent since `moment`.
    pub async fn finish_saving(&self, moment: Instant) -> Result<()> {
        let period = moment..Instant::now();
        let is_done = self.until(SITE_TIMEOUT, || !self.current.awaits(period.clone(), true)).await;
        if is_done { Ok(()) } else { Err(Cause::NoAnswer.into()) }
    }

    /// Before the page is left.
    pub async fn finish_recent_saving(&self) -> Result<()> {
        self.finish_saving(Instant::now().checked_sub(RECENT).unwrap_or_else(Instant::now)).await
    }

    /// Waits until the page has loaded and has what it asked the site for.
    pub async fn until_idle(&self) {
        self.until(SITE_TIMEOUT, || !self.current.is_loading()).await;
        self.until(DATA_TIMEOUT, || !self.current.is_busy()).await;
    }

    /// How many documents the tab has shown, and its address. One of them changes with any navigation.
    pub fn place(&self) -> (u64, String) {
        (self.current.documents(), self.current.url())
    }

    /// The frame that a target is in. If its address has changed, a tab's only frame will do once `lenient`.
    pub fn find_frame(&self, target: &Target, lenient: bool) -> Option<Frame> {
        let Some(wanted) = &target.frame else { return Some(self.current.main_frame()) };
        if wanted.or_tab {
            return frame_showing(&self.current, wanted);
        }
        let frames = self.current.child_frames();
        let segments = template::segments(&wanted.url, &Vars::new());
        let exact = frames.iter().filter(|frame| address::frame_pattern(&frame.url()) == wanted.url).nth(wanted.index);
        let mut loose =
            frames.iter().filter(|frame| wanted.url != "/" && template::contains_in_order(&frame.url(), &segments));
        let only = frames.first().filter(|_| lenient && frames.len() == 1);
        exact.or_else(|| loose.nth(wanted.index)).or(only).cloned()
    }

    /// As `find_frame`. One that had twins is known by its title, wherever it is among them now.
    pub async fn find_titled_frame(&self, target: &Target, lenient: bool) -> Option<Frame> {
        let title = target.fingerprint.as_ref().map(|print| &print.frame_title).filter(|title| !title.is_empty());
        let by_place = self.find_frame(target, lenient);
        let Some((wanted, title)) = target.frame.as_ref().zip(title) else { return by_place };
        let mut titled = Vec::new();
        for frame in self.current.child_frames() {
            if address::frame_pattern(&frame.url()) == wanted.url
                && frame.frame_title().await.is_ok_and(|own| own == *title)
            {
                titled.push(frame);
            }
        }
        if titled.len() > 1 { by_place.filter(|frame| titled.contains(frame)) } else { titled.pop() }
    }

    /// The frame that a target is in, or else the page.
    pub fn frame_for(&self, target: &Target) -> Frame {
        self.find_frame(target, true).unwrap_or_else(|| self.current.main_frame())
    }

    /// The answers of the frames that gave one.
    pub async fn in_frames<T, F: Future<Output = mynah_browser::Result<T>>>(
        &self,
        call: impl Fn(Frame) -> F,
    ) -> Vec<T> {
        futures::future::join_all(self.current.frames().into_iter().map(call)).await.into_iter().flatten().collect()
    }
}

fn frame_showing(tab: &Tab, page: &FrameRef) -> Option<Frame> {
    let segments = template::segments(&page.url, &Vars::new());
    tab.frames()
        .into_iter()
        .find(|frame| template::matches_whole(&address::Address::parse(&frame.url()).place(), &segments))
}

/// Waits for the page's next change, or for `ms`.
pub async fn pause(frame: &Frame, ms: u64) {
    /// A frame that is between documents answers at once, and would be asked in a tight loop.
    const BACKOFF: Duration = Duration::from_millis(10);
    if frame.next_change(ms).await.is_err() {
        tokio::time::sleep(BACKOFF).await;
    }
}
