//! A run for each row of a spreadsheet.

use serde::{Deserialize, Serialize};

use crate::{Job, Vars};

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
