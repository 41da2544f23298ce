//! The HTTP server: pages and server functions from `app`, the client, stored pictures, and sockets.

mod assets;
mod downloads;
mod guard;
mod sockets;

use std::{io, net::Ipv4Addr, sync::Arc};

use axum::{Router, middleware, routing::get, serve::ListenerExt};
use mynah_model::ProblemKind;
use tokio::net::TcpListener;

pub use self::assets::Client;
use crate::{Mynah, Result};

/// A server that has its port, and answers once it is `run`.
pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Port 0 is any free one.
    pub async fn bind(port: u16) -> Result<Self> {
        let refused = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => ProblemKind::Invalid
                .because(format!("Port {port} is in use. Stop what uses it, or choose another with --port.")),
            _ => ProblemKind::Invalid
                .because(format!("Port {port} cannot be used: {error}. Choose another with --port.")),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(refused)?;
        Ok(Self { port: listener.local_addr().map_err(refused)?.port(), listener })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Serves for as long as it is awaited.
    pub async fn run(self, mynah: Mynah, client: Client) -> Result<()> {
        let router = Router::new()
            .route("/browsers/{id}/stream", get(sockets::browser))
            .route("/runs/{id}/stream", get(sockets::run))
            .with_state(mynah.clone())
            .merge(assets::routes(client, mynah.store.home()))
            .merge(downloads::routes(mynah.clone()))
            .merge(mynah_app::router(Arc::new(mynah)))
            .layer(middleware::from_fn(guard::admit));
        // Input and pictures are small and urgent.
        let listener = self.listener.tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router).await.map_err(|error| ProblemKind::Failed.because(error))
    }
}
