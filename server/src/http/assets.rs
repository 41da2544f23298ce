//! Files: those in the binary, and the pictures, sound and downloads in the data folder.

use std::time::Duration;

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use mynah_store::Store;
use tower_http::{compression::CompressionLayer, services::ServeDir};

const FETCH_TRIES: u32 = 5;
const FETCH_RETRY_DELAY: Duration = Duration::from_millis(400);

/// The compiled client.
#[derive(Clone, Copy)]
pub struct Client {
    pub script: &'static [u8],
    pub wasm: &'static [u8],
    /// With Brotli. Empty in a debug build.
    pub packed_wasm: &'static [u8],
    pub style: &'static [u8],
    /// Differs between builds.
    pub tag: &'static str,
}

pub fn routes(client: Client, store: &Store) -> Router {
    let home = store.home();
    let stored = Router::new()
        .nest_service("/files/recordings", ServeDir::new(home.join("recordings")))
        .nest_service("/files/runs", ServeDir::new(home.join("runs")))
        .layer(middleware::from_fn_with_state(store.clone(), fetch))
        .layer(middleware::map_response(sandbox));
    Router::new()
        .route("/pkg/mynah.js", embedded(client.script, &[], "text/javascript", client.tag))
        .route("/pkg/mynah_bg.wasm", embedded(client.wasm, client.packed_wasm, "application/wasm", client.tag))
        .route("/pkg/mynah.css", embedded(client.style, &[], "text/css", client.tag))
        .route("/favicon.svg", embedded(include_bytes!("../../../style/mark.svg"), &[], "image/svg+xml", client.tag))
        // A debug build's client is ten times the size, and its compressor ten times as slow.
        .layer(CompressionLayer::new().gzip(!cfg!(debug_assertions)))
        .merge(stored)
}

fn embedded(content: &'static [u8], packed: &'static [u8], kind: &'static str, tag: &'static str) -> MethodRouter {
    get(async move |request: HeaderMap| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, tag)];
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok()).unwrap_or_default();
        match request.get(header::IF_NONE_MATCH) {
            Some(known) if known == tag => (StatusCode::NOT_MODIFIED, headers).into_response(),
            _ if !packed.is_empty() && accepted.split(',').any(|encoding| encoding.trim() == "br") => {
                (headers, [(header::CONTENT_ENCODING, "br"), (header::VARY, "accept-encoding")], packed).into_response()
            }
            _ => (headers, content).into_response(),
        }
    })
}

/// A file of another machine's is brought here first. A run tells of a picture a moment before it shares it.
async fn fetch(State(store): State<Store>, request: Request, next: Next) -> Response {
    let path = percent_encoding::percent_decode_str(request.uri().path().trim_start_matches("/files/"))
        .decode_utf8_lossy()
        .into_owned();
    for _ in 0..FETCH_TRIES {
        match store.fetch(&path).await {
            Ok(()) => break,
            Err(_) => tokio::time::sleep(FETCH_RETRY_DELAY).await,
        }
    }
    next.run(request).await
}

/// A download is a site's file, and must never run as one of the app's pages.
async fn sandbox(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("sandbox"));
    response
}
