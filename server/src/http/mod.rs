//! The HTTP server: pages and server functions from `app`, the client, stored pictures, and sockets.
//!
//! A request passes `trace`, then `guard`, which keeps other sites out, then `token` if there is one.

mod assets;
mod downloads;
mod guard;
mod sockets;
mod token;
mod trace;

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
};

use axum::{Router, middleware, routing::get, serve::ListenerExt};
use mynah_model::ProblemKind;
use tokio::net::TcpListener;

pub use self::assets::Client;
use self::token::Token;
use crate::{config::Config, error::Result, mynah::Mynah};

/// A server that has its port, and answers once it is `run`.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: Option<Token>,
}

impl Server {
    /// On loopback, for this machine's user alone. Port 0 is any free one.
    pub async fn bind(port: u16) -> Result<Self> {
        Self::listen((Ipv4Addr::LOCALHOST, port).into(), None).await
    }

    /// It asks for `MYNAH_TOKEN` if that is set, which beyond loopback it must be.
    pub async fn bind_to(address: SocketAddr, config: &Config) -> Result<Self> {
        let token = config.token.as_deref().map(Token::new).transpose()?;
        if token.is_none() && ![IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].contains(&address.ip()) {
            return Err(ProblemKind::Invalid.because(format!(
                "Others could reach Mynah at {}, and use its browsers. Set MYNAH_TOKEN to a long random text first.",
                address.ip()
            )));
        }
        Self::listen(address, token).await
    }

    async fn listen(address: SocketAddr, token: Option<Token>) -> Result<Self> {
        let refused = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => ProblemKind::Invalid.because(format!(
                "Port {} is in use. Stop what uses it, or choose another with --port.",
                address.port()
            )),
            _ => ProblemKind::Invalid
                .because(format!("{address} cannot be used: {error}. Choose another with --host or --port.")),
        };
        let listener = TcpListener::bind(address).await.map_err(refused)?;
        Ok(Self { address: listener.local_addr().map_err(refused)?, listener, token })
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Serves for as long as it is awaited.
    pub async fn run(self, mynah: Mynah, client: Client) -> Result<()> {
        let mynah = Arc::new(mynah);
        let router = Router::new()
            .route("/browsers/{id}/stream", get(sockets::browser))
            .route("/runs/{id}/stream", get(sockets::run))
            .with_state(mynah.clone())
            .merge(assets::routes(client, &mynah.store))
            .merge(downloads::routes(mynah.clone()))
            .merge(mynah_app::router(mynah.backend()));
        let guard = middleware::from_fn_with_state(self.token.is_some(), guard::admit);
        let router = self
            .token
            .into_iter()
            .fold(router, |router, token| router.layer(middleware::from_fn_with_state(token, token::demand)))
            .layer(guard)
            .layer(middleware::from_fn(trace::request));
        // Input and pictures are small and urgent.
        let listener = self.listener.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router).await.map_err(|error| ProblemKind::Failed.because(error))
    }
}
