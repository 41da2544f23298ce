//! CDP messages in and out, over a pipe or a WebSocket.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};

use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE_WHEN_STUCK: Duration = Duration::from_secs(1);

/// Both ends of a channel to the browser, one JSON text a message.
pub struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: mpsc::UnboundedReceiver<String>,
}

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
    pub fn call(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let needs_page = method.starts_with("Runtime.") || method.starts_with("Input.");
        let is_stuck = needs_page && self.waiting.lock().stuck.contains(session);
        let calling = self.call_within(if is_stuck { PATIENCE_WHEN_STUCK } else { PATIENCE }, session, method, params);
        let (waiting, session) = (self.waiting.clone(), session.to_owned());
        async move {
            let reply = calling.await;
            if needs_page && matches!(reply, Err(Error::Unresponsive)) {
                waiting.lock().stuck.insert(session);
            }
            reply
        }
    }

    pub fn call_within(
        &self,
        patience: Duration,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let (sender, reply) = oneshot::channel();
        let mut waiting = self.waiting.lock();
        waiting.last_id += 1;
        let id = waiting.last_id;
        // Parameters may hold a password, so they are never logged.
        tracing::trace!(id, method, "call");
        let mut message = json!({"id": id, "method": method, "params": params});
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        if !waiting.closed && self.outgoing.send(message.to_string()).is_ok() {
            waiting.replies.insert(id, (session.into(), sender));
        }
        async move {
            let reply = tokio::time::timeout(patience, reply).await.map_err(|_| Error::Unresponsive)?;
            reply.map_err(|_| Error::Closed)?.map_err(|message| classify(method, message))
        }
    }

    /// A call whose answer does not matter.
    pub fn send(&self, session: &str, method: &'static str, params: Value) {
        drop(self.call(session, method, params));
    }

    /// Hands a reply to its caller, and gives an event back.
    pub fn route(&self, text: &str) -> Option<Incoming> {
        let message: Incoming = serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(text)))
            .inspect_err(|error| tracing::warn!(%error, "unreadable message from the browser"))
            .ok()?;
        tracing::trace!(id = message.id, method = message.method, failed = message.error.is_some(), "heard");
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

fn classify(method: &'static str, message: String) -> Error {
    let gone =
        ["context", "navigated or closed", "Session with given id", "Not attached", "was collected", "uniqueContextId"];
    if gone.iter().any(|sign| message.contains(sign)) { Error::Navigated } else { Error::Protocol { method, message } }
}

impl Transport {
    /// `address` is a browser's debugging address, as `http://host:port` or `ws://…`.
    pub async fn websocket(address: &str) -> Result<Self> {
        let failed = |reason: String| Error::Attach { address: address.into(), reason };
        let socket_address =
            if address.starts_with("ws") { address.into() } else { socket_of(address).await.map_err(failed)? };
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let connecting = tokio_tungstenite::connect_async_with_config(socket_address, Some(config), true);
        let (mut sink, mut stream) = connecting.await.map_err(|error| failed(error.to_string()))?.0.split();

        let (outgoing, mut to_send) = mpsc::unbounded_channel::<String>();
        let (received, incoming) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(text) = to_send.recv().await
                && sink.send(Message::text(text)).await.is_ok()
            {}
            sink.close().await.ok();
        });
        tokio::spawn(async move {
            while let Some(Ok(Message::Text(text))) = stream.next().await
                && received.send(text.to_string()).is_ok()
            {}
        });
        Ok(Self { outgoing, incoming })
    }

    /// Messages end in a zero byte.
    #[cfg(unix)]
    pub fn pipe(mut writer: tokio::net::unix::pipe::Sender, reader: tokio::net::unix::pipe::Receiver) -> Self {
        use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

        let (outgoing, mut to_send) = mpsc::unbounded_channel::<String>();
        let (received, incoming) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(text) = to_send.recv().await
                && writer.write_all((text + "\0").as_bytes()).await.is_ok()
            {}
        });
        tokio::spawn(async move {
            let mut messages = BufReader::with_capacity(1 << 16, reader).split(0);
            while let Ok(Some(bytes)) = messages.next_segment().await
                && received.send(String::from_utf8_lossy(&bytes).into_owned()).is_ok()
            {}
        });
        Self { outgoing, incoming }
    }
}

/// Asks a browser's HTTP endpoint for `/json/{page}`.
pub async fn ask_endpoint(address: &str, page: &str) -> std::result::Result<Value, String> {
    let base = if address.contains("://") { address.into() } else { format!("http://{address}") };
    let request = async {
        let client =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(5)).build()?;
        client.get(format!("{}/json/{page}", base.trim_end_matches('/'))).send().await?.json().await
    };
    request.await.map_err(|error| {
        if error.is_connect() { "the connection was refused" } else { "it is not a debugging address" }.into()
    })
}

async fn socket_of(address: &str) -> std::result::Result<String, String> {
    let version = ask_endpoint(address, "version").await?;
    version["webSocketDebuggerUrl"].as_str().map(Into::into).ok_or_else(|| "it is not a debugging address".into())
}
