//! The server functions. Each is a POST of JSON to a fixed endpoint under `/api/`.

use leptos::{
    prelude::*,
    server_fn::{
        codec::{Json, JsonEncoding},
        error::{FromServerFnError, ServerFnErrorErr},
    },
};
use mynah_model::{
    ComputerUse, Plan, PlanSummary, Problem, ProblemKind, Progress, RecordingSummary, Run, RunSummary, StoredPlan, Vars,
};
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

#[server(endpoint = "profiles/list", input = Json)]
pub async fn list_profiles() -> Result<Vec<String>, ApiError> {
    Ok(backend()?.profiles().await)
}

/// Launches a browser to teach in. A profile that does not exist is made.
#[server(endpoint = "browsers/open", input = Json)]
pub async fn open_browser(url: String, profile: Option<String>) -> Result<Opened, ApiError> {
    Ok(Opened { browser: backend()?.open_browser(&url, profile.as_deref()).await? })
}

/// A recording that is under way is discarded.
#[server(endpoint = "browsers/close", input = Json)]
pub async fn close_browser(browser: String) -> Result<(), ApiError> {
    Ok(backend()?.close_browser(&browser).await?)
}

/// `name` is for the plan, and must be free.
#[server(endpoint = "recordings/start", input = Json)]
pub async fn start_recording(browser: String, name: String) -> Result<Recorded, ApiError> {
    Ok(Recorded { recording: backend()?.start_recording(&browser, &name).await? })
}

/// Closes the browser too. `said` is narration that was typed.
#[server(endpoint = "recordings/stop", input = Json)]
pub async fn stop_recording(browser: String, said: Option<String>) -> Result<Recorded, ApiError> {
    Ok(Recorded { recording: backend()?.stop_recording(&browser, &said.unwrap_or_default()).await? })
}

#[server(endpoint = "recordings/get", input = Json)]
pub async fn get_recording(recording: String) -> Result<RecordingSummary, ApiError> {
    Ok(backend()?.recording(&recording).await?)
}

/// Learns a plan, and does not save it.
#[server(endpoint = "plans/synthesize", input = Json)]
pub async fn synthesize_plan(recording: String) -> Result<Plan, ApiError> {
    Ok(backend()?.synthesize(&recording).await?)
}

/// `revision` is the one that was edited. Without it, the name must be free.
#[server(endpoint = "plans/save", input = Json)]
pub async fn save_plan(plan: Plan, revision: Option<u32>, note: Option<String>) -> Result<Saved, ApiError> {
    Ok(Saved { revision: backend()?.save_plan(&plan, revision, note.as_deref().unwrap_or("Saved")).await? })
}

/// Starts adding the narration, and Gemini's advice, to a taught plan.
#[server(endpoint = "plans/improve", input = Json)]
pub async fn improve_plan(name: String) -> Result<(), ApiError> {
    Ok(backend()?.improve_plan(&name).await?)
}

/// `None` once nothing is being added.
#[server(endpoint = "plans/progress", input = Json)]
pub async fn plan_progress(name: String) -> Result<Option<Progress>, ApiError> {
    Ok(backend()?.progress_of(&name))
}

#[server(endpoint = "plans/list", input = Json)]
pub async fn list_plans() -> Result<Vec<PlanSummary>, ApiError> {
    Ok(backend()?.plans().await?)
}

#[server(endpoint = "plans/get", input = Json)]
pub async fn get_plan(name: String) -> Result<StoredPlan, ApiError> {
    Ok(backend()?.plan(&name).await?)
}

#[server(endpoint = "plans/delete", input = Json)]
pub async fn delete_plan(name: String) -> Result<(), ApiError> {
    Ok(backend()?.delete_plan(&name).await?)
}

#[server(endpoint = "runs/start", input = Json)]
pub async fn start_run(
    plan: String,
    vars: Option<Vars>,
    profile: Option<String>,
    #[server(rename = "computerUse")] computer_use: Option<ComputerUse>,
    attended: Option<bool>,
) -> Result<Started, ApiError> {
    let (computer_use, attended) = (computer_use.unwrap_or_default(), attended.unwrap_or_default());
    let options =
        mynah_model::RunOptions { vars: vars.unwrap_or_default(), profile, cdp: None, computer_use, attended };
    Ok(Started { run_id: backend()?.start_run(&plan, options).await? })
}

#[server(endpoint = "runs/abort", input = Json)]
pub async fn abort_run(#[server(rename = "runId")] run_id: String) -> Result<(), ApiError> {
    Ok(backend()?.abort_run(&run_id).await?)
}

/// Answers a `confirmation_needed` event.
#[server(endpoint = "runs/confirm", input = Json)]
pub async fn confirm_run(#[server(rename = "runId")] run_id: String, allow: bool) -> Result<(), ApiError> {
    Ok(backend()?.confirm(&run_id, allow)?)
}

/// Saves what a run healed as a new revision of its plan.
#[server(endpoint = "runs/accept", input = Json)]
pub async fn accept_proposal(#[server(rename = "runId")] run_id: String) -> Result<Saved, ApiError> {
    Ok(Saved { revision: backend()?.accept_proposal(&run_id).await? })
}

/// The newest first.
#[server(endpoint = "runs/list", input = Json)]
pub async fn list_runs(plan: Option<String>, limit: Option<u32>) -> Result<Vec<RunSummary>, ApiError> {
    Ok(backend()?.runs(plan.as_deref(), limit.unwrap_or(100)).await?)
}

#[server(endpoint = "runs/get", input = Json)]
pub async fn get_run(#[server(rename = "runId")] run_id: String) -> Result<Run, ApiError> {
    Ok(backend()?.run(&run_id).await?)
}
