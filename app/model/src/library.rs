//! What the operations take and give, whichever front calls them.

use serde::{Deserialize, Serialize};

use crate::{ComputerUse, Plan, PlanError, Vars};

/// Why an operation was not done. The message is for the user, and names the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    #[serde(rename = "type")]
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Invalid,
    NotFound,
    /// Something else has changed it, or is using it.
    Conflict,
    /// The input was fine, but the browser, a site or the disk failed.
    Failed,
}

impl ProblemKind {
    pub fn because(self, message: impl ToString) -> Problem {
        Problem { kind: self, message: message.to_string() }
    }
}

impl From<PlanError> for Problem {
    fn from(error: PlanError) -> Self {
        ProblemKind::Invalid.because(error)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPlan {
    pub plan: Plan,
    /// Counts the saves, from 1.
    pub revision: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordingSummary {
    pub id: String,
    /// The name for its plan.
    pub name: String,
    /// The narration, if it was given as text.
    pub said: String,
    /// Milliseconds since 1970.
    pub started_at: i64,
    /// Paths in the data folder.
    pub audio: Option<String>,
    pub video: Option<String>,
}

/// Work on a plan that goes on after it was saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
pub enum Progress {
    /// The speech model, in bytes.
    Downloading {
        done: u64,
        total: u64,
    },
    Listening,
    AskingGemini,
}

/// What leaves the machine when there is a Gemini key. Users see these words before it does.
pub const SENT_WHEN_TEACHING: &str = "A Gemini key is set. To improve the plan, its steps and values, texts and pictures of the pages, and \
your narration are sent to Google. Passwords are not, and nor is the sound if you type one.";
pub const SENT_WHEN_RUNNING: &str = "When Computer Use is asked, the step, its values, the address and pictures of the page are sent to Google. \
Secrets are not.";

/// How to run a plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunOptions {
    /// Values in place of the demonstrated ones, and the secrets.
    pub vars: Vars,
    pub profile: Option<String>,
    /// The debugging address of a running Chrome.
    pub cdp: Option<String>,
    pub computer_use: ComputerUse,
    /// Someone is there to answer the model's safety questions.
    pub attended: bool,
    /// A stop waits for a person, who may get the run past it.
    pub hold: bool,
    /// It waits before its first step.
    pub paused: bool,
    /// A picture is taken after every step, and not only of each page.
    pub pictures: bool,
    /// Whatever sound the page plays is kept.
    pub sound: bool,
}

/// The demo shop, in any browser that Mynah launches.
pub const DEMO_HOST: &str = "demo.localhost";
