//! The server functions for runs.

use leptos::{prelude::*, server_fn::codec::Json};
use mynah_model::*;

use super::*;

/// `RunOptions` says what each means.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manner {
    pub hold: bool,
    pub paused: bool,
    pub pictures: bool,
    pub sound: bool,
}

#[server(endpoint = "runs/start", input = Json)]
pub async fn start_run(
    plan: String,
    vars: Option<Vars>,
    profile: Option<String>,
    #[server(rename = "computerUse")] computer_use: Option<ComputerUse>,
    attended: Option<bool>,
    manner: Option<Manner>,
) -> Result<Started, ApiError> {
    let (computer_use, attended) = (computer_use.unwrap_or_default(), attended.unwrap_or_default());
    let Manner { hold, paused, pictures, sound } = manner.unwrap_or_default();
    let options = RunOptions {
        vars: vars.unwrap_or_default(),
        profile,
        cdp: None,
        computer_use,
        attended,
        hold,
        paused,
        pictures,
        sound,
    };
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

#[server(endpoint = "runs/steer", input = Json)]
pub async fn steer_run(#[server(rename = "runId")] run_id: String, order: Steer) -> Result<(), ApiError> {
    Ok(backend()?.steer(run_id, order).await?)
}

#[server(endpoint = "runs/proposal", input = Json)]
pub async fn get_proposal(#[server(rename = "runId")] run_id: String) -> Result<Option<Proposal>, ApiError> {
    Ok(backend()?.proposal(run_id).await?)
}

#[server(endpoint = "runs/reject", input = Json)]
pub async fn reject_proposal(#[server(rename = "runId")] run_id: String) -> Result<(), ApiError> {
    Ok(backend()?.reject_proposal(run_id).await?)
}

#[server(endpoint = "runs/delete", input = Json)]
pub async fn delete_run(#[server(rename = "runId")] run_id: String) -> Result<(), ApiError> {
    Ok(backend()?.delete_run(run_id).await?)
}

#[server(endpoint = "runs/rows", input = Json)]
pub async fn get_rows(#[server(rename = "runId")] run_id: String, limit: Option<u32>) -> Result<Table, ApiError> {
    Ok(backend()?.rows(run_id, limit).await?)
}
