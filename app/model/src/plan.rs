//! The plan: what a user reads and edits, and what a run follows.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

use crate::{Aim, Check, Day, List, Vars, is_default};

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
    /// Variables whose default is a date, counted from the day of the run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dates: BTreeMap<String, Day>,
    /// The path of a WAV file that the page's microphone plays. A template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub microphone: Option<String>,
    /// It was imported, and nobody has yet allowed it to run recipes or to send files of its own choosing.
    #[serde(default, rename = "needsConsent", skip_serializing_if = "is_default")]
    pub needs_consent: bool,
    pub steps: Vec<Step>,
    /// The recording that it was learned from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recording: Option<String>,
    /// What its reader should know about how it was learned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub id: String,
    #[serde(default)]
    pub title: String,
    pub action: Action,
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<String>,
    #[serde(flatten)]
    pub aim: Aim,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assert: Option<Check>,
    /// Further checks, all of which must pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also: Vec<Check>,
    #[serde(default, rename = "voice_snippet", skip_serializing_if = "is_default")]
    pub voice_snippet: Option<String>,
    /// Why it is done. A template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intent: Option<String>,
    /// When it began in the recording, in milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<u64>,
    /// The recording that it was learned from, if not the plan's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recording: Option<String>,
    /// How many loops it is inside. A loop has the steps after it that are deeper than it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: usize,
    /// What `each` goes through.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list: Option<List>,
    /// It is done only if this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub r#if: Option<Check>,
    /// It is skipped if this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: Option<Check>,
    /// The attribute that `extract` reads in place of the text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute: Option<String>,
    /// Kept in the plan, and never done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// Skipped when its element is not there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Tabs are numbered from 0 in the order in which they open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tab: usize,
    /// How long to look for the element.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeout_ms: Option<u64>,
    #[serde(flatten)]
    pub pointer: Pointer,
    #[serde(default, skip_serializing_if = "is_default")]
    pub typing: Typing,
    /// Where a drag ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Drop>,
    /// The list of a `select` that is not a native one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picker: Option<Picker>,
    /// How a `date` is written, as in `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub date_format: Option<String>,
    /// `adjust` presses arrow keys on its element, and does not click it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_keys: bool,
    /// Where the result of `adjust` or `date` is shown, if not in the element itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub readout: Option<Aim>,
    /// The inputs of a `recipe`. Templates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: BTreeMap<String, String>,
    /// The variable that `extract` or `recipe` fills.
    #[serde(default, skip_serializing_if = "is_default")]
    pub into: Option<String>,
    /// Elements to point at, in order, when the target is not shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hover: Vec<Aim>,
    /// The control that turns the page when the target is not on this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pager: Option<Aim>,
    /// A CSS selector for the controls that open the branches of a tree on the way to the target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opener: Option<String>,
    /// The browser dialogs that the action raises, with their answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// What the page's own dialog asked, if the click answers one. The run stops if it asks about something else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub question: Option<String>,
    /// `check` selects a row, and the run stops if another row is selected already.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alone: bool,
    /// `check` selects all of a table, and the run stops unless that is one row, with this text if it is not empty.
    #[serde(skip_serializing_if = "is_default")]
    pub sole_row: Option<String>,
    /// Messages that look like errors but also appeared in the demonstration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerate: Vec<String>,
    /// The page went on to change by itself, as a filtered list does. The run waits up to this long for that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reacts_ms: Option<u64>,
    /// A picture of the demonstration, as a path in the data folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keyframe: Option<String>,
    /// Fields that this version does not know. They are kept.
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Navigate,
    Back,
    Forward,
    Reload,
    CloseTab,
    #[default]
    Click,
    Hover,
    Drag,
    Scroll,
    Wheel,
    /// Selects the text in `value`, or without one all of the element's text.
    Highlight,
    Fill,
    Press,
    Select,
    Check,
    Date,
    Adjust,
    Upload,
    Extract,
    /// Plain words, for Computer Use to carry out.
    Instruct,
    /// Nothing is done, and the checks must pass.
    Expect,
    /// Reads each row of a list, and does the steps inside it for that row.
    Each,
    /// Starts capturing what the page plays.
    Listen,
    StopListening,
    /// Calls the recipe that `value` names.
    Recipe,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Pointer {
    #[serde(skip_serializing_if = "is_default")]
    pub button: Button,
    #[serde(skip_serializing_if = "is_default")]
    pub double: bool,
    /// Any of `Alt`, `Control`, `Meta` and `Shift`.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<String>,
    /// Where in the element, as fractions of its box. The middle if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<Point>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Typing {
    #[serde(skip_serializing_if = "is_default")]
    pub mode: TypingMode,
    /// The field reformats what is typed, so punctuation and case may differ afterwards.
    #[serde(skip_serializing_if = "is_default")]
    pub masked: bool,
    /// The field does not keep the text, as when it becomes a tag.
    #[serde(skip_serializing_if = "is_default")]
    pub transient: bool,
    /// The field must still hold the text at the next click or key.
    #[serde(skip_serializing_if = "is_default")]
    pub kept: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TypingMode {
    #[default]
    Replace,
    Append,
    Prepend,
    /// At the caret, wherever the last step left it.
    Insert,
    /// Across boxes that pass the focus on.
    Spread,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Drop {
    #[serde(flatten)]
    pub aim: Aim,
    pub position: Option<Point>,
    /// The way there, for drawing, as fractions of the dragged element's box.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Picker {
    pub option: Aim,
    /// What was typed to narrow the list.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: Option<String>,
    /// Where it was typed, if not in the step's own element.
    #[serde(skip_serializing_if = "is_default")]
    pub search: Option<Aim>,
    /// The key that enters a typed value which the list does not offer.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`. Any, if it is empty.
    pub kind: String,
    pub message: String,
    pub accept: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
}

impl Step {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.assert.iter().chain(&self.also)
    }

    /// The check that decides whether it is done, with the result that says yes.
    pub fn condition(&self) -> Option<(&Check, bool)> {
        self.r#if.as_ref().map(|check| (check, true)).or(self.unless.as_ref().map(|check| (check, false)))
    }

    /// The variables that it fills.
    pub fn captures(&self) -> impl Iterator<Item = &str> {
        self.list.iter().flat_map(|list| &list.fields).map(|field| field.name.as_str()).chain(self.into.as_deref())
    }

    /// Every text in the step that may hold variables, the title aside.
    pub fn templates(&self) -> impl Iterator<Item = &String> {
        let picker = self.picker.iter().flat_map(|picker| picker.search.iter().chain([&picker.option]));
        let others = self.hover.iter().chain(&self.pager).chain(&self.readout).chain(self.to.iter().map(|to| &to.aim));
        let checks = || self.checks().chain(&self.r#if).chain(&self.unless);
        let filters = self.list.iter().flat_map(|list| &list.filters).map(|filter| &filter.value);
        let aims = [&self.aim].into_iter().chain(picker).chain(others).chain(checks().map(|check| &check.aim));
        let dialogs = self.dialogs.iter().flat_map(|dialog| dialog.text.iter().chain([&dialog.message]));
        aims.flat_map(Aim::templates)
            .chain(&self.value)
            .chain(checks().map(|check| &check.expect))
            .chain(dialogs)
            .chain(filters)
            .chain(self.params.values())
    }

    /// The title, or something to show when a hand-written step has none. A template.
    pub fn heading(&self) -> String {
        match (self.title.as_str(), &self.aim.target) {
            ("", _) if self.action == Action::Instruct => self.value.clone().unwrap_or_default(),
            ("", _)
                if matches!(
                    self.action,
                    Action::Each | Action::Expect | Action::Listen | Action::StopListening | Action::Recipe
                ) =>
            {
                self.sentence()
            }
            ("", Some(_)) => format!("{:?} {}", self.action, self.aim.describe()),
            ("", None) => format!("{:?}", self.action),
            (title, _) => title.into(),
        }
    }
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
    pub name: String,
    pub goal: String,
    pub steps: usize,
    /// Milliseconds since 1970.
    pub updated_at: i64,
    pub last_run: Option<crate::RunStatus>,
}
