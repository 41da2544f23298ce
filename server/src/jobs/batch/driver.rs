//! Handing a batch's waiting rows to the queue, a few at a time, until it is done or paused.
//!
//! One process at a time drives a batch. If its rows need what only that process has, such as secrets or files, or it has a
//! tempo of its own, they go to a line of the queue that only it serves.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_model::{ActionKind, Batch, JobState, Plan, Problem, ProblemKind, Rate, Tempo, Vars};
use mynah_store::{SHARED_LINE, Store, with_retries};
use parking_lot::Mutex;
use tokio::task::JoinHandle;

use crate::{error::Result, jobs::worker::Worker, secrets::Secrets, shutdown::Shutdown};

/// Few rows are in the queue at once, so that a schedule's run need not wait for the whole sheet.
const QUEUED_ROWS: usize = 2;
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// A ticket may have gone with a worker that died, so after this long another is handed out.
const TICKET_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Driver {
    store: Store,
    secrets: Secrets,
    worker: Worker,
    shutdown: Shutdown,
    /// By batch.
    spells: Arc<Mutex<HashMap<String, Spell>>>,
}

/// A batch since it was last started or resumed.
struct Spell {
    tempo: Tempo,
    began: Instant,
    /// How many rows were left then.
    left: usize,
    pause_reason: Option<String>,
}

impl Driver {
    pub fn new(store: Store, secrets: Secrets, worker: Worker, shutdown: Shutdown) -> Self {
        Self { store, secrets, worker, shutdown, spells: Arc::default() }
    }

    pub async fn start(
        &self,
        id: &str,
        secrets: Vars,
        for_workers: bool,
        tempo: Tempo,
    ) -> Result<JoinHandle<Result<()>>> {
        tempo.check()?;
        let is_local = !for_workers && (self.needs_this_process(id, &secrets).await? || tempo != Tempo::default());
        self.store.take_batch(id).await?;
        self.worker.hold(id, secrets, tempo);
        self.worker.setbacks().forget(id);
        let spell =
            Spell { tempo, began: Instant::now(), left: self.store.batch(id).await?.left(), pause_reason: None };
        self.spells.lock().insert(id.into(), spell);
        let (driver, id) = (self.clone(), id.to_owned());
        Ok(self.shutdown.spawn(async move { driver.drive(&id, is_local, tempo).await }))
    }

    /// Refuses a batch that lacks a secret for one of its open rows.
    async fn needs_this_process(&self, id: &str, secrets: &Vars) -> Result<bool> {
        // Other machines do not have this one's profiles.
        let mut is_needed = self.store.is_on_postgres() && self.store.batch(id).await?.profile.is_some();
        let open_jobs = self.store.jobs(id, 0, u32::MAX).await?.into_iter().filter(|job| job.state.is_open());
        let names: BTreeSet<_> = open_jobs.map(|job| job.plan).collect();
        for name in names {
            let plan = self.store.plan(&name).await?.plan;
            plan.bind(&self.secrets.for_plan(&plan, secrets).await)?;
            is_needed |= uses_local_resources(&plan);
        }
        Ok(is_needed)
    }

    async fn drive(&self, id: &str, is_local: bool, tempo: Tempo) -> Result<()> {
        let (line, done) = (if is_local { id } else { SHARED_LINE }, self.shutdown.token());
        // One that has a tempo takes no slot of the queue, where it would wait or hold others up.
        let own =
            if tempo == Tempo::default() { self.worker.clone() } else { self.worker.with_slots(tempo.jobs.into()) };
        let worker = is_local.then(|| own.serve_line(line, done.clone()));
        let fed = self.shutdown.unless_begun(self.feed(id, line, tempo.jobs.into())).await;
        let released = self.store.release_batch(id).await;
        done.cancel();
        futures::future::OptionFuture::from(worker).await;
        self.worker.forget(id);
        fed.unwrap_or(Ok(())).and(released.map_err(Into::into))
    }

    async fn feed(&self, id: &str, line: &str, jobs: usize) -> Result<()> {
        let mut ticketed = Instant::now();
        loop {
            self.worker.setbacks().trouble(id).map_or(Ok(()), |why| Err(self.pause(id, why)))?;
            let (batch, counts) =
                (with_retries(|| self.store.batch(id)).await?, with_retries(|| self.store.count_jobs(id)).await?);
            let count = |wanted| counts.iter().find(|(state, _)| *state == wanted).map_or(0, |(_, count)| *count);
            if batch.left() == 0 || !batch.is_going {
                return Ok(());
            }
            let more = QUEUED_ROWS.max(jobs).saturating_sub(count(JobState::Queued)).min(count(JobState::Waiting));
            for _ in 0..more {
                with_retries(|| self.store.queue_next(id)).await?.map_err(|why| self.pause(id, why))?;
            }
            let may_be_lost = count(JobState::Queued) > 0 && ticketed.elapsed() > TICKET_TIMEOUT;
            for _ in 0..more.max(may_be_lost.into()) {
                with_retries(|| self.store.push_ticket(line, id)).await?;
                ticketed = Instant::now();
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    fn pause(&self, batch: &str, why: String) -> Problem {
        self.spells.lock().get_mut(batch).into_iter().for_each(|spell| spell.pause_reason = Some(why.clone()));
        ProblemKind::Failed.because(format!("The batch is paused. {why}"))
    }

    /// Why a batch that this process drove paused by itself.
    pub fn pause_reason(&self, batch: &str) -> Option<String> {
        self.spells.lock().get(batch)?.pause_reason.clone()
    }

    /// That with which this process last started it.
    pub fn tempo(&self, batch: &str) -> Tempo {
        self.spells.lock().get(batch).map(|spell| spell.tempo).unwrap_or_default()
    }

    pub fn rate(&self, batch: &Batch) -> Option<Rate> {
        let (began, left, pace) = self.spells.lock().get(&batch.id).map(|it| (it.began, it.left, it.tempo.pace))?;
        let done = left.checked_sub(batch.left()).filter(|done| *done > 0 && batch.is_going && batch.left() > 0)?;
        // The first row waits for no pace.
        let seconds_a_row = (began.elapsed().as_secs_f64() / done as f64).max(pace.map_or(0.0, |pace| 60.0 / pace));
        Some(Rate {
            rows_a_minute: 60.0 / seconds_a_row,
            seconds_left: (seconds_a_row * batch.left() as f64).ceil() as u64,
        })
    }
}

/// Secrets, files, recipes or a Gemini key, which another process may lack.
fn uses_local_resources(plan: &Plan) -> bool {
    !plan.secrets.is_empty()
        || plan.microphone.is_some()
        || plan
            .steps
            .iter()
            .any(|step| step.reaches_outside() || matches!(step.kind(), ActionKind::Upload | ActionKind::Instruct))
}
