//! The process that keeps an agent's browser between commands.

use std::{fs, net::Ipv4Addr, time::Duration};

use mynah_browser::BrowserEvent;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{
    BrowserChoice,
    client::{Address, Order, Request},
    session::Session,
};
use crate::{Mynah, Result, failed};

/// A browser that gets no command for this long is closed.
const IDLE: Duration = Duration::from_secs(2 * 60 * 60);
const LONGEST_REQUEST: u64 = 16 << 20;

async fn request_in(stream: &mut TcpStream, token: &str) -> Option<Request> {
    let mut line = String::new();
    let mut reader = BufReader::new(stream.take(LONGEST_REQUEST));
    tokio::time::timeout(Duration::from_secs(2), reader.read_line(&mut line)).await.ok()?.ok()?;
    serde_json::from_str(&line).ok().filter(|request: &Request| request.token == token)
}

async fn answer(mut stream: TcpStream, result: Result<Value>) {
    stream.write_all(format!("{}\n", json!(result)).as_bytes()).await.ok();
}

impl Mynah {
    /// Returns when the browser is stopped, or at `until`. `ready` hears whether it started.
    pub async fn keep_browser(
        &self,
        choice: &BrowserChoice,
        ready: impl FnOnce(Result<()>),
        until: impl Future<Output = ()>,
    ) {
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
            let session = Session::open(self, choice).await?;
            fs::write(&file, json!(address).to_string()).map_err(failed)?;
            Ok(Some((lock, listener, address.token, session)))
        };
        let (lock, listener, token, mut session) = match opening.await {
            Ok(Some(opened)) => opened,
            other => return ready(other.map(drop)),
        };
        ready(Ok(()));
        let (mut events, mut until) = (session.browser.events(), std::pin::pin!(until));
        let mut deadline = tokio::time::Instant::now() + IDLE;
        let stopper = loop {
            tokio::select! {
                biased;
                event = events.recv() => match event {
                    None | Some(BrowserEvent::Closed) => break None,
                    Some(event) => session.hear(event).await,
                },
                Ok((mut stream, _)) = listener.accept() => match request_in(&mut stream, &token).await {
                    Some(Request { order: Order::Stop, .. }) => break Some(stream),
                    Some(request) => {
                        answer(stream, session.obey(request).await).await;
                        deadline = tokio::time::Instant::now() + IDLE;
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
