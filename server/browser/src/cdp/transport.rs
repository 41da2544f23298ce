//! The channel to a browser: a pipe to one that was launched, or a WebSocket to one that was running.

use std::{path::Path, time::Duration};

use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::{self, Message, protocol::WebSocketConfig};

use crate::{
    Error, Result,
    launch::{address_in, own_addresses},
    page::text,
};

/// Stands for the address of the person's own Chrome, whichever that is.
pub const OWN_CHROME: &str = "own";
const REFUSED: &str = "the connection was refused";
const NO_DEBUGGER: &str = "it is not a debugging address";
/// Chrome may ask the person before it lets a program in.
const APPROVAL_TIMEOUT: Duration = Duration::from_secs(120);
const ENDPOINT_TIMEOUT: Duration = Duration::from_secs(5);

/// Both ends of a channel to the browser, one JSON text a message.
pub struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: mpsc::UnboundedReceiver<String>,
}

impl Transport {
    /// `address` is a browser's debugging address, as `http://host:port` or `ws://…`, its data folder, or `OWN_CHROME`.
    pub async fn websocket(address: &str) -> Result<Self> {
        let failed = |reason: String| match address {
            OWN_CHROME => Error::NoOwnChrome,
            _ => Error::Attach { address: address.into(), reason },
        };
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let mut connected = Err(failed(NO_DEBUGGER.into()));
        for socket in sockets_of(address).await.map_err(failed)? {
            let connecting = tokio_tungstenite::connect_async_with_config(&socket, Some(config), true);
            connected = match tokio::time::timeout(APPROVAL_TIMEOUT, connecting).await {
                Ok(Err(tungstenite::Error::Http(answer))) if answer.status() == 403 => return Err(Error::NotAllowed),
                Ok(Err(tungstenite::Error::Http(_) | tungstenite::Error::Protocol(_))) => {
                    Err(failed(NO_DEBUGGER.into()))
                }
                Ok(result) => result.map_err(|error| failed(error.to_string())),
                Err(_) => return Err(Error::NotAllowed),
            };
            if connected.is_ok() {
                break;
            }
        }
        let (mut sink, mut stream) = connected?.0.split();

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
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(ENDPOINT_TIMEOUT).build()?;
        client.get(format!("{}/json/{page}", base.trim_end_matches('/'))).send().await?.json().await
    };
    request.await.map_err(|error: reqwest::Error| if error.is_connect() { REFUSED } else { NO_DEBUGGER }.into())
}

/// The addresses to try. With the switch in `chrome://inspect` there is no `/json/version` to ask.
async fn sockets_of(address: &str) -> std::result::Result<Vec<String>, String> {
    if address.starts_with("ws") {
        return Ok(vec![address.into()]);
    } else if address == OWN_CHROME {
        return Ok(own_addresses());
    } else if Path::new(address).is_dir() {
        return Ok(address_in(Path::new(address)).into_iter().collect());
    }
    match ask_endpoint(address, "version").await {
        Ok(version) if version["webSocketDebuggerUrl"].is_string() => Ok(vec![text(&version["webSocketDebuggerUrl"])]),
        Err(reason) if reason == REFUSED => Err(reason),
        _ => {
            let host = address.trim_start_matches("http://").trim_end_matches('/').replace("localhost", "127.0.0.1");
            let bare = format!("ws://{host}/devtools/browser");
            Ok(own_addresses().into_iter().filter(|noted| noted.starts_with(&bare)).chain([bare.clone()]).collect())
        }
    }
}
