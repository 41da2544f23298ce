//! What a run reports, while it goes and afterwards.

use serde::{Deserialize, Serialize};

use crate::{Action, Plan, Point, Shot, Step, Vars, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum RunEvent {
    RunStarted {
        run_id: String,
    },
    /// `screenshot` is the latest picture, as a path in the data folder.
    StepStarted {
        step_id: String,
        screenshot: Option<String>,
        url: String,
    },
    ActionApplied {
        step_id: String,
        action: Action,
    },
    /// The step needed more than its locators. `details` gives the evidence.
    Healed {
        step_id: String,
        details: String,
    },
    StepSkipped {
        step_id: String,
        details: String,
    },
    AssertPassed {
        step_id: String,
        details: String,
    },
    AssertFailed {
        step_id: String,
        details: String,
    },
    TokenUsage(Usage),
    /// One answer of the Computer Use model. Each call has its `name`, its `args`, and its `moves` in pixels of a page
    /// of `size`. The first turn of a step has the `prompt`.
    ModelTurn {
        step_id: String,
        prompt: Option<String>,
        text: String,
        calls: Vec<serde_json::Value>,
        size: Point,
    },
    /// The run waits for a person's yes or no.
    ConfirmationNeeded {
        step_id: String,
        details: String,
    },
    ConfirmationGiven {
        step_id: String,
        allowed: bool,
    },
    /// How a step went, once it is over.
    StepMeasured {
        step_id: String,
        #[serde(flatten)]
        measures: Measures,
    },
    /// An error in the page's console, or a request that failed. It does not stop the run by itself.
    PageProblem {
        step_id: String,
        details: String,
    },
    /// Pictures a second that were streamed to viewers lately.
    FrameRate {
        per_second: f64,
    },
    /// The browser is a person's until they steer the run on. With a `failure` the step has stopped, and it
    /// `can_retry` only if its action is known not to have been made.
    RunPaused {
        step_id: String,
        failure: Option<Failure>,
        can_retry: bool,
    },
    RunResumed,
    /// A loop is at its item of this number. One with no steps tells only of the last item of each page.
    ItemStarted {
        step_id: String,
        number: usize,
        label: String,
    },
    LoopEnded {
        step_id: String,
        items: usize,
    },
    RunFinished {
        ok: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    #[default]
    Running,
    Passed,
    Stopped,
    Aborted,
    /// The process that ran it ended first.
    Interrupted,
}

impl RunStatus {
    pub const ALL: [Self; 5] = [Self::Running, Self::Passed, Self::Stopped, Self::Aborted, Self::Interrupted];

    pub fn label(self) -> &'static str {
        match self {
            Self::Running => "Running",
            Self::Passed => "Passed",
            Self::Stopped => "Stopped",
            Self::Aborted => "Aborted",
            Self::Interrupted => "Interrupted",
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Passed => "passed",
            Self::Stopped => "stopped",
            Self::Aborted => "aborted",
            Self::Interrupted => "interrupted",
        }
    }
}

/// Why a run stopped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Failure {
    pub step_id: Option<String>,
    pub step_title: String,
    pub sought: String,
    pub found: String,
    pub advice: String,
    pub screenshot: Option<String>,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(step) = &self.step_id {
            write!(f, "Stopped at step {step} ({}). ", self.step_title)?;
        }
        if !self.sought.is_empty() {
            write!(f, "Sought: {}. Found: ", self.sought)?;
        }
        write!(f, "{}", format!("{}. {}", self.found.trim_end_matches('.'), self.advice).trim_end())
    }
}

/// A run, without its events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: String,
    pub plan: String,
    pub ok: bool,
    pub status: RunStatus,
    /// Milliseconds since 1970.
    pub started_at: i64,
    pub duration_ms: u64,
    /// The values used. Secrets are not among them.
    pub vars: Vars,
    /// What `extract` steps read.
    #[serde(skip_serializing_if = "is_default")]
    pub captured: Vars,
    /// Paths in the data folder.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<String>,
    /// How many rows its loops collected.
    #[serde(skip_serializing_if = "is_default")]
    pub row_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub sounds: Vec<Sound>,
    /// The page at the end, as a path in the data folder.
    pub screenshot: Option<String>,
    pub failure: Option<Failure>,
    /// What models cost, in US dollars.
    #[serde(skip_serializing_if = "is_default")]
    pub cost_usd: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// The plan as it was when the run started.
    pub followed: Plan,
    /// The same plan with what was healed written in.
    pub proposal: Option<Plan>,
    pub events: Vec<RunEvent>,
}

/// The rows that a run collects, one JSON object a line, in its folder.
pub const ROWS_FILE: &str = "rows.jsonl";

/// A WAV file of what the page played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// In the data folder.
    pub path: String,
    pub seconds: f64,
    /// How loud it is, from its start to its end.
    pub peaks: Vec<u8>,
}

impl Sound {
    /// An SVG path of upright bars, within `view_box`.
    pub fn waveform(&self) -> String {
        let loudest = u32::from(self.peaks.iter().copied().fold(1, u8::max));
        let heights = self.peaks.iter().map(|peak| (48 * u32::from(*peak) / loudest).max(1));
        heights.enumerate().map(|(index, height)| format!("M{index} -{height}h.6v{}h-.6z", 2 * height)).collect()
    }

    pub fn view_box(&self) -> String {
        format!("0 -50 {} 100", self.peaks.len().max(1))
    }
}

/// Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Measures {
    pub ms: u64,
    pub find_ms: u64,
    /// Those that were tried, in order, each with how many elements it found.
    pub locators: Vec<(String, usize)>,
    pub check_ms: u64,
    pub check_tries: u32,
    pub navigation_ms: Option<u64>,
    /// The page after the step, as a path in the data folder.
    pub screenshot: Option<String>,
    pub screenshot_ms: Option<u64>,
    /// The element, if it was found by similarity.
    pub healed: Option<Shot>,
}

/// A person's order to a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Steer {
    /// Wait before the next step.
    Pause,
    /// Go on. After a stop, try that step again.
    Resume,
    /// As `Resume`, for one step.
    Step,
    /// After a stop: the person has done the step.
    Skip,
    /// After a stop: do this in its place, and keep it in the plan if it passes.
    Repair { step: Box<Step> },
    /// End a run that is waiting.
    End,
}

/// What one request to a model took. `output` includes its thinking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub model: String,
    pub input: u64,
    pub output: u64,
    pub cost_usd: f64,
}

/// When a run asks the Computer Use model, if there is a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ComputerUse {
    Never,
    /// For steps in plain words, and when an element is not found.
    #[default]
    Fallback,
    Always,
}
