//! A topic: one piece of an agent's work, with its log.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{TranscriptStep, TranscriptSummary};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Topic {
    pub id: String,
    pub description: String,
    /// Milliseconds since 1970.
    pub created_at: i64,
    pub archived: bool,
    pub active: bool,
    pub path: String,
}

/// A line of a topic's log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogLine {
    pub timestamp: String,
    /// The topic's id.
    pub run_id: String,
    pub action: String,
    /// `success`, `error` or `warning`.
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub execution_method: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub data: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicView {
    pub topic: Topic,
    /// The latest lines.
    pub log: Vec<LogLine>,
    pub transcripts: Vec<(TranscriptSummary, Vec<TranscriptStep>)>,
}
