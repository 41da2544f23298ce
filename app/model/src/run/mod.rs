//! A run of a plan, and what is kept of it.

mod event;
mod options;
mod progress;
mod tally;

use serde::{Deserialize, Serialize};

pub use self::{event::*, options::*, progress::*, tally::*};
use crate::{Evidence, Plan, Receipt, Sent, Vars, is_default};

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
    /// Counted from 1. Absent for a run of a release that did not keep it.
    #[serde(skip_serializing_if = "is_default")]
    pub step_number: Option<usize>,
    pub step_title: String,
    pub sought: String,
    pub found: String,
    pub advice: String,
    /// Whether the run had sent a change by then.
    #[serde(skip_serializing_if = "is_default")]
    pub sent: Option<Sent>,
    pub screenshot: Option<String>,
    /// Its cause lies with the site or the browser, so other values would fare no better.
    #[serde(skip_serializing_if = "is_default")]
    pub is_general: bool,
    /// The site wants a sign-in that the run could not give.
    #[serde(skip_serializing_if = "is_default")]
    pub is_signed_out: bool,
    /// The site asked to be left alone for this long, and had stored nothing of the run.
    #[serde(skip_serializing_if = "is_default")]
    pub retry_after_ms: Option<u64>,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(step) = self.step_number.map(|number| number.to_string()).or(self.step_id.clone()) {
            write!(f, "Stopped at step {step} ({}). ", self.step_title)?;
        }
        if !self.sought.is_empty() {
            write!(f, "Sought: {}. Found: ", self.sought)?;
        }
        let found = format!("{}.", self.found.trim_end_matches('.'));
        let sentences = [found.as_str(), self.sent.map_or("", Sent::sentence), &self.advice];
        write!(f, "{}", sentences.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" "))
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
    /// What became of the rows for which it had steps. A run that its plan's memory spared counts as one that was done before.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Tally,
    /// The files that it saved where the plan says, and the messages that it sent, each in a sentence.
    #[serde(skip_serializing_if = "is_default")]
    pub deliveries: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub sounds: Vec<Sound>,
    /// The page at the end, as a path in the data folder.
    pub screenshot: Option<String>,
    pub failure: Option<Failure>,
    /// What models cost, in US dollars.
    #[serde(skip_serializing_if = "is_default")]
    pub cost_usd: f64,
    /// What it sent, and what it held back.
    pub changes: Vec<Receipt>,
    /// Absent while it runs.
    #[serde(skip_serializing_if = "is_default")]
    pub evidence: Option<Evidence>,
    /// Absent for a run of a release that did not keep track of this.
    #[serde(skip_serializing_if = "is_default")]
    pub sent: Option<Sent>,
    #[serde(skip_serializing_if = "is_default")]
    pub rehearsal: bool,
    /// The requests that left unchecked while a person had the browser, each as its method and path.
    #[serde(skip_serializing_if = "is_default")]
    pub by_hand: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub repair: Option<Repair>,
    /// It waits for a person. This is known only in a list of runs, from the process that has the run.
    #[serde(skip_serializing_if = "is_default")]
    pub is_waiting: bool,
}

/// The steps that a person gave another element during a run, and what became of that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Repair {
    /// Each step's id, with its new title as a template.
    pub steps: Vec<(String, String)>,
    /// The revision in which they were saved.
    pub revision: Option<u32>,
    /// Why they were not.
    pub problem: String,
}

impl RunSummary {
    /// How a run that passed went, with no more claimed than its evidence shows.
    pub fn conclusion(&self) -> &'static str {
        let has_change = self.changes.iter().any(|change| change.outcome == crate::ChangeOutcome::Rehearsed);
        match self.evidence {
            _ if self.rehearsal && has_change => "Rehearsed as far as the first change. Nothing was sent.",
            _ if self.rehearsal => "Rehearsed: with these values there is nothing to change. Nothing was sent.",
            _ if !self.by_hand.is_empty() => {
                "The run reached the end. What was sent by hand on the way was not checked."
            }
            _ if self.items.done == 0
                && self.items.done_before > 0
                && self.changes.iter().all(|change| change.is_sign_in) =>
            {
                "There was nothing new to do."
            }
            Some(Evidence::Request) => "Done: every step was checked, and the site accepted each change.",
            Some(Evidence::Page) | None => "Done: every step was checked by what the page showed.",
            Some(Evidence::None) => "The steps were done, but neither the site nor its page confirmed the result.",
        }
    }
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
