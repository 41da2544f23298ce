//! Keeps other sites out. Any page that is open on this machine can send requests to loopback.

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

const POLICY: [(&str, &str); 4] = [
    ("content-security-policy", "frame-ancestors 'self'; object-src 'none'; base-uri 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
];

pub async fn admit(request: Request, next: Next) -> Response {
    let mut response = match refusal(request.method(), request.headers()) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in POLICY {
        response.headers_mut().append(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(method: &Method, headers: &HeaderMap) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST.as_str()).unwrap_or_default();
    // A site can point its own name at 127.0.0.1, and would then count as the same origin.
    if !host.parse::<Authority>().is_ok_and(|host| ["127.0.0.1", "localhost", "[::1]"].contains(&host.host())) {
        return Some("Mynah answers only at 127.0.0.1 and localhost. Open the address that it printed.");
    }
    let is_foreign_origin = text("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    let is_link = method == Method::GET && text("sec-fetch-dest") == Some("document");
    let is_foreign_request =
        text("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") && !is_link;
    (is_foreign_origin || is_foreign_request).then_some("Mynah does not answer other sites. Use it from its own pages.")
}
