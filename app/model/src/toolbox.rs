//! Recipes, topics and transcripts, and the choice of a tool for a sentence.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Vars;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    #[default]
    ChromeJs,
    Python,
    Shell,
    Plan,
}

impl Runtime {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ChromeJs => "chrome-js",
            Self::Python => "python",
            Self::Shell => "shell",
            Self::Plan => "plan",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecipeInput {
    #[serde(rename = "type")]
    pub kind: String,
    pub required: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(default)]
    pub description: String,
}

impl RecipeInput {
    /// What a person typed, as a value of this input's type if it is one.
    pub fn value_of(&self, text: &str) -> Value {
        let is_json = matches!(self.kind.as_str(), "number" | "boolean" | "array" | "object");
        serde_json::from_str(text).ok().filter(|_| is_json).unwrap_or_else(|| text.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecipeInfo {
    pub name: String,
    pub description: String,
    pub use_cases: Vec<String>,
    pub runtime: Runtime,
    pub is_workflow: bool,
    pub version: String,
    pub inputs: IndexMap<String, RecipeInput>,
    /// `project`, `user` or `example`.
    pub source: String,
    /// Its folder, unless it is an example.
    pub path: Option<String>,
    /// Why it cannot be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecipeRun {
    pub ok: bool,
    /// The start of its result, or its error.
    pub output: String,
    /// Milliseconds since 1970.
    pub started_at: i64,
    pub duration_ms: u64,
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicView {
    pub topic: Topic,
    /// The latest lines.
    pub log: Vec<LogLine>,
    pub transcripts: Vec<(TranscriptSummary, Vec<TranscriptStep>)>,
}

/// A plan or a recipe that a sentence may mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fit {
    pub name: String,
    pub is_recipe: bool,
    pub values: Vars,
    /// The variables that the sentence says nothing of, with the values that they keep.
    pub defaults: Vars,
    pub confidence: f64,
    /// Why a person should say yes first.
    pub doubt: Option<String>,
}
