//! Writes down what happens in a browser, as it happens.
//!
//! One task listens to the browser and the injected script, and another takes keyframes. Both write to the journal,
//! which keeps the clock and takes passwords out.

mod journal;
mod keyframes;
mod listener;
mod secrets;

use std::sync::Arc;

use futures::future::join_all;
use mynah_browser::{Browser, Tab};
use mynah_model::EventKind;
use mynah_store::RecordingFiles;
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use self::listener::{Listener, PAGE_TIMEOUT};
pub use self::{
    journal::Journal,
    listener::reference_to,
    secrets::{STRUCTURAL, without_announced_passwords, without_passwords, without_unknown_passwords},
};
use crate::error::Result;

pub struct Recorder {
    pub id: String,
    pub journal: Arc<Journal>,
    browser: Browser,
    stop: CancellationToken,
    listener: JoinHandle<()>,
    keyframes: JoinHandle<()>,
}

impl Recorder {
    /// Returns once every gesture from now on will be recorded. The narration is passed on to `sound`.
    pub async fn start(
        browser: &Browser,
        front: &Tab,
        files: RecordingFiles,
        sound: mpsc::UnboundedSender<Vec<i16>>,
    ) -> Self {
        let (id, stop) = (files.id.clone(), CancellationToken::new());
        let journal = Arc::new(Journal::new(files, sound));
        let listener = Listener::new(browser, front, journal.clone()).await;
        journal.add(front.number, None, EventKind::Today { date: jiff::ZonedDateTime::now().date().to_string() });
        note_settings(browser, front, &journal).await;
        browser.watch_requests(true).await;
        let listener = tokio::spawn(listener.listen(stop.clone()));
        let keyframes = tokio::spawn(keyframes::take(browser.clone(), journal.clone(), stop.clone()));
        look_at_pages(browser).await;
        Self { id, journal, browser: browser.clone(), stop, listener, keyframes }
    }

    /// Returns once what has been done so far is in the journal.
    pub async fn catch_up(&self) {
        let frames = self.browser.tabs().into_iter().filter(|tab| !tab.is_closed()).map(|tab| tab.main_frame());
        let looks = frames.map(|frame| async move { frame.observe().await });
        tokio::time::timeout(PAGE_TIMEOUT, join_all(looks)).await.ok();
        tokio::task::yield_now().await;
    }

    /// Gives `said` without the secrets that were typed.
    pub async fn stop(self, said: &str) -> Result<String> {
        // The last gesture's result belongs to the recording.
        let is_quiet = || self.browser.tabs().iter().all(|tab| !tab.is_busy()).then_some(());
        self.browser.wait_for(PAGE_TIMEOUT, is_quiet).await;
        look_at_pages(&self.browser).await;
        let last = self.browser.tabs().swap_remove(*self.journal.activity.borrow());
        note_settings(&self.browser, &last, &self.journal).await;
        self.stop.cancel();
        join_all([self.listener, self.keyframes]).await;
        self.journal.finish(said)
    }
}

/// At the start for the language, the zone and the size, and again at the end for what the person has answered since.
async fn note_settings(browser: &Browser, tab: &Tab, journal: &Journal) {
    let (mut given, asking) = (browser.answers_given(), async { tab.main_frame().browser_settings().await });
    for sign_in in given.http_auth.iter_mut().filter(|sign_in| !sign_in.password.is_empty()) {
        journal.number_secret(sign_in.origin.clone(), &std::mem::take(&mut sign_in.password));
    }
    // A page that waits for a sign-in answers nothing.
    let told = match browser.awaited_sign_in() {
        None => tokio::time::timeout(PAGE_TIMEOUT, asking).await.ok().and_then(std::result::Result::ok),
        Some(_) => None,
    };
    let mut settings = told.unwrap_or_else(|| given.clone()).usable();
    settings.extend(&given);
    journal.add(tab.number, None, EventKind::Browser(Box::new(settings)));
}

/// Has each frame report what it has not reported yet.
async fn look_at_pages(browser: &Browser) {
    let tabs = browser.tabs().into_iter().filter(|tab| !tab.is_closed());
    let frames = tabs.flat_map(|tab| tab.frames());
    let looks = frames.map(|frame| async move {
        frame.open_closed_roots().await?;
        frame.report().await
    });
    tokio::time::timeout(PAGE_TIMEOUT, join_all(looks)).await.ok();
}
