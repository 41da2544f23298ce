//! A run for each row of a spreadsheet.

use serde::{Deserialize, Serialize};

use crate::{Job, Problem, ProblemKind, Vars};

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
    /// The plan's memory has them.
    pub skipped: usize,
}

impl Batch {
    pub fn left(&self) -> usize {
        self.rows - self.passed - self.failed - self.skipped
    }

    pub fn tally(&self) -> String {
        let skipped = if self.skipped > 0 { format!(", {} done before", self.skipped) } else { String::new() };
        format!("{} of {} rows passed{skipped}, {} failed, {} left", self.passed, self.rows, self.failed, self.left())
    }
}

/// How fast a batch may go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tempo {
    /// How many rows run side by side.
    pub jobs: u8,
    /// The most rows that start in a minute.
    pub pace: Option<f64>,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { jobs: 1, pace: None }
    }
}

impl Tempo {
    pub const MOST_JOBS: u8 = 16;
    const SLOWEST_PACE: f64 = 0.001;

    pub fn check(self) -> Result<Self, Problem> {
        let problem = if !(1..=Self::MOST_JOBS).contains(&self.jobs) {
            format!("From 1 to {} rows can run side by side. Choose such a number.", Self::MOST_JOBS)
        } else if self.pace.is_some_and(|pace| !pace.is_finite() || pace < Self::SLOWEST_PACE) {
            "The pace is the most rows a minute. Give a number above 0, such as 30.".into()
        } else {
            return Ok(self);
        };
        Err(ProblemKind::Invalid.because(problem))
    }
}

/// How fast a batch has gone since it was last started.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rate {
    pub rows_a_minute: f64,
    pub seconds_left: u64,
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (decimals, minutes) = (usize::from(self.rows_a_minute < 10.0), self.seconds_left.div_ceil(60));
        write!(f, "{:.decimals$} rows a minute, about ", self.rows_a_minute)?;
        match self.seconds_left {
            ..90 => write!(f, "{} s left", self.seconds_left),
            90..5400 => write!(f, "{minutes} min left"),
            _ => write!(f, "{} h {} min left", minutes / 60, minutes % 60),
        }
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
    /// How many an older batch has run. They are run again unless they are to be skipped.
    #[serde(default)]
    pub old_repeats: usize,
    /// What a person should know before it runs, each in a sentence.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The variables whose columns can be read in two ways. Their rows are refused until a spelling is chosen.
    #[serde(default)]
    pub unclear: Vec<String>,
    /// Those of the `defaults` that the plan allows, and those that it forbids.
    #[serde(default)]
    pub allowed_defaults: Vec<String>,
    #[serde(default)]
    pub forbidden_defaults: Vec<String>,
    /// How many of its rows the plan's memory has.
    #[serde(default)]
    pub done_before: usize,
    /// How many of its rows a sheet of results marks as passed.
    #[serde(default)]
    pub passed: usize,
    /// The encoding that was guessed, for a text that does not name its own and is not UTF-8.
    #[serde(default)]
    pub encoding: Option<String>,
}

impl SheetPreview {
    /// Where nobody can be asked: refuses a sheet that would use a default which its plan has not allowed.
    pub fn check_defaults(&self) -> Result<(), Problem> {
        let refusal = |name| {
            ProblemKind::Invalid
                .because(format!("The sheet has no column for {name}. Add one, or let that variable keep its default."))
        };
        self.defaults
            .keys()
            .find(|name| !self.allowed_defaults.contains(name))
            .map_or(Ok(()), |name| Err(refusal(name)))
    }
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
