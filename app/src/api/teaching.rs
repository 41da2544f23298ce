//! The server functions for browsers and recordings.

use leptos::{prelude::*, server_fn::codec::Json};
use mynah_model::*;

use super::*;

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

#[server(endpoint = "recordings/list", input = Json)]
pub async fn list_recordings() -> Result<Vec<RecordingSummary>, ApiError> {
    Ok(backend()?.recordings().await?)
}

#[server(endpoint = "recordings/timeline", input = Json)]
pub async fn get_timeline(recording: String) -> Result<Timeline, ApiError> {
    Ok(backend()?.timeline(recording).await?)
}

/// Saves its plan under a free name, and gives that.
#[server(endpoint = "recordings/learn", input = Json)]
pub async fn learn_recording(recording: String) -> Result<String, ApiError> {
    Ok(backend()?.learn_recording(recording).await?)
}

#[server(endpoint = "recordings/delete", input = Json)]
pub async fn delete_recording(recording: String) -> Result<(), ApiError> {
    Ok(backend()?.delete_recording(recording).await?)
}

/// Does a plan's steps in a browser that is open for teaching.
#[server(endpoint = "browsers/advance", input = Json)]
pub async fn advance_browser(browser: String, plan: Plan, vars: Vars) -> Result<(), ApiError> {
    Ok(backend()?.advance(browser, plan, vars).await?)
}

/// Waits for the person to point, and gives the step with that element. A run that waits is a browser too.
#[server(endpoint = "browsers/point", input = Json)]
pub async fn point_for_step(browser: String, step: Box<Step>, vars: Vars) -> Result<Option<Step>, ApiError> {
    Ok(backend()?.point_for(browser, step, vars).await?)
}
