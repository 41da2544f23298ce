//! What the browser reports while a step runs: dialogs, the site's answers, downloads and file choosers.

use std::{collections::VecDeque, sync::Arc};

use mynah_browser::{Browser, BrowserEvent, Exchange, Frame};
use mynah_model::{Dialog, template};
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::stop::Stop;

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
    /// The name that the site gave each, and the name of its file.
    pub downloads: Vec<(String, String)>,
    pub downloading: usize,
    pub chooser: Option<(Frame, i64)>,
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
    /// Gives the answer that a dialog is waiting for.
    fn note(&mut self, event: BrowserEvent) -> Option<(usize, Dialog)> {
        match event {
            BrowserEvent::DialogOpened { tab, dialog, .. } => return Some((tab, self.answer(&dialog))),
            BrowserEvent::Answered { exchange, .. } => self.exchanges.push(exchange),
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
            expected.answer.kind == dialog.kind && template::contains_in_order(&dialog.message, &expected.message)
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
