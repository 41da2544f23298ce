//! The digest of a coding agent's transcript.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TranscriptSummary {
    pub id: String,
    pub topic: Option<String>,
    pub started: Option<String>,
    pub steps: usize,
    /// By the tool's name.
    pub tool_calls: IndexMap<String, usize>,
    pub errors: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TranscriptStep {
    pub timestamp: Option<String>,
    /// `user`, `assistant`, `tool_call` or `tool_result`.
    pub kind: String,
    pub tool: Option<String>,
    /// Its start.
    pub text: String,
    pub is_error: bool,
}
