//! Every operation fails with a `Problem`: a kind, and a sentence for the user.

use mynah_model::{Problem, ProblemKind};

pub type Result<T> = std::result::Result<T, Problem>;

/// A failure that is not the user's doing.
pub fn failed(error: impl ToString) -> Problem {
    ProblemKind::Failed.because(format!("{}.", error.to_string().trim_end_matches('.')))
}
