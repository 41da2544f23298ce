//! What is kept of a demonstration. A plan can be learned again from its events alone.

mod element;
mod event;
mod state;

use serde::{Deserialize, Serialize};

pub use self::{element::*, event::*, state::*};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordingSummary {
    pub id: String,
    /// The name for its plan.
    pub name: String,
    /// The narration, if it was given as text.
    pub said: String,
    /// Milliseconds since 1970.
    pub started_at: i64,
    /// Paths in the data folder.
    pub audio: Option<String>,
    pub video: Option<String>,
}

/// Work on a plan that goes on after it was saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
pub enum Progress {
    /// The speech model, in bytes.
    Downloading {
        done: u64,
        total: u64,
    },
    Listening,
    AskingGemini,
}

/// A word of the narration, with its times in milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    pub start: u64,
    pub end: u64,
}
