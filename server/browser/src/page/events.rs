//! Takes in CDP's events: each updates the state, and may become a `BrowserEvent`.

use std::time::Instant;

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::{Cause, Dialog, Mode, Size};
use serde_json::Value;

use super::state::{FrameState, State, TabState, WORLD, text};
use crate::{
    Browser, BrowserEvent,
    cdp::{Incoming, page::ScreencastFrameAckParams},
};

impl Browser {
    pub(crate) fn handle(&self, Incoming { method, session_id: session, params, .. }: Incoming) {
        let mut state = self.shared.state.lock();
        let tab = state.sessions.get(&session).copied();
        let event = match (method.split_once('.'), tab) {
            (Some(("Target", _)), _) => self.target_event(&mut state, &method, &params, tab),
            (Some(("Browser", _)), _) => download_event(&mut state, &method, &params),
            (Some(("Fetch", "authRequired")), _) => self.sign_in_asked(&mut state, &params, &session),
            (Some(("Security", "certificateError")), _) => {
                self.judge_certificate(&params, &session);
                None
            }
            (Some(("Fetch", _)), _) => {
                let tab = tab.or(state.workers.get(&session).copied());
                tab.and_then(|tab| self.request_paused(&mut state, &params, tab, &session))
            }
            (Some(("Network", _)), Some(tab)) => {
                let failed = self.follow_request(&mut state.requests, &method, &params, &session);
                failed.into_iter().for_each(|event| self.announce(Some(event)));
                let TabState { network, target, .. } = &mut state.tabs[tab];
                network.note(&method, &params, target).map(|exchange| BrowserEvent::Answered { tab, exchange })
            }
            (Some(("Runtime", _)), Some(tab)) => self.runtime_event(&mut state, &method, &params, tab, &session),
            (_, Some(tab)) => self.page_event(&mut state, &method, &params, tab, &session),
            _ => None,
        };
        drop(state);
        self.announce(event);
    }

    fn runtime_event(
        &self,
        state: &mut State,
        method: &str,
        params: &Value,
        tab: usize,
        session: &str,
    ) -> Option<BrowserEvent> {
        let mut frames = state.frames.iter_mut().filter(|(_, frame)| frame.session == session);
        let has = |frame: &FrameState, id: &Value| frame.context.as_ref().is_some_and(|(known, _)| id == known);
        match method {
            "Runtime.executionContextCreated" if params["context"]["name"] == WORLD => {
                let context = &params["context"];
                let frame = state.frame(&text(&context["auxData"]["frameId"]), tab);
                frame.session = session.into();
                frame.context = Some((context["id"].as_i64()?, text(&context["uniqueId"])));
                let frame = frame.clone();
                if state.mode != Mode::default() {
                    self.send_mode(&frame, &state.mode);
                }
            }
            "Runtime.consoleAPICalled" if params["type"] == "error" => {
                let words = params["args"]
                    .as_array()?
                    .iter()
                    .filter_map(|part| part["value"].as_str().or(part["description"].as_str()));
                return Some(BrowserEvent::PageError { text: words.collect::<Vec<_>>().join(" ") });
            }
            "Runtime.exceptionThrown" => {
                let thrown = &params["exceptionDetails"];
                let words = thrown["exception"]["description"].as_str().or(thrown["text"].as_str())?;
                return Some(BrowserEvent::PageError { text: words.lines().next()?.into() });
            }
            "Runtime.executionContextDestroyed" => {
                frames.find(|(_, frame)| has(frame, &params["executionContextId"]))?.1.context = None;
            }
            "Runtime.executionContextsCleared" => frames.for_each(|(_, frame)| frame.context = None),
            "Runtime.bindingCalled" if params["name"] == crate::desktop::BINDING => {
                return self.page_asks(state, params, tab, session);
            }
            "Runtime.bindingCalled" => {
                // A last word from a document that is being left can arrive after its context has gone.
                let id = frames.find(|(_, frame)| has(frame, &params["executionContextId"])).map(|(id, _)| id.clone());
                let frame = self.tab(tab).frame(id.unwrap_or_else(|| state.tabs[tab].target.clone()));
                let message: Value = serde_json::from_str(params["payload"].as_str()?).ok()?;
                // The browser itself is slow to tell of a new title.
                if let Some(title) = message["title"].as_str().filter(|_| frame.id == state.tabs[tab].target) {
                    state.tabs[tab].title = title.into();
                }
                return Some(BrowserEvent::Message { frame, message });
            }
            _ => {}
        }
        None
    }

    fn page_event(
        &self,
        state: &mut State,
        method: &str,
        params: &Value,
        tab: usize,
        session: &str,
    ) -> Option<BrowserEvent> {
        let frame_id = text(if params["frame"].is_object() { &params["frame"]["id"] } else { &params["frameId"] });
        let page = &mut state.tabs[tab];
        let is_main = frame_id == page.target;
        match method {
            "Page.frameAttached" => state.frame(&frame_id, tab).parent = Some(text(&params["parentFrameId"])),
            "Page.frameDetached" if params["reason"] != "swap" => {
                page.network.forget_frame(&frame_id);
                state.frames.remove(&frame_id);
            }
            "Page.frameRequestedNavigation" if is_main && params["disposition"] == "currentTab" => {
                (page.page_asked, page.loading) = (true, params["url"].as_str()?.starts_with("http"));
            }
            "Page.frameStartedNavigating" if is_main => {
                let kind = params["navigationType"].as_str()?;
                page.navigating = Some(Instant::now());
                page.loading |= !kind.ends_with("ameDocument");
                page.cause = Some(match kind {
                    _ if std::mem::take(&mut page.page_asked) => Cause::Page,
                    "reload" | "reloadBypassingCache" => Cause::Reload,
                    "historySameDocument" | "historyDifferentDocument" => Cause::Back,
                    _ => Cause::AddressBar,
                });
                return (page.cause == Some(Cause::AddressBar))
                    .then(|| BrowserEvent::AddressEntered { tab, url: text(&params["url"]) });
            }
            "Page.frameNavigated" | "Page.navigatedWithinDocument" => return navigated(state, params, tab, &frame_id),
            "Page.domContentEventFired" if session == page.session => {
                (page.loading, page.load_time) =
                    (false, page.navigating.map(|since| since.elapsed()).unwrap_or_default());
            }
            "Page.frameStoppedLoading" if is_main => (page.loading, page.page_asked) = (false, false),
            "Page.javascriptDialogOpening" => {
                let dialog =
                    Dialog { kind: text(&params["type"]), message: text(&params["message"]), ..Dialog::default() };
                page.dialog = Some(dialog.clone());
                return Some(BrowserEvent::DialogOpened { tab, dialog, suggestion: text(&params["defaultPrompt"]) });
            }
            "Page.javascriptDialogClosed" => {
                let (opened, accept) = (page.dialog.take()?, params["result"] == true);
                let text = (accept && opened.kind == "prompt").then(|| text(&params["userInput"]));
                return Some(BrowserEvent::DialogClosed { tab, dialog: Dialog { accept, text, ..opened } });
            }
            "Page.fileChooserOpened" => {
                let (frame, node) = (self.tab(tab).frame(frame_id), params["backendNodeId"].as_i64()?);
                return Some(BrowserEvent::FileChooser { frame, node, multiple: params["mode"] == "selectMultiple" });
            }
            "Page.screencastFrame" => {
                self.shared.cdp.send(session, ScreencastFrameAckParams::new(params["sessionId"].as_i64()?));
                if state.casting == Some(tab) {
                    let side = |name| params["metadata"][name].as_f64().map(|length| length as u32);
                    state.cast_size = Size { width: side("deviceWidth")?, height: side("deviceHeight")? };
                    self.shared
                        .pictures
                        .send_replace(Some(BASE64_STANDARD.decode(params["data"].as_str()?).ok()?.into()));
                }
            }
            "Input.dragIntercepted" => page.drag = serde_json::from_value(params["data"].clone()).ok(),
            "Inspector.targetCrashed" if session == page.session => {
                self.shared.cdp.abandon(session);
                return Some(state.close_tab(tab));
            }
            _ => {}
        }
        None
    }
}

fn navigated(state: &mut State, params: &Value, tab: usize, frame_id: &str) -> Option<BrowserEvent> {
    let frame = &params["frame"];
    let url = match frame["unreachableUrl"].as_str() {
        Some(url) => url.into(),
        None if frame.is_object() => text(&frame["url"]) + frame["urlFragment"].as_str().unwrap_or_default(),
        None => text(&params["url"]),
    };
    state.frame(frame_id, tab).url = url.clone();
    state.note_visit(tab, &url, frame_id == state.tabs[tab].target);
    let page = &mut state.tabs[tab];
    if frame.is_object() {
        page.network.forget_frame(frame_id);
    }
    if frame_id != page.target {
        return None;
    }
    (page.url, page.page_asked) = (url.clone(), false);
    let cause = page.cause.take().unwrap_or(Cause::Page);
    if frame.is_object() {
        page.documents += 1;
        let is_restored = params["type"] == "BackForwardCacheRestore";
        page.loading = !is_restored;
        state.frames.retain(|id, frame| frame.tab != tab || id == frame_id || is_restored);
    }
    Some(BrowserEvent::Navigated { tab, url, cause })
}

fn download_event(state: &mut State, method: &str, params: &Value) -> Option<BrowserEvent> {
    let id = text(&params["guid"]);
    if method == "Browser.downloadWillBegin" {
        let name = text(&params["suggestedFilename"]);
        state.downloads.insert(id, name.clone());
        return Some(BrowserEvent::DownloadStarted { name });
    }
    if params["state"] == "inProgress" {
        return None;
    }
    Some(BrowserEvent::DownloadEnded { name: state.downloads.remove(&id)?, id, ok: params["state"] == "completed" })
}
