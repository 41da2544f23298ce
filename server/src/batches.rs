//! Running a plan once for each row of a sheet.

use std::time::{Duration, Instant};

use mynah_model::{Action, Batch, Job, JobState, ProblemKind, Repeats, Vars, validate_name};
use mynah_store::{SHARED_LINE, Succession, patiently};
use tokio::task::JoinHandle;

use crate::{Mynah, Result, sheets::Reading};

/// Few rows are in the queue at once, so that a schedule's run need not wait for the whole sheet.
const QUEUED: usize = 2;
const TRIES: u32 = 5;
const TICK: Duration = Duration::from_millis(100);
/// A ticket may have gone with a worker that died, so after this long another is handed out.
const LOST: Duration = Duration::from_secs(10);

impl Mynah {
    /// Stores a batch, or finds the one that has this sheet, and gives its id. No row is started.
    pub async fn add_batch(
        &self,
        plan: &str,
        (file, bytes): (&str, &[u8]),
        given: &Vars,
        profile: Option<String>,
        repeats: Repeats,
    ) -> Result<String> {
        profile.as_deref().map(validate_name).transpose()?;
        let conflict = |why: String| Err(ProblemKind::Conflict.because(why));
        let mut tries = 0..TRIES;
        loop {
            let latest = Some(self.store.latest_batch(plan).await?);
            let Reading { preview, mut jobs, fingerprint, overlap } = self.read_sheet(plan, bytes, given).await?;
            match preview.earlier.filter(|_| repeats != Repeats::RunAgain) {
                Some(earlier) if profile.is_some() && profile != earlier.profile => {
                    return conflict("This sheet was begun with another profile. Go on with that one, or run it all again (--again).".into());
                }
                Some(earlier) => return Ok(earlier.id),
                None if preview.repeats > 0 && repeats == Repeats::Refuse => {
                    return conflict(format!(
                        "A recent batch has run {} of this sheet's rows, so nothing was started. Leave them out with --skip-done, or run them too with --again.",
                        preview.repeats
                    ));
                }
                None => {}
            }
            for (index, ended) in overlap.done.into_iter().filter(|_| repeats == Repeats::Skip) {
                let (state, error) = if ended == JobState::Passed {
                    (ended, "")
                } else {
                    (JobState::Interrupted, "An earlier batch began it. Look at the site.")
                };
                jobs[index] =
                    Job { state, error: error.into(), cells: String::new(), ..std::mem::take(&mut jobs[index]) };
            }
            let batch = Batch {
                id: mynah_store::new_id(),
                plan: plan.into(),
                file: file.into(),
                profile: profile.clone(),
                started_at: mynah_store::now(),
                ..Batch::default()
            };
            match self
                .store
                .add_batch(&batch, &fingerprint, bytes, &jobs, &Succession { latest, taken_over: overlap.waiting })
                .await
            {
                Err(mynah_store::Error::Overtaken) if tries.next().is_some() => {}
                added => return Ok(added.map(|()| batch.id)?),
            }
        }
    }

    /// Starts, or resumes, handing a batch's waiting rows to the queue. The task ends when the batch is done or paused.
    /// With `for_workers`, other processes may take every row, and must have its secrets and files themselves.
    pub async fn drive_batch(&self, id: &str, secrets: Vars, for_workers: bool) -> Result<JoinHandle<Result<()>>> {
        // Other machines do not have this one's profiles.
        let mut needs_this_process =
            !for_workers && self.store.is_on_postgres() && self.store.batch(id).await?.profile.is_some();
        let plans: std::collections::BTreeSet<_> = self
            .store
            .jobs(id, 0, u32::MAX)
            .await?
            .into_iter()
            .filter(|job| job.state.is_open())
            .map(|job| job.plan)
            .collect();
        for name in plans.iter().filter(|_| !for_workers) {
            let plan = self.store.plan(name).await?.plan;
            plan.bind(&self.secrets_for(&plan, &secrets).await)?;
            needs_this_process |= !plan.secrets.is_empty()
                || plan.microphone.is_some()
                || plan
                    .steps
                    .iter()
                    .any(|step| matches!(step.action, Action::Upload | Action::Recipe | Action::Instruct));
        }
        self.store.take_batch(id).await?;
        self.given_secrets.lock().insert(id.into(), secrets);
        let (mynah, id) = (self.clone(), id.to_owned());
        Ok(self.tasks.spawn(async move {
            let (line, done) = (if needs_this_process { id.as_str() } else { SHARED_LINE }, mynah.ending.child_token());
            let worker = needs_this_process.then(|| mynah.work(line, done.clone()));
            let fed = mynah.ending.run_until_cancelled(mynah.feed(&id, line)).await;
            let released = mynah.store.release_batch(&id).await;
            done.cancel();
            futures::future::OptionFuture::from(worker).await;
            mynah.given_secrets.lock().remove(&id);
            fed.unwrap_or(Ok(())).and(released.map_err(Into::into))
        }))
    }

    async fn feed(&self, id: &str, line: &str) -> Result<()> {
        let mut ticketed = Instant::now();
        loop {
            let (batch, counts) =
                (patiently(|| self.store.batch(id)).await?, patiently(|| self.store.count_jobs(id)).await?);
            let count = |wanted| counts.iter().find(|(state, _)| *state == wanted).map_or(0, |(_, count)| *count);
            if batch.left() == 0 || !batch.is_going {
                return Ok(());
            }
            let more = QUEUED.saturating_sub(count(JobState::Queued)).min(count(JobState::Waiting));
            for _ in 0..more {
                patiently(|| self.store.queue_next(id)).await?.map_err(|why| {
                    self.batch_troubles.lock().insert(id.into(), why.clone());
                    ProblemKind::Failed.because(format!("The batch is paused, since a row could not be started. {why}"))
                })?;
                self.batch_troubles.lock().remove(id);
            }
            let may_be_lost = count(JobState::Queued) > 0 && ticketed.elapsed() > LOST;
            for _ in 0..more.max(may_be_lost.into()) {
                patiently(|| self.store.push_ticket(line, id)).await?;
                ticketed = Instant::now();
            }
            tokio::time::sleep(TICK).await;
        }
    }

    /// Why a batch that this process drove paused by itself.
    pub fn trouble_of(&self, batch: &str) -> Option<String> {
        self.batch_troubles.lock().get(batch).cloned()
    }
}
