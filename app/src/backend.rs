//! What the pages need from the engine. `api` says what each operation means.

use async_trait::async_trait;
use mynah_model::{Plan, PlanSummary, Problem, Progress, RecordingSummary, Run, RunOptions, RunSummary, StoredPlan};

type Result<T> = std::result::Result<T, Problem>;

#[async_trait]
pub trait Backend: Send + Sync {
    fn has_gemini(&self) -> bool;
    async fn profiles(&self) -> Vec<String>;
    async fn open_browser(&self, url: &str, profile: Option<&str>) -> Result<String>;
    async fn close_browser(&self, browser: &str) -> Result<()>;

    async fn start_recording(&self, browser: &str, name: &str) -> Result<String>;
    async fn stop_recording(&self, browser: &str, said: &str) -> Result<String>;
    async fn recording(&self, id: &str) -> Result<RecordingSummary>;
    async fn synthesize(&self, recording: &str) -> Result<Plan>;

    async fn plans(&self) -> Result<Vec<PlanSummary>>;
    async fn plan(&self, name: &str) -> Result<StoredPlan>;
    async fn save_plan(&self, plan: &Plan, revision: Option<u32>, note: &str) -> Result<u32>;
    async fn improve_plan(&self, name: &str) -> Result<()>;
    fn progress_of(&self, plan: &str) -> Option<Progress>;
    async fn delete_plan(&self, name: &str) -> Result<()>;

    async fn start_run(&self, plan: &str, options: RunOptions) -> Result<String>;
    async fn abort_run(&self, id: &str) -> Result<()>;
    fn confirm(&self, run: &str, allow: bool) -> Result<()>;
    async fn accept_proposal(&self, run: &str) -> Result<u32>;
    async fn runs(&self, plan: Option<&str>, limit: u32) -> Result<Vec<RunSummary>>;
    async fn run(&self, id: &str) -> Result<Run>;
}
