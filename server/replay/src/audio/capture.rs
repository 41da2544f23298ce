//! One capture of a browser's sound: from a tab that listens to the others, or from inside the pages.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_browser::{Browser, BrowserEvent, Tab};
use mynah_model::Sound;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::mixer::Mixer;
use crate::{
    options::{Capturing, Replay},
    stop::{Cause, Result},
};

/// Sound that was played this long ago has arrived.
const DELAY: Duration = Duration::from_millis(400);
/// A sound has ended after this much silence.
const SILENCE: Duration = Duration::from_millis(800);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a sound that is playing gets to end.
pub const SOUND_TIMEOUT: Duration = Duration::from_secs(60);

pub struct AudioCapture {
    mixer: Arc<Mutex<Mixer>>,
    /// When the latest capture was started, or else the latest step that acted.
    since: Instant,
    /// `None` if pages are tapped.
    listener: Option<Tab>,
    _feed: AbortOnDropHandle<()>,
}

impl AudioCapture {
    pub(crate) async fn for_run(run: &Replay) -> mynah_browser::Result<Option<Self>> {
        if run.capturing == Capturing::Off {
            return Ok(None);
        }
        let name = run.plan.name.replace(|c: char| !c.is_alphanumeric(), "-");
        // A browser with a made-up microphone makes up what it captures from a tab, too.
        let taps = run.browser.is_attached() || run.plan.microphone.is_some();
        let place = (run.home.clone(), format!("{}/{name}", run.folder));
        Self::new(&run.browser, place, run.capturing == Capturing::Always, taps).await.map(Some)
    }

    /// Each file's path begins with `stem`, in the folder `home`. With `taps` it hears pages from inside.
    pub async fn new(
        browser: &Browser,
        (home, stem): (PathBuf, String),
        keeps_all: bool,
        taps: bool,
    ) -> mynah_browser::Result<Self> {
        let mixer = Arc::new(Mutex::new(Mixer::new(home, stem, keeps_all)));
        let (mut events, source, fed) = (browser.events(), browser.clone(), mixer.clone());
        let feed = tokio::spawn(async move {
            while let Some(event) = events.recv().await {
                if let BrowserEvent::Message { message, .. } = event {
                    source.sound_in(&message).into_iter().for_each(|chunk| fed.lock().add(chunk));
                }
            }
        });
        let listener = if taps {
            browser.tap_pages();
            None
        } else {
            Some(browser.open_listener().await?)
        };
        Ok(Self { mixer, since: Instant::now(), listener, _feed: AbortOnDropHandle::new(feed) })
    }

    pub fn listens_from(&self, tab: &Tab) -> bool {
        self.listener.as_ref().is_some_and(|own| own.number == tab.number)
    }

    /// Ends the capture now, and gives its files.
    pub async fn finish(self) -> std::result::Result<Vec<Sound>, String> {
        let stopped = self.stop(DELAY).await;
        if let Some(listener) = &self.listener {
            listener.close().await.ok();
        }
        stopped.map(|()| self.sounds()).map_err(|stop| stop.cause.prose().found)
    }

    pub async fn turn_to(&self, tab: &Tab) -> mynah_browser::Result<()> {
        match &self.listener {
            Some(listener) => listener.capture(tab).await,
            None => Ok(()),
        }
    }

    pub fn start(&mut self) {
        let mut mixer = self.mixer.lock();
        let now = mixer.now();
        mixer.cut(now, true);
        self.since = Instant::now();
    }

    /// Lets a sound that is playing end, for up to `timeout`, and then closes the file.
    pub(crate) async fn stop(&self, timeout: Duration) -> Result<()> {
        let began = Instant::now();
        while began.elapsed() < timeout && self.mixer.lock().last_loud.unwrap_or(began).max(began).elapsed() < SILENCE {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        let end = self.mixer.lock().now();
        tokio::time::sleep(DELAY.min(timeout)).await;
        let mut mixer = self.mixer.lock();
        mixer.cut(end, false);
        mixer
            .trouble
            .take()
            .map_or(Ok(()), |error| Err(Cause::NotSaved { what: "The sound", error: error.to_string() }.into()))
    }

    /// Outside a capture, a step's check for sound is about that step alone.
    pub(crate) fn begin_step(&mut self) {
        if !self.mixer.lock().is_asked_for() {
            self.since = Instant::now();
        }
    }

    pub(crate) fn has_heard(&self) -> bool {
        self.mixer.lock().last_loud.is_some_and(|at| at >= self.since)
    }

    /// Whether a file is open, or would be for the next sound.
    pub(crate) fn is_keeping(&self) -> bool {
        self.mixer.lock().is_keeping()
    }

    pub fn sounds(&self) -> Vec<Sound> {
        self.mixer.lock().sounds.clone()
    }
}
