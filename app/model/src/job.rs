//! A run that nobody starts by hand: that of a spreadsheet's row, or of a scheduled time.

use serde::{Deserialize, Serialize};

use crate::{RunStatus, Sent, Vars};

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
    /// Absent for a job of a release that did not keep track of this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<Sent>,
    /// A hash of its row as the sheet has it.
    #[serde(skip)]
    pub cells: String,
    /// The further rows of the sheet that are lines of its run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<i64>,
    /// The run that did its row, if that was not its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub earlier: String,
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
    /// A scheduled time that was missed or came while the last run was going on, or a row that the plan's memory has.
    Skipped,
}

impl Job {
    /// Whether running its row again could do the same thing twice.
    pub fn may_have_sent(&self) -> bool {
        use JobState::*;
        match self.state {
            Passed | Running => true,
            Stopped | Aborted | Interrupted => self.sent != Some(Sent::No),
            Waiting | Queued | Invalid | Skipped => false,
        }
    }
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
