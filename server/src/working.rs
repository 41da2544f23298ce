//! Taking jobs from the queue, and running them with nobody there.

use std::{sync::Arc, time::Duration};

use mynah_model::{Job, JobState, Plan, ProblemKind, RunOptions, Vars, secret_variable};
use mynah_store::{SHARED_LINE, patiently};
use tokio::{sync::Semaphore, task::JoinHandle};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{Mynah, Result, failed};

const KEYRING_SERVICE: &str = "mynah";
const GLANCE: Duration = Duration::from_millis(50);
const RETRY: Duration = Duration::from_secs(1);

/// Where the system keyring has a plan's secret.
fn keyring_entry(plan: &str, name: &str) -> keyring::Result<keyring::Entry> {
    keyring::Entry::new(KEYRING_SERVICE, &format!("{plan}/{name}"))
}

/// How many queued runs go on at once, as `MYNAH_SLOTS` says.
pub fn slots_from_environment() -> Result<usize> {
    let Some(text) = std::env::var("MYNAH_SLOTS").ok().filter(|text| !text.is_empty()) else { return Ok(1) };
    let slots = text.parse().ok().filter(|slots| (1..=64).contains(slots));
    slots.ok_or_else(|| {
        ProblemKind::Invalid.because(format!("MYNAH_SLOTS is “{text}”. Set it to a number from 1 to 64, or unset it."))
    })
}

impl Mynah {
    /// Each of a plan's secrets that is `given`, in the environment, or in the system keyring.
    pub async fn secrets_for(&self, plan: &Plan, given: &Vars) -> Vars {
        let mut secrets = Vars::new();
        for name in &plan.secrets {
            let known = given
                .get(name)
                .cloned()
                .filter(|value| !value.is_empty())
                .or_else(|| std::env::var(secret_variable(name)).ok());
            let (plan, key) = (plan.name.clone(), name.clone());
            let value = match known {
                None => tokio::task::spawn_blocking(move || keyring_entry(&plan, &key).ok()?.get_password().ok())
                    .await
                    .ok()
                    .flatten(),
                known => known,
            };
            secrets.extend(value.map(|value| (name.clone(), value)));
        }
        secrets
    }

    /// Puts a secret in the system keyring, or with `None` takes it out.
    pub async fn keep_secret(&self, plan: &str, name: &str, value: Option<String>) -> Result<()> {
        if value.is_some() && !self.store.plan(plan).await?.plan.secrets.iter().any(|secret| secret == name) {
            return Err(ProblemKind::Invalid
                .because(format!("“{plan}” has no secret “{name}”. “mynah plans show” lists its secrets.")));
        }
        let (plan, key) = (plan.to_owned(), name.to_owned());
        let keep = move || {
            keyring_entry(&plan, &key)
                .and_then(|entry| value.map_or_else(|| entry.delete_credential(), |value| entry.set_password(&value)))
        };
        let refused = |error| {
            ProblemKind::Failed.because(format!(
                "The system keyring refused: {error}. Unlock it, or set {} instead.",
                secret_variable(name)
            ))
        };
        tokio::task::spawn_blocking(keep).await.map_err(failed)?.map_err(refused)
    }

    /// For a worker, whose slots are its own.
    pub fn with_slots(&self, slots: usize) -> Self {
        Self { slots, shares_slots: false, ..self.clone() }
    }

    pub fn for_batches_only(&self) -> Self {
        Self { takes_schedules: false, ..self.clone() }
    }

    /// Serves the shared line of the queue. After `until` it finishes the runs that it has begun.
    pub fn work_queue(&self, until: CancellationToken) -> JoinHandle<()> {
        self.work(SHARED_LINE, until)
    }

    pub(crate) fn work(&self, line: &str, until: CancellationToken) -> JoinHandle<()> {
        let (mynah, line) = (self.clone(), line.to_owned());
        self.tasks.spawn(async move {
            let (redeeming, slots) = (TaskTracker::new(), Arc::new(Semaphore::new(mynah.slots)));
            while !until.is_cancelled() && !mynah.ending.is_cancelled() {
                let (worker, stop, ending, own) = (mynah.clone(), until.clone(), mynah.ending.clone(), line.clone());
                // A run goes on to its end though the queue fails around it, and keeps its slot.
                let (tasks, slots) = (redeeming.clone(), slots.clone());
                let handle = move |owner| {
                    let (redeem, slots) = (worker.clone().redeem(own.clone(), owner, stop.clone()), slots.clone());
                    let task = tasks.spawn(async move {
                        let _slot = slots.acquire().await;
                        redeem.await;
                    });
                    async { _ = task.await }
                };
                let ended = until.clone();
                let ended = async move { _ = ending.run_until_cancelled(ended.cancelled()).await };
                if let Err(error) = mynah.store.serve_tickets((&line, mynah.slots), handle, ended).await {
                    tracing::warn!(%error, "the queue failed, and is tried again");
                    tokio::time::sleep(RETRY).await;
                }
            }
            redeeming.close();
            redeeming.wait().await;
        })
    }

    async fn redeem(self, line: String, owner: String, stop: CancellationToken) {
        let redeeming = async {
            let _slot = loop {
                if stop.is_cancelled() || self.ending.is_cancelled() {
                    return Ok(self.store.push_ticket(&line, &owner).await?);
                }
                match self.store.try_slot(self.slots)? {
                    _ if !self.shares_slots => break None,
                    slot @ Some(_) => break slot,
                    None => tokio::time::sleep(GLANCE).await,
                }
            };
            let (profile, is_batch) = match patiently(|| self.store.batch(&owner)).await {
                Ok(batch) if batch.is_going => (batch.profile, true),
                Ok(_) => return Ok(()),
                Err(mynah_store::Error::NoBatch(_)) => match self.store.schedule(&owner).await {
                    Err(mynah_store::Error::NoSchedule(_)) => return Ok(()),
                    _ if !self.takes_schedules => {
                        tokio::time::sleep(GLANCE).await;
                        return Ok(self.store.push_ticket(&line, &owner).await?);
                    }
                    schedule => (schedule?.profile, false),
                },
                Err(error) => return Err(error.into()),
            };
            let Some(job) = self.store.claim(&owner).await? else { return Ok(()) };
            let (state, error) = match self.run_job(&owner, &job, profile, &stop).await {
                Ok(ended) => ended,
                Err(problem) if matches!(problem.kind, ProblemKind::Invalid | ProblemKind::NotFound) => {
                    (JobState::Invalid, problem.message)
                }
                // Nothing was done, and the fault is not the row's.
                Err(problem) => (if is_batch { JobState::Waiting } else { JobState::Stopped }, problem.message),
            };
            // A job that stayed running would hold its batch or its schedule up for as long as this process lives.
            while let Err(error) = self.store.end_job(&job.id, state, &error).await {
                if self.ending.run_until_cancelled(tokio::time::sleep(RETRY)).await.is_none() {
                    return Err(error.into());
                }
            }
            Result::Ok(())
        };
        if let Err(problem) = redeeming.await {
            tracing::warn!(%problem, "a queued run could not be seen to");
        }
    }

    async fn run_job(
        &self,
        owner: &str,
        job: &Job,
        profile: Option<String>,
        stop: &CancellationToken,
    ) -> Result<(JobState, String)> {
        let plan = patiently(|| self.store.plan(&job.plan)).await?.plan;
        let given = self.given_secrets.lock().get(owner).cloned().unwrap_or_default();
        let vars = job.vars.clone().into_iter().chain(self.secrets_for(&plan, &given).await).collect();
        while !self.take_turn(&plan, &job.vars).await {
            tokio::time::sleep(GLANCE).await;
            if stop.is_cancelled()
                || self.ending.is_cancelled()
                || self.store.batch(owner).await.is_ok_and(|batch| !batch.is_going)
            {
                return Ok((JobState::Queued, String::new()));
            }
        }
        let run = self
            .start_run_as(job.id.clone(), plan, RunOptions { vars, profile, ..RunOptions::default() })
            .await?
            .result()
            .await;
        Ok((run.status.into(), run.failure.map(|failure| failure.to_string()).unwrap_or_default()))
    }
}
