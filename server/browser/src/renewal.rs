//! Handing a launched browser from one run to the next, which saves starting another.
//!
//! The next run gets a blank tab, and nothing that the last one stored, unless that is a profile or the login. A browser context for
//! each run would need a network page of its own, and takes about as long to make as the run takes.

use std::{collections::HashSet, time::Duration};

use futures::future::try_join_all;
use mynah_model::address::is_same_site;
use serde_json::{Value, json};

use crate::{
    Browser, Error, Frame, Result, Tab,
    cdp::{emulation, network, page, storage, target},
    desktop::origin_of,
    page::{State, WORLD},
};

const LEAVING_TIMEOUT: Duration = Duration::from_secs(2);
const LOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// It is called with the origin and the entries as JSON, which is data in JavaScript too.
const RESTORE: &str = "((own, entries) => origin === own && entries.forEach(entry => localStorage.setItem(...entry)))";

/// What the browser held just after a sign-in.
#[derive(Clone)]
pub struct Login {
    /// Each by its name, domain and path. A site may give it a new value later.
    cookies: Vec<[Value; 3]>,
    origin: String,
    storage: Vec<(String, String)>,
    way: WayIn,
    is_handed_on: bool,
}

/// The address at which a sign-in was asked for, and the one to which it led, unless that page was a form's answer.
#[derive(Clone)]
pub struct WayIn {
    pub from: String,
    pub to: Option<String>,
}

fn identity(cookie: &Value) -> [Value; 3] {
    ["name", "domain", "path"].map(|field| cookie[field].clone())
}

impl State {
    /// Takes in a frame's new address.
    pub(crate) fn note_visit(&mut self, tab: usize, url: &str, is_main: bool) {
        if url.starts_with("http") {
            self.visited.insert(origin_of(url));
            self.is_spoiled |= !is_main && !is_same_site(url, &self.tabs[tab].url);
        }
    }
}

impl Browser {
    pub(crate) async fn cookies(&self) -> Result<Vec<Value>> {
        let mut reply = self.shared.cdp.call("", storage::GetCookiesParams::default()).await?;
        Ok(serde_json::from_value(reply["cookies"].take()).unwrap_or_default())
    }

    pub(crate) fn set_cookies(&self, cookies: impl IntoIterator<Item = Value>) -> crate::cdp::Call {
        let cookies =
            cookies.into_iter().filter_map(|cookie| serde_json::from_value::<network::CookieParam>(cookie).ok());
        self.shared.cdp.call("", storage::SetCookiesParams::new(cookies.collect()))
    }

    /// Notes the cookies and the storage that there are now as the login, for `renew` to keep.
    pub async fn note_login(&self, tab: &Tab, way: WayIn) -> Result<()> {
        let (cookies, storage) =
            (self.cookies().await?.iter().map(identity).collect(), tab.main_frame().stored_entries().await?);
        self.shared.state.lock().login =
            Some(Login { cookies, origin: origin_of(&tab.url()), storage, way, is_handed_on: false });
        Ok(())
    }

    /// How a run before signed in, if this has its login.
    pub fn earlier_way_in(&self) -> Option<WayIn> {
        self.shared.state.lock().login.as_ref().filter(|login| login.is_handed_on).map(|login| login.way.clone())
    }

    /// Leaves its pages, and gives the same process with one blank tab. This handle is closed from then on.
    /// `None` if it cannot be made clean, and then it has ended.
    pub async fn renew(&self) -> Option<Self> {
        let (visited, login) = {
            let state = self.shared.state.lock();
            (state.visited.clone(), state.login.clone())
        };
        let Ok(kept) = self.leave_pages(&visited).await else {
            self.close().await;
            return None;
        };
        let (next, open) = (self.successor(), self.tabs().into_iter().filter(|tab| !tab.with(|tab| tab.closed)));
        let cleaning = async {
            let tab = match &kept {
                Some(tab) => next.take_over(tab).await?,
                None => next.new_tab().await?,
            };
            let others = open.filter(|_| kept.is_none()).map(|tab| target::CloseTargetParams::new(tab.target()));
            try_join_all(others.map(|close| next.shared.cdp.call("", close))).await?;
            if next.shared.setup.profile.is_none() {
                next.wipe(&tab, visited.into_iter(), login.as_ref()).await?;
            }
            next.shared.state.lock().login = login.map(|login| Login { is_handed_on: true, ..login });
            Result::Ok(())
        };
        if cleaning.await.is_err() {
            next.close().await;
            return None;
        }
        Some(next)
    }

    /// Gives the only tab, blank, if all that a tab itself keeps could be taken out of it. That saves starting a process.
    async fn leave_pages(&self, visited: &HashSet<String>) -> Result<Option<Tab>> {
        if self.shared.state.lock().is_spoiled || self.is_attached() {
            return Err(Error::Closed);
        }
        let open: Vec<_> = self.tabs().into_iter().filter(|tab| !tab.is_closed()).collect();
        // A page could send a change as it closes, and nothing judges that now.
        let _holding = self.hold_requests();
        let prepare = |frame: Frame| async move { frame.prepare_to_leave().await };
        try_join_all(open.iter().flat_map(Tab::frames).map(prepare)).await?;
        let silence = |tab: &Tab| tab.call(emulation::SetScriptExecutionDisabledParams::new(true));
        try_join_all(open.iter().map(silence)).await?;
        let [tab] = &open[..] else { return Ok(None) };
        if visited.len() != 1 || !visited.contains(&origin_of(&tab.url())) {
            return Ok(None);
        }
        tab.navigate("about:blank").await?;
        self.wait_for(LEAVING_TIMEOUT, || (!tab.is_loading()).then_some(())).await;
        tab.call(page::ResetNavigationHistoryParams {}).await?;
        Ok(Some(tab.clone()))
    }

    /// With a new session, in which nothing of the old one's is set.
    async fn take_over(&self, old: &Tab) -> Result<Tab> {
        let (cdp, session) = (&self.shared.cdp, old.with(|tab| tab.session.clone()));
        cdp.call("", target::DetachFromTargetParams { session_id: Some(session.into()) }).await?;
        cdp.call("", target::AttachToTargetParams { target_id: old.target().into(), flatten: Some(true) }).await?;
        self.front_tab().await
    }

    async fn wipe(&self, tab: &Tab, origins: impl Iterator<Item = String>, login: Option<&Login>) -> Result<()> {
        let kept = match login {
            Some(login) => {
                self.cookies().await?.into_iter().filter(|it| login.cookies.contains(&identity(it))).collect()
            }
            None => Vec::new(),
        };
        let of_origins = origins.map(|origin| tab.call(storage::ClearDataForOriginParams::new(origin, "all")));
        let of_all = [
            tab.call(network::ClearBrowserCacheParams {}),
            self.shared.cdp.call("", storage::ClearCookiesParams::default()),
        ];
        try_join_all(of_origins.chain(of_all)).await?;
        let Some(Login { origin, storage, .. }) = login else { return Ok(()) };
        self.set_cookies(kept).await?;
        let restore = page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: Some(WORLD.into()),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(format!(
                "{RESTORE}({}, {})",
                json!(origin),
                json!(storage)
            ))
        };
        let (script, tab) = (crate::page::text(&tab.call(restore).await?["identifier"]), tab.clone());
        // A later page may have thrown the login away, and for a reason.
        tokio::spawn(async move {
            tab.browser.wait_for(LOAD_TIMEOUT, || (tab.documents() > 0).then_some(())).await;
            tab.call(page::RemoveScriptToEvaluateOnNewDocumentParams::new(script)).await.ok();
        });
        Ok(())
    }
}
