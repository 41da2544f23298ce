//! The server functions for plans.

use leptos::{prelude::*, server_fn::codec::Json};
use mynah_model::*;

use super::*;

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

/// The newest first.
#[server(endpoint = "plans/revisions", input = Json)]
pub async fn list_revisions(name: String) -> Result<Vec<Revision>, ApiError> {
    Ok(backend()?.revisions(name).await?)
}

#[server(endpoint = "plans/revision", input = Json)]
pub async fn get_revision(name: String, revision: u32) -> Result<Plan, ApiError> {
    Ok(backend()?.revision(name, revision).await?)
}

/// Gives the new revision. It is refused if `newest` is given and no longer the newest.
#[server(endpoint = "plans/restore", input = Json)]
pub async fn restore_revision(name: String, revision: u32, newest: Option<u32>) -> Result<u32, ApiError> {
    Ok(backend()?.restore(name, revision, newest).await?)
}

/// Makes a variable a secret, and scrubs what is stored. Gives the new revision.
#[server(endpoint = "plans/conceal", input = Json)]
pub async fn conceal_variable(name: String, variable: String, revision: u32) -> Result<u32, ApiError> {
    Ok(backend()?.conceal(name, variable, revision).await?)
}

/// The dry run.
#[server(endpoint = "plans/rehearse", input = Json)]
pub async fn dry_run(plan: Plan) -> Result<Vec<Rehearsed>, ApiError> {
    Ok(backend()?.dry_run(plan).await?)
}

#[server(endpoint = "plans/proposals", input = Json)]
pub async fn list_proposals(name: String) -> Result<Vec<Proposal>, ApiError> {
    Ok(backend()?.proposals(name).await?)
}

/// Puts a recording's steps in place of those from `from` up to `to`, and does not save.
#[server(endpoint = "plans/splice", input = Json)]
pub async fn splice_plan(plan: Plan, from: usize, to: usize, recording: String) -> Result<Plan, ApiError> {
    Ok(backend()?.splice(plan, from, to, recording).await?)
}

#[server(endpoint = "plans/import", input = Json)]
pub async fn import_plan(text: String, name: Option<String>, file: Option<String>) -> Result<Imported, ApiError> {
    Ok(backend()?.import_plan(text, name, file).await?)
}

#[server(endpoint = "plans/export", input = Json)]
pub async fn export_plan(name: String, format: PlanFormat) -> Result<Exported, ApiError> {
    Ok(backend()?.export_plan(name, format).await?)
}

/// Deletes a plan with its runs and recordings.
#[server(endpoint = "plans/purge", input = Json)]
pub async fn purge_plan(name: String) -> Result<(), ApiError> {
    Ok(backend()?.purge_plan(name).await?)
}

/// The plan as a loop, not yet saved, if its recording did the same for several rows.
#[server(endpoint = "plans/loop", input = Json)]
pub async fn offered_loop(name: String) -> Result<Option<Plan>, ApiError> {
    Ok(backend()?.offered_loop(name).await?)
}
