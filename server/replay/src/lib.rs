//! Following a plan in a browser: finding, acting, checking and healing.
//!
//! An action is repeated only when the page is known not to have received it. Every other doubt is a `Stop`.

mod choosing;
mod filters;
mod find;
mod listening;
mod listing;
mod looping;
mod mixer;
mod moves;
mod pictures;
mod pointing;
mod query;
mod recipes;
mod rehearse;
mod revise;
mod runner;
mod sequence;
mod signals;
mod single;
mod steering;
mod stop;
mod typing;
mod verify;
mod vision;
mod visits;

use std::path::{Path, PathBuf};

use mynah_browser::Browser;
use mynah_model::{Failure, Plan, RunEvent, Sound, Step, Vars};
use tokio::sync::{mpsc, watch};
use tokio_util::sync::CancellationToken;

pub use crate::{
    listening::{Ears, Hearing},
    recipes::RecipeCaller,
    rehearse::Rehearsal,
    steering::Steering,
    vision::Vision,
};

/// One run of a plan.
pub struct Replay {
    pub browser: Browser,
    pub plan: Plan,
    /// A value for every variable and secret.
    pub vars: Vars,
    /// The data folder.
    pub home: PathBuf,
    /// Where in the data folder pictures and downloads go.
    pub folder: String,
    pub events: mpsc::UnboundedSender<RunEvent>,
    /// The number of the tab that is being worked in.
    pub front: watch::Sender<usize>,
    pub abort: CancellationToken,
    pub vision: Option<Vision>,
    pub steering: Option<Steering>,
    /// A picture is taken after every step.
    pub pictures: bool,
    pub hearing: Hearing,
    pub recipes: Option<RecipeCaller>,
    /// When the run began, in the time zone that says which day it is.
    pub now: jiff::ZonedDateTime,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub aborted: bool,
    pub cost_usd: f64,
    pub captured: Vars,
    pub downloads: Vec<String>,
    pub rows: usize,
    pub sounds: Vec<Sound>,
    pub screenshot: Option<String>,
    /// The plan with what was healed written in.
    pub proposal: Option<Plan>,
    /// The steps that a person repaired and that then passed, as they were and as they are.
    pub repairs: Vec<(Step, Step)>,
}

impl Replay {
    /// With no values, no helper and no listener.
    pub fn plain(browser: Browser, plan: Plan, home: &Path) -> Self {
        Self {
            browser,
            plan,
            vars: Vars::new(),
            home: home.into(),
            folder: "downloads".into(),
            events: mpsc::unbounded_channel().0,
            front: watch::Sender::default(),
            abort: CancellationToken::new(),
            vision: None,
            steering: None,
            pictures: false,
            hearing: Hearing::Off,
            recipes: None,
            now: jiff::ZonedDateTime::now(),
        }
    }

    pub async fn run(self) -> Outcome {
        match runner::Runner::start(self).await {
            Ok(runner) => runner.follow().await,
            Err(error) => Outcome {
                failure: Some(Failure { found: error.to_string(), ..Failure::default() }),
                ..Outcome::default()
            },
        }
    }
}
