//! The operations, as the web app's server functions ask for them.

use async_trait::async_trait;
use mynah_app::Backend;
use mynah_model::{
    Plan, PlanSummary, ProblemKind, Progress, RecordingSummary, Run, RunOptions, RunSummary, StoredPlan,
};

use crate::{Mynah, Overwrite, Result};

#[async_trait]
impl Backend for Mynah {
    fn has_gemini(&self) -> bool {
        Mynah::has_gemini(self)
    }

    async fn profiles(&self) -> Vec<String> {
        self.store.profiles()
    }

    async fn open_browser(&self, url: &str, profile: Option<&str>) -> Result<String> {
        Ok(self.open_lesson(Some(url), profile, None).await?.id.clone())
    }

    async fn close_browser(&self, browser: &str) -> Result<()> {
        self.discard_lesson(&*self.lesson(browser)?).await
    }

    async fn start_recording(&self, browser: &str, name: &str) -> Result<String> {
        if self.store.plan(name).await.is_ok() {
            return Err(mynah_store::Error::NameTaken(name.into()).into());
        }
        Mynah::start_recording(self, &*self.lesson(browser)?, name).await
    }

    async fn stop_recording(&self, browser: &str, said: &str) -> Result<String> {
        Mynah::stop_recording(self, &*self.lesson(browser)?, said).await
    }

    async fn recording(&self, id: &str) -> Result<RecordingSummary> {
        Ok(self.store.recording(id).await?)
    }

    async fn synthesize(&self, recording: &str) -> Result<Plan> {
        Mynah::synthesize(self, recording).await
    }

    async fn plans(&self) -> Result<Vec<PlanSummary>> {
        Ok(self.store.plans().await?)
    }

    async fn plan(&self, name: &str) -> Result<StoredPlan> {
        Ok(self.store.plan(name).await?)
    }

    async fn save_plan(&self, plan: &Plan, revision: Option<u32>, note: &str) -> Result<u32> {
        Mynah::save_plan(self, plan, revision.map_or(Overwrite::Nothing, Overwrite::Revision), note).await
    }

    async fn improve_plan(&self, name: &str) -> Result<()> {
        self.improve(name).await.map(drop)
    }

    fn progress_of(&self, plan: &str) -> Option<Progress> {
        Mynah::progress_of(self, plan)
    }

    async fn delete_plan(&self, name: &str) -> Result<()> {
        Ok(self.store.delete_plan(name).await?)
    }

    async fn start_run(&self, plan: &str, options: RunOptions) -> Result<String> {
        let plan = self.store.plan(plan).await?.plan;
        Ok(Mynah::start_run(self, plan, options).await?.id.clone())
    }

    async fn abort_run(&self, id: &str) -> Result<()> {
        Mynah::abort_run(self, id).await
    }

    fn confirm(&self, run: &str, allow: bool) -> Result<()> {
        let ended = || ProblemKind::Conflict.because("This run is not waiting for an answer here. Reload the page.");
        self.live_run(run).map(|run| run.confirm(allow)).ok_or_else(ended)
    }

    async fn accept_proposal(&self, run: &str) -> Result<u32> {
        Mynah::accept_proposal(self, run).await
    }

    async fn runs(&self, plan: Option<&str>, limit: u32) -> Result<Vec<RunSummary>> {
        Ok(self.store.runs(plan, limit).await?)
    }

    async fn run(&self, id: &str) -> Result<Run> {
        Ok(self.store.run(id).await?)
    }
}
