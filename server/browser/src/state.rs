//! What is known of the tabs and frames, kept up to date from CDP's events.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_model::{Cause, Dialog, Mode, VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use serde_json::{Value, json};

use crate::{Browser, BrowserEvent, Script, connection::Incoming, network::Network};

const WORLD: &str = "mynah";

#[derive(Default)]
pub struct State {
    /// A tab's number is its place here. Closed tabs stay.
    pub tabs: Vec<TabState>,
    pub frames: HashMap<String, FrameState>,
    sessions: HashMap<String, usize>,
    frames_seen: u64,
    downloads: HashMap<String, String>,
    /// In a shared browser, the targets that are Mynah's to drive.
    pub own_targets: Vec<String>,
    pub mode: Mode,
    pub taps_pages: bool,
    pub casting: Option<usize>,
    pub closed: bool,
}

#[derive(Default)]
pub struct TabState {
    /// Also the id of its main frame.
    pub target: String,
    pub session: String,
    pub url: String,
    pub title: String,
    pub closed: bool,
    /// The script is in place. Navigating any sooner crashes the tab.
    pub prepared: bool,
    /// A new document has been asked for and is not yet parsed.
    pub loading: bool,
    pub documents: u64,
    /// How long the latest document took.
    pub load_time: Duration,
    navigating: Option<Instant>,
    pub network: Network,
    pub drag: Option<Value>,
    dialog: Option<Dialog>,
    page_asked: bool,
    cause: Option<Cause>,
}

#[derive(Clone, Default)]
pub struct FrameState {
    pub tab: usize,
    pub session: String,
    pub parent: Option<String>,
    pub url: String,
    pub order: u64,
    /// The id and the unique id of the injected script's context.
    pub context: Option<(i64, String)>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl State {
    pub fn frame(&mut self, id: &str, tab: usize) -> &mut FrameState {
        self.frames_seen += 1;
        let order = self.frames_seen;
        self.frames.entry(id.into()).or_insert_with(|| FrameState { tab, order, ..FrameState::default() })
    }

    /// Takes in `Page.getFrameTree` for a page that was loaded before Mynah came.
    fn note_tree(&mut self, tree: &Value, tab: usize) {
        let frame = self.frame(&text(&tree["frame"]["id"]), tab);
        frame.parent = frame.parent.take().or(tree["frame"]["parentId"].as_str().map(Into::into));
        if frame.url.is_empty() {
            frame.url = text(&tree["frame"]["url"]);
        }
        for child in tree["childFrames"].as_array().into_iter().flatten() {
            self.note_tree(child, tab);
        }
    }
}

impl Browser {
    pub(crate) fn handle(&self, Incoming { method, session_id: session, params, .. }: Incoming) {
        let mut state = self.shared.state.lock();
        let tab = state.sessions.get(&session).copied();
        let event = match (method.split_once('.'), tab) {
            (Some(("Target", _)), _) => self.target_event(&mut state, &method, &params, tab),
            (Some(("Browser", _)), _) => download_event(&mut state, &method, &params),
            (Some(("Network", _)), Some(tab)) => {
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

    fn target_event(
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
                let tab = state.sessions.remove(&session)?;
                state
                    .frames
                    .values_mut()
                    .filter(|frame| frame.session == session)
                    .for_each(|frame| frame.context = None);
                (state.tabs[tab].session == session).then(|| close_tab(state, tab))
            }
            "Target.targetInfoChanged" => {
                state.tabs.iter_mut().find(|tab| info["targetId"] == tab.target)?.title = text(&info["title"]);
                Some(BrowserEvent::TitleChanged)
            }
            _ => None,
        }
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
        let opener = state.tabs.iter().position(|tab| info["openerId"] == tab.target);
        let is_ours = !self.shares_with_person() || opener.is_some() || state.own_targets.contains(&target);
        let is_new_tab =
            info["type"] == "page" && parent.is_none() && is_ours && state.tabs.iter().all(|tab| tab.target != target);
        let Some(tab) = parent.filter(|_| info["type"] == "iframe").or(is_new_tab.then_some(state.tabs.len())) else {
            let resumed = cdp.call(&session, "Runtime.runIfWaitingForDebugger", json!({}));
            let (cdp, owner) = (cdp.clone(), parent.map(|tab| state.tabs[tab].session.clone()).unwrap_or_default());
            tokio::spawn(async move {
                resumed.await.ok();
                cdp.send(&owner, "Target.detachFromTarget", json!({"sessionId": session}));
            });
            return None;
        };
        state.sessions.insert(session.clone(), tab);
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
        self.prepare(&session, tab, is_new_tab, state.taps_pages);
        is_new_tab.then_some(BrowserEvent::TabOpened { tab, opener })
    }

    /// A new target waits, paused, until all of this is in place.
    fn prepare(&self, session: &str, tab: usize, is_tab: bool, is_tapped: bool) {
        let (cdp, script) = (&self.shared.cdp, self.shared.script);
        let is_driven = script != Script::Teach && (script != Script::Agent || !self.is_attached());
        cdp.send(session, "Page.enable", json!({"enableFileChooserOpenedEvent": true}));
        let tree = cdp.call(session, "Page.getFrameTree", json!({}));
        cdp.send(session, "Runtime.enable", json!({}));
        cdp.send(session, "Runtime.addBinding", json!({"name": "mynahSend", "executionContextName": WORLD}));
        let injection = json!({"source": script.source(), "worldName": WORLD, "runImmediately": true});
        let injected = cdp.call(session, "Page.addScriptToEvaluateOnNewDocument", injection);
        cdp.send(session, "Network.enable", json!({"maxTotalBufferSize": 0, "maxPostDataSize": 1}));
        cdp.send(
            session,
            "Target.setAutoAttach",
            json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}),
        );
        if is_tapped {
            cdp.send(session, "Page.addScriptToEvaluateOnNewDocument", json!({"source": crate::hearing::TAP}));
        }
        if is_driven {
            cdp.send(session, "Page.setInterceptFileChooserDialog", json!({"enabled": true}));
        }
        if is_driven && is_tab {
            cdp.send(session, "Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
            cdp.send(session, "Input.setInterceptDrags", json!({"enabled": true}));
        }
        if is_tab && self.shared.address.is_none() {
            let size =
                json!({"width": VIEWPORT_WIDTH, "height": VIEWPORT_HEIGHT, "deviceScaleFactor": 1, "mobile": false});
            cdp.send(session, "Emulation.setDeviceMetricsOverride", size);
        }
        cdp.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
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
                self.shared.cdp.send(session, "Page.screencastFrameAck", json!({"sessionId": params["sessionId"]}));
                if state.casting == Some(tab) {
                    self.shared
                        .pictures
                        .send_replace(Some(BASE64_STANDARD.decode(params["data"].as_str()?).ok()?.into()));
                }
            }
            "Input.dragIntercepted" => page.drag = Some(params["data"].clone()),
            "Inspector.targetCrashed" if session == page.session => {
                self.shared.cdp.abandon(session);
                return Some(close_tab(state, tab));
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

fn close_tab(state: &mut State, tab: usize) -> BrowserEvent {
    state.tabs[tab].closed = true;
    state.frames.retain(|_, frame| frame.tab != tab);
    BrowserEvent::TabClosed { tab }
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
