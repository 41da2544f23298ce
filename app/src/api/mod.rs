//! The server functions. Each is a POST of JSON to a fixed endpoint under `/api/`.

mod chores;
mod plans;
mod runs;
mod teaching;
mod toolbox;

use leptos::{
    prelude::*,
    server_fn::{
        codec::{Json, JsonEncoding},
        error::{FromServerFnError, ServerFnErrorErr},
    },
};
use mynah_model::{Problem, ProblemKind};
use serde::{Deserialize, Serialize};

pub use self::{chores::*, plans::*, runs::*, teaching::*, toolbox::*};

/// On the wire it is `{"type", "message"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApiError(pub Problem);

impl std::fmt::Display for ApiError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl FromServerFnError for ApiError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Request(_) => {
                ProblemKind::Failed.because("Mynah does not answer. Check that it is still running, and try again.")
            }
            ServerFnErrorErr::Args(reason) | ServerFnErrorErr::Deserialization(reason) => {
                ProblemKind::Invalid.because(format!("The JSON is not as expected: {reason}."))
            }
            error => ProblemKind::Failed.because(error),
        }
        .into()
    }
}

impl From<Problem> for ApiError {
    fn from(problem: Problem) -> Self {
        #[cfg(feature = "ssr")]
        if let Some(response) = use_context::<leptos_axum::ResponseOptions>() {
            use axum::http::StatusCode;
            response.set_status(match problem.kind {
                ProblemKind::Invalid => StatusCode::BAD_REQUEST,
                ProblemKind::NotFound => StatusCode::NOT_FOUND,
                ProblemKind::Conflict => StatusCode::CONFLICT,
                ProblemKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
            });
        }
        Self(problem)
    }
}

#[cfg(feature = "ssr")]
fn backend() -> Result<std::sync::Arc<dyn crate::Backend>, Problem> {
    use_context().ok_or_else(|| ProblemKind::Failed.because("The app was started without its backend."))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub browser: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    pub recording: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub revision: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    pub run_id: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// A Gemini key is set.
    pub gemini: bool,
}

#[server(endpoint = "settings/get", input = Json)]
pub async fn get_settings() -> Result<Settings, ApiError> {
    Ok(Settings { gemini: backend()?.has_gemini() })
}
