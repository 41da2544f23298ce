//! What a run reports while it goes, and the orders that it takes.

use serde::{Deserialize, Serialize};

use crate::{ActionKind, Failure, Point, Receipt, Shot, Step, Stuck};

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
        action: ActionKind,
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
    /// The run waits for a person to give a one-time code for this secret.
    CodeNeeded {
        step_id: String,
        name: String,
    },
    /// A change waits in the browser for a person's yes or no.
    ApprovalNeeded {
        step_id: String,
        change: Receipt,
    },
    /// Something that may change the site is to leave the browser. A run that ends before this has sent nothing.
    AboutToSend {
        step_id: String,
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
        /// It has stopped in a way for which the person can show what to do.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        stuck: Option<Stuck>,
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
    /// After a stop: the person has done the rest of the task, or in a loop of the item.
    Finish,
    /// After a stop: leave the row of the loop, and go on with the next. Outside a loop, the run ends.
    Leave,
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
