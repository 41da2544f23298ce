//! A fresh connection for each change.
//!
//! When a connection that has been used before is cut, Chromium sends the request again by itself, and no event says
//! so. On a new connection it does not. The protocol has no command that closes the idle ones, but Chromium's own
//! network page has, so one is kept open out of sight.

use std::time::Duration;

use crate::{
    Browser, Error, Result,
    cdp::{runtime, target},
    page::text,
};

/// Any address of that host can give its commands, and a style sheet loads fastest.
pub const NETWORK_PAGE: &str = "chrome://net-internals/main.css";
const TIMEOUT: Duration = Duration::from_secs(5);
/// Closing gives no answer. The query after it takes the same way, so its answer shows that the closing is done.
const CLOSE_IDLE: &str = "new Promise(done => {
  window.cr = { webUIResponse: done };
  chrome.send('closeIdleSockets');
  chrome.send('hstsQuery', ['closed', 'localhost']);
})";

impl Browser {
    /// The session of the network page. The browser closes a hidden page when Mynah disconnects.
    async fn open_network_page(&self) -> Result<String> {
        let cdp = &self.shared.cdp;
        let page = target::CreateTargetParams {
            hidden: Some(true),
            background: Some(true),
            ..target::CreateTargetParams::new(NETWORK_PAGE)
        };
        let id = text(&cdp.call_within(TIMEOUT, "", page).await?["targetId"]);
        let attach = target::AttachToTargetParams { target_id: id.into(), flatten: Some(true) };
        Ok(text(&cdp.call_within(TIMEOUT, "", attach).await?["sessionId"]))
    }

    /// The first call takes longest. It fails in a browser whose policy forbids the network page.
    pub async fn close_idle_connections(&self) -> Result<()> {
        let session = self.shared.network_page.get_or_try_init(|| self.open_network_page()).await?;
        let close = runtime::EvaluateParams { await_promise: Some(true), ..runtime::EvaluateParams::new(CLOSE_IDLE) };
        match self.shared.cdp.call_within(TIMEOUT, session, close).await?.get("exceptionDetails") {
            Some(details) => {
                Err(Error::Protocol { method: "closeIdleSockets".into(), message: text(&details["text"]) })
            }
            None => Ok(()),
        }
    }

    /// Makes the first `close_idle_connections` as quick as the others.
    pub fn prepare_fresh_connections(&self) {
        let browser = self.clone();
        tokio::spawn(async move {
            browser.shared.network_page.get_or_try_init(|| browser.open_network_page()).await.is_ok()
        });
    }
}
