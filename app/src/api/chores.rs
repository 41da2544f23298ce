//! The server functions for batches and schedules.

use leptos::{prelude::*, server_fn::codec::Json};
use mynah_model::*;

use super::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SheetFile {
    pub name: String,
    /// In base64.
    pub content: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchState {
    pub batch: Batch,
    /// The latest rows that were begun, and the latest that failed.
    pub rows: Vec<Job>,
    /// Why it paused by itself.
    pub trouble: Option<String>,
}

#[server(endpoint = "batches/preview", input = Json)]
pub async fn preview_batch(plan: String, sheet: SheetFile, vars: Option<Vars>) -> Result<SheetPreview, ApiError> {
    Ok(backend()?.preview_batch(plan, sheet, vars).await?)
}

/// Gives the batch's id. A sheet that was begun before is resumed, unless it is to be run `again`. One that shares rows with a
/// recent batch needs `again` or `skipDone`.
#[server(endpoint = "batches/start", input = Json)]
pub async fn start_batch(
    plan: String,
    sheet: SheetFile,
    vars: Option<Vars>,
    profile: Option<String>,
    again: Option<bool>,
    #[server(rename = "skipDone")] skip_done: Option<bool>,
) -> Result<String, ApiError> {
    Ok(backend()?
        .start_batch(plan, sheet, vars, profile, Repeats::of(again == Some(true), skip_done == Some(true)))
        .await?)
}

#[server(endpoint = "batches/get", input = Json)]
pub async fn get_batch(id: String) -> Result<BatchState, ApiError> {
    Ok(backend()?.batch(id).await?)
}

#[server(endpoint = "batches/list", input = Json)]
pub async fn list_batches(plan: Option<String>) -> Result<Vec<Batch>, ApiError> {
    Ok(backend()?.batches(plan).await?)
}

/// Rows that have begun are finished.
#[server(endpoint = "batches/pause", input = Json)]
pub async fn pause_batch(id: String) -> Result<(), ApiError> {
    Ok(backend()?.pause_batch(id).await?)
}

#[server(endpoint = "batches/resume", input = Json)]
pub async fn resume_batch(id: String, secrets: Option<Vars>) -> Result<(), ApiError> {
    Ok(backend()?.resume_batch(id, secrets).await?)
}

#[server(endpoint = "batches/delete", input = Json)]
pub async fn delete_batch(id: String) -> Result<(), ApiError> {
    Ok(backend()?.delete_batch(id).await?)
}

#[server(endpoint = "schedules/times", input = Json)]
pub async fn next_times(schedule: Schedule) -> Result<Vec<String>, ApiError> {
    Ok(backend()?.next_times(schedule).await?)
}

/// One without an id is new.
#[server(endpoint = "schedules/save", input = Json)]
pub async fn save_schedule(schedule: Schedule) -> Result<ScheduleState, ApiError> {
    Ok(backend()?.save_schedule(schedule).await?)
}

#[server(endpoint = "schedules/list", input = Json)]
pub async fn list_schedules() -> Result<Vec<ScheduleState>, ApiError> {
    Ok(backend()?.schedules().await?)
}

#[server(endpoint = "schedules/delete", input = Json)]
pub async fn delete_schedule(id: String) -> Result<(), ApiError> {
    Ok(backend()?.delete_schedule(id).await?)
}
