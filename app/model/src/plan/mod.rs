//! The plan: what a user reads and edits, and what a run follows.

mod action;
mod branch;
mod browser;
mod check;
mod confidence;
mod consent;
mod day;
mod diff;
mod edit;
mod input;
mod lines;
mod list;
mod remember;
mod rules;
mod setting;
mod step;
mod target;
mod title;
mod validate;
mod variables;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

pub use self::{
    action::*, branch::*, browser::*, check::*, confidence::*, day::*, diff::*, input::*, lines::*, list::*, rules::*,
    setting::*, step::*, target::*, validate::*,
};
use crate::{Vars, is_default};

pub const PLAN_FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Plan {
    pub format: u32,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub goal: String,
    #[serde(default, deserialize_with = "scalars_as_text")]
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, Scalar>"))]
    pub vars: Vars,
    #[serde(default)]
    pub secrets: Vec<String>,
    /// The secrets that are one-time codes. Each is given as an `otpauth://` address, or else is asked for at its step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub codes: Vec<String>,
    /// Variables whose default is a date, counted from the day of the run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dates: BTreeMap<String, Day>,
    /// By variable: how it gets its value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: BTreeMap<String, VarRule>,
    /// A template. A run for which it gives a text that was done before does nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remember: Option<String>,
    /// The variable, or the column, that makes one run of a sheet's rows with the same value. Each of those rows is a line.
    #[serde(default, rename = "groupBy", skip_serializing_if = "is_default")]
    pub group_by: Option<String>,
    /// The path of a WAV file that the page's microphone plays. A template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub microphone: Option<String>,
    /// The browser profile in which it was taught. The app offers that for its runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub browser: BrowserSettings,
    /// It was imported, and nobody has yet allowed it to run recipes or to send files of its own choosing.
    #[serde(default, rename = "needsConsent", skip_serializing_if = "is_default")]
    pub needs_consent: bool,
    pub steps: Vec<Step>,
    /// When the steps that name a branch are done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub branches: Vec<Branch>,
    /// The recording that it was learned from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recording: Option<String>,
    /// What its reader should know about how it was learned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
}

#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes what `scalars_as_text` reads")]
enum Scalar {
    Text(String),
    Number(f64),
    Flag(bool),
}

fn scalars_as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vars, D::Error> {
    let as_text = |(name, value)| match value {
        Value::String(text) => Ok((name, text)),
        Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
        _ => Err(D::Error::custom(format!("the variable “{name}” must be text or a number"))),
    };
    IndexMap::<String, Value>::deserialize(deserializer)?.into_iter().map(as_text).collect()
}

/// A line in the library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanSummary {
    /// The goal with the demonstrated values, if it has variables.
    #[serde(default, skip_serializing_if = "is_default")]
    pub example: Option<String>,
    pub name: String,
    pub goal: String,
    pub steps: usize,
    /// Milliseconds since 1970.
    pub updated_at: i64,
    pub last_run: Option<crate::RunStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPlan {
    pub plan: Plan,
    /// Counts the saves, from 1.
    pub revision: u32,
}
