//! Keeps other sites out. Any page that is open on this machine can send requests to loopback.

use axum::{
    body::HttpBody,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use mynah_model::ProblemKind;

const POLICY: [(&str, &str); 4] = [
    ("content-security-policy", "frame-ancestors 'self'; object-src 'none'; base-uri 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
];

/// The largest sheet, in base64, with room to spare.
const LARGEST_BODY: usize = 80 << 20;

/// With `has_token` any name may lead here, since a site that points its own at this server lacks the token.
pub async fn admit(State(has_token): State<bool>, request: Request, next: Next) -> Response {
    let mut response = match refusal(request.method(), request.headers(), has_token) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None if request.body().size_hint().lower() > LARGEST_BODY as u64 => {
            let problem = ProblemKind::Invalid
                .because(format!("This request is over {} MB. Split the sheet or the plan.", LARGEST_BODY >> 20));
            (StatusCode::PAYLOAD_TOO_LARGE, axum::Json(problem)).into_response()
        }
        None => next.run(request).await,
    };
    for (name, value) in POLICY {
        response.headers_mut().append(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(method: &Method, headers: &HeaderMap, has_token: bool) -> Option<&'static str> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST.as_str()).unwrap_or_default();
    // A site can point its own name at 127.0.0.1, and would then count as the same origin.
    if !has_token
        && !host.parse::<Authority>().is_ok_and(|host| ["127.0.0.1", "localhost", "[::1]"].contains(&host.host()))
    {
        return Some("Mynah answers only at 127.0.0.1 and localhost. Open the address that it printed.");
    }
    let is_foreign_origin = text("origin").is_some_and(|origin| {
        origin.strip_prefix("http://").or(origin.strip_prefix("https://").filter(|_| has_token)) != Some(host)
    });
    let is_link = method == Method::GET && text("sec-fetch-dest") == Some("document");
    let is_foreign_request =
        text("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") && !is_link;
    (is_foreign_origin || is_foreign_request).then_some("Mynah does not answer other sites. Use it from its own pages.")
}
