//! `mynah serve`: the web app, the schedules and the queue, until Ctrl+C.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::Result;
use mynah_server::{Mynah, Server};

use crate::{client::CLIENT, output, signals::interruption};

const DEFAULT_PORT: u16 = 4780;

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
        &mynah.config,
    )
    .await?;
    mynah.store.presence().await?;
    output::line(format!("Mynah is at {}", server.address()));
    mynah.start_jobs();
    tokio::select! {
        ended = server.run(mynah.clone(), CLIENT) => Ok(ended?),
        () = interrupted => Ok(()),
    }
}
