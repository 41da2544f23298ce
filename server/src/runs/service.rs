//! Starting, steering and looking up runs.
//!
//! Each run has a browser and a task of its own. The task always stores a result and closes the browser or keeps it for its batch, and a
//! shutdown waits for it.

use std::{sync::Arc, time::Instant};

use async_trait::async_trait;
use mynah_app::api::{Manner, RunsApi, Started};
use mynah_browser::{Browser, OWN_CHROME, Script, Setup};
use mynah_gemini::Gemini;
use mynah_model::{
    ComputerUse, Plan, ProblemKind, Run, RunEvent, RunOptions, RunStatus, RunSummary, Sending, Sent, Steer, Table,
    Vars, Venue,
};
use mynah_replay::{Answers, Journal, Picturing, Replay, Steering};
use mynah_store::{RunLog, Store, run_folder};
use tokio::sync::{mpsc, watch};
use tracing::Instrument;

use super::{
    active::ActiveRuns,
    host::{RunHost, complete_calls},
    live_run::LiveRun,
    prepare::Prepared,
    redis::Redis,
    report::{ReportFormat, report},
    results::Results,
    sharing::FileSharing,
    warm::{Fit, WarmBrowsers},
};
use crate::{
    error::Result, launcher::Launcher, outbox::Outbox, recipes::Recipes, recording::Sessions, secrets::Secrets,
    shutdown::Shutdown,
};

const LISTED_BY_DEFAULT: u32 = 100;

#[derive(Clone)]
pub struct Runs {
    store: Store,
    launcher: Launcher,
    active: ActiveRuns,
    warm: WarmBrowsers,
    sessions: Sessions,
    recipes: Recipes,
    results: Results,
    secrets: Secrets,
    outbox: Outbox,
    gemini: Option<Gemini>,
    redis: Option<Redis>,
    shutdown: Shutdown,
}

impl Runs {
    #[expect(clippy::too_many_arguments, reason = "each is a service of a type of its own")]
    pub(crate) fn new(
        store: Store,
        launcher: Launcher,
        active: ActiveRuns,
        sessions: Sessions,
        recipes: Recipes,
        results: Results,
        secrets: Secrets,
        outbox: Outbox,
        gemini: Option<Gemini>,
        redis: Option<Redis>,
        shutdown: Shutdown,
    ) -> Self {
        let warm = WarmBrowsers::new(shutdown.clone());
        Self { store, launcher, active, warm, sessions, recipes, results, secrets, outbox, gemini, redis, shutdown }
    }

    /// Refuses bad input before anything is done. A run that has started reports through its events and result.
    pub async fn start(&self, plan: Plan, options: RunOptions) -> Result<Arc<LiveRun>> {
        self.start_as(mynah_store::new_id(), plan, options).await
    }

    /// A job's run has the job's id.
    #[tracing::instrument(name = "run", skip_all, fields(id = %run_id, plan = %plan.name))]
    pub(crate) async fn start_as(&self, run_id: String, mut plan: Plan, options: RunOptions) -> Result<Arc<LiveRun>> {
        let (answers, asked) = mpsc::unbounded_channel();
        complete_calls(&self.store, &mut plan, &options.callers).await?;
        let prepared = Prepared::new(&plan, &options, &self.recipes, self.gemini.as_ref(), &self.outbox)?;
        let host = self.host_for(&plan, &run_id, &options);
        let began = Instant::now();
        let summary = RunSummary {
            run_id,
            plan: plan.name.clone(),
            started_at: mynah_store::now(),
            vars: prepared.shown_values(&plan),
            sent: Some(Sent::No),
            rehearsal: options.sending == Sending::Rehearsal,
            ..RunSummary::default()
        };
        let setup = Setup { has_window: options.window, ..prepared.browser_setup() };
        let fit = Fit::of(&options, &prepared, &setup);
        let browser = match fit.as_ref().and_then(|fit| self.warm.take(fit)) {
            Some(browser) => browser,
            None => self.open_browser(&options, setup).await?,
        };
        let mut log = match self.begin(&browser, &prepared, &summary).await {
            Ok(log) => log,
            Err(problem) => {
                browser.close().await;
                return Err(problem);
            }
        };

        let ((orders, ordered), abort) = (mpsc::unbounded_channel(), self.shutdown.token());
        let run = LiveRun::new(summary.run_id.clone(), abort.clone(), browser.clone(), answers, orders);
        self.active.insert(run.clone());
        run.emit(&mut log, RunEvent::RunStarted { run_id: run.id.clone() });

        let is_as_written = prepared.plan == plan;
        let Prepared { plan, now, vars, codes, microphone, recipes, vision, capturing } = prepared;
        let (events, received) = mpsc::unbounded_channel();
        let replay = Replay {
            browser,
            plan,
            vars,
            codes,
            home: self.store.home().into(),
            folder: run_folder(&run.id),
            events,
            front: watch::Sender::default(),
            abort,
            vision,
            steering: Some(Steering { orders: ordered, is_paused: options.paused, holds_stops: options.hold }),
            sending: options.sending,
            answers: (options.attended || options.sending == Sending::OnApproval).then(|| Answers::new(asked)),
            journal: Some(self.journal_of(&summary)),
            pictures: match (options.pictures, &options.batch) {
                (true, _) => Picturing::EachStep,
                (_, Some(_)) => Picturing::Never,
                _ => Picturing::EachPage,
            },
            capturing,
            recipes: Some(recipes),
            host: Some(Arc::new(host)),
            now,
        };
        let (runs, live) = (self.clone(), run.clone());
        let task = async move {
            let mut files = FileSharing::new(runs.store.clone(), &live.id);
            let mut outcome = tokio::select! {
                outcome = live.follow(&runs.sessions, replay, received, &mut log) => outcome,
                never = files.keep_sharing() => match never {},
            };
            files.share_now().await;
            drop(microphone);
            // What was healed in one line of many fits no step of the stored plan.
            outcome.proposal.take_if(|_| !is_as_written);
            let duration_ms = began.elapsed().as_millis() as u64;
            let summary = runs.results.save(RunSummary { duration_ms, ..summary }, outcome).await;
            runs.finish(&live, summary, log, fit).await;
            files.share_now().await;
        };
        self.shutdown.spawn(task.in_current_span());
        if let Some(redis) = self.redis.clone() {
            self.shutdown.spawn(redis.broadcast(run.clone()));
        }
        Ok(run)
    }

    fn host_for(&self, plan: &Plan, run_id: &str, options: &RunOptions) -> RunHost {
        let callers = options.callers.iter().chain([&plan.name]).cloned().collect();
        RunHost {
            store: self.store.clone(),
            runs: self.clone(),
            secrets: self.secrets.clone(),
            outbox: self.outbox.clone(),
            plan: plan.name.clone(),
            run_id: run_id.into(),
            options: RunOptions {
                callers,
                zone: options.zone.clone(),
                computer_use: options.computer_use,
                ..RunOptions::default()
            },
        }
    }

    fn journal_of(&self, summary: &RunSummary) -> Journal {
        let (store, summary) = (self.store.clone(), summary.clone());
        Arc::new(move || {
            let (store, summary) = (store.clone(), summary.clone());
            Box::pin(async move { store.about_to_send(&summary).await.map_err(|error| error.to_string()) })
        })
    }

    async fn open_browser(&self, options: &RunOptions, setup: Setup) -> Result<Browser> {
        // A person who helps at a stop may want that recorded.
        let script = if options.hold { Script::Viewport } else { Script::Replay };
        match &options.cdp {
            Some(address) => self.launcher.attach(Script::Replay, setup, address).await,
            None => {
                let profile = options.profile.as_deref().map(|name| self.launcher.profile(name, false)).transpose()?;
                self.launcher.launch(script, Setup { profile, ..setup }).await
            }
        }
    }

    /// The last things that may fail before the run exists.
    async fn begin(&self, browser: &Browser, prepared: &Prepared, summary: &RunSummary) -> Result<RunLog> {
        if prepared.microphone.is_some() {
            browser.allow_microphone().await?;
        }
        Ok(self.store.begin_run(summary, &prepared.plan).await?)
    }

    async fn finish(&self, run: &LiveRun, summary: RunSummary, mut log: RunLog, fit: Option<Fit>) {
        // Whoever hears that a run has finished finds its logins in the profile, or its browser ready for the next row.
        match fit.filter(|_| summary.ok) {
            Some(fit) => self.warm.keep(fit, run.browser()).await,
            None => run.browser().close().await,
        }
        run.emit(&mut log, RunEvent::RunFinished { ok: summary.ok });
        tracing::info!(status = summary.status.as_str(), "the run has ended");
        self.active.remove(&run.id);
        run.end(summary);
    }

    /// A run that is going on in this process.
    pub(crate) fn live(&self, id: &str) -> Option<Arc<LiveRun>> {
        self.active.get(id)
    }

    fn steerable(&self, id: &str) -> Result<Arc<LiveRun>> {
        self.live(id).ok_or_else(|| {
            ProblemKind::Conflict.because("This run has ended, or was started elsewhere. Reload the page.")
        })
    }

    /// Where the runs of other processes can be followed.
    pub(crate) fn redis(&self) -> Option<&Redis> {
        self.redis.as_ref()
    }

    /// A file's name, and its content.
    pub async fn report(&self, id: &str, format: ReportFormat) -> Result<(String, Vec<u8>)> {
        report(&self.store, id, format).await
    }
}

#[async_trait]
impl RunsApi for Runs {
    async fn start_run(
        &self,
        plan: String,
        vars: Option<Vars>,
        profile: Option<String>,
        computer_use: Option<ComputerUse>,
        attended: Option<bool>,
        manner: Option<Manner>,
    ) -> Result<Started> {
        let Manner { hold, paused, pictures, sound, rehearse, approve, revision, venue } = manner.unwrap_or_default();
        let mut options = RunOptions {
            vars: vars.unwrap_or_default(),
            profile,
            cdp: (venue == Venue::OwnChrome).then(|| OWN_CHROME.into()),
            window: venue == Venue::Window,
            computer_use: computer_use.unwrap_or_default(),
            attended: attended.unwrap_or_default(),
            hold: hold && venue != Venue::OwnChrome,
            paused,
            pictures,
            sound,
            sending: Sending::of(rehearse, approve),
            ..RunOptions::default()
        };
        let plan = self.store.plan_as_seen(&plan, revision).await?;
        let seeds = self.secrets.for_plan(&Plan { secrets: plan.codes.clone(), ..plan.clone() }, &options.vars).await;
        options.vars.extend(seeds);
        Ok(Started { run_id: self.start(plan, options).await?.id.clone() })
    }

    async fn abort_run(&self, run_id: String) -> Result<()> {
        match self.live(&run_id) {
            Some(run) => run.abort(),
            None if self.store.status_of(&run_id).await? == RunStatus::Running => {
                let elsewhere =
                    "This run was started by a command or a worker. Press Ctrl+C there, or set REDIS_URL for both.";
                self.redis().ok_or_else(|| ProblemKind::Conflict.because(elsewhere))?.abort(&run_id).await?;
            }
            // A run that has ended stays as it is.
            None => {}
        }
        Ok(())
    }

    async fn confirm_run(&self, run_id: String, allow: bool) -> Result<()> {
        self.steerable(&run_id).map(|run| run.confirm(allow))
    }

    async fn give_code(&self, run_id: String, code: String) -> Result<()> {
        self.steerable(&run_id).map(|run| run.give_code(code))
    }

    async fn steer_run(&self, run_id: String, order: Steer) -> Result<()> {
        self.steerable(&run_id).map(|run| run.steer(order))
    }

    async fn list_runs(&self, plan: Option<String>, limit: Option<u32>) -> Result<Vec<RunSummary>> {
        let mut runs = self.store.runs(plan.as_deref(), limit.unwrap_or(LISTED_BY_DEFAULT)).await?;
        runs.iter_mut().for_each(|run| run.is_waiting = self.live(&run.run_id).is_some_and(|live| live.is_waiting()));
        Ok(runs)
    }

    async fn get_run(&self, run_id: String) -> Result<Run> {
        Ok(self.store.run(&run_id).await?)
    }

    async fn get_rows(&self, run_id: String, limit: Option<u32>) -> Result<Table> {
        let rows = self.store.rows_of(&run_id).await?;
        Ok(Table::of(&rows[..rows.len().min(limit.unwrap_or(u32::MAX) as usize)]))
    }

    async fn delete_run(&self, run_id: String) -> Result<()> {
        Ok(self.store.delete_run(&run_id).await?)
    }
}
