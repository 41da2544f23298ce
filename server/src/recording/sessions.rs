//! The browsers that are open for teaching, from their launch to the end of their recording.
//!
//! A task watches each. If nobody is left to press Stop, it closes the browser and saves what was shown as a plan.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use mynah_app::api::{BrowserWish, Ongoing, Opened, Recorded, RecordingsApi, SessionsApi};
use mynah_browser::{Browser, OWN_CHROME, Script, Setup};
use mynah_model::{BrowserSettings, EventKind, Plan, ProblemKind, Venue, validate_name};
use mynah_store::{Overwrite, Store};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    recorder::Recorder, service::Recordings, session::RecordingSession, transcription::Transcription,
    viewport::Viewport,
};
use crate::{error::Result, launcher::Launcher, shutdown::Shutdown};

/// A plan's name is cut to this, to leave room for the words that mark it as unfinished.
const LONGEST_UNFINISHED_NAME: usize = 60;
/// How much of the session's id tells such plans apart.
const ID_SUFFIX: usize = 4;

/// The browser in which a person is to teach.
#[derive(Default)]
pub struct Opening {
    pub url: Option<String>,
    pub profile: Option<String>,
    /// The debugging address of a running Chrome, in place of a launched one.
    pub cdp: Option<String>,
    pub has_window: bool,
    /// What a launched one is set up with.
    pub site: BrowserSettings,
    /// The app has its tools, even if it has no picture of it.
    pub is_in_app: bool,
    /// Tabs of the app itself are not recorded.
    pub app_origin: Option<String>,
}

#[derive(Clone)]
pub struct Sessions {
    store: Store,
    launcher: Launcher,
    recordings: Recordings,
    transcription: Transcription,
    shutdown: Shutdown,
    by_id: Arc<Mutex<HashMap<String, Arc<RecordingSession>>>>,
}

impl Sessions {
    pub(crate) fn new(
        store: Store,
        launcher: Launcher,
        recordings: Recordings,
        transcription: Transcription,
        shutdown: Shutdown,
    ) -> Self {
        Self { store, launcher, recordings, transcription, shutdown, by_id: Arc::default() }
    }

    pub async fn open(&self, opening: Opening) -> Result<Arc<RecordingSession>> {
        let Opening { url, profile, cdp, has_window, site, app_origin, is_in_app } = opening;
        let url = url.map(|url| self.launcher.web_address(&url)).transpose()?;
        let browser = match &cdp {
            Some(address) => {
                self.launcher
                    .attach(Script::Teach, Setup { ignored_origin: app_origin, ..Setup::default() }, address)
                    .await?
            }
            None => {
                let profile = profile.as_deref().map(|name| self.launcher.profile(name, true)).transpose()?;
                // Its sign-ins name secrets, so the person is asked for them.
                let site = BrowserSettings { http_auth: Vec::new(), ..site.usable() };
                let setup = Setup { site, profile, has_window, saves_pdfs: true, ..Setup::default() };
                self.launcher.launch(if has_window { Script::Teach } else { Script::Viewport }, setup).await?
            }
        };
        let (id, ended) = (mynah_store::new_id(), CancellationToken::new());
        let downloads = (!browser.is_attached()).then(|| self.store.home().join("downloads"));
        let opening = async {
            browser.follow_downloads(downloads.as_deref()).await?;
            // The tab that the person has in front is the app's, and their others are not to be led away.
            let is_new = is_in_app && browser.is_attached() && url.is_some();
            let tab = if is_new { browser.new_tab().await? } else { browser.front_tab().await? };
            // The viewport comes first, because the page may open a dialog while it loads.
            let is_shown = is_in_app || !browser.is_in_hands();
            let viewport = is_shown.then(|| Viewport::new(browser.clone(), tab.number, ended.clone()));
            if let Some(url) = &url {
                tab.navigate(url).await?;
            }
            Result::Ok(viewport)
        };
        let viewport = match opening.await {
            Ok(viewport) => viewport,
            Err(problem) => {
                browser.close().await;
                return Err(problem);
            }
        };
        let session = RecordingSession::new(id.clone(), browser, viewport, profile.filter(|_| cdp.is_none()), ended);
        self.by_id.lock().insert(id, session.clone());
        let (sessions, shutdown, kept) = (self.clone(), self.shutdown.token(), session.clone());
        self.shutdown.spawn(async move {
            tokio::select! {
                () = kept.ended.cancelled() => return,
                () = kept.until_abandoned() => {}
                () = shutdown.cancelled() => {}
            }
            sessions.save_unfinished(&kept).await;
        });
        Ok(session)
    }

    /// Shows a run's browser to a person, until `take_back`.
    pub(crate) fn lend(&self, id: &str, browser: &Browser, tab: usize) -> Arc<RecordingSession> {
        let ended = CancellationToken::new();
        let session = RecordingSession::new(
            id.into(),
            browser.clone(),
            Some(Viewport::new(browser.clone(), tab, ended.clone())),
            None,
            ended,
        );
        self.by_id.lock().insert(id.into(), session.clone());
        session
    }

    pub(crate) fn take_back(&self, session: &RecordingSession) {
        self.by_id.lock().remove(&session.id);
        session.ended.cancel();
        // The run has gone on without what the person began to show.
        if let Some(recorder) = session.take_recorder() {
            let (store, id) = (self.store.clone(), recorder.id.clone());
            self.shutdown.spawn(async move {
                recorder.stop("").await.ok();
                store.delete_recording(&id).await.ok();
            });
        }
    }

    /// Ends the recording in a run's browser, which stays open. Gives the recording's id.
    pub(crate) async fn stop_lent(&self, session: &RecordingSession) -> Result<String> {
        let recorder = session.take_recorder().ok_or_else(not_recorded)?;
        let id = recorder.id.clone();
        session.viewport()?.view.send_modify(|view| view.recording = false);
        recorder.stop("").await?;
        Ok(id)
    }

    pub(crate) fn get(&self, id: &str) -> Result<Arc<RecordingSession>> {
        let session = self.by_id.lock().get(id).cloned();
        session.ok_or_else(|| ProblemKind::NotFound.because("This browser has closed. Open the site again."))
    }

    /// Gives the recording's id.
    pub async fn record(&self, session: &RecordingSession, name: &str) -> Result<String> {
        validate_name(name)?;
        let front = session.front().await?;
        if session.journal().is_some() {
            return Err(
                ProblemKind::Conflict.because("This browser is being recorded already. Stop that recording first.")
            );
        }
        if session.viewport().is_ok() && session.browser().is_in_hands() {
            front.bring_to_front().await?;
        }
        let files = self.store.begin_recording(name).await?;
        let (sender, sound) = mpsc::unbounded_channel();
        let recorder = Recorder::start(session.browser(), &front, files, sender).await;
        self.transcription.start(&recorder.id, sound, Some(recorder.journal.clone()));
        if let Some(name) = session.profile.clone() {
            recorder.journal.add(front.number, None, EventKind::Profile { name });
        }
        Ok(session.set_recorder(recorder))
    }

    /// As `record`, for a recording that the app offers to resume.
    pub(crate) async fn record_in_app(&self, session: &RecordingSession, name: &str) -> Result<String> {
        self.record(session, name).await.inspect(|_| *session.name.lock() = Some(name.into()))
    }

    /// Ends the session, and gives the recording's id. `said` is the narration as text.
    pub async fn stop(&self, session: &RecordingSession, said: &str) -> Result<String> {
        let recorder = session.take_recorder().ok_or_else(not_recorded)?;
        let id = recorder.id.clone();
        let said = recorder.stop(said).await;
        self.close(session).await;
        self.store.set_said(&id, &said?).await?;
        Ok(id)
    }

    /// Ends the session, and deletes a recording that is under way.
    pub(crate) async fn discard(&self, session: &RecordingSession) -> Result<()> {
        if session.journal().is_some() {
            let id = self.stop(session, "").await?;
            return Ok(self.store.delete_recording(&id).await?);
        }
        self.close(session).await;
        Ok(())
    }

    async fn close(&self, session: &RecordingSession) {
        self.by_id.lock().remove(&session.id);
        session.browser().close().await;
        session.ended.cancel();
    }

    /// Nobody pressed Stop. What was shown in the app so far is saved as a plan, so that it is not lost.
    async fn save_unfinished(&self, session: &RecordingSession) {
        if session.viewport().is_err() {
            // The command that attached is still there, and stops the recording itself.
            return session.ended.cancel();
        }
        let saving = async {
            let plan = self.recordings.synthesize_plan(self.stop(session, &session.said()).await?).await?;
            let stem: String = plan.name.chars().take(LONGEST_UNFINISHED_NAME).collect();
            let plan =
                Plan { name: format!("{stem} unfinished {}", &session.id[session.id.len() - ID_SUFFIX..]), ..plan };
            validate_name(&plan.name)?;
            plan.validate()?;
            Result::Ok(self.store.save_plan(&plan, Overwrite::Nothing, "Taught, and not stopped").await?)
        };
        if session.journal().is_some()
            && let Err(problem) = saving.await
        {
            tracing::warn!(%problem, "an unfinished recording gave no plan");
        }
        self.close(session).await;
    }
}

fn not_recorded() -> mynah_model::Problem {
    ProblemKind::Conflict.because("This browser is not being recorded. Press Record first.")
}

#[async_trait]
impl SessionsApi for Sessions {
    async fn list_profiles(&self) -> Result<Vec<String>> {
        Ok(self.store.profiles())
    }

    async fn ongoing_recordings(&self) -> Result<Vec<Ongoing>> {
        let named = |session: &Arc<RecordingSession>| Some((session.id.clone(), session.name.lock().clone()?));
        let mut open: Vec<_> = self.by_id.lock().values().filter_map(named).collect();
        open.sort();
        let mut ongoing = Vec::new();
        for (browser, name) in open {
            ongoing.push(Ongoing { browser, is_again: self.store.plan(&name).await.is_ok(), name });
        }
        Ok(ongoing)
    }

    async fn open_browser(&self, url: String, profile: Option<String>, wish: Option<BrowserWish>) -> Result<Opened> {
        let BrowserWish { venue, settings, app_origin } = wish.unwrap_or_default();
        let opening = Opening {
            url: Some(url).filter(|url| venue != Venue::OwnChrome || !url.trim().is_empty()),
            profile,
            cdp: (venue == Venue::OwnChrome).then(|| OWN_CHROME.into()),
            has_window: venue == Venue::Window,
            site: settings,
            is_in_app: true,
            app_origin,
        };
        Ok(Opened { browser: self.open(opening).await?.id.clone() })
    }

    async fn close_browser(&self, browser: String) -> Result<()> {
        self.discard(&*self.get(&browser)?).await
    }

    async fn start_recording(&self, browser: String, name: String) -> Result<Recorded> {
        if self.store.plan(&name).await.is_ok() {
            return Err(mynah_store::Error::NameTaken(name).into());
        }
        Ok(Recorded { recording: self.record_in_app(&*self.get(&browser)?, &name).await? })
    }

    async fn stop_recording(&self, browser: String, said: Option<String>) -> Result<Recorded> {
        let session = self.get(&browser)?;
        Ok(Recorded { recording: self.stop(&session, &said.unwrap_or_else(|| session.said())).await? })
    }
}
