//! A span for each request, with its method, path and status. The query, the headers and the body may hold secrets,
//! and are left out.

use axum::{extract::Request, middleware::Next, response::Response};
use tracing::{Instrument, field};

pub async fn request(request: Request, next: Next) -> Response {
    let span =
        tracing::info_span!("request", method = %request.method(), path = request.uri().path(), status = field::Empty);
    let response = next.run(request).instrument(span.clone()).await;
    span.record("status", response.status().as_u16());
    tracing::debug!(parent: &span, "answered");
    response
}
