//! A schedule that runs a sheet from a path. Its job lasts as long as the batch, and passes if every row has.

use std::fs;

use mynah_model::{JobState, ProblemKind, Repeats, Schedule, Vars};
use mynah_store::Store;

use crate::{
    error::{Result, failed},
    jobs::Batches,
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
        let invalid = |text: String| ProblemKind::Invalid.because(text);
        let path = self.outbox.place_of(schedule.sheet.as_deref().unwrap_or_default())?;
        let bytes = fs::read(&path)
            .map_err(|error| invalid(format!("{} cannot be read: {error}. Put the sheet there.", path.display())))?;
        let (plan, now) = (
            self.store.plan(&schedule.plan).await?.plan,
            jiff::Timestamp::now().to_zoned_datetime(zone::named(&schedule.zone)?),
        );
        let given: Vars = days_of(&plan, &now)?.into_iter().chain(schedule.vars.clone()).collect();
        self.batches.preview(&plan.name, &bytes, &given).await?.check_defaults()?;
        let (name, repeats) = (
            path.file_name().unwrap_or_default().to_string_lossy(),
            Repeats::of(schedule.all_rows, !schedule.all_rows),
        );
        let id = self.batches.add(&plan.name, (&name, &bytes), &given, schedule.profile.clone(), repeats).await?;
        let driven = self.batches.drive(&id, Vars::new(), false).await?.await.map_err(failed)?;
        let (results, batch) = (self.batches.write_results(&id, &path, None).await?, self.store.batch(&id).await?);
        driven?;
        if batch.failed + batch.left() == 0 {
            Ok(())
        } else {
            Err(failed(format!("{}. The results are in {}", batch.tally(), results.display())))
        }
    }
}
