//! One browser, launched or attached to.

use std::{
    fs,
    path::Path,
    sync::{Arc, OnceLock},
    time::Duration,
};

use mynah_model::{Cause, Dialog, Mode, Size};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Error, Exchange, Frame, Outgoing, Reply, Result, Settings, Setup, Tab,
    cdp::{Connection, Transport, ask_endpoint, auto_attach, browser, by_value, page, runtime, target},
    launch::{EXIT_TIMEOUT, Process, SESSION_COOKIES},
    page::{FrameState, State},
};

/// How often a wait asks again with no event, since some answers change with time alone.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
const FIRST_TAB_TIMEOUT: Duration = Duration::from_secs(20);
const NEW_TAB_TIMEOUT: Duration = Duration::from_secs(10);
/// A tab of the person's may be frozen, and then never says whether it is in front.
const VISIBILITY_TIMEOUT: Duration = Duration::from_secs(1);
const FIRST_PICTURE_TIMEOUT: Duration = Duration::from_secs(2);
const CAST_TRIES: usize = 5;
pub(crate) const JPEG_QUALITY: i64 = 70;

/// A JPEG.
pub type Picture = Arc<[u8]>;

/// What is injected into every frame, in a world that pages cannot see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    /// A person acts in the browser's own window.
    Teach,
    /// A person acts through the app's viewport, where steps can be replayed too.
    Viewport,
    Replay,
    /// An agent acts, a command at a time, and what it does can be recorded.
    Agent,
}

impl Script {
    pub(crate) fn source(self) -> &'static str {
        match self {
            Self::Teach => include_str!("../injected/dist/teach.js"),
            Self::Viewport => include_str!("../injected/dist/viewport.js"),
            Self::Agent => include_str!("../injected/dist/agent.js"),
            Self::Replay => include_str!("../injected/dist/replay.js"),
        }
    }
}

#[derive(Clone)]
pub enum BrowserEvent {
    TabOpened {
        tab: usize,
        opener: Option<usize>,
    },
    TabClosed {
        tab: usize,
    },
    TitleChanged,
    /// The address as it was entered, before any redirect.
    AddressEntered {
        tab: usize,
        url: String,
    },
    /// A move through the history has the cause `Back`, whichever way it went.
    Navigated {
        tab: usize,
        url: String,
        cause: Cause,
    },
    Answered {
        tab: usize,
        exchange: Exchange,
    },
    /// While requests are held, it waits for `release` or `withhold`.
    Requested(Arc<Outgoing>),
    Replied(Arc<Reply>),
    /// JSON that a page has read.
    Read(Arc<str>),
    /// From the injected script.
    Message {
        frame: Frame,
        message: Value,
    },
    DialogOpened {
        tab: usize,
        dialog: Dialog,
        suggestion: String,
    },
    DialogClosed {
        tab: usize,
        dialog: Dialog,
    },
    FileChooser {
        frame: Frame,
        node: i64,
        multiple: bool,
    },
    /// An error in the console.
    PageError {
        text: String,
    },
    /// `Browser::question` has something for the person.
    Asked,
    /// The page asked for what only a desktop has, and nobody was there to be told.
    Declined {
        text: String,
    },
    /// A page was not opened for want of an HTTP sign-in. With `was_tried`, the one that is known was refused.
    SignInFailed {
        origin: String,
        was_tried: bool,
        is_proxy: bool,
    },
    DownloadStarted {
        name: String,
    },
    /// The file is in the download folder, named `id`.
    DownloadEnded {
        name: String,
        id: String,
        ok: bool,
    },
    Closed,
}

pub(crate) struct Shared {
    pub cdp: Connection,
    pub script: Script,
    /// The debugging address of a browser that Mynah did not launch.
    pub address: Option<String>,
    pub state: Mutex<State>,
    pub pictures: watch::Sender<Option<Picture>>,
    /// Its session, once it is open.
    pub network_page: tokio::sync::OnceCell<String>,
    pub settings: Settings,
    pub setup: Setup,
    changes: watch::Sender<()>,
    listeners: Mutex<Vec<mpsc::UnboundedSender<BrowserEvent>>>,
    process: Mutex<Option<Process>>,
    successor: OnceLock<Browser>,
    ended: CancellationToken,
}

/// A cheap handle. Call `close` when done.
#[derive(Clone)]
pub struct Browser {
    pub(crate) shared: Arc<Shared>,
}

impl Browser {
    /// Starts a Chromium with one blank tab.
    pub async fn launch(settings: &Settings, script: Script, setup: Setup) -> Result<Self> {
        let (process, transport) = Process::start(settings, &setup).await?;
        let browser = Self::over(transport, settings, script, setup, None);
        if browser.follow_tabs().await.is_err() {
            browser.close().await;
            return Err(process.failure());
        }
        let saved = process.profile().and_then(|folder| fs::read(folder.join(SESSION_COOKIES)).ok());
        *browser.shared.process.lock() = Some(process);
        browser.grant_permissions();
        if let Some(cookies) = saved.and_then(|json| serde_json::from_slice::<Vec<Value>>(&json).ok()) {
            drop(browser.set_cookies(cookies));
        }
        Ok(browser)
    }

    /// Connects to a running Chrome. A replay sees only the tabs that it opens; a recording sees all.
    pub async fn attach(settings: &Settings, script: Script, setup: Setup, address: &str) -> Result<Self> {
        let browser = Self::over(Transport::websocket(address).await?, settings, script, setup, Some(address.into()));
        browser.follow_tabs().await?;
        Ok(browser)
    }

    fn over(
        Transport { outgoing, mut incoming }: Transport,
        settings: &Settings,
        script: Script,
        setup: Setup,
        address: Option<String>,
    ) -> Self {
        let browser =
            Self::of(Connection::new(outgoing), settings.clone(), script, setup, address, CancellationToken::new());
        let mut pump = browser.clone();
        tokio::spawn(async move {
            let (ended, cdp) = (pump.shared.ended.clone(), pump.shared.cdp.clone());
            loop {
                let message = ended.run_until_cancelled(incoming.recv()).await.flatten();
                while let Some(next) = pump.shared.successor.get().cloned() {
                    pump = next;
                }
                let Some(text) = message else { break };
                cdp.route(&text).into_iter().for_each(|event| pump.handle(event));
            }
            cdp.close();
            pump.fall_silent();
        });
        browser
    }

    fn of(
        cdp: Connection,
        settings: Settings,
        script: Script,
        setup: Setup,
        address: Option<String>,
        ended: CancellationToken,
    ) -> Self {
        let shared = Shared {
            cdp,
            settings,
            script,
            address,
            state: Mutex::new(State::new(&setup)),
            setup,
            pictures: watch::Sender::new(None),
            network_page: Default::default(),
            changes: watch::Sender::new(()),
            listeners: Mutex::default(),
            process: Mutex::default(),
            successor: OnceLock::new(),
            ended,
        };
        Self { shared: Arc::new(shared) }
    }

    fn fall_silent(&self) {
        self.shared.state.lock().closed = true;
        self.announce(Some(BrowserEvent::Closed));
        self.shared.listeners.lock().clear();
    }

    /// A handle that knows of no tab yet, and has the process and its events from now on.
    pub(crate) fn successor(&self) -> Self {
        let Shared { cdp, settings, script, setup, ended, .. } = &*self.shared;
        let next = Self::of(cdp.clone(), settings.clone(), *script, setup.clone(), None, ended.clone());
        *next.shared.process.lock() = self.shared.process.lock().take();
        self.shared.network_page.get().map(|session| next.shared.network_page.set(session.clone()));
        self.shared.successor.set(next.clone()).ok();
        self.fall_silent();
        next
    }

    async fn follow_tabs(&self) -> Result<()> {
        let pages =
            Some(target::TargetFilter::new(vec![target::FilterEntry { r#type: Some("page".into()), exclude: None }]));
        if self.shared.script != Script::Replay || self.shared.address.is_none() {
            self.shared.cdp.send("", target::SetDiscoverTargetsParams { discover: true, filter: pages.clone() });
        }
        self.shared.cdp.call("", auto_attach(pages)).await.map(drop)
    }

    pub(crate) fn shares_with_person(&self) -> bool {
        self.shared.address.is_some() && self.shared.script == Script::Replay
    }

    pub(crate) fn announce(&self, event: Option<BrowserEvent>) {
        if let Some(event) = event {
            self.shared.listeners.lock().retain(|listener| listener.send(event.clone()).is_ok());
        }
        self.shared.changes.send_replace(());
    }

    /// Makes those who wait ask again, after a change that the browser does not know of.
    pub fn wake(&self) {
        self.announce(None);
    }

    /// Every event from now on, in order.
    pub fn events(&self) -> mpsc::UnboundedReceiver<BrowserEvent> {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.shared.listeners.lock().push(sender);
        receiver
    }

    /// Asks after each event until there is an answer, for up to `timeout`.
    pub async fn wait_for<T>(&self, timeout: Duration, mut answer: impl FnMut() -> Option<T>) -> Option<T> {
        let mut changes = self.shared.changes.subscribe();
        let end = tokio::time::Instant::now() + timeout;
        loop {
            let (found, now) = (answer(), tokio::time::Instant::now());
            if found.is_some() || now >= end || self.is_closed() {
                return found;
            }
            tokio::time::timeout_at(end.min(now + POLL_INTERVAL), changes.changed()).await.ok();
        }
    }

    /// What a person typed, as an address that this browser may open.
    pub fn web_address(&self, typed: &str) -> Result<String> {
        crate::web_address(typed, &self.shared.settings.schemes)
    }

    pub fn is_closed(&self) -> bool {
        self.shared.state.lock().closed
    }

    pub fn is_attached(&self) -> bool {
        self.shared.address.is_some()
    }

    /// Whether a person acts in its own window, where it asks its own questions.
    pub fn is_in_hands(&self) -> bool {
        self.shared.script == Script::Teach
    }

    pub(crate) fn tab(&self, number: usize) -> Tab {
        Tab { browser: self.clone(), number }
    }

    /// Every tab that there has been, closed ones too, by number.
    pub fn tabs(&self) -> Vec<Tab> {
        let count = self.shared.state.lock().tabs.len();
        (0..count).map(|number| self.tab(number)).collect()
    }

    /// The tab that a person is looking at, or the one for a replay to start in.
    pub async fn front_tab(&self) -> Result<Tab> {
        let Some(address) = &self.shared.address else {
            return self
                .wait_for(FIRST_TAB_TIMEOUT, || {
                    self.tabs().into_iter().next().filter(|tab| tab.with(|tab| tab.prepared))
                })
                .await
                .ok_or(Error::Closed);
        };
        let mut tabs = self.tabs();
        if tabs.len() > 1 {
            // The list has the most recently used first.
            let list = ask_endpoint(address, "list").await.unwrap_or_default();
            tabs.sort_by_key(|tab| {
                list.as_array().and_then(|list| list.iter().position(|entry| entry["id"] == tab.target()))
            });
            for tab in &tabs {
                let asked = tokio::time::timeout(VISIBILITY_TIMEOUT, async { tab.main_frame().is_in_front().await });
                if matches!(asked.await, Ok(Ok(true))) {
                    return Ok(tab.clone());
                }
            }
        }
        match tabs.into_iter().next() {
            Some(tab) => Ok(tab),
            None => self.new_tab().await,
        }
    }

    pub async fn new_tab(&self) -> Result<Tab> {
        let creating = || self.shared.cdp.call("", target::CreateTargetParams::new("about:blank"));
        let target = self.claim_tab(creating).await?;
        let find = || self.tabs().into_iter().find(|tab| tab.target() == target);
        self.wait_for(NEW_TAB_TIMEOUT, find).await.ok_or(Error::Closed)
    }

    /// Reports downloads. With a `folder` they are saved there; without, wherever the browser puts them.
    pub async fn follow_downloads(&self, folder: Option<&Path>) -> Result<()> {
        use browser::SetDownloadBehaviorBehavior::{AllowAndName, Default};
        self.shared.state.lock().desktop.download_folder = folder.map(Path::to_path_buf);
        let command = browser::SetDownloadBehaviorParams {
            download_path: folder.map(|folder| folder.to_string_lossy().into()),
            events_enabled: Some(true),
            ..browser::SetDownloadBehaviorParams::new(if folder.is_some() { AllowAndName } else { Default })
        };
        self.shared.cdp.call("", command).await.map(drop)
    }

    /// The newest picture of the tab that is being cast.
    pub fn pictures(&self) -> watch::Receiver<Option<Picture>> {
        self.shared.pictures.subscribe()
    }

    /// The size of the page in those pictures, in CSS pixels.
    pub fn cast_size(&self) -> Size {
        self.shared.state.lock().cast_size
    }

    /// Streams pictures of one tab, or of none. Streaming slows a page, so do it only for a viewer.
    pub fn cast(&self, tab: Option<usize>) {
        let mut state = self.shared.state.lock();
        let before = std::mem::replace(&mut state.casting, tab);
        if before == tab {
            return;
        }
        if let Some(page) = before.and_then(|tab| state.tabs.get(tab)) {
            self.shared.cdp.send(&page.session, page::StopScreencastParams {});
        }
        if let Some(page) = tab.and_then(|tab| state.tabs.get(tab)) {
            self.start_casting(&page.session);
            tokio::spawn(self.clone().cast_until_shown(tab, page.session.clone()));
        }
    }

    /// Now and then a stream gives no first picture, so it is asked for again.
    async fn cast_until_shown(self, tab: Option<usize>, session: String) {
        let mut pictures = self.pictures();
        for _ in 0..CAST_TRIES {
            let is_shown = tokio::time::timeout(FIRST_PICTURE_TIMEOUT, pictures.changed()).await.is_ok();
            let state = self.shared.state.lock();
            if is_shown || state.casting != tab {
                return;
            }
            self.shared.cdp.send(&session, page::StopScreencastParams {});
            self.start_casting(&session);
        }
    }

    pub(crate) fn start_casting(&self, session: &str) {
        let (format, quality) = (Some(page::StartScreencastFormat::Jpeg), Some(JPEG_QUALITY));
        self.shared.cdp.send(session, page::BringToFrontParams {});
        self.shared.cdp.send(session, page::StartScreencastParams { format, quality, ..Default::default() });
    }

    /// Tells the script in every frame, and in each one that comes later.
    pub fn set_mode(&self, mode: &Mode) {
        let mut state = self.shared.state.lock();
        state.mode.clone_from(mode);
        if !mode.person {
            self.decline_questions(&mut state.desktop);
        }
        state.frames.values().for_each(|frame| self.send_mode(frame, mode));
    }

    pub(crate) fn send_mode(&self, frame: &FrameState, mode: &Mode) {
        let Some((_, context)) = &frame.context else { return };
        let function = "mode => (mynahStart(), mynah.setMode(mode))";
        let call = runtime::CallFunctionOnParams {
            arguments: Some(vec![by_value(json!(mode))]),
            unique_context_id: Some(context.clone()),
            ..runtime::CallFunctionOnParams::new(function)
        };
        self.shared.cdp.send(&frame.session, call);
    }

    pub async fn version(&self) -> Result<String> {
        let version = self.shared.cdp.call("", browser::GetVersionParams {}).await?;
        Ok(version["product"].as_str().unwrap_or_default().into())
    }

    /// Ends a launched browser, or lets go of an attached one.
    pub async fn close(&self) {
        let process = self.shared.process.lock().take();
        if let Some(process) = process {
            let mut timeout = Duration::ZERO;
            if let Some(profile) = process.profile() {
                self.keep_session_cookies(&profile).await;
                self.shared.cdp.send("", browser::CloseParams {});
                timeout = EXIT_TIMEOUT;
            }
            if let Err(error) = process.end(timeout).await {
                tracing::warn!(%error, "the profile's logins could not be saved");
            }
        }
        self.shared.ended.cancel();
    }

    async fn keep_session_cookies(&self, profile: &Path) {
        let Ok(all) = self.cookies().await else { return };
        let cookies: Vec<_> = all.iter().filter(|cookie| cookie["session"] == true).collect();
        if let Err(error) = fs::write(profile.join(SESSION_COOKIES), json!(cookies).to_string()) {
            tracing::warn!(%error, "the profile's logins could not be saved");
        }
    }
}
