//! Keeping schedules, and queueing their runs.
//!
//! Every process that serves looks at them twice a second, and the store lets only one fire each time. A time is
//! skipped while the run before it is open, or if it was missed and the schedule does not catch up.

use std::time::Duration;

use async_trait::async_trait;
use mynah_app::api::SchedulesApi;
use mynah_model::{Job, JobState, ProblemKind, Schedule, ScheduleState, validate_name};
use mynah_store::{SHARED_LINE, Store, now};
use serde_json::json;

use super::{cron::Recurrence, sheet::SheetRunner, webhook};
use crate::{error::Result, jobs::Batches, launcher::Launcher, outbox::Outbox, shutdown::Shutdown};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const ROUNDS_TO_NEW_TICKETS: u32 = 120;
/// A time that is longer ago than this was missed.
const GRACE_MS: i64 = 5 * 60_000;
const SHOWN_TIMES: usize = 3;
const SHOWN_JOBS: usize = 10;

#[derive(Clone)]
pub struct Schedules {
    store: Store,
    sheets: SheetRunner,
    launcher: Launcher,
    shutdown: Shutdown,
}

impl Schedules {
    pub(crate) fn new(store: Store, batches: Batches, outbox: Outbox, launcher: Launcher, shutdown: Shutdown) -> Self {
        Self { sheets: SheetRunner { store: store.clone(), batches, outbox }, store, launcher, shutdown }
    }

    async fn state_of(&self, schedule: Schedule) -> Result<ScheduleState> {
        let next = if schedule.paused { Vec::new() } else { upcoming(&schedule).unwrap_or_default() };
        let mut latest = self.store.latest_jobs(&schedule.id, false, u32::MAX).await?;
        // The times that were skipped during a long run must not hide how the one before it ended.
        let last_ended = latest.iter().position(|job| !job.state.is_open() && job.state != JobState::Skipped);
        latest.truncate(last_ended.map_or(0, |index| index + 1).max(SHOWN_JOBS));
        Ok(ScheduleState { next, latest, schedule })
    }

    /// Queues each schedule's runs as they come due, until Mynah shuts down.
    pub(crate) fn start(&self) {
        let schedules = self.clone();
        self.shutdown.spawn_background(async move {
            schedules.store.presence().await.ok();
            for round in (0..ROUNDS_TO_NEW_TICKETS).cycle() {
                if let Err(problem) = schedules.tick(now(), round == 0).await {
                    tracing::warn!(%problem, "the schedules could not be seen to");
                }
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        });
    }

    /// Queues what is due at `time`, and reports failures. With `renews_tickets`, each job that is still
    /// queued gets another, since its own may be lost.
    pub async fn tick(&self, time: i64, renews_tickets: bool) -> Result<()> {
        for (schedule, due) in self.store.schedules().await? {
            self.store.settle_jobs().await?;
            if self.is_renewed(&schedule) {
                self.save_schedule(Schedule { paused: false, ..schedule }).await?;
                continue;
            }
            let counts = self.store.count_jobs(&schedule.id).await?;
            let mut needs_ticket = renews_tickets && counts.iter().any(|(state, _)| *state == JobState::Queued);
            let is_signed_out = self.report_failures(&schedule).await?;
            if let Some(due) = due.filter(|due| *due <= time && !is_signed_out) {
                let (state, error) = match () {
                    () if counts.iter().any(|(state, _)| state.is_open()) => {
                        (JobState::Skipped, "The run before it had not ended.")
                    }
                    () if time - due > GRACE_MS && !schedule.catch_up => {
                        (JobState::Skipped, "Mynah was not running at that time.")
                    }
                    () => (JobState::Queued, ""),
                };
                let job = Job {
                    id: mynah_store::new_id(),
                    place: due,
                    plan: schedule.plan.clone(),
                    vars: schedule.vars.clone(),
                    state,
                    error: error.into(),
                    ..Job::default()
                };
                let next = Recurrence::of(&schedule).ok().and_then(|times| {
                    times.next_ms(if state == JobState::Skipped && time - due > GRACE_MS {
                        time - GRACE_MS
                    } else {
                        time
                    })
                });
                needs_ticket |= self.store.fire(&schedule.id, &job, next).await? && state == JobState::Queued;
            }
            if needs_ticket && schedule.sheet.is_some() {
                // It takes no worker's slot, which its rows need.
                let running = self.sheets.clone().run(schedule.clone());
                self.shutdown.spawn(async {
                    running
                        .await
                        .unwrap_or_else(|problem| tracing::warn!(%problem, "a schedule's sheet could not be seen to"))
                });
            } else if needs_ticket {
                self.store.push_ticket(SHARED_LINE, &schedule.id).await?;
            }
        }
        Ok(())
    }

    fn is_renewed(&self, schedule: &Schedule) -> bool {
        let Some((since, name)) = schedule.signed_out_at.zip(schedule.profile.as_ref()) else { return false };
        self.launcher.profile(name, false).ok().and_then(|profile| profile.renewed_at()).is_some_and(|at| at > since)
    }

    /// Whether one of them has paused the schedule: without a sign-in, each later run would fail alike.
    async fn report_failures(&self, schedule: &Schedule) -> Result<bool> {
        let mut is_paused = false;
        for (run, status, error) in self.store.take_failures(&schedule.id).await? {
            let stopped = self.store.run(&run).await.ok().map(|run| run.summary);
            let is_signed_out = stopped.and_then(|run| run.failure).is_some_and(|failure| failure.is_signed_out);
            let now = match is_signed_out {
                true => pause_for_sign_in(&self.store, &schedule.id).await?,
                false => self.store.schedule(&schedule.id).await?,
            };
            is_paused |= now.signed_out_at.is_some();
            let renewal = now.renewal().map(|text| format!(" {text}")).unwrap_or_default();
            let text = format!("Mynah: the scheduled run of “{}” failed. {error}{renewal}", schedule.plan);
            let message = json!({"text": text, "schedule": schedule.id, "plan": schedule.plan, "runId": run, "status": status, "error": error});
            schedule
                .webhook
                .clone()
                .map(|address| tokio::spawn(webhook::call(self.launcher.network(), address, message)));
        }
        Ok(is_paused)
    }
}

/// One that has no login goes on: many a page that anyone may use has a sign-in form beside it.
pub(super) async fn pause_for_sign_in(store: &Store, id: &str) -> Result<Schedule> {
    let schedule = store.schedule(id).await?;
    if schedule.profile.is_none() && store.plan(&schedule.plan).await?.plan.secrets.is_empty() {
        return Ok(schedule);
    }
    let schedule = Schedule { paused: true, signed_out_at: Some(now()), ..schedule };
    Ok(store.save_schedule(&schedule, None).await.map(|()| schedule)?)
}

#[async_trait]
impl SchedulesApi for Schedules {
    async fn next_times(&self, schedule: Schedule) -> Result<Vec<String>> {
        upcoming(&schedule)
    }

    async fn save_schedule(&self, mut schedule: Schedule) -> Result<ScheduleState> {
        let invalid = |message: String| Err(ProblemKind::Invalid.because(message));
        if schedule.id.is_empty() {
            (schedule.id, schedule.created_at) = (mynah_store::new_id(), this_second());
        } else {
            self.store.schedule(&schedule.id).await?;
        }
        if !schedule.paused {
            schedule.signed_out_at = None;
            let plan = self.store.plan(&schedule.plan).await?.plan;
            plan.check_names(&schedule.vars)?;
            if let Some(name) = plan.secrets.iter().find(|name| schedule.vars.contains_key(*name)) {
                return invalid(format!(
                    "“{name}” is a secret, so a schedule cannot hold it. Use “mynah secrets set”, or set {}.",
                    mynah_model::secret_variable(name)
                ));
            }
        }
        schedule.profile.as_deref().map(validate_name).transpose()?;
        if let Some(path) = schedule.sheet.as_ref().filter(|_| !schedule.paused) {
            let path = self.sheets.outbox.place_of(path)?;
            if !path.parent().is_some_and(std::path::Path::is_dir) || path.is_dir() {
                return invalid(format!(
                    "{} is no place for a sheet. Give the path of a file in a folder that exists.",
                    path.display()
                ));
            }
        }
        if let Some(address) = schedule
            .webhook
            .as_ref()
            .filter(|address| !url::Url::parse(address).is_ok_and(|url| url.scheme().starts_with("http")))
        {
            return invalid(format!(
                "“{address}” is not a web address. Write the webhook like https://example.com/hook."
            ));
        }
        upcoming(&schedule)?;
        self.store
            .save_schedule(&schedule, Recurrence::of(&schedule)?.next_ms(now()).filter(|_| !schedule.paused))
            .await?;
        self.state_of(schedule).await
    }

    async fn list_schedules(&self) -> Result<Vec<ScheduleState>> {
        self.store.settle_jobs().await?;
        let mut states = Vec::new();
        for (schedule, _) in self.store.schedules().await? {
            states.push(self.state_of(schedule).await?);
        }
        Ok(states)
    }

    async fn delete_schedule(&self, id: String) -> Result<()> {
        Ok(self.store.delete_schedule(&id).await?)
    }
}

/// The next times of a schedule that need not be saved.
fn upcoming(schedule: &Schedule) -> Result<Vec<String>> {
    let created_at = if schedule.created_at == 0 { this_second() } else { schedule.created_at };
    let times = Recurrence::of(&Schedule { created_at, ..schedule.clone() })?.written(now(), SHOWN_TIMES);
    if times.is_empty() {
        return Err(
            ProblemKind::Invalid.because(format!("“{}” never comes. Check its days and months.", schedule.when))
        );
    }
    Ok(times)
}

/// In milliseconds since 1970. An interval is counted from it, so its times fall on whole seconds.
fn this_second() -> i64 {
    jiff::Timestamp::now().as_second() * 1000
}
