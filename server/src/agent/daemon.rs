//! The process that keeps an agent's browser between commands.
//!
//! A lock file makes it the only one for its browser. It takes one request at a time, and ends when it is left idle.

use std::{fs, net::Ipv4Addr, time::Duration};

use mynah_browser::BrowserEvent;
use mynah_store::Store;
use mynah_topics::Topics;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{
    protocol::{Address, BrowserChoice, Order, Request},
    session::Session,
};
use crate::{
    advisor::Advisor,
    error::{Result, failed},
    launcher::Launcher,
};

/// A browser that gets no command for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2 * 60 * 60);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST_REQUEST: u64 = 16 << 20;

async fn request_in(stream: &mut TcpStream, token: &str) -> Option<Request> {
    let mut line = String::new();
    let mut reader = BufReader::new(stream.take(LONGEST_REQUEST));
    tokio::time::timeout(REQUEST_TIMEOUT, reader.read_line(&mut line)).await.ok()?.ok()?;
    serde_json::from_str(&line).ok().filter(|request: &Request| request.token == token)
}

async fn answer(mut stream: TcpStream, result: Result<Value>) {
    stream.write_all(format!("{}\n", json!(result)).as_bytes()).await.ok();
}

#[derive(Clone)]
pub struct Daemon {
    store: Store,
    topics: Topics,
    launcher: Launcher,
    advisor: Option<Advisor>,
}

impl Daemon {
    pub(crate) fn new(store: Store, topics: Topics, launcher: Launcher, advisor: Option<Advisor>) -> Self {
        Self { store, topics, launcher, advisor }
    }

    /// Returns when the browser is stopped, or at `until`. `ready` hears whether it started.
    pub async fn serve(&self, choice: &BrowserChoice, ready: impl FnOnce(Result<()>), until: impl Future<Output = ()>) {
        let file = choice.address_file(self.store.home());
        let opening = async {
            fs::create_dir_all(self.store.home().join("browsers")).map_err(failed)?;
            let lock = fs::File::create(file.with_extension("lock")).map_err(failed)?;
            if lock.try_lock().is_err() {
                return Ok(None);
            }
            fs::remove_file(&file).ok();
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
            let address =
                Address { port: listener.local_addr().map_err(failed)?.port(), token: mynah_store::new_token() };
            let session =
                Session::open(&self.launcher, choice, self.store.clone(), self.topics.clone(), self.advisor.clone())
                    .await?;
            fs::write(&file, json!(address).to_string()).map_err(failed)?;
            Ok(Some((lock, listener, address.token, session)))
        };
        let (lock, listener, token, mut session) = match opening.await {
            Ok(Some(opened)) => opened,
            other => return ready(other.map(drop)),
        };
        ready(Ok(()));
        let (mut events, mut until) = (session.browser().events(), std::pin::pin!(until));
        let mut deadline = tokio::time::Instant::now() + IDLE_TIMEOUT;
        let stopper = loop {
            tokio::select! {
                biased;
                event = events.recv() => match event {
                    None | Some(BrowserEvent::Closed) => break None,
                    Some(event) => session.on_event(event).await,
                },
                Ok((mut stream, _)) = listener.accept() => match request_in(&mut stream, &token).await {
                    Some(Request { order: Order::Stop, .. }) => break Some(stream),
                    Some(request) => {
                        answer(stream, session.handle(request).await).await;
                        deadline = tokio::time::Instant::now() + IDLE_TIMEOUT;
                    }
                    None => {}
                },
                () = tokio::time::sleep_until(deadline) => break None,
                () = &mut until => break None,
            }
        };
        fs::remove_file(&file).ok();
        session.close().await;
        drop(lock);
        futures::future::OptionFuture::from(stopper.map(|stream| answer(stream, Ok(Value::Null)))).await;
    }
}
