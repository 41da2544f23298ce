//! Runs at set times.

use std::time::Duration;

use mynah_model::{Job, JobState, ProblemKind, Schedule, ScheduleState, validate_name};
use mynah_store::{SHARED_LINE, now};
use serde_json::json;

use crate::{Mynah, Result, failed, times::Times};

const TICK: Duration = Duration::from_millis(500);
const ROUNDS_TO_NEW_TICKETS: u32 = 120;
/// A time that is longer ago than this was missed.
const GRACE_MS: i64 = 5 * 60_000;
const SHOWN_TIMES: usize = 3;
const WEBHOOK_TRIES: u32 = 3;

impl Mynah {
    /// The next times of a schedule that need not be saved.
    pub fn next_times(&self, schedule: &Schedule) -> Result<Vec<String>> {
        let created_at = if schedule.created_at == 0 { now() / 1000 * 1000 } else { schedule.created_at };
        let times = Times::of(&Schedule { created_at, ..schedule.clone() })?.written(now(), SHOWN_TIMES);
        if times.is_empty() {
            Err(ProblemKind::Invalid.because(format!("“{}” never comes. Check its days and months.", schedule.when)))
        } else {
            Ok(times)
        }
    }

    /// One without an id is new. Gives it as it was saved.
    pub async fn save_schedule(&self, mut schedule: Schedule) -> Result<ScheduleState> {
        let invalid = |message: String| Err(ProblemKind::Invalid.because(message));
        if schedule.id.is_empty() {
            (schedule.id, schedule.created_at) = (mynah_store::new_id(), now() / 1000 * 1000);
        } else {
            self.store.schedule(&schedule.id).await?;
        }
        if !schedule.paused {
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
        if let Some(address) = schedule
            .webhook
            .as_ref()
            .filter(|address| !url::Url::parse(address).is_ok_and(|url| url.scheme().starts_with("http")))
        {
            return invalid(format!(
                "“{address}” is not a web address. Write the webhook like https://example.com/hook."
            ));
        }
        self.next_times(&schedule)?;
        self.store.save_schedule(&schedule, Times::of(&schedule)?.next_ms(now()).filter(|_| !schedule.paused)).await?;
        self.state_of(schedule).await
    }

    async fn state_of(&self, schedule: Schedule) -> Result<ScheduleState> {
        let next = if schedule.paused { Vec::new() } else { self.next_times(&schedule).unwrap_or_default() };
        Ok(ScheduleState { next, latest: self.store.latest_jobs(&schedule.id, false, 10).await?, schedule })
    }

    pub async fn schedules(&self) -> Result<Vec<ScheduleState>> {
        self.store.settle_jobs().await?;
        let mut states = Vec::new();
        for (schedule, _) in self.store.schedules().await? {
            states.push(self.state_of(schedule).await?);
        }
        Ok(states)
    }

    /// Keeps the schedules and serves the queue, until Mynah shuts down.
    pub fn keep_chores(&self) {
        self.work_queue(self.ending.clone());
        let mynah = self.clone();
        tokio::spawn(self.ending.clone().run_until_cancelled_owned(async move {
            mynah.store.presence().await.ok();
            for round in (0..ROUNDS_TO_NEW_TICKETS).cycle() {
                if let Err(problem) = mynah.tick(now(), round == 0).await {
                    tracing::warn!(%problem, "the schedules could not be seen to");
                }
                tokio::time::sleep(TICK).await;
            }
        }));
    }

    /// Queues what is due at `time`, and reports failures. With `renews_tickets`, each job that is still
    /// queued gets another, since its own may be lost.
    pub async fn tick(&self, time: i64, renews_tickets: bool) -> Result<()> {
        for (schedule, due) in self.store.schedules().await? {
            self.store.settle_jobs().await?;
            let counts = self.store.count_jobs(&schedule.id).await?;
            let mut needs_ticket = renews_tickets && counts.iter().any(|(state, _)| *state == JobState::Queued);
            if let Some(due) = due.filter(|due| *due <= time) {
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
                let next = Times::of(&schedule).ok().and_then(|times| {
                    times.next_ms(if state == JobState::Skipped && time - due > GRACE_MS {
                        time - GRACE_MS
                    } else {
                        time
                    })
                });
                needs_ticket |= self.store.fire(&schedule.id, &job, next).await? && state == JobState::Queued;
            }
            if needs_ticket {
                self.store.push_ticket(SHARED_LINE, &schedule.id).await?;
            }
            for (run, status, error) in self.store.take_failures(&schedule.id).await? {
                let text = format!("Mynah: the scheduled run of “{}” failed. {error}", schedule.plan);
                let message = json!({"text": text, "schedule": schedule.id, "plan": schedule.plan, "runId": run, "status": status, "error": error});
                schedule.webhook.clone().map(|address| tokio::spawn(call_webhook(address, message)));
            }
        }
        Ok(())
    }
}

async fn call_webhook(address: String, message: serde_json::Value) {
    for attempt in 1..=WEBHOOK_TRIES {
        let sending = async {
            reqwest::Client::builder()
                .timeout(Duration::from_secs(10))
                .build()?
                .post(&address)
                .json(&message)
                .send()
                .await?
                .error_for_status()
        };
        // A webhook's address is often its password.
        let Err(problem) = sending.await.map_err(|error| failed(error.without_url())) else { return };
        tracing::warn!(%problem, attempt, "a webhook could not be called");
        tokio::time::sleep(Duration::from_secs(2) * attempt).await;
    }
}
