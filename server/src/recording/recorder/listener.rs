//! Turns what the browser and the injected script report into the events of a recording.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use mynah_browser::{Browser, BrowserEvent, Frame, Tab};
use mynah_changes::parse;
use mynah_model::{Cause, EventKind, FrameRef, LoggedGesture, address::frame_pattern};
use mynah_replay::{answer_of, request_of};
use serde_json::Value;
use tokio::{sync::mpsc, time::timeout};
use tokio_util::sync::CancellationToken;

use super::journal::Journal;

/// A page behind a dialog answers nothing.
pub const PAGE_TIMEOUT: Duration = Duration::from_secs(2);
const HISTORY_RETRY_DELAY: Duration = Duration::from_millis(5);

pub struct Listener {
    browser: Browser,
    events: mpsc::UnboundedReceiver<BrowserEvent>,
    journal: Arc<Journal>,
    /// Tabs that were open at the start, and in which the person has done nothing yet.
    untouched: HashSet<usize>,
    /// Each tab's place in its history.
    places: HashMap<usize, usize>,
    /// For each tab: how many documents it had shown at its latest gesture.
    acted_in: HashMap<usize, u64>,
    is_choosing_file: bool,
}

impl Listener {
    pub async fn new(browser: &Browser, front: &Tab, journal: Arc<Journal>) -> Self {
        let (events, untouched) = (browser.events(), browser.tabs().iter().map(|tab| tab.number).collect());
        let mut listener = Self {
            browser: browser.clone(),
            events,
            journal,
            untouched,
            places: HashMap::new(),
            acted_in: HashMap::new(),
            is_choosing_file: false,
        };
        listener.touch(front).await;
        listener
    }

    /// Records all that happened before `stop`.
    pub async fn listen(mut self, stop: CancellationToken) {
        loop {
            tokio::select! {
                biased;
                Some(event) = self.events.recv() => self.on_event(event).await,
                () = stop.cancelled() => return,
            }
        }
    }

    async fn on_event(&mut self, event: BrowserEvent) {
        let (tab, what) = match event {
            BrowserEvent::Message { frame, message } => return self.on_message(frame, message).await,
            BrowserEvent::FileChooser { frame, node, .. } => {
                self.is_choosing_file = true;
                timeout(PAGE_TIMEOUT, frame.watch_file_input(node)).await.ok();
                return;
            }
            BrowserEvent::AddressEntered { tab, url } => {
                self.untouched.remove(&tab);
                (tab, EventKind::Navigate { url, cause: Cause::AddressBar })
            }
            BrowserEvent::Navigated { tab, url, cause } => {
                let went_forward = self.note_place(tab).await;
                let cause = match cause {
                    Cause::AddressBar => Cause::Page,
                    Cause::Back if went_forward => Cause::Forward,
                    cause => cause,
                };
                (tab, EventKind::Navigate { url, cause })
            }
            BrowserEvent::Answered { tab, exchange }
                if exchange.is_change || exchange.is_page && exchange.status >= 400 =>
            {
                let took_ms = exchange.sent.elapsed().as_millis() as u64;
                (tab, EventKind::Request { url: exchange.url, status: exchange.status, took_ms })
            }
            BrowserEvent::Requested(outgoing) if !self.untouched.contains(&outgoing.tab) => {
                let is_on_arrival = self
                    .acted_in
                    .get(&outgoing.tab)
                    .map_or(outgoing.documents > 0, |known| *known != outgoing.documents);
                return self
                    .journal
                    .log_requests(|log, at| log.add_request(&outgoing.id, at, request_of(&outgoing), is_on_arrival));
            }
            BrowserEvent::Replied(reply) => {
                return self.journal.log_requests(|log, _| log.add_answer(&reply.id, &answer_of(&reply)));
            }
            BrowserEvent::Read(json) => {
                return self.journal.log_requests(|log, at| log.add_read(at, parse::records(&json)));
            }
            BrowserEvent::TabOpened { tab, opener } => (tab, EventKind::TabOpened { opener }),
            BrowserEvent::TabClosed { tab } => (tab, EventKind::TabClosed),
            BrowserEvent::DialogClosed { tab, dialog } => (tab, EventKind::Dialog(dialog)),
            BrowserEvent::DownloadStarted { name } => (*self.journal.activity.borrow(), EventKind::Download { name }),
            _ => return,
        };
        if !self.untouched.contains(&tab) {
            self.journal.add(tab, None, what);
        }
    }

    /// A tab joins the recording with the first gesture in it, so that the person's other tabs stay out.
    async fn touch(&mut self, tab: &Tab) {
        if self.untouched.remove(&tab.number) {
            let url =
                self.browser.awaited_sign_in().filter(|_| !tab.url().starts_with("http")).unwrap_or_else(|| tab.url());
            self.journal.add(tab.number, None, EventKind::Navigate { url, cause: Cause::Start });
            self.note_place(tab.number).await;
        }
    }

    /// Whether the tab has moved forward in its history.
    async fn note_place(&mut self, tab: usize) -> bool {
        let page = self.browser.tabs().swap_remove(tab);
        let asking = async {
            loop {
                match page.history().await {
                    // The browser declines to answer while it swaps one document for the next.
                    Err(_) if !page.is_closed() => tokio::time::sleep(HISTORY_RETRY_DELAY).await,
                    history => return history,
                }
            }
        };
        let Ok(Ok((place, _))) = timeout(PAGE_TIMEOUT, asking).await else { return false };
        self.places.insert(tab, place).is_some_and(|before| place > before)
    }

    /// Puts a number in the place of a password or a one-time code that was typed.
    fn take_secret(&self, message: &mut Value) {
        let typed = ["wholeCode", "password", "value"]
            .into_iter()
            .find_map(|key| message[key].as_str())
            .unwrap_or_default()
            .to_owned();
        // A field that is only named like a code may be a task's own, unless a password came before it.
        let is_code = message["codeKind"] == "marked"
            || message["codeKind"] == "named"
                && !self.journal.secrets().is_empty()
                && typed.chars().all(|c| c.is_ascii_digit() || c == ' ');
        if !is_code && !message["password"].is_string() {
            return;
        }
        let target = message["target"].take();
        let element = if is_code && message["wholeCode"].is_string() { &Value::Null } else { &target["element"] };
        let typed = if is_code { &typed } else { message["password"].as_str().unwrap_or_default() };
        let secret = self.journal.number_secret(format!("{} {element}", target["document"]), typed);
        *message = serde_json::json!({"type": "input", "target": target, "secret": secret, "isCode": is_code});
    }

    async fn on_message(&mut self, frame: Frame, mut message: Value) {
        self.take_secret(&mut message);
        let is_joined = !self.untouched.contains(&frame.tab.number);
        match message["type"].as_str() {
            Some("copyOfPage") if is_joined => {
                return self.journal.add_page(
                    frame.tab.number,
                    reference_to(&frame),
                    message["page"].as_str().unwrap_or("null"),
                );
            }
            Some("facts") => {
                let Ok(gesture) = serde_json::from_value::<LoggedGesture>(message) else { return };
                self.acted_in.insert(frame.tab.number, frame.tab.documents());
                self.touch(&frame.tab).await;
                return self.journal.log_requests(|log, at| log.add_gesture(LoggedGesture { at, ..gesture }));
            }
            Some("closedHost") => {
                if let Ok(Ok(true)) = timeout(PAGE_TIMEOUT, frame.open_closed_roots()).await {
                    timeout(PAGE_TIMEOUT, frame.observe()).await.ok();
                }
                return;
            }
            Some("scrolled") if is_joined => {
                self.journal.activity.send_replace(frame.tab.number);
                return;
            }
            _ => {}
        }
        // A frame's title is needed only to tell it from its twins.
        if let Some(title) =
            message.pointer_mut("/target/fingerprint/frameTitle").filter(|_| twins_of(&frame).len() < 2)
        {
            *title = "".into();
        }
        // The script also sends messages that are meant for the viewport.
        let Ok(mut what) = serde_json::from_value(message) else { return };
        match &mut what {
            EventKind::State(_) if self.untouched.contains(&frame.tab.number) => return,
            EventKind::Upload { paths, chosen, .. } => {
                *chosen = std::mem::take(&mut self.is_choosing_file);
                while let Ok(Some(path)) = timeout(PAGE_TIMEOUT, frame.uploaded_file(paths.len())).await {
                    paths.push(path);
                }
            }
            _ => {}
        }
        self.touch(&frame.tab).await;
        self.journal.add(frame.tab.number, reference_to(&frame), what);
    }
}

pub fn reference_to(frame: &Frame) -> Option<FrameRef> {
    if *frame == frame.tab.main_frame() {
        return None;
    }
    let index = twins_of(frame).iter().position(|other| other == frame).unwrap_or(0);
    Some(FrameRef { url: frame_pattern(&frame.url()), index, or_tab: false })
}

/// The tab's frames with the same address, this one included.
fn twins_of(frame: &Frame) -> Vec<Frame> {
    let url = frame_pattern(&frame.url());
    frame.tab.child_frames().into_iter().filter(|other| frame_pattern(&other.url()) == url).collect()
}
