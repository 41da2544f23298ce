//! What the pages need from the engine. `api` says what each operation means.

use async_trait::async_trait;
use mynah_model::*;
use serde_json::Value;

use crate::api::{BatchState, SheetFile};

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
    async fn revisions(&self, name: String) -> Result<Vec<Revision>>;
    async fn revision(&self, name: String, revision: u32) -> Result<Plan>;
    async fn restore(&self, name: String, revision: u32, newest: Option<u32>) -> Result<u32>;
    async fn conceal(&self, name: String, variable: String, revision: u32) -> Result<u32>;
    async fn dry_run(&self, plan: Plan) -> Result<Vec<Rehearsed>>;
    async fn proposals(&self, name: String) -> Result<Vec<Proposal>>;
    async fn splice(&self, plan: Plan, from: usize, to: usize, recording: String) -> Result<Plan>;
    async fn import_plan(&self, text: String, name: Option<String>, file: Option<String>) -> Result<Imported>;
    async fn export_plan(&self, name: String, format: PlanFormat) -> Result<Exported>;
    async fn purge_plan(&self, name: String) -> Result<()>;
    async fn recordings(&self) -> Result<Vec<RecordingSummary>>;
    async fn timeline(&self, recording: String) -> Result<Timeline>;
    async fn learn_recording(&self, recording: String) -> Result<String>;
    async fn delete_recording(&self, recording: String) -> Result<()>;
    async fn advance(&self, browser: String, plan: Plan, vars: Vars) -> Result<()>;
    async fn point_for(&self, browser: String, step: Box<Step>, vars: Vars) -> Result<Option<Step>>;
    async fn steer(&self, run_id: String, order: Steer) -> Result<()>;
    async fn proposal(&self, run_id: String) -> Result<Option<Proposal>>;
    async fn reject_proposal(&self, run_id: String) -> Result<()>;
    async fn delete_run(&self, run_id: String) -> Result<()>;
    async fn offered_loop(&self, name: String) -> Result<Option<Plan>>;
    async fn rows(&self, run_id: String, limit: Option<u32>) -> Result<Table>;
    async fn preview_batch(&self, plan: String, sheet: SheetFile, vars: Option<Vars>) -> Result<SheetPreview>;
    async fn start_batch(
        &self,
        plan: String,
        sheet: SheetFile,
        vars: Option<Vars>,
        profile: Option<String>,
        repeats: Repeats,
    ) -> Result<String>;
    async fn batch(&self, id: String) -> Result<BatchState>;
    async fn batches(&self, plan: Option<String>) -> Result<Vec<Batch>>;
    async fn pause_batch(&self, id: String) -> Result<()>;
    async fn resume_batch(&self, id: String, secrets: Option<Vars>) -> Result<()>;
    async fn delete_batch(&self, id: String) -> Result<()>;
    async fn next_times(&self, schedule: Schedule) -> Result<Vec<String>>;
    async fn save_schedule(&self, schedule: Schedule) -> Result<ScheduleState>;
    async fn schedules(&self) -> Result<Vec<ScheduleState>>;
    async fn delete_schedule(&self, id: String) -> Result<()>;
    async fn recipes(&self) -> Result<Vec<RecipeInfo>>;
    async fn recipe_runs(&self, name: String) -> Result<Vec<RecipeRun>>;
    async fn run_recipe_at(&self, name: String, params: Option<Vars>, url: Option<String>) -> Result<Value>;
    async fn topic_list(&self) -> Result<Vec<Topic>>;
    async fn topic(&self, id: String) -> Result<TopicView>;
    async fn fits(&self, sentence: String) -> Result<Vec<Fit>>;
    async fn explore_task(&self, sentence: String) -> Result<String>;
}
