//! The token that a server beyond loopback asks for: as a bearer token, or as the cookie that signing in sets.

use axum::{
    Form,
    extract::{FromRequest, Request, State},
    http::{HeaderMap, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use maud::{DOCTYPE, html};
use mynah_model::ProblemKind;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::error::Result;

const SHORTEST: usize = 16;
const COOKIE: &str = "mynah-pass=";

/// It is kept and compared as a hash, so the time that a comparison takes tells nothing of it.
#[derive(Clone)]
pub struct Token(String);

#[derive(Deserialize)]
struct SignIn {
    token: String,
}

fn hash(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Token {
    pub fn new(token: &str) -> Result<Self> {
        if token.len() < SHORTEST {
            return Err(ProblemKind::Invalid
                .because(format!("MYNAH_TOKEN is too short. Use at least {SHORTEST} random characters.")));
        }
        Ok(Self(hash(&hash(token))))
    }

    /// A pass is the hash of a token.
    fn admits(&self, pass: &str) -> bool {
        hash(pass) == self.0
    }

    fn is_in(&self, headers: &HeaderMap) -> bool {
        let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let cookies =
            text(header::COOKIE).split(';').filter_map(|cookie| cookie.trim().strip_prefix(COOKIE).map(String::from));
        cookies.chain(text(header::AUTHORIZATION).strip_prefix("Bearer ").map(hash)).any(|pass| self.admits(&pass))
    }
}

pub async fn demand(State(token): State<Token>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    if path == "/sign-in" && request.method() == Method::POST {
        let is_secure =
            request.headers().get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
        let pass = Form::<SignIn>::from_request(request, &()).await.map(|form| hash(form.token.trim()));
        let Some(pass) = pass.ok().filter(|pass| token.admits(pass)) else { return sign_in_page(true) };
        let cookie =
            format!("{COOKIE}{pass}; Path=/; HttpOnly; SameSite=Lax{}", if is_secure { "; Secure" } else { "" });
        ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
    } else if token.is_in(request.headers()) || ["/pkg/mynah.css", "/favicon.svg"].contains(&path) {
        next.run(request).await
    } else if path.starts_with("/api/") {
        let problem = ProblemKind::Invalid
            .because("This needs the token. Reload the page, or send it as “Authorization: Bearer”.");
        (StatusCode::UNAUTHORIZED, axum::Json(problem)).into_response()
    } else {
        sign_in_page(false)
    }
}

fn sign_in_page(was_wrong: bool) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Sign in · Mynah" }
            link rel="icon" href="/favicon.svg";
            link rel="stylesheet" href="/pkg/mynah.css";
            main.page {
                form.card.stack.narrow method="post" action="/sign-in" {
                    h1 { "Sign in to Mynah" }
                    label.field { span { "Token" } input name="token" type="password" required autofocus; }
                    small { "It is the MYNAH_TOKEN that this server was started with." }
                    @if was_wrong { p.notice.bad role="alert" { "That is not the token." } }
                    button.button.primary { "Sign in" }
                }
            }
        }
    };
    (StatusCode::UNAUTHORIZED, page).into_response()
}
