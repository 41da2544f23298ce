//! What the browser reports while a step runs: dialogs, the site's answers, downloads and file choosers.

use std::{collections::VecDeque, sync::Arc};

use mynah_browser::{Browser, BrowserEvent, Exchange, Frame};
use mynah_model::{Dialog, address, template};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::stop::Stop;

const MOST_TROUBLES: usize = 20;

/// A dialog that the step is to raise.
pub struct Expected {
    pub answer: Dialog,
    pub message: Vec<String>,
}

#[derive(Default)]
pub struct Heard {
    pub dialogs: VecDeque<Expected>,
    pub problem: Option<Stop>,
    /// Those that have not been judged yet are from `judged` on.
    pub exchanges: Vec<Exchange>,
    pub judged: usize,
    /// How many changes have been sent, and whether the latest page came in answer to one.
    pub changes: usize,
    pub is_page_an_answer: bool,
    /// The name that the site gave each, and the name of its file.
    pub downloads: Vec<(String, String)>,
    pub downloading: usize,
    pub chooser: Option<(Frame, i64)>,
    /// Console errors and failed requests that have not been reported yet.
    pub troubles: Vec<String>,
    /// A person has the browser, and answers its dialogs.
    pub is_person_there: bool,
}

pub struct Signals {
    pub heard: Arc<Mutex<Heard>>,
    _listener: AbortOnDropHandle<()>,
}

impl Signals {
    pub fn listen(browser: &Browser) -> Self {
        let heard = Arc::new(Mutex::new(Heard::default()));
        let (mut events, browser, notes) = (browser.events(), browser.clone(), heard.clone());
        let listener = tokio::spawn(async move {
            while let Some(event) = events.recv().await {
                let reply = notes.lock().note(event);
                browser.wake();
                if let Some((tab, answer)) = reply {
                    browser.tabs()[tab].answer_dialog(answer.accept, answer.text.as_deref()).await.ok();
                }
            }
        });
        Self { heard, _listener: AbortOnDropHandle::new(listener) }
    }
}

impl Heard {
    /// After a person has had the browser.
    pub fn start_afresh(&mut self) {
        (self.is_person_there, self.problem, self.judged) = (false, None, self.exchanges.len());
        self.dialogs.clear();
    }

    fn note_trouble(&mut self, text: String) {
        if self.troubles.len() < MOST_TROUBLES && !self.is_person_there {
            self.troubles.push(text);
        }
    }

    /// Gives the answer that a dialog is waiting for.
    fn note(&mut self, event: BrowserEvent) -> Option<(usize, Dialog)> {
        match event {
            BrowserEvent::DialogOpened { tab, dialog, .. } if !self.is_person_there => {
                return Some((tab, self.answer(&dialog)));
            }
            BrowserEvent::PageError { text } => self.note_trouble(format!("Console error: {text}")),
            BrowserEvent::Answered { exchange, .. } => {
                if exchange.has_failed() {
                    let (host, path, _) = address::split(&exchange.url);
                    let answer =
                        if exchange.status == 0 { "no answer".into() } else { format!("error {}", exchange.status) };
                    self.note_trouble(format!("Failed request: {host}{path}, {answer}"));
                }
                self.changes += usize::from(exchange.is_change);
                self.is_page_an_answer = if exchange.is_page { exchange.is_change } else { self.is_page_an_answer };
                self.exchanges.extend(Some(exchange).filter(|exchange| exchange.is_change || exchange.is_page));
            }
            BrowserEvent::FileChooser { frame, node, .. } => self.chooser = Some((frame, node)),
            BrowserEvent::DownloadStarted { .. } => self.downloading += 1,
            BrowserEvent::DownloadEnded { name, id, ok } => {
                self.downloading = self.downloading.saturating_sub(1);
                if ok {
                    self.downloads.push((name, id));
                } else {
                    self.problem =
                        Some(Stop::because(format!("The download of “{name}” broke off. Run the plan again")));
                }
            }
            _ => {}
        }
        None
    }

    fn answer(&mut self, dialog: &Dialog) -> Dialog {
        let is_it = |expected: &mut Expected| {
            ["", &dialog.kind].contains(&expected.answer.kind.as_str())
                && template::contains_in_order(&dialog.message, &expected.message)
        };
        if let Some(expected) = self.dialogs.pop_front_if(is_it) {
            return expected.answer;
        }
        let sought = self.dialogs.front().map_or_else(
            || "no dialog".into(),
            |expected| format!("a dialog that says “{}”", expected.message.join("…")),
        );
        let found = match dialog.kind.as_str() {
            "beforeunload" => "a warning that leaving would lose changes".into(),
            _ => format!("a dialog that says “{}”", mynah_model::shorten(&dialog.message, 200)),
        };
        self.problem.get_or_insert(Stop::new(
            sought,
            found,
            "It was dismissed. If it belongs to the task, teach this step again.",
        ));
        Dialog::default()
    }
}
