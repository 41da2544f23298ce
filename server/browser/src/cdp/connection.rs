//! Commands out and replies in, matched by their ids.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::Command;
use crate::{Error, Result};

const CALL_TIMEOUT: Duration = Duration::from_secs(30);
/// For a page that has let a call run out of time already.
const STUCK_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Incoming {
    id: Option<u64>,
    #[serde(default)]
    pub method: String,
    #[serde(default)]
    pub session_id: String,
    #[serde(default)]
    pub params: Value,
    #[serde(default)]
    result: Value,
    error: Option<Value>,
}

/// A command that has been sent. Awaiting it gives its reply.
pub type Call = futures::future::BoxFuture<'static, Result<Value>>;
type Reply = std::result::Result<Value, String>;

#[derive(Default)]
struct Waiting {
    last_id: u64,
    replies: HashMap<u64, (String, oneshot::Sender<Reply>)>,
    /// The sessions whose page has let a call run out of time, and has answered none since.
    stuck: HashSet<String>,
    closed: bool,
}

#[derive(Clone)]
pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    waiting: Arc<Mutex<Waiting>>,
}

impl Connection {
    pub fn new(outgoing: mpsc::UnboundedSender<String>) -> Self {
        Self { outgoing, waiting: Arc::default() }
    }

    /// Sends at once, so that several calls can be in flight, in order. An empty `session` is the browser's own.
    pub fn call(&self, session: &str, command: impl Command) -> Call {
        let needs_page = matches!(&*command.domain_name(), "Runtime" | "Input");
        let is_stuck = needs_page && self.waiting.lock().stuck.contains(session);
        let calling = self.call_within(if is_stuck { STUCK_TIMEOUT } else { CALL_TIMEOUT }, session, command);
        if needs_page { self.noting_stuck(session, calling) } else { calling }
    }

    pub fn call_within(&self, timeout: Duration, session: &str, command: impl Command) -> Call {
        self.submit(timeout, session, command.identifier().into_owned(), json!(command))
    }

    /// A call whose answer does not matter.
    pub fn send(&self, session: &str, command: impl Command) {
        drop(self.call(session, command));
    }

    /// As `send`, for a command that is deprecated and so has no generated type.
    pub fn send_raw(&self, session: &str, method: &str, params: Value) {
        drop(self.submit(CALL_TIMEOUT, session, method.into(), params));
    }

    fn submit(&self, timeout: Duration, session: &str, method: String, params: Value) -> Call {
        let (sender, reply) = oneshot::channel();
        let mut waiting = self.waiting.lock();
        waiting.last_id += 1;
        let id = waiting.last_id;
        // Parameters may hold a password, so they are never logged.
        tracing::trace!(id, method, "call");
        let mut message = json!({"id": id, "method": method});
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        if !waiting.closed && self.outgoing.send(message.to_string()).is_ok() {
            waiting.replies.insert(id, (session.into(), sender));
        }
        Box::pin(async move {
            let reply = tokio::time::timeout(timeout, reply).await.map_err(|_| Error::Unresponsive)?;
            reply.map_err(|_| Error::Closed)?.map_err(|message| classify(method, message))
        })
    }

    fn noting_stuck(&self, session: &str, calling: Call) -> Call {
        let (waiting, session) = (self.waiting.clone(), session.to_owned());
        Box::pin(async move {
            let reply = calling.await;
            if matches!(reply, Err(Error::Unresponsive)) {
                waiting.lock().stuck.insert(session);
            }
            reply
        })
    }

    /// Hands a reply to its caller, and gives an event back.
    pub fn route(&self, text: &str) -> Option<Incoming> {
        let message: Incoming = serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(text)))
            .inspect_err(|error| tracing::warn!(%error, "unreadable message from the browser"))
            .ok()?;
        tracing::trace!(id = message.id, method = message.method, failed = message.error.is_some(), "received");
        let Some(id) = message.id else { return Some(message) };
        let mut waiting = self.waiting.lock();
        if let Some((session, caller)) = waiting.replies.remove(&id) {
            waiting.stuck.remove(&session);
            let failure = message.error.map(|error| error["message"].as_str().unwrap_or_default().to_owned());
            caller.send(failure.map_or(Ok(message.result), Err)).ok();
        }
        None
    }

    /// A session that has ended answers nothing more.
    pub fn abandon(&self, session: &str) {
        for (_, (_, caller)) in self.waiting.lock().replies.extract_if(|_, (owner, _)| owner == session) {
            caller.send(Err("Session with given id not found".into())).ok();
        }
    }

    pub fn close(&self) {
        *self.waiting.lock() = Waiting { closed: true, ..Waiting::default() };
    }
}

/// Pages can hold half a surrogate pair, which Rust's strings cannot.
fn without_lone_surrogates(json: &str) -> String {
    ["8", "9", "a", "b", "c", "d", "e", "f"]
        .iter()
        .fold(json.into(), |text, digit| text.replace(&format!("\\ud{digit}"), "\\u25"))
}

fn classify(method: String, message: String) -> Error {
    let gone =
        ["context", "navigated or closed", "Session with given id", "Not attached", "was collected", "uniqueContextId"];
    if gone.iter().any(|sign| message.contains(sign)) { Error::Navigated } else { Error::Protocol { method, message } }
}
