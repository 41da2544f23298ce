//! What the browser reports while a step runs: dialogs, the site's answers, downloads and file choosers.
//!
//! A task takes in the browser's events and answers dialogs at once. A step asks here what has happened since it acted.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_browser::{Browser, BrowserEvent, Exchange, Frame, injected_api::Pattern};
use mynah_model::{Dialog, address::Address, template};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::stop::{Cause, Result};

const MOST_PAGE_PROBLEMS: usize = 20;
/// For a site that does not say how long it wants.
const DEFAULT_RETRY_AFTER: Duration = Duration::from_secs(10);
/// A check looks only at the latest, and a long loop would otherwise keep them all.
const KEPT_EXCHANGES: usize = 200;

/// A dialog that the step is to raise.
pub struct ExpectedDialog {
    pub answer: Dialog,
    pub message: Pattern,
}

#[derive(Clone)]
pub struct Download {
    /// The name that the site gave it.
    pub name: String,
    /// The name of its file.
    pub id: String,
}

#[derive(Default)]
struct Log {
    dialogs: VecDeque<ExpectedDialog>,
    problem: Option<Cause>,
    /// Those that have not been judged yet are from `judged` on.
    exchanges: Vec<Exchange>,
    judged: usize,
    has_changed_site: bool,
    is_page_an_answer: bool,
    retry_after: Option<Duration>,
    downloads: Vec<Download>,
    downloading: usize,
    chooser: Option<(Frame, i64)>,
    page_problems: Vec<String>,
    /// A person has the browser, and answers its dialogs.
    is_person_there: bool,
}

pub struct Signals {
    log: Arc<Mutex<Log>>,
    _listener: AbortOnDropHandle<()>,
}

impl Signals {
    pub fn listen(browser: &Browser) -> Self {
        let log = Arc::new(Mutex::new(Log::default()));
        let (mut events, browser, notes) = (browser.events(), browser.clone(), log.clone());
        let listener = tokio::spawn(async move {
            while let Some(event) = events.recv().await {
                let reply = notes.lock().note(event);
                browser.wake();
                if let Some((tab, answer)) = reply {
                    browser.tabs()[tab].answer_dialog(answer.accept, answer.text.as_deref()).await.ok();
                }
            }
        });
        Self { log, _listener: AbortOnDropHandle::new(listener) }
    }

    pub fn expect_dialogs(&self, dialogs: impl IntoIterator<Item = ExpectedDialog>) {
        self.log.lock().dialogs = dialogs.into_iter().collect();
    }

    /// The page may ask whether it is to be left.
    pub fn allow_leaving(&self) {
        self.expect_dialogs([ExpectedDialog {
            answer: Dialog { accept: true, ..Dialog::default() },
            message: Vec::new(),
        }]);
    }

    /// For how long the site has asked to be left alone, if it has answered that there were too many requests.
    pub fn retry_after(&self) -> Option<Duration> {
        self.log.lock().retry_after
    }

    /// Whether the expected dialogs have come, or something has made waiting for them pointless.
    pub fn are_dialogs_over(&self) -> bool {
        let log = self.log.lock();
        log.dialogs.is_empty() || log.problem.is_some()
    }

    /// Stops on a dialog that the plan does not know, and on a new exchange that `is_refused`.
    pub fn judge(&self, is_refused: impl Fn(&Exchange) -> bool) -> Result<()> {
        let log = &mut *self.log.lock();
        if let Some(Exchange { url, status, is_change, .. }) =
            log.exchanges[log.judged..].iter().find(|it| is_refused(it))
        {
            let place = Address::parse(url).place();
            log.problem.get_or_insert(Cause::RequestFailed { place, status: *status, is_change: *is_change });
        }
        log.exchanges.drain(..log.exchanges.len().saturating_sub(KEPT_EXCHANGES));
        log.judged = log.exchanges.len();
        log.problem.clone().map_or(Ok(()), |cause| Err(cause.into()))
    }

    /// Whether the site has answered a change that was sent since `moment` and that `fits`.
    pub fn has_change_since(&self, moment: Instant, fits: impl Fn(&Exchange) -> bool) -> bool {
        self.log.lock().exchanges.iter().any(|exchange| exchange.is_change && exchange.sent >= moment && fits(exchange))
    }

    pub fn has_changed_site(&self) -> bool {
        self.log.lock().has_changed_site
    }

    /// Whether the latest page came in answer to a change.
    pub fn is_page_an_answer(&self) -> bool {
        self.log.lock().is_page_an_answer
    }

    /// The finished ones, after the first `known`.
    pub fn downloads_after(&self, known: usize) -> Vec<Download> {
        self.log.lock().downloads[known..].to_vec()
    }

    pub fn download_count(&self) -> usize {
        self.log.lock().downloads.len()
    }

    pub fn is_downloading(&self) -> bool {
        self.log.lock().downloading > 0
    }

    /// The frame and the input of the file chooser that opened last.
    pub fn take_chooser(&self) -> Option<(Frame, i64)> {
        self.log.lock().chooser.take()
    }

    /// Console errors and failed requests that have not been reported yet.
    pub fn take_page_problems(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().page_problems)
    }

    pub fn hand_to_person(&self) {
        self.log.lock().is_person_there = true;
    }

    /// What the person opened or was refused is their own business.
    pub fn take_back(&self) {
        let log = &mut *self.log.lock();
        (log.is_person_there, log.problem, log.judged) = (false, None, log.exchanges.len());
        log.dialogs.clear();
        log.retry_after = None;
    }
}

/// A `Retry-After` has seconds, or a time.
fn wait_in(header: &str) -> Option<Duration> {
    let until =
        || jiff::fmt::rfc2822::parse(header).ok().map(|time| time.timestamp().duration_since(jiff::Timestamp::now()));
    header
        .trim()
        .parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(|| until().map(|wait| wait.try_into().unwrap_or_default()))
}

impl Log {
    fn note_page_problem(&mut self, text: String) {
        if self.page_problems.len() < MOST_PAGE_PROBLEMS && !self.is_person_there {
            self.page_problems.push(text);
        }
    }

    /// Gives the answer that a dialog is waiting for.
    fn note(&mut self, event: BrowserEvent) -> Option<(usize, Dialog)> {
        match event {
            BrowserEvent::DialogOpened { tab, dialog, .. } if !self.is_person_there => {
                return Some((tab, self.answer(dialog)));
            }
            BrowserEvent::PageError { text } => self.note_page_problem(format!("Console error: {text}")),
            BrowserEvent::Declined { text } => self.note_page_problem(text),
            BrowserEvent::SignInFailed { origin, was_tried, is_proxy } => {
                self.problem.get_or_insert(Cause::NoSignIn { origin, was_tried, is_proxy });
            }
            BrowserEvent::Answered { exchange, .. } => self.note_exchange(exchange),
            BrowserEvent::FileChooser { frame, node, .. } => self.chooser = Some((frame, node)),
            BrowserEvent::DownloadStarted { .. } => self.downloading += 1,
            BrowserEvent::DownloadEnded { name, id, ok } => {
                self.downloading = self.downloading.saturating_sub(1);
                if ok {
                    self.downloads.push(Download { name, id });
                } else {
                    self.problem = Some(Cause::DownloadBroke { name });
                }
            }
            _ => {}
        }
        None
    }

    fn note_exchange(&mut self, exchange: Exchange) {
        if exchange.has_failed() {
            let answer = if exchange.status == 0 { "no answer".into() } else { format!("error {}", exchange.status) };
            self.note_page_problem(format!("Failed request: {}, {answer}", Address::parse(&exchange.url).place()));
        }
        let asks_to_wait = exchange.status == 429 || exchange.status == 503 && exchange.retry_after.is_some();
        if asks_to_wait && (exchange.is_page || exchange.is_change) {
            self.retry_after = Some(exchange.retry_after.as_deref().and_then(wait_in).unwrap_or(DEFAULT_RETRY_AFTER));
        }
        self.has_changed_site |= exchange.is_change;
        if exchange.is_page {
            self.is_page_an_answer = exchange.is_change;
        }
        if exchange.is_change || exchange.is_page {
            self.exchanges.push(exchange);
        }
    }

    fn answer(&mut self, Dialog { kind, message, .. }: Dialog) -> Dialog {
        let is_it = |expected: &mut ExpectedDialog| {
            ["", &kind].contains(&expected.answer.kind.as_str())
                && template::contains_in_order(&message, &expected.message)
        };
        if let Some(expected) = self.dialogs.pop_front_if(is_it) {
            return expected.answer;
        }
        let expected = self.dialogs.front().map(|expected| expected.message.join("…"));
        self.problem.get_or_insert(Cause::UnexpectedDialog { expected, kind, message });
        Dialog::default()
    }
}
