//! A browser as the app shows it: one tab in front, and the person's input forwarded to it.
//!
//! It follows the browser's events to keep a `View` of the tabs and of any open prompt, which each viewer's socket sends.

use std::{path::PathBuf, sync::Arc};

use mynah_browser::{Browser, BrowserEvent, Chord, Frame, Tab};
use mynah_model::{
    ElementSnapshot, FrameRef, Mode, Point, Pointing, Prompt, Remark, VIEWPORT_HEIGHT, VIEWPORT_WIDTH, View,
    ViewerInput, ViewerUpdate,
};
use parking_lot::Mutex;
use tokio::sync::{broadcast, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::recorder::reference_to;

/// A viewer that falls further behind than this misses notices.
const KEPT_NOTICES: usize = 16;

pub struct Pointed {
    pub frame: Option<FrameRef>,
    pub target: ElementSnapshot,
}

/// Who waits for the answer to the open prompt.
enum PromptSource {
    Picker(Frame),
    Dialog(Tab),
    Chooser { frame: Frame, node: i64, files: Vec<String> },
}

pub struct Viewport {
    pub browser: Browser,
    pub view: watch::Sender<View>,
    pub notices: broadcast::Sender<ViewerUpdate>,
    prompt_source: Mutex<Option<PromptSource>>,
    /// Who waits for the element that is being pointed at.
    awaiting: Mutex<Option<oneshot::Sender<Pointed>>>,
    /// What was last copied in the page, and so is on that browser's own clipboard.
    copied: Mutex<String>,
}

impl Viewport {
    pub fn new(browser: Browser, front: usize, ended: CancellationToken) -> Arc<Self> {
        let mut events = browser.events();
        let (view, notices) = (
            watch::Sender::new(View { has_window: browser.is_in_hands(), ..View::default() }),
            broadcast::Sender::new(KEPT_NOTICES),
        );
        let viewport = Arc::new(Self {
            browser,
            view,
            notices,
            prompt_source: Mutex::default(),
            awaiting: Mutex::default(),
            copied: Mutex::default(),
        });
        viewport.show(front);
        viewport.set_person(true);
        let follower = viewport.clone();
        tokio::spawn(async move {
            while let Some(Some(event)) = ended.run_until_cancelled(events.recv()).await {
                follower.follow(event).await;
            }
        });
        viewport
    }

    pub fn front(&self) -> Tab {
        let active = self.view.borrow().active;
        self.browser.tabs().swap_remove(active)
    }

    fn open_tab(&self, number: usize) -> Option<Tab> {
        self.browser.tabs().into_iter().nth(number).filter(|tab| !tab.is_closed())
    }

    fn show(&self, active: usize) {
        self.browser.cast(Some(active).filter(|_| !self.browser.is_in_hands()));
        let tabs: Vec<_> = self.browser.tabs().iter().filter(|tab| !tab.is_closed()).map(Tab::info).collect();
        self.view.send_if_modified(|view| {
            let is_changed = (view.active, &view.tabs) != (active, &tabs);
            (view.active, view.tabs) = (active, tabs);
            is_changed
        });
    }

    fn ask(&self, question: Option<(PromptSource, Prompt)>) -> Option<PromptSource> {
        let (prompt_source, prompt) = question.unzip();
        self.view.send_modify(|view| view.prompt = prompt.or_else(|| self.browser.question()));
        std::mem::replace(&mut self.prompt_source.lock(), prompt_source)
    }

    /// While a person acts, the browser's own lists and pickers are handed to the viewport.
    pub fn set_person(&self, person: bool) {
        self.browser.set_mode(&Mode { person, pointing: None });
        self.ask(None);
    }

    /// Has the next click point at an element, or calls that off. The future gives the element.
    pub fn point(&self, pointing: Option<Pointing>) -> impl Future<Output = Option<Pointed>> + use<> {
        let (sender, pointed) = oneshot::channel();
        *self.awaiting.lock() = Some(sender);
        self.browser.set_mode(&Mode { person: true, pointing: pointing.clone() });
        self.view.send_modify(|view| view.pointing = pointing);
        async { pointed.await.ok() }
    }

    pub fn report(&self, problem: impl ToString) {
        self.notices.send(ViewerUpdate::Problem { message: problem.to_string() }).ok();
    }

    async fn follow(&self, event: BrowserEvent) {
        let active = self.view.borrow().active;
        match event {
            BrowserEvent::TabOpened { tab, .. } => self.show(tab),
            BrowserEvent::TabClosed { .. } => {
                match self.open_tab(active).or(self.browser.tabs().into_iter().rfind(|tab| !tab.is_closed())) {
                    Some(tab) => self.show(tab.number),
                    None if self.browser.is_in_hands() => self.show(active),
                    None => _ = self.browser.new_tab().await,
                }
            }
            BrowserEvent::TitleChanged | BrowserEvent::Navigated { .. } => self.show(active),
            BrowserEvent::DialogOpened { .. } | BrowserEvent::FileChooser { .. } if self.browser.is_in_hands() => {}
            BrowserEvent::Asked if self.prompt_source.lock().is_none() => _ = self.ask(None),
            BrowserEvent::DialogOpened { tab, dialog, suggestion } => {
                let prompt = Prompt::Dialog { dialog: dialog.kind, message: dialog.message, value: suggestion };
                self.ask(self.open_tab(tab).map(|tab| (PromptSource::Dialog(tab), prompt)));
            }
            BrowserEvent::DialogClosed { .. } => _ = self.ask(None),
            BrowserEvent::FileChooser { frame, node, multiple } => {
                self.ask(Some((PromptSource::Chooser { frame, node, files: Vec::new() }, Prompt::Files { multiple })));
            }
            BrowserEvent::Message { frame, mut message } if message["type"] == "prompt" => {
                self.ask(
                    serde_json::from_value(message["prompt"].take())
                        .ok()
                        .map(|prompt| (PromptSource::Picker(frame), prompt)),
                );
            }
            BrowserEvent::Message { message, .. } if message["type"] == "copied" => {
                let text = message["text"].as_str().unwrap_or_default().to_owned();
                self.copied.lock().clone_from(&text);
                self.notices.send(ViewerUpdate::Copied { text }).ok();
            }
            BrowserEvent::Message { frame, mut message } if message["type"] == "pointed" => {
                let awaiting = self.awaiting.lock().take();
                drop(self.point(None));
                match (
                    serde_json::from_value(message["listing"].take()).unwrap_or_default(),
                    message["purpose"].as_str(),
                ) {
                    (Some(listing), _) => {
                        self.view.send_modify(|view| (view.listing, view.filters) = (Some(listing), Vec::new()))
                    }
                    (_, Some("pager")) => self
                        .view
                        .send_modify(|view| view.listing.iter_mut().for_each(|listing| listing.has_pager = true)),
                    (_, Some("list" | "each")) => {
                        self.report("No list was found there. Point at some text in one of its rows.")
                    }
                    (_, Some("text" | "attribute"))
                        if message["text"].as_str().is_none_or(|text| text.trim().is_empty()) =>
                    {
                        self.report("There is nothing to read there. Point at another element.")
                    }
                    _ => {}
                }
                if let Some((awaiting, target)) = awaiting.zip(serde_json::from_value(message["target"].take()).ok()) {
                    awaiting.send(Pointed { frame: reference_to(&frame), target }).ok();
                }
            }
            BrowserEvent::Message { .. } => self.show(active),
            _ => {}
        }
    }

    /// Adds a file to the answer for the open file chooser.
    pub fn offer_file(&self, path: PathBuf) {
        if let Some(PromptSource::Chooser { files, .. }) = &mut *self.prompt_source.lock() {
            files.push(path.to_string_lossy().into());
        }
    }

    /// Never waits for the page, which may be waiting for the person.
    pub fn apply(self: &Arc<Self>, input: ViewerInput) {
        let (tab, size) = (self.front(), self.browser.cast_size());
        // A viewer fits a page of any size into the usual one.
        let scale = (f64::from(size.width) / f64::from(VIEWPORT_WIDTH))
            .max(f64::from(size.height) / f64::from(VIEWPORT_HEIGHT));
        let at = |x: f64, y: f64| Point { x: x * scale, y: y * scale };
        match input {
            ViewerInput::Mouse { phase, x, y, button, clicks, modifiers } => {
                drop(tab.mouse(phase, at(x, y), button, clicks, modifiers))
            }
            ViewerInput::Wheel { x, y, dx, dy, modifiers } => {
                drop(tab.wheel(at(x, y), Point { x: dx, y: dy }, modifiers))
            }
            ViewerInput::Key { down, key, modifiers, .. } => drop(tab.key(&Chord { key, modifiers }, down)),
            ViewerInput::Compose { text } => drop(tab.compose(&text)),
            ViewerInput::Paste { text } if text.replace('\r', "") == *self.copied.lock() => {
                let paste = Chord {
                    key: "v".into(),
                    modifiers: Chord::modifier_bits(&[if cfg!(target_os = "macos") { "Meta" } else { "Control" }]),
                };
                drop([tab.key(&paste, true), tab.key(&paste, false)]);
            }
            ViewerInput::Text { text } | ViewerInput::Paste { text } => drop(tab.insert(&text)),
            ViewerInput::Said { text } => self.view.send_modify(|view| view.said = text),
            ViewerInput::Remark { remark } => self.view.send_modify(|view| match remark {
                Remark::Filters { filters } => view.filters = filters,
                Remark::Listen | Remark::StopListening => view.is_listening = remark == Remark::Listen,
                Remark::EndLoop => {}
            }),
            ViewerInput::Point { pointing } => drop(self.point(pointing)),
            ViewerInput::Answer { value } if self.prompt_source.lock().is_none() => {
                self.browser.answer(value.as_deref());
                self.ask(None);
            }
            ViewerInput::Flush => drop(self.notices.send(ViewerUpdate::Flushed)),
            ViewerInput::SwitchTab { tab } => self.open_tab(tab).into_iter().for_each(|tab| self.show(tab.number)),
            input => {
                let viewport = self.clone();
                tokio::spawn(
                    async move { viewport.steer(tab, input).await.unwrap_or_else(|error| viewport.report(error)) },
                );
            }
        }
    }

    async fn steer(&self, tab: Tab, input: ViewerInput) -> mynah_browser::Result<()> {
        match input {
            ViewerInput::Navigate { url } => tab.navigate(&self.browser.web_address(&url)?).await,
            ViewerInput::Back => tab.travel(-1).await.map(drop),
            ViewerInput::Forward => tab.travel(1).await.map(drop),
            ViewerInput::Reload => tab.reload().await,
            ViewerInput::NewTab => self.browser.new_tab().await.map(drop),
            ViewerInput::CloseTab { tab } => match self.open_tab(tab) {
                Some(tab) => tab.close().await,
                None => Ok(()),
            },
            ViewerInput::Answer { value } => match (self.ask(None), value) {
                (Some(PromptSource::Dialog(tab)), value) => tab.answer_dialog(value.is_some(), value.as_deref()).await,
                (Some(PromptSource::Picker(frame)), Some(value)) => frame.answer_picker(&value).await,
                (Some(PromptSource::Chooser { frame, node, files }), Some(_)) if !files.is_empty() => {
                    frame.set_files(node, &files).await
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}
