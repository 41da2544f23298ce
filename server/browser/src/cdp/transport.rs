//! The channel to a browser: a pipe to one that was launched, or a WebSocket to one that was running.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};

use crate::{Error, Result};

const ENDPOINT_TIMEOUT: Duration = Duration::from_secs(5);

/// Both ends of a channel to the browser, one JSON text a message.
pub struct Transport {
    pub outgoing: mpsc::UnboundedSender<String>,
    pub incoming: mpsc::UnboundedReceiver<String>,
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
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(ENDPOINT_TIMEOUT).build()?;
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
