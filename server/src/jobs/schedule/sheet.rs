//! A schedule that runs a sheet from a path. Its job lasts as long as the batch, and passes if every row has.

use mynah_model::{JobState, ProblemKind, Repeats, Schedule, Vars};
use mynah_store::Store;

use crate::{
    error::{Result, failed},
    jobs::{Batches, read_sheet},
    outbox::Outbox,
    plans::days_of,
    zone,
};

#[derive(Clone)]
pub struct SheetRunner {
    pub store: Store,
    pub batches: Batches,
    pub outbox: Outbox,
}

impl SheetRunner {
    /// Takes the schedule's job, if no other process has.
    pub async fn run(self, schedule: Schedule) -> Result<()> {
        let Some(job) = self.store.claim(&schedule.id).await? else { return Ok(()) };
        let (state, error) = match self.run_batch(&schedule).await {
            Ok(()) => (JobState::Passed, String::new()),
            Err(problem) if problem.kind == ProblemKind::Invalid => (JobState::Invalid, problem.message),
            Err(problem) => (JobState::Stopped, problem.message),
        };
        Ok(self.store.end_job(&job.id, state, &error).await?)
    }

    async fn run_batch(&self, schedule: &Schedule) -> Result<()> {
        let path = self.outbox.place_of(schedule.sheet.as_deref().unwrap_or_default())?;
        let bytes = read_sheet(&path, None)?;
        let plan = self.store.plan(&schedule.plan).await?.plan;
        let now = zone::now_for(&plan, Some(&schedule.zone))?;
        let given: Vars = days_of(&plan, &now)?.into_iter().chain(schedule.vars.clone()).collect();
        let (repeats, profile) = (Repeats::of(schedule.all_rows, !schedule.all_rows), schedule.profile.clone());
        let began = mynah_store::now();
        let (batch, results) = self.batches.run_file(&plan.name, (&path, &bytes), &given, profile, repeats).await?;
        if batch.failed + batch.left() == 0 {
            return Ok(());
        }
        let last = self.store.runs(Some(&plan.name), 1).await?.pop().filter(|run| run.started_at >= began);
        if last.and_then(|run| run.failure).is_some_and(|failure| failure.is_signed_out) {
            super::service::pause_for_sign_in(&self.store, &schedule.id).await?;
        }
        Err(failed(format!("{}. The results are in {}", batch.tally(), results.display())))
    }
}
