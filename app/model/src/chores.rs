//! Runs that nobody starts by hand: those of a spreadsheet's rows, and those on a schedule.

use serde::{Deserialize, Serialize};

use crate::{RunStatus, Vars};

/// One run that is to be made, or has been.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    /// Also the id of its run.
    pub id: String,
    /// Its row in the sheet, counted from 1, or the time for which it was scheduled.
    pub place: i64,
    pub plan: String,
    pub vars: Vars,
    pub state: JobState,
    pub error: String,
    /// A hash of its row as the sheet has it.
    #[serde(skip)]
    pub cells: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    #[default]
    Waiting,
    Queued,
    Running,
    Passed,
    Stopped,
    Aborted,
    Interrupted,
    /// Its input was refused, so nothing was done.
    Invalid,
    /// A scheduled time that was missed, or that came while the last run was going on.
    Skipped,
}

impl JobState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Passed => "passed",
            Self::Stopped => "stopped",
            Self::Aborted => "aborted",
            Self::Interrupted => "interrupted",
            Self::Invalid => "invalid",
            Self::Skipped => "skipped",
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Queued | Self::Running)
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Stopped | Self::Aborted | Self::Interrupted | Self::Invalid)
    }
}

impl From<RunStatus> for JobState {
    fn from(status: RunStatus) -> Self {
        match status {
            RunStatus::Running => Self::Running,
            RunStatus::Passed => Self::Passed,
            RunStatus::Stopped => Self::Stopped,
            RunStatus::Aborted => Self::Aborted,
            RunStatus::Interrupted => Self::Interrupted,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Batch {
    pub id: String,
    pub plan: String,
    /// The name of the sheet's file.
    pub file: String,
    pub profile: Option<String>,
    /// Milliseconds since 1970.
    pub started_at: i64,
    /// A process is handing its rows to the queue.
    pub is_going: bool,
    pub rows: usize,
    pub passed: usize,
    pub failed: usize,
}

impl Batch {
    pub fn left(&self) -> usize {
        self.rows - self.passed - self.failed
    }
}

/// What a batch would make of a sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SheetPreview {
    /// Each heading, with the variable that it fills.
    pub columns: Vec<(String, Option<String>)>,
    /// The variables that have no column, with the values that they would keep.
    pub defaults: Vars,
    /// The secrets that its plans need.
    pub secrets: Vec<String>,
    pub rows: usize,
    /// The first rows, and then the first of the others that would be refused.
    pub sample: Vec<Job>,
    /// An earlier batch of this very sheet.
    pub earlier: Option<Batch>,
    /// How many of its rows a recent batch of another sheet has run.
    pub repeats: usize,
}

/// What to do with rows that have been run before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Repeats {
    /// A batch of the very same sheet is resumed. Otherwise the sheet is refused.
    #[default]
    Refuse,
    Skip,
    RunAgain,
}

impl Repeats {
    pub fn of(again: bool, skip_done: bool) -> Self {
        match (again, skip_done) {
            (_, true) => Self::Skip,
            (true, _) => Self::RunAgain,
            _ => Self::Refuse,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schedule {
    pub id: String,
    pub plan: String,
    /// A cron line, or an interval such as `every 15 minutes`.
    pub when: String,
    /// Such as `Europe/Lisbon`. Empty for this machine's.
    pub zone: String,
    pub vars: Vars,
    pub profile: Option<String>,
    /// An address that is told of each failure.
    pub webhook: Option<String>,
    /// Times that were missed are made up for by one run.
    pub catch_up: bool,
    pub paused: bool,
    /// Intervals count from here. Milliseconds since 1970.
    pub created_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleState {
    #[serde(flatten)]
    pub schedule: Schedule,
    /// The next times, written in its zone.
    pub next: Vec<String>,
    /// The newest first.
    pub latest: Vec<Job>,
}

impl ScheduleState {
    /// Its last run, if that failed.
    pub fn failure(&self) -> Option<&Job> {
        self.latest
            .iter()
            .find(|job| !job.state.is_open() && job.state != JobState::Skipped)
            .filter(|job| job.state.is_failure())
    }
}
