//! Why an operation was not done, whichever front called it.

use serde::{Deserialize, Serialize};

use crate::PlanError;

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
