//! One tab: its address, history, frames and pictures.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::TabInfo;
use serde_json::Value;

use super::state::TabState;
use crate::{
    Browser, Error, Frame, Picture, Result,
    browser::JPEG_QUALITY,
    cdp::{Call, Command, page, runtime, target},
};

/// For a new tab to get its script, and for a document to be committed once the site has answered.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_EXCEPTION: usize = 400;

#[derive(Clone)]
pub struct Tab {
    pub(crate) browser: Browser,
    pub number: usize,
}

impl Tab {
    pub(crate) fn with<T>(&self, use_state: impl FnOnce(&mut TabState) -> T) -> T {
        use_state(&mut self.browser.shared.state.lock().tabs[self.number])
    }

    pub(crate) fn call(&self, command: impl Command) -> Call {
        self.browser.shared.cdp.call(&self.with(|tab| tab.session.clone()), command)
    }

    pub(crate) fn target(&self) -> String {
        self.with(|tab| tab.target.clone())
    }

    pub fn url(&self) -> String {
        self.with(|tab| tab.url.clone())
    }

    pub fn info(&self) -> TabInfo {
        self.with(|tab| TabInfo { tab: self.number, title: tab.title.clone(), url: tab.url.clone() })
    }

    pub fn is_closed(&self) -> bool {
        self.with(|tab| tab.closed) || self.browser.is_closed()
    }

    /// Whether a new document is on its way.
    pub fn is_loading(&self) -> bool {
        self.with(|tab| tab.loading && !tab.closed)
    }

    /// Whether it is loading or waiting for the site, long polls aside.
    pub fn is_busy(&self) -> bool {
        self.with(|tab| !tab.closed && (tab.loading || tab.network.is_busy()))
    }

    /// Whether a request that was sent in this period is still unanswered.
    pub fn awaits(&self, sent: Range<Instant>, changes_only: bool) -> bool {
        self.with(|tab| !tab.closed && tab.network.awaits(sent, changes_only))
    }

    pub fn has_sent_since(&self, moment: Instant) -> bool {
        self.with(|tab| tab.network.last_sent.is_some_and(|sent| sent >= moment))
    }

    /// Whether a script has sent a request to its own site since then.
    pub fn has_asked_since(&self, moment: Instant) -> bool {
        self.with(|tab| tab.network.last_asked.is_some_and(|sent| sent >= moment))
    }

    /// How many documents it has shown.
    pub fn documents(&self) -> u64 {
        self.with(|tab| tab.documents)
    }

    /// From asking for its latest document until that was parsed.
    pub fn load_time(&self) -> Duration {
        self.with(|tab| tab.load_time)
    }

    /// The main frame, and then those inside it.
    pub fn frames(&self) -> Vec<Frame> {
        [self.main_frame()].into_iter().chain(self.child_frames()).collect()
    }

    pub(crate) fn frame(&self, id: String) -> Frame {
        Frame { tab: self.clone(), id }
    }

    pub fn main_frame(&self) -> Frame {
        self.frame(self.target())
    }

    /// The frames inside the page, at any depth, oldest first.
    pub fn child_frames(&self) -> Vec<Frame> {
        let state = self.browser.shared.state.lock();
        let mut frames: Vec<_> =
            state.frames.iter().filter(|(_, frame)| frame.tab == self.number && frame.parent.is_some()).collect();
        frames.sort_by_key(|(_, frame)| frame.order);
        frames.into_iter().map(|(id, _)| self.frame(id.clone())).collect()
    }

    /// Returns once the site has answered, or asks the person to sign in. The page may still be loading.
    pub async fn navigate(&self, url: &str) -> Result<()> {
        let unreachable = |reason: &str| Error::Unreachable { url: url.into(), reason: reason.into() };
        self.browser.wait_for(COMMIT_TIMEOUT, || self.with(|tab| tab.prepared).then_some(())).await;
        let before = self.documents();
        let asks_person = self.browser.wait_for(2 * COMMIT_TIMEOUT, || self.browser.awaited_sign_in());
        let reply = tokio::select! {
            biased;
            reply = self.call(page::NavigateParams::new(url)) => reply,
            Some(_) = asks_person => return Ok(()),
        };
        let reply = match reply {
            Err(Error::Unresponsive) => return Err(unreachable("the site did not answer in time")),
            reply => reply?,
        };
        match reply["errorText"].as_str().unwrap_or_default() {
            _ if reply["isDownload"] == true => Ok(()),
            "" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE" | "net::ERR_INVALID_AUTH_CREDENTIALS" => {
                let arrived = || match self.is_closed() {
                    true => Some(Err(Error::TabClosed)),
                    false => (reply["loaderId"].is_null() || self.documents() > before).then_some(Ok(())),
                };
                self.browser.wait_for(COMMIT_TIMEOUT, arrived).await.unwrap_or(Err(Error::Unresponsive))
            }
            "net::ERR_NAME_NOT_RESOLVED" => Err(unreachable("there is no site of that name")),
            "net::ERR_CONNECTION_REFUSED" => Err(unreachable("the connection was refused")),
            code => {
                let reason = code.trim_start_matches("net::ERR_").replace('_', " ").to_lowercase();
                Err(match reason.split(' ').next() {
                    Some("cert") => Error::Certificate { url: url.into(), reason },
                    Some("proxy" | "tunnel" | "socks") => Error::Proxy { url: url.into(), reason },
                    _ => unreachable(&reason),
                })
            }
        }
    }

    /// The place in the history, and the ids of its entries.
    pub async fn history(&self) -> Result<(usize, Vec<i64>)> {
        let history = self.call(page::GetNavigationHistoryParams {}).await?;
        let ids = history["entries"].as_array().into_iter().flatten().filter_map(|entry| entry["id"].as_i64());
        Ok((history["currentIndex"].as_u64().unwrap_or_default() as usize, ids.collect()))
    }

    /// Goes back or forward. False if the history ends there.
    pub async fn travel(&self, by: isize) -> Result<bool> {
        let (index, entries) = self.history().await?;
        let Some(id) = index.checked_add_signed(by).and_then(|index| entries.get(index)) else { return Ok(false) };
        self.call(page::NavigateToHistoryEntryParams::new(*id)).await.map(|_| true)
    }

    pub async fn reload(&self) -> Result<()> {
        self.call(page::ReloadParams::default()).await.map(drop)
    }

    pub async fn bring_to_front(&self) -> Result<()> {
        self.call(page::BringToFrontParams {}).await.map(drop)
    }

    pub async fn close(&self) -> Result<()> {
        self.browser.shared.cdp.call("", target::CloseTargetParams::new(self.target())).await.map(drop)
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()> {
        let answer = page::HandleJavaScriptDialogParams { accept, prompt_text: Some(text.unwrap_or_default().into()) };
        self.call(answer).await.map(drop)
    }

    /// What the tab shows. A tab that draws nothing, as behind a dialog, gives no picture.
    pub async fn screenshot(&self, timeout: Duration) -> Option<Picture> {
        self.take_picture(as_jpeg(), timeout).await
    }

    pub async fn screenshot_as_png(&self, timeout: Duration) -> Option<Picture> {
        self.take_picture(page::CaptureScreenshotParams::default(), timeout).await
    }

    async fn take_picture(&self, options: page::CaptureScreenshotParams, timeout: Duration) -> Option<Picture> {
        let options = page::CaptureScreenshotParams { optimize_for_speed: Some(true), ..options };
        let taking = async {
            // A picture that was asked of a document that has gone may never come.
            loop {
                let before = self.documents();
                tokio::select! {
                    biased;
                    reply = self.call(options.clone()) => break reply,
                    Some(()) = self.browser.wait_for(timeout, || (self.documents() > before).then_some(())) => {}
                }
            }
        };
        let reply = tokio::time::timeout(timeout, taking).await.ok()?.ok()?;
        Some(BASE64_STANDARD.decode(reply["data"].as_str()?).ok()?.into())
    }

    /// The whole page as up to `most` pictures, none taller than `tallest`, and whether they cover it.
    pub async fn slices(&self, tallest: f64, most: usize) -> Result<(Vec<Picture>, bool)> {
        let metrics = self.call(page::GetLayoutMetricsParams {}).await?;
        let [width, height] = ["width", "height"].map(|side| metrics["cssContentSize"][side].as_f64().unwrap_or(1.0));
        let (needed, mut pictures) = ((height / tallest).ceil() as usize, Vec::new());
        for top in (0..needed.min(most)).map(|index| index as f64 * tallest) {
            let clip = page::Viewport {
                x: 0.0,
                y: top,
                width: width.min(tallest),
                height: tallest.min(height - top),
                scale: 1.0,
            };
            let options =
                page::CaptureScreenshotParams { clip: Some(clip), capture_beyond_viewport: Some(true), ..as_jpeg() };
            let reply = self.call(options).await?;
            pictures.extend(BASE64_STANDARD.decode(reply["data"].as_str().unwrap_or_default()).map(Picture::from));
        }
        Ok((pictures, needed <= most))
    }

    /// Runs a user's script in the page's own world, and gives its value once that has settled.
    pub async fn evaluate(&self, script: &str, limit: Duration) -> Result<Value> {
        let (cdp, session) = (&self.browser.shared.cdp, self.with(|tab| tab.session.clone()));
        let options = runtime::EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            user_gesture: Some(true),
            ..runtime::EvaluateParams::new(script)
        };
        let mut reply = match cdp.call_within(limit, &session, options).await {
            Err(Error::Unresponsive) => {
                cdp.send(&session, runtime::TerminateExecutionParams {});
                // If no script was running, the next one would be ended instead.
                cdp.send(&session, runtime::EvaluateParams::new("0"));
                return Err(Error::TooSlow(limit.as_secs_f64()));
            }
            reply => reply?,
        };
        let thrown = &reply["exceptionDetails"];
        let told = [&thrown["exception"]["description"], &thrown["exception"]["value"], &thrown["text"]];
        if let Some(text) = told.into_iter().find_map(Value::as_str) {
            return Err(Error::Thrown(mynah_model::shorten(text, LONGEST_EXCEPTION)));
        }
        Ok(reply["result"]["value"].take())
    }
}

fn as_jpeg() -> page::CaptureScreenshotParams {
    page::CaptureScreenshotParams {
        format: Some(page::CaptureScreenshotFormat::Jpeg),
        quality: Some(JPEG_QUALITY),
        ..Default::default()
    }
}
