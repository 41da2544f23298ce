//! `mynah serve`.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::Result;
use mynah_server::{Client, Mynah, Server};

use crate::output;

const DEFAULT_PORT: u16 = 4780;

pub const CLIENT: Client = Client {
    script: include_bytes!(concat!(env!("OUT_DIR"), "/mynah.js")),
    wasm: include_bytes!(concat!(env!("OUT_DIR"), "/mynah_bg.wasm")),
    packed_wasm: include_bytes!(concat!(env!("OUT_DIR"), "/mynah_bg.wasm.br")),
    style: include_bytes!(concat!(env!("OUT_DIR"), "/mynah.css")),
    tag: env!("CLIENT_TAG"),
};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The port, or 0 for any free one [default: 4780]
    #[arg(long)]
    port: Option<u16>,
    /// The address to listen on. Any beyond loopback needs MYNAH_TOKEN [default: 127.0.0.1]
    #[arg(long)]
    host: Option<IpAddr>,
}

pub async fn serve(mynah: &Mynah, arguments: Arguments) -> Result<()> {
    let interrupted = interruption()?;
    let server = Server::bind_to(
        (arguments.host.unwrap_or(Ipv4Addr::LOCALHOST.into()), arguments.port.unwrap_or(DEFAULT_PORT)).into(),
    )
    .await?;
    mynah.store.presence().await?;
    output::line(format!("Mynah is at {}", server.address()));
    mynah.keep_chores();
    tokio::select! {
        ended = server.run(mynah.clone(), CLIENT) => Ok(ended?),
        () = interrupted => Ok(()),
    }
}

/// Resolves at Ctrl+C or a request to end. It listens from the call on, before it is awaited.
#[cfg(unix)]
pub fn interruption() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
