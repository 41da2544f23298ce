//! What a run is given, and what it gives back.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use futures::future::BoxFuture;
use mynah_browser::{Browser, Tab};
use mynah_gemini::Gemini;
use mynah_model::{Evidence, Failure, Plan, Receipt, RunEvent, Sending, Sent, Sound, Steer, Step, Tally, Vars};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::{Codes, host::Host};

/// One run of a plan.
pub struct Replay {
    pub browser: Browser,
    pub plan: Plan,
    /// A value for every variable and secret.
    pub vars: Vars,
    pub codes: Codes,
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
    pub sending: Sending,
    /// `None` if nobody is there.
    pub answers: Option<Answers>,
    /// `None` if the run is not kept, and its browser goes on afterwards.
    pub journal: Option<Journal>,
    pub pictures: Picturing,
    pub capturing: Capturing,
    pub recipes: Option<RecipeCaller>,
    /// `None` if only some of a plan's steps are done, on the way to another task.
    pub host: Option<Arc<dyn Host>>,
    /// When the run began, in the time zone that says which day it is.
    pub now: jiff::ZonedDateTime,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub aborted: bool,
    pub changes: Vec<Receipt>,
    pub evidence: Evidence,
    pub sent: Sent,
    pub cost_usd: f64,
    pub captured: Vars,
    pub downloads: Vec<String>,
    pub rows: usize,
    pub items: Tally,
    pub deliveries: Vec<String>,
    pub sounds: Vec<Sound>,
    pub screenshot: Option<String>,
    /// The plan with what was healed written in.
    pub proposal: Option<Plan>,
    /// What left unchecked while a person had the browser.
    pub by_hand: Vec<String>,
    /// The steps that a person repaired and that then passed, as they were and as they are.
    pub repairs: Vec<(Step, Step)>,
}

/// Computer Use, for one run.
pub struct Vision {
    pub gemini: Gemini,
    /// It does every step that it can, and not only those that rules could not.
    pub is_first_choice: bool,
}

/// A person's answers to a run's questions. `None` is a no.
#[derive(Clone)]
pub struct Answers(Arc<Mutex<mpsc::UnboundedReceiver<Option<String>>>>);

impl Answers {
    pub fn new(answers: mpsc::UnboundedReceiver<Option<String>>) -> Self {
        Self(Arc::new(Mutex::new(answers)))
    }

    /// Whether they say yes to the question that `put` puts to them. Silence is a no.
    pub(crate) async fn ask(&self, put: impl FnOnce()) -> bool {
        self.ask_for_text(put).await.is_some()
    }

    pub(crate) async fn ask_for_text(&self, put: impl FnOnce()) -> Option<String> {
        const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
        let mut answers = self.0.lock().await;
        // An answer that came before the question is none.
        while answers.try_recv().is_ok() {}
        put();
        tokio::time::timeout(ANSWER_TIMEOUT, answers.recv()).await.ok()??
    }
}

/// Stores, so that it outlasts a crash, that a change is about to be sent.
pub type Journal = Arc<dyn Fn() -> BoxFuture<'static, Result<(), String>> + Send + Sync>;

/// A person's hand on one run.
pub struct Steering {
    pub orders: mpsc::UnboundedReceiver<Steer>,
    /// The run waits before its next step.
    pub is_paused: bool,
    /// A stop waits for the person too.
    pub holds_stops: bool,
}

/// When a picture is taken, besides at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picturing {
    Never,
    EachPage,
    EachStep,
}

/// Which of the page's sound is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Capturing {
    #[default]
    Off,
    /// Steps, or a model, start and stop the capture.
    OnRequest,
    /// Whatever is heard is kept, too.
    Always,
}

/// Runs the recipe of that name, with those inputs, in that tab, for up to that long.
pub type RecipeCaller =
    Arc<dyn Fn(String, Vars, Tab, Option<Duration>) -> BoxFuture<'static, Result<Value, String>> + Send + Sync>;

impl Replay {
    /// With no values, no helper and no listener.
    pub fn plain(browser: Browser, plan: Plan, home: &Path) -> Self {
        Self {
            browser,
            plan,
            vars: Vars::new(),
            codes: Codes::default(),
            home: home.into(),
            folder: "downloads".into(),
            events: mpsc::unbounded_channel().0,
            front: watch::Sender::default(),
            abort: CancellationToken::new(),
            vision: None,
            steering: None,
            sending: Sending::AtOnce,
            answers: None,
            journal: None,
            pictures: Picturing::EachPage,
            capturing: Capturing::Off,
            recipes: None,
            host: None,
            now: jiff::ZonedDateTime::now(),
        }
    }
}
