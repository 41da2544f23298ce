//! How an operation fails over HTTP: a `Problem` as JSON, with the status that its kind calls for.

#[cfg(feature = "ssr")]
use leptos::prelude::use_context;
use leptos::server_fn::{
    codec::JsonEncoding,
    error::{FromServerFnError, ServerFnErrorErr},
};
use mynah_model::{Problem, ProblemKind};
use serde::{Deserialize, Serialize};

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
