//! The operations, as the web app's server functions ask for them.

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_app::{Backend, BatchState, SheetFile};
use mynah_model::*;
use serde_json::Value;

use crate::{Mynah, Overwrite, Result};

const SHOWN_JOBS: u32 = 50;

fn bytes_of(sheet: &SheetFile) -> Result<Vec<u8>> {
    BASE64_STANDARD
        .decode(&sheet.content)
        .map_err(|_| ProblemKind::Invalid.because("The sheet's content is not in base64. Encode it so."))
}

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
        self.run_here(run).map(|run| run.confirm(allow))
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

    async fn revisions(&self, name: String) -> Result<Vec<Revision>> {
        Ok(self.store.revisions(&name).await?)
    }

    async fn revision(&self, name: String, revision: u32) -> Result<Plan> {
        Ok(self.store.revision(&name, revision).await?)
    }

    async fn restore(&self, name: String, revision: u32, newest: Option<u32>) -> Result<u32> {
        Mynah::restore(self, &name, revision, newest).await
    }

    async fn conceal(&self, name: String, variable: String, revision: u32) -> Result<u32> {
        Mynah::conceal(self, &name, &variable, revision).await
    }

    async fn dry_run(&self, plan: Plan) -> Result<Vec<Rehearsed>> {
        Mynah::dry_run(self, &plan).await
    }

    async fn proposals(&self, name: String) -> Result<Vec<Proposal>> {
        Mynah::proposals(self, &name).await
    }

    async fn splice(&self, plan: Plan, from: usize, to: usize, recording: String) -> Result<Plan> {
        Mynah::splice(self, &plan, from..to, &recording).await
    }

    async fn import_plan(&self, text: String, name: Option<String>, file: Option<String>) -> Result<Imported> {
        Mynah::import_plan(self, &text, (name.as_deref(), file.as_deref().unwrap_or("Imported")), Overwrite::Nothing)
            .await
    }

    async fn export_plan(&self, name: String, format: PlanFormat) -> Result<Exported> {
        Mynah::export_plan(self, &name, format).await
    }

    async fn purge_plan(&self, name: String) -> Result<()> {
        Ok(self.store.delete_with_history(&name).await?)
    }

    async fn recordings(&self) -> Result<Vec<RecordingSummary>> {
        Ok(self.store.recordings().await?)
    }

    async fn timeline(&self, recording: String) -> Result<Timeline> {
        Mynah::timeline(self, &recording).await
    }

    async fn learn_recording(&self, recording: String) -> Result<String> {
        Mynah::learn_recording(self, &recording).await
    }

    async fn delete_recording(&self, recording: String) -> Result<()> {
        Ok(self.store.delete_recording(&recording).await?)
    }

    async fn advance(&self, browser: String, plan: Plan, vars: Vars) -> Result<()> {
        Mynah::advance(self, &browser, plan, &vars).await
    }

    async fn point_for(&self, browser: String, step: Box<Step>, vars: Vars) -> Result<Option<Step>> {
        Mynah::point_for(self, &browser, &step, &vars).await
    }

    async fn steer(&self, run_id: String, order: Steer) -> Result<()> {
        self.run_here(&run_id).map(|run| run.steer(order))
    }

    async fn proposal(&self, run_id: String) -> Result<Option<Proposal>> {
        self.proposal_of(&self.store.run(&run_id).await?).await
    }

    async fn reject_proposal(&self, run_id: String) -> Result<()> {
        Ok(self.store.reject_proposal(&run_id).await?)
    }

    async fn delete_run(&self, run_id: String) -> Result<()> {
        Ok(self.store.delete_run(&run_id).await?)
    }

    async fn offered_loop(&self, name: String) -> Result<Option<Plan>> {
        Mynah::offered_loop(self, &name).await
    }

    async fn rows(&self, run_id: String, limit: Option<u32>) -> Result<Table> {
        let rows = self.store.rows_of(&run_id).await?;
        Ok(Table::of(&rows[..rows.len().min(limit.unwrap_or(u32::MAX) as usize)]))
    }

    async fn preview_batch(&self, plan: String, sheet: SheetFile, vars: Option<Vars>) -> Result<SheetPreview> {
        Ok(self.read_sheet(&plan, &bytes_of(&sheet)?, &vars.unwrap_or_default()).await?.preview)
    }

    async fn start_batch(
        &self,
        plan: String,
        sheet: SheetFile,
        vars: Option<Vars>,
        profile: Option<String>,
        repeats: Repeats,
    ) -> Result<String> {
        let (bytes, mut vars) = (bytes_of(&sheet)?, vars.unwrap_or_default());
        let secrets = self.read_sheet(&plan, &bytes, &vars).await?.preview.secrets;
        let id = self.add_batch(&plan, (&sheet.name, &bytes), &vars, profile, repeats).await?;
        if self.store.batch(&id).await?.is_going {
            return Ok(id);
        }
        vars.retain(|name, _| secrets.contains(name));
        self.drive_batch(&id, vars, false).await.map(|_| id)
    }

    async fn batch(&self, id: String) -> Result<BatchState> {
        let batch = self.store.batch(&id).await?;
        let mut rows = self.store.latest_jobs(&id, false, SHOWN_JOBS).await?;
        rows.extend(self.store.latest_jobs(&id, true, 4 * SHOWN_JOBS).await?);
        rows.sort_by_key(|job| job.place);
        rows.dedup_by_key(|job| job.place);
        Ok(BatchState { batch, rows, trouble: self.trouble_of(&id) })
    }

    async fn batches(&self, plan: Option<String>) -> Result<Vec<Batch>> {
        Ok(self.store.batches(plan.as_deref(), SHOWN_JOBS).await?)
    }

    async fn pause_batch(&self, id: String) -> Result<()> {
        self.store.batch(&id).await?;
        Ok(self.store.release_batch(&id).await?)
    }

    async fn resume_batch(&self, id: String, secrets: Option<Vars>) -> Result<()> {
        self.drive_batch(&id, secrets.unwrap_or_default(), false).await.map(drop)
    }

    async fn delete_batch(&self, id: String) -> Result<()> {
        Ok(self.store.delete_batch(&id).await?)
    }

    async fn next_times(&self, schedule: Schedule) -> Result<Vec<String>> {
        Mynah::next_times(self, &schedule)
    }

    async fn save_schedule(&self, schedule: Schedule) -> Result<ScheduleState> {
        Mynah::save_schedule(self, schedule).await
    }

    async fn schedules(&self) -> Result<Vec<ScheduleState>> {
        Mynah::schedules(self).await
    }

    async fn delete_schedule(&self, id: String) -> Result<()> {
        Ok(self.store.delete_schedule(&id).await?)
    }

    async fn recipes(&self) -> Result<Vec<RecipeInfo>> {
        Ok(self.shelf().all().into_iter().map(|recipe| recipe.info).collect())
    }

    async fn recipe_runs(&self, name: String) -> Result<Vec<RecipeRun>> {
        Ok(self.store.recipe_runs(&name).await?)
    }

    async fn run_recipe_at(&self, name: String, params: Option<Vars>, url: Option<String>) -> Result<Value> {
        let options = crate::RecipeOptions::default();
        if let Some(url) = url.filter(|url| !url.trim().is_empty()) {
            self.browse(&options.browser, crate::BrowserCommand::Navigate { url }).await?;
        }
        self.run_recipe_with_text(&name, &params.unwrap_or_default(), &options, None).await
    }

    async fn topic_list(&self) -> Result<Vec<Topic>> {
        Ok(self.topics.list())
    }

    async fn topic(&self, id: String) -> Result<TopicView> {
        self.topic_view(&id)
    }

    async fn fits(&self, sentence: String) -> Result<Vec<Fit>> {
        self.fits_for(&sentence).await
    }

    async fn explore_task(&self, sentence: String) -> Result<String> {
        self.explore(&sentence, None, None).await
    }
}
