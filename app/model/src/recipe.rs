//! Recipes, and the choice of a plan or a recipe for a sentence.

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
    #[serde(default)]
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
    /// What its result holds, as its author describes it.
    #[serde(default)]
    pub outputs: IndexMap<String, Value>,
    #[serde(default)]
    pub output_targets: Vec<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// `project`, `user` or `example`.
    pub source: String,
    /// Its folder, unless it is an example.
    pub path: Option<String>,
    /// For the runtime `plan`: the name of the plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// Why it cannot be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecipeRun {
    pub ok: bool,
    /// Its result, or its error.
    pub output: String,
    /// Milliseconds since 1970.
    pub started_at: i64,
    pub duration_ms: u64,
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
