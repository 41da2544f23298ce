//! Taking jobs from the queue, and running them with nobody there.
//!
//! For each ticket the worker waits for a slot, claims one of the owner's jobs, waits for the site's turn, runs the
//! job, and stores how it ended. A row that could not start, by no fault of its own, goes back to waiting.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_model::{Job, JobState, Plan, ProblemKind, RunOptions, RunSummary, Sent, Tempo, Vars};
use mynah_store::{SHARED_LINE, Store, with_retries};
use parking_lot::Mutex;
use tokio::{sync::Semaphore, task::JoinHandle};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{
    setbacks::{Response, Setbacks},
    throttle::Throttle,
};
use crate::{error::Result, runs::Runs, secrets::Secrets, shutdown::Shutdown};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const RETRY_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Worker {
    store: Store,
    runs: Runs,
    secrets: Secrets,
    throttle: Throttle,
    shutdown: Shutdown,
    /// The batches that this process drives.
    held: Arc<Mutex<HashMap<String, Held>>>,
    setbacks: Setbacks,
    /// How many runs go on at once, and whether the other processes of this data folder count.
    slots: usize,
    shares_slots: bool,
    takes_schedules: bool,
}

struct Held {
    /// Those that it was started with.
    secrets: Vars,
    /// Each with all of its secrets.
    plans: HashMap<String, (Plan, Vars)>,
    /// The least time between two starts.
    gap: Duration,
    next_start: Instant,
}

/// The batch or the schedule that a ticket names.
struct Owner {
    profile: Option<String>,
    zone: Option<String>,
    is_batch: bool,
}

impl Worker {
    pub(crate) fn new(
        store: Store,
        runs: Runs,
        secrets: Secrets,
        throttle: Throttle,
        slots: usize,
        shutdown: Shutdown,
    ) -> Self {
        Self {
            store,
            runs,
            secrets,
            throttle,
            shutdown,
            held: Arc::default(),
            setbacks: Setbacks::default(),
            slots,
            shares_slots: true,
            takes_schedules: true,
        }
    }

    /// One whose slots are its own.
    pub fn with_slots(&self, slots: usize) -> Self {
        Self { slots, shares_slots: false, ..self.clone() }
    }

    /// For a command that serves the queue for its batch, and lacks the secrets that schedules were set up with.
    pub fn for_batches_only(&self) -> Self {
        Self { takes_schedules: false, ..self.clone() }
    }

    pub(super) fn setbacks(&self) -> &Setbacks {
        &self.setbacks
    }

    pub(super) fn hold(&self, batch: &str, secrets: Vars, tempo: Tempo) {
        let gap = tempo.pace.map_or(Duration::ZERO, |pace| Duration::from_secs_f64(60.0 / pace));
        self.held.lock().insert(batch.into(), Held { secrets, plans: HashMap::new(), gap, next_start: Instant::now() });
    }

    pub(super) fn forget(&self, batch: &str) {
        self.held.lock().remove(batch);
    }

    /// A plan with its secrets. A batch that this process drives reads each once, so an edit waits until it is resumed.
    async fn plan_for(&self, owner: &str, name: &str) -> Result<(Plan, Vars)> {
        let own = self.held.lock().get(owner).map(|held| (held.plans.get(name).cloned(), held.secrets.clone()));
        let given = match own.unwrap_or_default() {
            (Some(known), _) => return Ok(known),
            (None, given) => given,
        };
        let plan = with_retries(|| self.store.plan(name)).await?.plan;
        let read = (plan.clone(), self.secrets.for_plan(&plan, &given).await);
        self.held.lock().get_mut(owner).map(|held| held.plans.insert(name.into(), read.clone()));
        Ok(read)
    }

    /// Whether the batch's pace lets a row start now.
    fn take_paced_turn(&self, batch: &str) -> bool {
        let (mut held, now) = (self.held.lock(), Instant::now());
        held.get_mut(batch)
            .is_none_or(|held| (now >= held.next_start).then(|| held.next_start = now + held.gap).is_some())
    }

    /// Serves the shared line of the queue. After `until` it finishes the runs that it has begun.
    pub fn serve(&self, until: CancellationToken) -> JoinHandle<()> {
        self.serve_line(SHARED_LINE, until)
    }

    pub(super) fn serve_line(&self, line: &str, until: CancellationToken) -> JoinHandle<()> {
        self.shutdown.spawn(self.clone().take_tickets(line.to_owned(), until))
    }

    fn is_stopping(&self, until: &CancellationToken) -> bool {
        until.is_cancelled() || self.shutdown.has_begun()
    }

    async fn take_tickets(self, line: String, until: CancellationToken) {
        let (in_hand, slots) = (TaskTracker::new(), Arc::new(Semaphore::new(self.slots)));
        while !self.is_stopping(&until) {
            let (worker, own_line, stop) = (self.clone(), line.clone(), until.clone());
            // A run goes on to its end though the queue fails around it, and keeps its slot.
            let (tasks, slots) = (in_hand.clone(), slots.clone());
            let handle = move |owner: String| {
                let (worker, line, stop, slots) = (worker.clone(), own_line.clone(), stop.clone(), slots.clone());
                let task = tasks.spawn(async move {
                    let _slot = slots.acquire().await;
                    if let Err(problem) = worker.handle_ticket(&line, &owner, &stop).await {
                        tracing::warn!(%problem, "a queued run could not be seen to");
                    }
                });
                async { _ = task.await }
            };
            let (shutdown, stop) = (self.shutdown.token(), until.clone());
            let stopped = async move { _ = shutdown.run_until_cancelled(stop.cancelled()).await };
            if let Err(error) = self.store.serve_tickets((&line, self.slots), handle, stopped).await {
                tracing::warn!(%error, "the queue failed, and is tried again");
                tokio::time::sleep(RETRY_DELAY).await;
            }
        }
        in_hand.close();
        in_hand.wait().await;
    }

    async fn handle_ticket(&self, line: &str, owner: &str, stop: &CancellationToken) -> Result<()> {
        let _slot = loop {
            if self.is_stopping(stop) {
                return Ok(self.store.push_ticket(line, owner).await?);
            }
            match self.store.try_slot(self.slots)? {
                _ if !self.shares_slots => break None,
                slot @ Some(_) => break slot,
                None => tokio::time::sleep(POLL_INTERVAL).await,
            }
        };
        let Some(Owner { profile, zone, is_batch }) = self.owner_to_serve(line, owner).await? else { return Ok(()) };
        let Some(job) = self.store.claim(owner).await.inspect_err(|error| self.note_failure(owner, error))? else {
            return Ok(());
        };
        let (state, error) = match self
            .run_job(
                owner,
                &job,
                RunOptions { profile, zone, batch: is_batch.then(|| owner.into()), ..RunOptions::default() },
                stop,
            )
            .await
        {
            Ok(Some(run)) => {
                if is_batch
                    && self
                        .heed_setback(owner, &run)
                        .await
                        .inspect_err(|error| self.note_failure(owner, error))
                        .unwrap_or(false)
                {
                    return Ok(());
                }
                (run.status.into(), run.failure.map(|failure| failure.to_string()).unwrap_or_default())
            }
            Ok(None) => (JobState::Queued, String::new()),
            Err(problem) if matches!(problem.kind, ProblemKind::Invalid | ProblemKind::NotFound) => {
                (JobState::Invalid, problem.message)
            }
            // Nothing was done, and the fault is not the row's.
            Err(problem) if is_batch => (JobState::Waiting, format!("A row could not be started. {problem}")),
            Err(problem) => (JobState::Stopped, problem.message),
        };
        self.end_job(owner, job.id, state, error).await;
        Ok(())
    }

    /// True if the row waits again.
    async fn heed_setback(&self, batch: &str, run: &RunSummary) -> mynah_store::Result<bool> {
        match self.setbacks.note(batch, run) {
            Response::GoOn => Ok(false),
            Response::Retry => {
                // The rows behind it wait too, so that they keep their order.
                self.store.put_back(&run.run_id, "").await?;
                self.store.unqueue(batch).await.map(|()| true)
            }
            Response::Pause { rows, why } => {
                self.store.hold_rows(batch, &why).await?;
                for row in &rows {
                    self.store.put_back(row, &why).await?;
                }
                Ok(rows.contains(&run.run_id))
            }
        }
    }

    /// A database that takes nothing, as on a full disk, ends the batch. One that is away is waited for.
    fn note_failure(&self, owner: &str, error: &mynah_store::Error) {
        if !error.is_transient() {
            self.setbacks.note_trouble(owner, error.to_string());
        }
    }

    /// `None` if it is paused or deleted, or is a schedule that another worker must take: that ticket is put back.
    async fn owner_to_serve(&self, line: &str, id: &str) -> Result<Option<Owner>> {
        match with_retries(|| self.store.batch(id)).await {
            Ok(batch) => Ok(batch.is_going.then_some(Owner { profile: batch.profile, zone: None, is_batch: true })),
            Err(mynah_store::Error::NoBatch(_)) => match self.store.schedule(id).await {
                Err(mynah_store::Error::NoSchedule(_)) => Ok(None),
                _ if !self.takes_schedules => {
                    tokio::time::sleep(POLL_INTERVAL).await;
                    self.store.push_ticket(line, id).await?;
                    Ok(None)
                }
                schedule => Ok(Some(schedule?).filter(|it| it.sheet.is_none()).map(|it| Owner {
                    profile: it.profile,
                    zone: Some(it.zone),
                    is_batch: false,
                })),
            },
            Err(error) => Err(error.into()),
        }
    }

    /// `None` if the worker or the batch stopped while it waited for its turn. `Err` means that no run was started.
    async fn run_job(
        &self,
        owner: &str,
        job: &Job,
        options: RunOptions,
        stop: &CancellationToken,
    ) -> Result<Option<RunSummary>> {
        let (plan, secrets) = self.plan_for(owner, &job.plan).await?;
        let vars = job.vars.clone().into_iter().chain(secrets).collect();
        while self.setbacks.is_resting(owner)
            || !self.take_paced_turn(owner)
            || !self.throttle.take_turn(&plan, &job.vars).await
        {
            tokio::time::sleep(POLL_INTERVAL).await;
            if self.is_stopping(stop) || self.store.batch(owner).await.is_ok_and(|batch| !batch.is_going) {
                return Ok(None);
            }
        }
        let options = RunOptions { vars, ..options };
        let run = self.runs.start_as(job.id.clone(), plan, options).await?.result().await;
        if run.sent == Some(Sent::Yes) {
            self.store
                .note_sent(&job.id)
                .await
                .unwrap_or_else(|error| tracing::warn!(%error, "a job keeps “maybe sent”"));
        }
        Ok(Some(run))
    }

    /// A job that stayed running would hold its batch or its schedule up for as long as this process lives.
    async fn end_job(&self, owner: &str, id: String, state: JobState, error: String) {
        while let Err(failure) = self.store.end_job(&id, state, &error).await {
            self.note_failure(owner, &failure);
            if !failure.is_transient() {
                let store = self.store.clone();
                return self.shutdown.spawn_background(async move {
                    while store.end_job(&id, state, &error).await.is_err() {
                        tokio::time::sleep(RETRY_DELAY).await;
                    }
                });
            } else if self.shutdown.unless_begun(tokio::time::sleep(RETRY_DELAY)).await.is_none() {
                return;
            }
        }
    }
}
