//! Builds the services, each from those before it, and holds them.

use std::sync::Arc;

use mynah_app::Backend;
use mynah_gemini::Gemini;
use mynah_model::ProblemKind;
use mynah_store::{Overwrite, Store};
use mynah_topics::Topics;

use crate::{
    advisor::Advisor,
    agent::{BrowserClient, Daemon, Dispatcher, Tools, TopicHistory},
    config::Config,
    demo,
    doctor::Doctor,
    error::Result,
    jobs::{Batches, Schedules, Throttle, Worker},
    launcher::Launcher,
    outbox::Outbox,
    plans::{Again, Auditor, DryRunner, Memory, Plans, Redactor, Refiner, Repairer},
    profiles::Profiles,
    recipes::Recipes,
    recording::{Recordings, Sessions, Transcription},
    runs::{ActiveRuns, Proposals, Redis, Results, Runs},
    secrets::Secrets,
    shutdown::Shutdown,
};

/// Its clones share their state. Call `shut_down` when done, so that browsers close in good order.
#[derive(Clone)]
pub struct Mynah {
    pub config: Arc<Config>,
    pub store: Store,
    pub topics: Topics,
    pub launcher: Launcher,
    pub profiles: Profiles,
    pub secrets: Secrets,
    pub recipes: Recipes,
    pub transcription: Transcription,
    pub recordings: Recordings,
    pub sessions: Sessions,
    pub plans: Plans,
    pub memory: Memory,
    pub refiner: Refiner,
    pub redactor: Redactor,
    pub dry_runner: DryRunner,
    pub repairer: Repairer,
    pub runs: Runs,
    pub again: Again,
    pub proposals: Proposals,
    pub worker: Worker,
    pub batches: Batches,
    pub schedules: Schedules,
    pub browser: BrowserClient,
    pub daemon: Daemon,
    pub tools: Tools,
    pub dispatcher: Dispatcher,
    pub topic_history: TopicHistory,
    pub doctor: Doctor,
    shutdown: Shutdown,
}

impl Mynah {
    pub async fn open(config: Config) -> Result<Self> {
        let config = Arc::new(config);
        let store = Store::open_shared(&config.home, &config.sharing).await?;
        if store.is_new() {
            store.save_plan(&demo::example_plan()?, Overwrite::Anything, "Example").await?;
        }
        let gemini = config.gemini.clone().map(|settings| Gemini::new(settings, config.network.client())).transpose();
        let gemini = gemini.map_err(|error| ProblemKind::Invalid.because(format!("{error}.")))?;
        let advisor = Advisor::of(config.chat.clone(), gemini.as_ref(), config.network.client())?;
        let redis = config.redis_url.as_deref().map(Redis::new).transpose()?;
        let topics = Topics::new(store.home(), config.topic.clone());
        let (shutdown, active) = (Shutdown::default(), ActiveRuns::default());

        let launcher = Launcher::new(config.browser.clone(), store.clone());
        let profiles = Profiles::new(store.clone(), launcher.clone(), shutdown.clone());
        let (secrets, outbox) = (Secrets::new(store.clone()), Outbox(config.outbox.clone(), config.network.clone()));
        let memory = Memory::new(store.clone());
        let recipes = Recipes::new(store.home().into(), config.recipe_folders.clone());

        let transcription = Transcription::new(config.speech.clone(), store.clone(), launcher.clone());
        let auditor = Auditor::new(store.clone(), launcher.clone());
        let recordings = Recordings::new(store.clone(), transcription.clone(), auditor.clone());
        let sessions =
            Sessions::new(store.clone(), launcher.clone(), recordings.clone(), transcription.clone(), shutdown.clone());

        let plans = Plans::new(store.clone(), recordings.clone());
        let refiner =
            Refiner::new(store.clone(), plans.clone(), transcription.clone(), auditor, gemini.clone(), advisor.clone());
        let redactor = Redactor::new(store.clone(), plans.clone(), refiner.clone());
        let dry_runner = DryRunner::new(store.clone(), launcher.clone());
        let repairer = Repairer::new(store.clone(), sessions.clone(), shutdown.clone());

        let results = Results::new(store.clone(), plans.clone(), topics.clone(), shutdown.clone());
        let runs = Runs::new(
            store.clone(),
            launcher.clone(),
            active,
            sessions.clone(),
            recipes.clone(),
            results,
            secrets.clone(),
            outbox.clone(),
            gemini.clone(),
            redis.clone(),
            shutdown.clone(),
        );
        let again = Again::new(store.clone(), plans.clone(), sessions.clone(), transcription.clone(), runs.clone());
        let proposals = Proposals::new(store.clone(), plans.clone(), recordings.clone());

        let throttle = Throttle::new(config.throttle.clone(), redis.clone());
        let worker =
            Worker::new(store.clone(), runs.clone(), secrets.clone(), throttle, config.slots, shutdown.clone());
        let batches = Batches::new(store.clone(), plans.clone(), secrets.clone(), worker.clone(), shutdown.clone());
        let schedules = Schedules::new(store.clone(), batches.clone(), outbox, launcher.clone(), shutdown.clone());

        let browser = BrowserClient::new(store.clone(), topics.clone());
        let daemon = Daemon::new(store.clone(), topics.clone(), launcher.clone(), advisor.clone());
        let tools = Tools::new(
            store.clone(),
            topics.clone(),
            plans.clone(),
            recipes.clone(),
            runs.clone(),
            secrets.clone(),
            browser.clone(),
        );
        let dispatcher = Dispatcher::new(
            store.clone(),
            tools.clone(),
            plans.clone(),
            sessions.clone(),
            gemini,
            advisor,
            shutdown.clone(),
        );
        let topic_history = TopicHistory::new(store.clone(), topics.clone(), plans.clone(), browser.clone());
        let doctor = Doctor::new(config.clone(), store.clone(), launcher.clone(), redis);

        Ok(Self {
            config,
            store,
            topics,
            launcher,
            profiles,
            secrets,
            recipes,
            transcription,
            recordings,
            sessions,
            plans,
            memory,
            refiner,
            redactor,
            dry_runner,
            repairer,
            runs,
            again,
            proposals,
            worker,
            batches,
            schedules,
            browser,
            daemon,
            tools,
            dispatcher,
            topic_history,
            doctor,
            shutdown,
        })
    }

    /// The services, as the web app calls them.
    pub(crate) fn backend(&self) -> Backend {
        Backend {
            settings: self.config.clone(),
            profiles: Arc::new(self.profiles.clone()),
            sessions: Arc::new(self.sessions.clone()),
            recordings: Arc::new(self.recordings.clone()),
            plans: Arc::new(self.plans.clone()),
            memory: Arc::new(self.memory.clone()),
            refiner: Arc::new(self.refiner.clone()),
            redactor: Arc::new(self.redactor.clone()),
            dry_runner: Arc::new(self.dry_runner.clone()),
            repairer: Arc::new(self.repairer.clone()),
            runs: Arc::new(self.runs.clone()),
            again: Arc::new(self.again.clone()),
            proposals: Arc::new(self.proposals.clone()),
            batches: Arc::new(self.batches.clone()),
            schedules: Arc::new(self.schedules.clone()),
            secrets: Arc::new(self.secrets.clone()),
            recipes: Arc::new(self.tools.clone()),
            topics: Arc::new(self.topic_history.clone()),
            tasks: Arc::new(self.dispatcher.clone()),
        }
    }

    /// Keeps the schedules and serves the queue, until `shut_down`.
    pub fn start_jobs(&self) {
        self.worker.serve(self.shutdown.token());
        self.schedules.start();
    }

    /// Aborts the runs, ends the recordings and closes the browsers.
    pub async fn shut_down(&self) {
        self.shutdown.run().await;
    }
}
