//! What a command for agents gives back: data for a program, and lines for a person.

use mynah_model::{Problem, ProblemKind};
use mynah_server::Result;
use serde::Serialize;
use serde_json::{Value, json};

/// The same answer for a program and for a person.
pub struct Answer {
    pub data: Value,
    pub lines: Vec<String>,
}

impl Answer {
    pub fn new(data: &impl Serialize, lines: impl IntoIterator<Item = String>) -> Self {
        Self { data: json!(data), lines: lines.into_iter().collect() }
    }

    /// A person gets the JSON too.
    pub fn plain(data: Value) -> Self {
        Self { lines: format!("{data:#}").lines().map(String::from).collect(), data }
    }
}

pub fn invalid(error: impl ToString) -> Problem {
    ProblemKind::Invalid.because(error)
}

pub fn failed(error: impl ToString) -> Problem {
    ProblemKind::Failed.because(error)
}

/// Gives up on `work` at Ctrl+C, which ends whatever it started.
pub async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let interrupted = crate::signals::interruption().map_err(failed)?;
    tokio::select! {
        result = work => result,
        () = interrupted => Err(failed("It was interrupted, and may have taken effect.")),
    }
}
