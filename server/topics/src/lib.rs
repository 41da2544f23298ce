//! A lasting folder for each piece of an agent's work, and the transcripts of coding agents.

mod claude_code;
mod topics;
mod transcripts;

use std::{fs, io::Write, path::Path};

use mynah_model::{Problem, ProblemKind};
use serde::{Serialize, de::DeserializeOwned};

pub use crate::{
    claude_code::ClaudeCode,
    topics::Topics,
    transcripts::{Adapter, Record, Transcripts},
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no topic “{0}”. “mynah topic list” shows the topics.")]
    NoTopic(String),
    #[error("No topic is active. Name one, or start one with “mynah topic init”.")]
    NoneActive,
    #[error("A topic needs a description with a letter or a digit in it.")]
    Nameless,
    #[error("There is no transcript “{0}”. “mynah transcripts list” shows the transcripts.")]
    NoTranscript(String),
    #[error("A file of a topic or a transcript cannot be used: {0}. Check its permissions and the free space.")]
    Io(#[from] std::io::Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NoTopic(_) | Error::NoTranscript(_) => ProblemKind::NotFound.because(error),
            Error::NoneActive | Error::Nameless => ProblemKind::Invalid.because(error),
            Error::Io(_) => ProblemKind::Failed.because(error),
        }
    }
}

/// An id becomes a part of a path.
fn is_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// In one step, so that a reader never sees half of it.
fn write_json(path: &Path, value: &impl Serialize) -> std::io::Result<()> {
    let draft = path.with_extension("new");
    fs::write(&draft, serde_json::to_vec_pretty(value)?).and_then(|()| fs::rename(draft, path))
}

fn append_lines(path: &Path, values: &[impl Serialize]) -> std::io::Result<()> {
    let lines: Vec<_> = values
        .iter()
        .map(|value| serde_json::to_string(value).map(|line| line + "\n"))
        .collect::<serde_json::Result<_>>()?;
    fs::File::options().create(true).append(true).open(path)?.write_all(lines.concat().as_bytes())
}

/// The last `limit` lines that can be read.
fn last_lines<T: DeserializeOwned>(path: &Path, limit: usize) -> Vec<T> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let mut values: Vec<_> =
        text.lines().rev().filter_map(|line| serde_json::from_str(line).ok()).take(limit).collect();
    values.reverse();
    values
}
