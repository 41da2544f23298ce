//! Tabs and cross-process frames as they come and go. Each is attached while paused, prepared, and then resumed.

use serde_json::Value;

use super::state::{State, TabState, WORLD, text};
use crate::{
    Browser, BrowserEvent, Error, Result, Script,
    cdp::{Call, auto_attach, emulation, input, page, runtime, target},
    desktop::origin_of,
    network::NETWORK_PAGE,
};

impl Browser {
    pub(super) fn target_event(
        &self,
        state: &mut State,
        method: &str,
        params: &Value,
        parent: Option<usize>,
    ) -> Option<BrowserEvent> {
        let (info, session) = (&params["targetInfo"], text(&params["sessionId"]));
        match method {
            "Target.attachedToTarget" => self.attached(state, info, session, parent),
            "Target.detachedFromTarget" => {
                self.shared.cdp.abandon(&session);
                state.workers.remove(&session);
                let tab = state.sessions.remove(&session)?;
                state
                    .frames
                    .values_mut()
                    .filter(|frame| frame.session == session)
                    .for_each(|frame| frame.context = None);
                (state.tabs[tab].session == session).then(|| state.close_tab(tab))
            }
            "Target.targetInfoChanged" => {
                state.tabs.iter_mut().find(|tab| info["targetId"] == tab.target)?.title = text(&info["title"]);
                Some(BrowserEvent::TitleChanged)
            }
            _ => None,
        }
    }

    /// Gives the id of the tab that is being made. In a shared browser it is announced before that is known.
    pub(crate) async fn claim_tab(&self, creating: impl FnOnce() -> Call) -> Result<String> {
        if self.shares_with_person() {
            self.shared.state.lock().unclaimed.get_or_insert_default();
        }
        let (browser, creating) = (self.clone(), creating());
        // A task of its own lets the person's tabs go on, though the run is aborted meanwhile.
        let claiming = tokio::spawn(async move {
            let target = creating.await.map(|created| text(&created["targetId"]));
            let mut state = browser.shared.state.lock();
            state.own_targets.extend(target.as_ref().ok().cloned());
            let unclaimed = state.unclaimed.take().into_iter().flatten();
            let events: Vec<_> =
                unclaimed.map(|(info, session)| browser.attached(&mut state, &info, session, None)).collect();
            drop(state);
            events.into_iter().for_each(|event| browser.announce(event));
            target
        });
        claiming.await.unwrap_or(Err(Error::Closed))
    }

    fn attached(
        &self,
        state: &mut State,
        info: &Value,
        session: String,
        parent: Option<usize>,
    ) -> Option<BrowserEvent> {
        let cdp = &self.shared.cdp;
        let target = text(&info["targetId"]);
        if info["url"] == NETWORK_PAGE && info["type"] != "page" {
            return None;
        }
        if state.desktop.is_printer(info) {
            cdp.send(&session, runtime::RunIfWaitingForDebuggerParams {});
            return None;
        }
        // What a service worker sends for a page is not seen in the page's session.
        if let Some(tab) = parent.filter(|_| info["type"] == "service_worker") {
            drop(self.intercept(state, &session));
            cdp.send(&session, runtime::RunIfWaitingForDebuggerParams {});
            state.workers.insert(session, tab);
            state.is_spoiled = true;
            return None;
        }
        let opener = state.tabs.iter().position(|tab| info["openerId"] == tab.target);
        let is_ours = !self.shares_with_person() || opener.is_some() || state.own_targets.contains(&target);
        if let Some(unclaimed) = state.unclaimed.as_mut().filter(|_| !is_ours && parent.is_none()) {
            unclaimed.push((info.clone(), session));
            return None;
        }
        let ignored = self.shared.setup.ignored_origin.as_ref();
        let is_ours = is_ours && ignored.is_none_or(|origin| origin_of(&text(&info["url"])) != *origin);
        let is_new_tab =
            info["type"] == "page" && parent.is_none() && is_ours && state.tabs.iter().all(|tab| tab.target != target);
        let Some(tab) = parent.filter(|_| info["type"] == "iframe").or(is_new_tab.then_some(state.tabs.len())) else {
            let resumed = cdp.call(&session, runtime::RunIfWaitingForDebuggerParams {});
            let (cdp, owner) = (cdp.clone(), parent.map(|tab| state.tabs[tab].session.clone()).unwrap_or_default());
            tokio::spawn(async move {
                resumed.await.ok();
                cdp.send(&owner, target::DetachFromTargetParams { session_id: Some(session.into()) });
            });
            return None;
        };
        state.sessions.insert(session.clone(), tab);
        state.is_spoiled |= !is_new_tab;
        let frame = state.frame(&target, tab);
        frame.session = session.clone();
        frame.parent = frame.parent.take().or(info["parentFrameId"].as_str().map(Into::into));
        if is_new_tab {
            let (url, title) = (text(&info["url"]), text(&info["title"]));
            let (page_asked, loading) = (opener.is_some(), opener.is_some() && url != "about:blank");
            state.tabs.push(TabState {
                target,
                session: session.clone(),
                url,
                title,
                page_asked,
                loading,
                ..TabState::default()
            });
        }
        self.prepare(state, &session, tab, is_new_tab);
        // A viewer may have asked for it before it was there.
        if is_new_tab && state.casting == Some(tab) {
            self.start_casting(&session);
        }
        is_new_tab.then_some(BrowserEvent::TabOpened { tab, opener })
    }

    /// A new target waits, paused, until all of this is in place.
    fn prepare(&self, state: &State, session: &str, tab: usize, is_tab: bool) {
        let (cdp, script) = (&self.shared.cdp, self.shared.script);
        let is_driven = script != Script::Teach && (script != Script::Agent || !self.is_attached());
        cdp.send(session, page::EnableParams { enable_file_chooser_opened_event: Some(true) });
        let tree = cdp.call(session, page::GetFrameTreeParams {});
        cdp.send(session, runtime::EnableParams {});
        cdp.send(
            session,
            runtime::AddBindingParams { name: "mynahSend".into(), execution_context_name: Some(WORLD.into()) },
        );
        let injection = page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: Some(WORLD.into()),
            run_immediately: Some(true),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(script.source())
        };
        let injected = cdp.call(session, injection);
        drop(self.intercept(state, session));
        cdp.send(session, auto_attach(None));
        if state.taps_pages {
            cdp.send(session, page::AddScriptToEvaluateOnNewDocumentParams::new(crate::audio::TAP));
        }
        if is_driven {
            cdp.send(session, page::SetInterceptFileChooserDialogParams::new(true));
        }
        if is_driven && is_tab {
            cdp.send(session, emulation::SetFocusEmulationEnabledParams::new(true));
            cdp.send(session, input::SetInterceptDragsParams::new(true));
        }
        self.make_like_desktop(session, is_tab);
        cdp.send(session, runtime::RunIfWaitingForDebuggerParams {});
        let browser = self.clone();
        tokio::spawn(async move {
            if let Ok(reply) = tree.await {
                browser.shared.state.lock().note_tree(&reply["frameTree"], tab);
            }
            injected.await.ok();
            browser.shared.state.lock().tabs[tab].prepared = true;
            browser.announce(None);
        });
    }
}
