//! Pausing each request that is not a read, to show it and its answer to whoever records or guards a run.
//!
//! Nothing here calls into the page, which may be blocked in a synchronous request.

use std::{collections::HashMap, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::future::join_all;
use mynah_model::{Sender, address::is_same_site};
use serde_json::Value;

use crate::{
    Browser, BrowserEvent,
    cdp::{Call, fetch, network},
    desktop::is_for_application,
    page::{State, text},
};

/// A frozen tab never answers, and a stream never ends.
const ENABLE_TIMEOUT: Duration = Duration::from_secs(2);
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// What Chromium keeps of the JSON that a page reads: of one answer, and of all.
const READ_BUFFER: (i64, i64) = (1 << 20, 8 << 20);

/// A request that can change something. It has no cookie or authorisation.
#[derive(Debug)]
pub struct Outgoing {
    pub id: String,
    pub tab: usize,
    /// How many documents its tab had shown.
    pub documents: u64,
    pub method: String,
    pub url: String,
    /// The address of the frame that sends it.
    pub page: String,
    pub sender: Sender,
    pub content_type: String,
    /// Those whose names begin with `x-`, as a site's own do.
    pub headers: Vec<(String, String)>,
    /// Without the content of files.
    pub body: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct Reply {
    /// That of its request.
    pub id: String,
    /// 0 if the site did not answer.
    pub status: u16,
    pub location: Option<String>,
    pub content_type: String,
    /// Empty unless it is text.
    pub body: String,
}

/// Where a request is paused: its session, and its id there.
type Pause = (String, String);

#[derive(Default)]
pub struct Interception {
    is_on: bool,
    reads_json: bool,
    is_holding: bool,
    held: HashMap<String, (Pause, String)>,
    /// Reads that came after a held change, and whether their answers are wanted. Leaving the page would cancel it.
    waiting: Vec<(Pause, bool)>,
    released: HashMap<String, Released>,
    reads: Vec<String>,
}

struct Released {
    url: String,
    was_redirected: bool,
}

/// Requests wait for `release` or `withhold` for as long as this lives. Those that are left never leave.
pub struct Holding(Browser);

impl Drop for Holding {
    fn drop(&mut self) {
        let held: Vec<_> = {
            let requests = &mut self.0.shared.state.lock().requests;
            requests.is_holding = false;
            requests.held.keys().cloned().collect()
        };
        held.iter().for_each(|id| self.0.withhold(id));
    }
}

pub(super) fn header(headers: &Value, wanted: &str) -> Option<String> {
    let listed = headers.as_array().into_iter().flatten().filter_map(|it| Some((it["name"].as_str()?, &it["value"])));
    let mut all = listed.chain(headers.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value)));
    all.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| text(value))
}

fn own_headers(headers: &Value) -> Vec<(String, String)> {
    let all = headers.as_object().into_iter().flatten().map(|(name, value)| (name.to_ascii_lowercase(), text(value)));
    all.filter(|(name, _)| name.starts_with("x-")).collect()
}

fn body_of(reply: &Value) -> String {
    match reply["base64Encoded"] == true {
        true => String::from_utf8_lossy(&BASE64_STANDARD.decode(text(&reply["body"])).unwrap_or_default()).into(),
        false => text(&reply["body"]),
    }
}

impl Browser {
    /// Reports requests and their answers from now on. With `reads_json`, also the JSON that pages read.
    pub async fn watch_requests(&self, reads_json: bool) {
        let calls: Vec<_> = {
            let state = &mut *self.shared.state.lock();
            (state.requests.is_on, state.requests.reads_json) = (true, reads_json || state.requests.reads_json);
            state
                .sessions
                .keys()
                .chain(state.workers.keys())
                .filter_map(|session| self.intercept(state, session))
                .collect()
        };
        tokio::time::timeout(ENABLE_TIMEOUT, join_all(calls)).await.ok();
    }

    pub fn hold_requests(&self) -> Holding {
        self.shared.state.lock().requests.is_holding = true;
        Holding(self.clone())
    }

    /// Sets a session up as all others are.
    pub(crate) fn intercept(&self, state: &State, session: &str) -> Option<Call> {
        use network::ResourceType::{Document, Fetch, Ping, Xhr};
        let (one, all) = if state.requests.reads_json { READ_BUFFER } else { (0, 0) };
        let buffers = network::EnableParams {
            max_resource_buffer_size: Some(one),
            max_total_buffer_size: Some(all),
            max_post_data_size: Some(1),
            ..Default::default()
        };
        self.shared.cdp.send(session, buffers);
        let pattern = |kind| fetch::RequestPattern { resource_type: Some(kind), ..Default::default() };
        let patterns = Some([Document, Xhr, Fetch, Ping].map(pattern).into());
        let handle_auth_requests = Some(self.answers_sign_ins());
        let is_wanted = state.requests.is_on || self.answers_sign_ins();
        is_wanted.then(|| self.shared.cdp.call(session, fetch::EnableParams { patterns, handle_auth_requests }))
    }

    pub fn release(&self, id: &str) {
        let requests = &mut self.shared.state.lock().requests;
        if let Some((pause, url)) = requests.held.remove(id) {
            requests.released.insert(id.into(), Released { url, was_redirected: false });
            self.resume(pause, true);
        }
        self.resume_reads(requests);
    }

    /// The site is left untouched, and a form's page stays where it is.
    pub fn withhold(&self, id: &str) {
        let requests = &mut self.shared.state.lock().requests;
        requests.held.remove(id).into_iter().for_each(|(pause, _)| self.abort(pause));
        self.resume_reads(requests);
    }

    fn resume_reads(&self, requests: &mut Interception) {
        if requests.held.is_empty() {
            requests.waiting.drain(..).for_each(|(pause, wants_answer)| self.resume(pause, wants_answer));
        }
    }

    fn resume(&self, (session, id): Pause, wants_answer: bool) {
        let intercept_response = wants_answer.then_some(true);
        self.shared.cdp.send(
            &session,
            fetch::ContinueRequestParams { intercept_response, ..fetch::ContinueRequestParams::new(id) },
        );
    }

    fn abort(&self, (session, id): Pause) {
        self.shared.cdp.send(&session, fetch::FailRequestParams::new(id, network::ErrorReason::Aborted));
    }

    pub(crate) fn request_paused(
        &self,
        state: &mut State,
        params: &Value,
        tab: usize,
        session: &str,
    ) -> Option<BrowserEvent> {
        let (request, pause) = (&params["request"], (session.to_owned(), text(&params["requestId"])));
        let id = params["networkId"].as_str().map_or_else(|| pause.1.clone(), String::from);
        let (method, url) = (text(&request["method"]), text(&request["url"]));
        if !params["responseStatusCode"].is_null() || !params["responseErrorReason"].is_null() {
            let location = header(&params["responseHeaders"], "location");
            let application = location.filter(|to| self.stands_in() && is_for_application(to));
            self.answer_paused(&mut state.requests, params, id, pause, application.is_some());
            return self.application_asked(state, &application?);
        }
        if !state.requests.is_on || matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS") {
            // A page may be a redirect to an application.
            state.requests.waiting.push((pause, params["resourceType"] == "Document" && self.stands_in()));
            self.resume_reads(&mut state.requests);
            return None;
        }
        if let Some(released) = state.requests.released.get_mut(&id) {
            // A site may pass a change on to its new address. Any more than that could store it again.
            if !std::mem::replace(&mut released.was_redirected, true)
                && released.url != url
                && is_same_site(&released.url, &url)
            {
                self.resume(pause, true);
                return None;
            }
            state.requests.released.remove(&id);
            self.abort(pause);
            return Some(BrowserEvent::Replied(Arc::new(Reply {
                id,
                status: 307,
                location: Some(url),
                ..Reply::default()
            })));
        }
        let frame =
            state.frames.get(&text(&params["frameId"])).map(|frame| &frame.url).filter(|url| url.starts_with("http"));
        let entries = request["postDataEntries"].as_array().into_iter().flatten();
        let outgoing = Outgoing {
            id: id.clone(),
            tab,
            documents: state.tabs[tab].documents,
            method,
            url: url.clone(),
            // A form that opens a tab has no page there yet.
            page: frame
                .or(Some(&state.tabs[tab].url).filter(|url| url.starts_with("http")))
                .cloned()
                .or_else(|| header(&request["headers"], "origin"))
                .unwrap_or_default(),
            sender: match params["resourceType"].as_str() {
                Some("Document") => Sender::Form,
                Some("Ping") => Sender::Beacon,
                _ => Sender::Script,
            },
            content_type: header(&request["headers"], "content-type").unwrap_or_default(),
            headers: own_headers(&request["headers"]),
            body: entries.flat_map(|entry| BASE64_STANDARD.decode(text(&entry["bytes"])).unwrap_or_default()).collect(),
        };
        if state.requests.is_holding {
            state.requests.held.insert(id, (pause, url));
        } else {
            state.requests.released.insert(id, Released { url, was_redirected: false });
            self.resume(pause, true);
        }
        Some(BrowserEvent::Requested(Arc::new(outgoing)))
    }

    /// The answer is announced before the page gets it, so that its ids are known when the page uses them.
    fn answer_paused(&self, requests: &mut Interception, params: &Value, id: String, pause: Pause, is_dropped: bool) {
        let end =
            move |browser: &Self, pause| if is_dropped { browser.abort(pause) } else { browser.resume(pause, false) };
        let (status, headers) =
            (params["responseStatusCode"].as_u64().unwrap_or_default() as u16, &params["responseHeaders"]);
        let (content_type, location) =
            (header(headers, "content-type").unwrap_or_default(), header(headers, "location"));
        let is_passed_on = matches!(status, 307 | 308) && location.is_some();
        if is_passed_on || requests.released.remove(&id).is_none() {
            return end(self, pause);
        }
        let is_text =
            content_type.is_empty() || ["json", "html", "text/plain"].iter().any(|kind| content_type.contains(kind));
        let is_file = header(headers, "content-disposition").is_some_and(|kind| kind.starts_with("attachment"));
        let has_body = is_text && !is_file && status >= 200 && status / 100 != 3;
        let reading = has_body.then(|| {
            self.shared.cdp.call_within(BODY_TIMEOUT, &pause.0, fetch::GetResponseBodyParams::new(pause.1.clone()))
        });
        let browser = self.clone();
        tokio::spawn(async move {
            let read = futures::future::OptionFuture::from(reading).await;
            let body = read.and_then(Result::ok).map(|reply| body_of(&reply)).unwrap_or_default();
            let reply = Reply { id, status, location, content_type, body };
            browser.announce(Some(BrowserEvent::Replied(Arc::new(reply))));
            end(&browser, pause);
        });
    }

    /// Takes in a `Network` event.
    pub(crate) fn follow_request(
        &self,
        requests: &mut Interception,
        method: &str,
        params: &Value,
        session: &str,
    ) -> Option<BrowserEvent> {
        let id = params["requestId"].as_str()?;
        match method {
            "Network.loadingFailed" => {
                requests.reads.retain(|read| read != id);
                requests.released.remove(id)?;
                return Some(BrowserEvent::Replied(Arc::new(Reply { id: id.into(), ..Reply::default() })));
            }
            "Network.responseReceived"
                if requests.reads_json && params["response"]["mimeType"].as_str()?.contains("json") =>
            {
                requests.reads.push(id.into());
            }
            "Network.loadingFinished" => {
                requests.reads.swap_remove(requests.reads.iter().position(|read| read == id)?);
                let (reading, browser) =
                    (self.shared.cdp.call(session, network::GetResponseBodyParams::new(id.to_owned())), self.clone());
                tokio::spawn(async move {
                    browser.announce(reading.await.ok().map(|reply| BrowserEvent::Read(body_of(&reply).into())))
                });
            }
            _ => {}
        }
        None
    }
}
