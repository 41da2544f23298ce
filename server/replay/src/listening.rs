//! Capturing what the page plays.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_browser::{Browser, BrowserEvent, Tab};
use mynah_model::Sound;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Replay,
    mixer::Mixer,
    runner::Runner,
    stop::{Result, Stop},
};

/// Sound that was played this long ago has arrived.
const DELAY: Duration = Duration::from_millis(400);
/// A sound has ended after this much silence.
const SILENCE: Duration = Duration::from_millis(800);
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hearing {
    #[default]
    Off,
    /// Steps, or a model, start and stop the capture.
    OnRequest,
    /// Whatever is heard is kept, too.
    Always,
}

pub struct Ears {
    pub(crate) mixer: Arc<Mutex<Mixer>>,
    /// When the latest capture was started, or else the latest step that acted.
    pub since: Instant,
    /// `None` if pages are tapped.
    listener: Option<Tab>,
    _feed: AbortOnDropHandle<()>,
}

impl Ears {
    pub(crate) async fn open(run: &Replay) -> mynah_browser::Result<Option<Self>> {
        if run.hearing == Hearing::Off {
            return Ok(None);
        }
        let name = run.plan.name.replace(|c: char| !c.is_alphanumeric(), "-");
        // A browser with a made-up microphone makes up what it captures from a tab, too.
        let taps = run.browser.is_attached() || run.plan.microphone.is_some();
        let place = (run.home.clone(), format!("{}/{name}", run.folder));
        Self::new(&run.browser, place, run.hearing == Hearing::Always, taps).await.map(Some)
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
        stopped.map(|()| self.sounds()).map_err(|stop| stop.found)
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

    /// Lets a sound that is playing end, for up to `patience`, and then closes the file.
    pub(crate) async fn stop(&self, patience: Duration) -> Result<()> {
        let began = Instant::now();
        while began.elapsed() < patience && self.mixer.lock().last_loud.unwrap_or(began).max(began).elapsed() < SILENCE
        {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let end = self.mixer.lock().now();
        tokio::time::sleep(DELAY.min(patience)).await;
        let mut mixer = self.mixer.lock();
        mixer.cut(end, false);
        mixer.trouble.take().map_or(Ok(()), |error| {
            Err(Stop::because(format!("The sound could not be saved: {error}. Check the free space")))
        })
    }

    pub fn sounds(&self) -> Vec<Sound> {
        self.mixer.lock().sounds.clone()
    }
}

impl Runner {
    pub fn ears(&mut self) -> Result<&mut Ears> {
        self.ears.as_mut().ok_or_else(|| Stop::because("Sound cannot be captured here. Run the whole plan"))
    }
}
