//! Runs, from checking their input to storing their result.

use std::{
    convert::Infallible,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::{ToSpan, ZonedDateTime};
use mynah_browser::{Browser, Script, hearing_flags, microphone_flags};
use mynah_model::{
    Action, ComputerUse, LogLine, Plan, ProblemKind, RunEvent, RunOptions, RunStatus, RunSummary, Steer, Step, Vars,
    date::Date, template,
};
use mynah_replay::{Hearing, Outcome, Replay, Steering, Vision};
use mynah_store::{RunLog, Shared, run_folder};
use serde_json::json;
use tokio::sync::{mpsc, watch};

use crate::{LiveRun, Mynah, Overwrite, Result, microphone::microphone_of};

const STORING_PAUSE: Duration = Duration::from_secs(5);
const SHARING_PAUSE: Duration = Duration::from_secs(1);

impl Mynah {
    /// Refuses bad input before anything is done. A run that has started reports through its events and result.
    pub async fn start_run(&self, plan: Plan, options: RunOptions) -> Result<Arc<LiveRun>> {
        self.start_run_as(mynah_store::new_id(), plan, options).await
    }

    pub(crate) async fn start_run_as(&self, run_id: String, plan: Plan, options: RunOptions) -> Result<Arc<LiveRun>> {
        let now = ZonedDateTime::now();
        let vars = values_for(&plan, &options.vars, &now)?;
        let microphone = microphone_of(&plan, &vars, &options)?;
        let recipes = Some(self.recipe_caller(&plan)?);
        let (answers, asked) = mpsc::unbounded_channel();
        let vision = self.vision_for(&plan, &options, asked)?;
        let is_up_to_model = options.computer_use == ComputerUse::Always
            || plan.steps.iter().any(|step| step.action == Action::Instruct);
        let hearing = match () {
            () if options.sound => Hearing::Always,
            () if plan.uses_sound() || is_up_to_model => Hearing::OnRequest,
            () => Hearing::Off,
        };
        let began = Instant::now();
        let summary = RunSummary {
            run_id,
            plan: plan.name.clone(),
            started_at: mynah_store::now(),
            vars: vars.clone().into_iter().filter(|(name, _)| !plan.secrets.contains(name)).collect(),
            ..RunSummary::default()
        };
        let browser = match &options.cdp {
            Some(address) => Browser::attach(Script::Replay, address).await?,
            None => {
                let flags = microphone.iter().flat_map(|file| microphone_flags(file));
                let flags = flags.chain(hearing_flags().into_iter().filter(|_| hearing != Hearing::Off));
                self.launch_with(Script::Replay, options.profile.as_deref(), flags.collect()).await?
            }
        };
        if microphone.is_some()
            && let Err(error) = browser.allow_microphone().await
        {
            browser.close().await;
            return Err(error.into());
        }
        let mut log = match self.store.begin_run(&summary, &plan).await {
            Ok(log) => log,
            Err(error) => {
                browser.close().await;
                return Err(error.into());
            }
        };
        let (orders, heard) = mpsc::unbounded_channel();
        let steering = Some(Steering { orders: heard, is_paused: options.paused, holds_stops: options.hold });
        let run = Arc::new(LiveRun {
            id: summary.run_id.clone(),
            abort: self.ending.child_token(),
            browser: browser.clone(),
            profile: options.profile,
            answers,
            orders,
            events: watch::Sender::default(),
            summary: watch::Sender::default(),
            viewers: watch::Sender::default(),
        });
        self.runs.lock().insert(run.id.clone(), run.clone());
        run.emit(&mut log, RunEvent::RunStarted { run_id: run.id.clone() });

        let (events, received) = mpsc::unbounded_channel();
        let (home, folder, abort) = (self.store.home().into(), run_folder(&run.id), run.abort.clone());
        let replay = Replay {
            browser,
            plan,
            vars,
            home,
            folder,
            events,
            front: watch::Sender::default(),
            abort,
            vision,
            steering,
            pictures: options.pictures,
            hearing,
            recipes,
            now,
        };
        let (mynah, live) = (self.clone(), run.clone());
        self.tasks.spawn(async move {
            let mut shared = Shared::new();
            let outcome = tokio::select! {
                outcome = live.follow(&mynah, replay, received, &mut log) => outcome,
                never = mynah.keep_sharing(&live.id, &mut shared) => match never {},
            };
            mynah.share_run(&live.id, &mut shared).await;
            drop(microphone);
            let duration_ms = began.elapsed().as_millis() as u64;
            mynah.finish_run(&live, RunSummary { duration_ms, ..summary }, outcome, log).await;
            mynah.share_run(&live.id, &mut shared).await;
        });
        self.relay.clone().map(|relay| self.tasks.spawn(relay.broadcast(run.clone())));
        Ok(run)
    }

    async fn share_run(&self, id: &str, shared: &mut Shared) {
        if let Err(error) = self.store.share(&run_folder(id), shared).await {
            tracing::warn!(%error, "a run's files stay on this machine");
        }
    }

    /// Lets other machines see a run's files while it goes on, and have them if it is cut off.
    async fn keep_sharing(&self, id: &str, shared: &mut Shared) -> Infallible {
        let mut pause = SHARING_PAUSE;
        while self.store.shares_files() {
            tokio::time::sleep(pause).await;
            let began = Instant::now();
            self.store.share(&run_folder(id), shared).await.ok();
            pause = SHARING_PAUSE.max(began.elapsed() * 10);
        }
        std::future::pending().await
    }

    fn vision_for(
        &self,
        plan: &Plan,
        options: &RunOptions,
        answers: mpsc::UnboundedReceiver<bool>,
    ) -> Result<Option<Vision>> {
        let is_first_choice = options.computer_use == ComputerUse::Always;
        let gemini = self.gemini.clone().filter(|_| options.computer_use != ComputerUse::Never);
        let need = match plan.steps.iter().find(|step| step.action == Action::Instruct && !step.disabled) {
            Some(step) => Some(format!("Step {} is in plain words, so it", step.id)),
            None => is_first_choice.then(|| "This run".into()),
        };
        match (gemini, need) {
            (None, Some(need)) => Err(ProblemKind::Invalid
                .because(format!("{need} needs Computer Use. Set GEMINI_API_KEY, and do not turn Computer Use off."))),
            (gemini, _) => Ok(gemini.map(|gemini| Vision {
                gemini,
                is_first_choice,
                answers: options.attended.then_some(answers),
            })),
        }
    }

    async fn finish_run(&self, run: &LiveRun, summary: RunSummary, outcome: Outcome, mut log: RunLog) {
        let Outcome {
            failure,
            aborted,
            cost_usd,
            captured,
            downloads,
            screenshot,
            proposal,
            repairs,
            rows: row_count,
            sounds,
        } = outcome;
        if let Err(problem) = self.keep_repairs(&summary.plan, repairs).await {
            tracing::warn!(%problem, "a repair could not be saved in its plan");
        }
        let status = match failure {
            None => RunStatus::Passed,
            Some(_) if aborted => RunStatus::Aborted,
            Some(_) => RunStatus::Stopped,
        };
        let summary = RunSummary {
            ok: failure.is_none(),
            status,
            cost_usd,
            captured,
            downloads,
            screenshot,
            failure,
            row_count,
            sounds,
            ..summary
        };
        if let Err(error) = self.store.end_run(&summary, proposal.as_ref()).await {
            tracing::error!(%error, "a run's result could not be stored yet");
            let (store, summary) = (self.store.clone(), summary.clone());
            tokio::spawn(self.ending.clone().run_until_cancelled_owned(async move {
                while store.end_run(&summary, proposal.as_ref()).await.is_err() {
                    tokio::time::sleep(STORING_PAUSE).await;
                }
            }));
        }
        let data = json!({"plan": summary.plan, "runId": summary.run_id, "vars": summary.vars});
        let line = LogLine { action: "run".into(), execution_method: Some("plan".into()), data, ..LogLine::default() };
        self.note_in_topic(line, &summary.failure.as_ref().map_or(Ok(()), |failure| Err(crate::failed(failure))));
        // Whoever hears that the run has finished may use its profile at once.
        run.browser.close().await;
        run.emit(&mut log, RunEvent::RunFinished { ok: summary.ok });
        self.runs.lock().remove(&run.id);
        run.summary.send_replace(Some(summary));
    }

    async fn keep_repairs(&self, name: &str, repairs: Vec<(Step, Step)>) -> Result<()> {
        let (before, after): (Vec<_>, Vec<_>) = repairs.into_iter().unzip();
        if before.is_empty() {
            return Ok(());
        }
        let mut stored = self.store.plan(name).await?;
        if !stored.plan.take_changes(&before, &after) {
            return Err(mynah_store::Error::Changed(name.into()).into());
        }
        self.save_plan(&stored.plan, Overwrite::Revision(stored.revision), "Repaired during a run").await.map(drop)
    }

    /// A run that only waits for help gives way to one that needs its profile.
    pub(crate) async fn end_held_runs(&self, profile: Option<&str>) {
        let holder = self
            .runs
            .lock()
            .values()
            .find(|run| profile.is_some() && run.profile.as_deref() == profile && run.is_held())
            .cloned();
        if let Some(run) = holder {
            run.steer(Steer::End);
            run.result().await;
        }
    }

    pub(crate) fn run_here(&self, id: &str) -> Result<Arc<LiveRun>> {
        self.live_run(id).ok_or_else(|| {
            ProblemKind::Conflict.because("This run has ended, or was started elsewhere. Reload the page.")
        })
    }

    pub(crate) fn live_run(&self, id: &str) -> Option<Arc<LiveRun>> {
        self.runs.lock().get(id).cloned()
    }

    /// A run that has ended stays as it is.
    pub async fn abort_run(&self, id: &str) -> Result<()> {
        match self.live_run(id) {
            Some(run) => run.abort.cancel(),
            None if self.store.status_of(id).await? == RunStatus::Running => {
                let elsewhere =
                    "This run was started by a command or a worker. Press Ctrl+C there, or set REDIS_URL for both.";
                self.relay.as_ref().ok_or_else(|| ProblemKind::Conflict.because(elsewhere))?.abort(id).await?;
            }
            None => {}
        }
        Ok(())
    }
}

/// A value for each of the plan's variables and secrets, once the plan and the values are known to be good.
pub fn values_for(plan: &Plan, given: &Vars, now: &ZonedDateTime) -> Result<Vars> {
    plan.validate()?;
    plan.check_consent(given)?;
    let mut vars = plan.bind(given)?;
    for (name, day) in plan.dates.iter().filter(|(name, _)| given.get(*name).is_none_or(String::is_empty)) {
        let date = now.date().checked_add(day.offset.clamp(-400_000, 400_000).days()).map_err(crate::failed)?;
        vars.insert(
            name.clone(),
            Date { year: date.year() as u32, month: date.month() as u32, day: date.day() as u32 }.write(&day.format),
        );
    }
    check_uploads(plan, &vars).map(|()| vars)
}

/// A file that is missing would otherwise stop the run halfway.
fn check_uploads(plan: &Plan, vars: &Vars) -> Result<()> {
    let values = plan
        .steps
        .iter()
        .filter(|step| step.action == Action::Upload && !step.disabled)
        .filter_map(|step| step.value.as_deref());
    for value in values.filter(|value| template::names(value).all(|name| vars.contains_key(name))) {
        if let Some(path) = template::render(value, vars).lines().find(|path| !Path::new(path).is_file()) {
            return Err(ProblemKind::Invalid
                .because(format!("“{path}” is not a file, so it cannot be uploaded. Give the path of a file.")));
        }
    }
    Ok(())
}
