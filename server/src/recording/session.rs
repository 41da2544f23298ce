//! One browser that is open for teaching: its viewport, who is watching it, and the recording that is under way.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_browser::{Browser, Tab};
use mynah_model::{ProblemKind, template, without_upload_folder};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    recorder::{Journal, Recorder},
    viewport::Viewport,
};
use crate::error::Result;

/// A browser that nobody looks at for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(15 * 60);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The list of steps rests this long, or this many times as long as it took to learn, whichever is more.
const STEP_LIST_INTERVAL: Duration = Duration::from_millis(100);
const STEP_LIST_REST_FACTOR: u32 = 10;

/// One browser that is open for teaching.
pub struct RecordingSession {
    pub id: String,
    browser: Browser,
    /// `None` if the person has the browser's own window.
    viewport: Option<Arc<Viewport>>,
    recorder: Mutex<Option<Recorder>>,
    pub(super) profile: Option<String>,
    /// That of the recording, unless the browser is a run's.
    pub(super) name: Mutex<Option<String>>,
    /// Each viewer holds a receiver.
    viewers: watch::Sender<()>,
    /// Cancelled when the session is over.
    pub ended: CancellationToken,
}

impl RecordingSession {
    pub(super) fn new(
        id: String,
        browser: Browser,
        viewport: Option<Arc<Viewport>>,
        profile: Option<String>,
        ended: CancellationToken,
    ) -> Arc<Self> {
        Arc::new(Self {
            id,
            browser,
            viewport,
            profile,
            name: Mutex::default(),
            recorder: Mutex::default(),
            viewers: watch::Sender::new(()),
            ended,
        })
    }

    pub(crate) fn viewport(&self) -> Result<&Arc<Viewport>> {
        self.viewport
            .as_ref()
            .ok_or_else(|| ProblemKind::Invalid.because("This browser is not shown in the app. Open the site there."))
    }

    pub(super) async fn front(&self) -> Result<Tab> {
        match &self.viewport {
            Some(viewport) => Ok(viewport.front()),
            None => Ok(self.browser.front_tab().await?),
        }
    }

    pub(crate) fn journal(&self) -> Option<Arc<Journal>> {
        self.recorder.lock().as_ref().map(|recorder| recorder.journal.clone())
    }

    /// The narration that has been written so far.
    pub(super) fn said(&self) -> String {
        self.viewport.as_ref().map(|viewport| viewport.view.borrow().said.clone()).unwrap_or_default()
    }

    pub(super) fn browser(&self) -> &Browser {
        &self.browser
    }

    /// The session counts as watched for as long as this is held.
    pub(crate) fn add_viewer(&self) -> watch::Receiver<()> {
        self.viewers.subscribe()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.viewers.receiver_count() > 0
    }

    /// Gives the recording's id.
    pub(super) fn set_recorder(&self, recorder: Recorder) -> String {
        if let Some(viewport) = &self.viewport {
            viewport.view.send_modify(|view| view.recording = true);
            let listing = list_steps(viewport.clone(), recorder.journal.clone());
            tokio::spawn(self.ended.clone().run_until_cancelled_owned(listing));
        }
        self.recorder.lock().insert(recorder).id.clone()
    }

    pub(super) fn take_recorder(&self) -> Option<Recorder> {
        self.recorder.lock().take()
    }

    /// Adds a narration that began with the recording.
    pub fn narrate(&self, samples: Vec<i16>) {
        if let Some(journal) = self.journal() {
            journal.add_audio_file(samples);
        }
    }

    pub(super) async fn until_abandoned(&self) {
        let mut seen = Instant::now();
        while !self.browser.is_closed()
            && !self.journal().is_some_and(|journal| journal.is_full())
            && (self.viewport.is_none() || seen.elapsed() < IDLE_TIMEOUT)
        {
            tokio::time::sleep(POLL_INTERVAL).await;
            if self.is_watched() {
                seen = Instant::now();
            }
        }
    }
}

/// Keeps the viewport's list of steps up to date.
async fn list_steps(viewport: Arc<Viewport>, journal: Arc<Journal>) {
    let mut activity = journal.activity.subscribe();
    let mut is_reported = false;
    loop {
        let began = Instant::now();
        let plan = journal.draft();
        let mut shown = plan.shown_values(&plan.vars);
        shown.values_mut().for_each(|value| *value = without_upload_folder(value).into());
        let steps: Vec<_> = plan.steps.iter().map(|step| template::render(&step.heading(), &shown)).collect();
        let outline = (steps, plan.steps.iter().map(|step| step.depth).collect(), journal.open_loops());
        viewport.view.send_if_modified(|view| {
            let is_changed = (&view.steps, &view.depths, view.open_loops) != (&outline.0, &outline.1, outline.2);
            (view.steps, view.depths, view.open_loops) = outline;
            is_changed
        });
        if let Some(write_error) = journal.write_error().filter(|_| !is_reported) {
            is_reported = true;
            viewport.report(write_error);
        }
        // Learning takes longer as the recording grows, and must leave time for the page.
        tokio::time::sleep(STEP_LIST_INTERVAL.max(began.elapsed() * STEP_LIST_REST_FACTOR)).await;
        activity.changed().await.ok();
    }
}
