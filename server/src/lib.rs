//! The operations behind the web app and the command line, and the HTTP server.

mod agent;
mod backend;
mod batches;
mod concealing;
mod demo;
mod doctor;
mod dry_run;
mod exchange;
mod hearing;
mod http;
mod improving;
mod live_run;
mod mending;
mod microphone;
mod plans;
mod recipes;
mod recorder;
mod relay;
mod repeats;
mod review;
mod running;
mod schedules;
mod sheets;
mod stage;
mod tasks;
mod teaching;
mod throttle;
mod times;
mod working;

use std::{collections::HashMap, path::Path, sync::Arc};

use mynah_browser::{Browser, Script};
use mynah_gemini::Gemini;
use mynah_model::{Problem, ProblemKind, Progress, Vars, validate_name};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub use mynah_browser::{find_chrome, sandbox_flag};
pub use mynah_formats::schema;
pub use mynah_recipes::Recipe;
pub use mynah_store::{Overwrite, Sharing, Store};
pub use mynah_topics::{Adapter, ClaudeCode, Topics};

use crate::hearing::{Ears, Hearing};
pub use crate::{
    agent::{BrowserChoice, BrowserCommand, words_for},
    doctor::Finding,
    exchange::ReportFormat,
    http::{Client, Server},
    live_run::LiveRun,
    recipes::RecipeOptions,
    sheets::Reading,
    teaching::Lesson,
};

pub type Result<T> = std::result::Result<T, Problem>;

fn failed(error: impl ToString) -> Problem {
    ProblemKind::Failed.because(format!("{}.", error.to_string().trim_end_matches('.')))
}

/// A cheap handle. Call `shut_down` when done, so that browsers close in good order.
#[derive(Clone)]
pub struct Mynah {
    pub store: Store,
    pub topics: Topics,
    lessons: Arc<Mutex<HashMap<String, Arc<Lesson>>>>,
    runs: Arc<Mutex<HashMap<String, Arc<LiveRun>>>>,
    demo_port: Arc<OnceCell<u16>>,
    gemini: Option<Gemini>,
    ears: Ears,
    /// By recording.
    hearings: Arc<Mutex<HashMap<String, Hearing>>>,
    /// By plan.
    improving: Arc<Mutex<HashMap<String, Progress>>>,
    download: Arc<Mutex<Option<Progress>>>,
    download_turn: Arc<tokio::sync::Mutex<()>>,
    /// By batch: the secrets that it was started with, and why it paused by itself.
    given_secrets: Arc<Mutex<HashMap<String, Vars>>>,
    batch_troubles: Arc<Mutex<HashMap<String, String>>>,
    /// How many queued runs go on at once, and whether the other processes of this data folder count.
    slots: usize,
    shares_slots: bool,
    /// A command that serves the queue for its batch lacks the secrets that schedules were set up with.
    takes_schedules: bool,
    relay: Option<relay::Relay>,
    throttle: throttle::Throttle,
    /// The tasks that own a browser.
    tasks: TaskTracker,
    ending: CancellationToken,
}

impl Mynah {
    pub async fn open(home: &Path) -> Result<Self> {
        let store = Store::open_shared(home, &Sharing::from_environment()).await?;
        if store.is_new() {
            store.save_plan(&demo::example_plan()?, Overwrite::Anything, "Example").await?;
        }
        Ok(Self {
            topics: Topics::new(store.home()),
            store,
            lessons: Arc::default(),
            runs: Arc::default(),
            demo_port: Arc::default(),
            gemini: Gemini::from_environment().map_err(|error| ProblemKind::Invalid.because(format!("{error}.")))?,
            ears: Ears::from_environment(),
            hearings: Arc::default(),
            improving: Arc::default(),
            download: Arc::default(),
            download_turn: Arc::default(),
            given_secrets: Arc::default(),
            batch_troubles: Arc::default(),
            slots: working::slots_from_environment()?,
            shares_slots: true,
            takes_schedules: true,
            relay: relay::Relay::from_environment()?,
            throttle: throttle::Throttle::from_environment()?,
            tasks: TaskTracker::new(),
            ending: CancellationToken::new(),
        })
    }

    pub fn has_gemini(&self) -> bool {
        self.gemini.is_some()
    }

    /// Aborts the runs, ends the recordings and closes the browsers.
    pub async fn shut_down(&self) {
        self.ending.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    async fn launch(&self, script: Script, profile: Option<&str>) -> Result<Browser> {
        self.launch_with(script, profile, Vec::new()).await
    }

    async fn launch_with(&self, script: Script, profile: Option<&str>, mut flags: Vec<String>) -> Result<Browser> {
        profile.map(validate_name).transpose()?;
        let folder = profile.map(|name| self.store.profile(name)).transpose()?;
        self.end_held_runs(profile).await;
        let port = self.demo_port.get_or_try_init(demo::serve).await?;
        flags.push(demo::browser_flag(*port));
        Ok(Browser::launch(script, folder.as_deref(), &flags).await?)
    }
}
