//! A WebSocket that lives as long as its component, and connects again when it drops.

use std::time::Duration;

use futures::{
    SinkExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{Either, select},
};
use gloo_net::websocket::{Message, futures::WebSocket};
use leptos::{prelude::*, task::spawn_local};
use mynah_model::ViewerInput;
use serde::de::DeserializeOwned;

/// How often in a row connecting may fail while Mynah answers.
const ATTEMPTS: u32 = 5;

#[derive(Clone, Copy)]
pub struct Socket {
    outgoing: StoredValue<mpsc::UnboundedSender<Message>>,
    /// The other end has gone for good.
    pub is_lost: RwSignal<bool>,
    /// Mynah cannot be reached just now.
    pub is_cut: RwSignal<bool>,
}

impl Socket {
    /// `on_text` gets each JSON message, and `on_binary` each picture.
    pub fn open<T: DeserializeOwned>(
        path: String,
        on_text: impl Fn(Socket, T) + 'static,
        on_binary: impl Fn(Vec<u8>) + 'static,
    ) -> Self {
        let (sender, outgoing) = mpsc::unbounded();
        let socket =
            Self { outgoing: StoredValue::new(sender), is_lost: RwSignal::new(false), is_cut: RwSignal::new(false) };
        let on_message = move |message| match message {
            _ if socket.is_lost.is_disposed() => {}
            Message::Text(json) => serde_json::from_str(&json).into_iter().for_each(|value| on_text(socket, value)),
            Message::Bytes(bytes) => on_binary(bytes),
        };
        let mut work = Some((path, outgoing, on_message));
        Effect::new(move || {
            if let Some((path, outgoing, on_message)) = work.take() {
                spawn_local(socket.keep_open(path, outgoing, on_message));
            }
        });
        socket
    }

    async fn keep_open(
        self,
        path: String,
        mut outgoing: mpsc::UnboundedReceiver<Message>,
        on_message: impl Fn(Message),
    ) {
        let address = format!("{}{path}", location().origin().unwrap_or_default().replacen("http", "ws", 1));
        let mut failures = 0;
        while failures < ATTEMPTS
            && let Ok(mut socket) = WebSocket::open(&address)
        {
            failures += 1;
            loop {
                match select(outgoing.next(), socket.next()).await {
                    Either::Left((None, _)) => return,
                    Either::Left((Some(message), _)) => _ = socket.send(message).await,
                    Either::Right((Some(Ok(message)), _)) => {
                        if std::mem::take(&mut failures) > 0 {
                            self.is_cut.try_set(false);
                        }
                        on_message(message);
                    }
                    Either::Right(_) => break,
                }
            }
            // A refused socket does not say why. Only a server that answers has none to offer.
            while failures > 1 && !self.is_cut.is_disposed() && crate::api::get_settings().await.is_err() {
                (failures, _) = (2, self.is_cut.try_set(true));
                sleep(Duration::from_secs(1)).await;
            }
            sleep(Duration::from_millis(200) * failures).await;
        }
        self.is_cut.try_set(false);
        self.is_lost.try_set(true);
    }

    fn post(self, message: Message) {
        self.outgoing.try_with_value(|outgoing| outgoing.unbounded_send(message).ok());
    }

    pub fn send(self, input: ViewerInput) {
        self.post(Message::Text(serde_json::to_string(&input).unwrap_or_default()));
    }

    /// `kind` is one of `mynah_model::chunk`.
    pub fn send_chunk(self, kind: u8, bytes: &[u8]) {
        self.post(Message::Bytes([&[kind], bytes].concat()));
    }

    pub fn close(self) {
        self.outgoing.try_with_value(mpsc::UnboundedSender::close_channel);
    }
}

pub async fn sleep(time: Duration) {
    let (done, finished) = oneshot::channel();
    set_timeout(move || _ = done.send(()), time);
    finished.await.ok();
}
