//! What a person is shown in order to judge a plan: its recording, its revisions, a dry run, and proposals.

use serde::{Deserialize, Serialize};

use crate::{Plan, RecordingSummary, Word};

/// Left, top, width and height, as fractions of a picture.
pub type Outline = [f64; 4];

/// A picture in the data folder, perhaps with an element marked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub picture: String,
    pub outline: Option<Outline>,
}

/// A recording on its one clock, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub recording: RecordingSummary,
    pub duration: u64,
    pub audio_at: u64,
    pub video_at: u64,
    pub keyframes: Vec<(u64, String)>,
    pub words: Vec<Word>,
    pub marks: Vec<Mark>,
}

/// One gesture or change of page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub at: u64,
    pub label: String,
    pub outline: Option<Outline>,
}

impl Timeline {
    pub fn keyframe_at(&self, time: u64) -> Option<&str> {
        let taken = self.keyframes.partition_point(|(at, _)| *at <= time);
        self.keyframes.get(taken.saturating_sub(1)).map(|(_, picture)| picture.as_str())
    }

    /// The page just before the step that began at `time`, with that step's element.
    pub fn before(&self, time: u64) -> Option<Shot> {
        let outline = self.marks.iter().find(|mark| mark.at >= time).and_then(|mark| mark.outline);
        Some(Shot { picture: self.keyframe_at(time)?.into(), outline })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub revision: u32,
    /// Where it came from.
    pub note: String,
    /// Milliseconds since 1970.
    pub saved_at: i64,
}

/// What a dry run made of one locator or check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rehearsed {
    pub step_id: String,
    pub subject: String,
    /// `None` if it could not be tried.
    pub ok: Option<bool>,
    /// It is one of several locators, so the step may work without it.
    pub is_spare: bool,
    pub details: String,
}

/// What a run healed, waiting for a yes or a no.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub run_id: String,
    pub heals: Vec<Heal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Heal {
    pub title: String,
    pub evidence: Vec<String>,
    pub before: Option<Shot>,
    pub after: Option<Shot>,
    /// Nothing was healed: the run only showed what the step sends.
    #[serde(default)]
    pub is_lesson: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanFormat {
    #[default]
    Json,
    /// A flow of Chrome DevTools' Recorder.
    Recorder,
    Playwright,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exported {
    pub file_name: String,
    pub content: String,
    /// What the format could not express.
    pub losses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub plan: Plan,
    /// What a plan could not express.
    pub losses: Vec<String>,
}
