//! One step of a plan: an action, its element, its checks, and when it is done.
//!
//! In JSON a step is one flat object. What neither the step nor its action reads is kept in `other`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};

use crate::{Action, ActionKind, Check, Comparison, Target, Traffic, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!remote))]
#[serde(remote = "Self", rename_all = "camelCase")]
pub struct Step {
    pub id: String,
    #[serde(default)]
    pub title: String,
    #[serde(flatten, skip_deserializing)]
    #[cfg_attr(feature = "schema", schemars(!skip_deserializing))]
    pub action: Action,
    #[serde(flatten)]
    pub target: Target,
    #[serde(flatten)]
    pub reveal: Reveal,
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
    /// It is done only if this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub r#if: Option<Check>,
    /// It is skipped if this holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: Option<Check>,
    /// It is done only if the run's values pass this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_if: Option<Comparison>,
    /// In a loop: if its element is not there, the steps do not apply to the row, which is skipped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub or_skip_item: bool,
    /// Among the steps for each line: it makes room for a further line, so the first does without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_second_line: bool,
    /// Where a copy of the file that it downloads is saved. A template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub save_as: Option<String>,
    /// The id of the branch that it is in. It is done only if the run takes that branch.
    #[serde(default, skip_serializing_if = "is_default")]
    pub branch: Option<String>,
    /// What the site makes in answer to it, for later steps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub makes: Vec<Made>,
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
    /// The browser dialogs that the action raises, with their answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialogs: Vec<Dialog>,
    /// What the page asked, in a dialog or above some choices, if the step answers that. The run stops at another question.
    #[serde(default, skip_serializing_if = "is_default")]
    pub question: Option<String>,
    /// In how many sentences the page warned of something when it sent its change. The run stops if there are more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub warnings: Option<usize>,
    /// Messages that look like errors but also appeared in the demonstration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerate: Vec<String>,
    /// The page went on to change by itself, as a filtered list does. The run waits up to this long for that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reacts_ms: Option<u64>,
    /// A picture of the demonstration, as a path in the data folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keyframe: Option<String>,
    /// What it may send to the site.
    #[serde(default, skip_serializing_if = "is_default")]
    pub traffic: Option<Box<Traffic>>,
    /// Fields that this version does not know, or that mean nothing to this action. They are kept.
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

/// Something that is new in each run, such as the number of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Made {
    /// The variable that it fills.
    pub into: String,
    pub from: MadeIn,
    /// Templates for what stands before and after it in the text or the address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum MadeIn {
    /// The path of the file that the step downloads.
    Download,
    Text,
    Address,
}

impl Made {
    /// In plain words, as a template.
    pub fn describe(&self) -> String {
        let Self { into, before, after, .. } = self;
        match self.from {
            MadeIn::Download => format!("Keep the downloaded file as {into}"),
            MadeIn::Text => format!("Keep what the page says in “{before}…{after}” as {into}"),
            MadeIn::Address => format!("Keep what the address has in “{before}…{after}” as {into}"),
        }
    }
}

/// How the person brought the step's element out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reveal {
    /// Elements to point at, in order, when the target is not shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hover: Vec<Target>,
    /// The control that turns the page when the target is not on this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pager: Option<Target>,
    /// A CSS selector for the controls that open the branches of a tree on the way to the target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opener: Option<String>,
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

fn fields_of(action: &Action) -> Map<String, Value> {
    match serde_json::to_value(action) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut step = Self::deserialize(deserializer)?;
        let given = step.other.iter().filter(|(_, value)| !value.is_null());
        let given = given.map(|(name, value)| (name.clone(), value.clone())).collect();
        step.action = serde_json::from_value(Value::Object(given)).map_err(|error| {
            let reason = error.to_string();
            de::Error::custom(match reason.strip_prefix("missing field ") {
                Some(field) => format!("Step {} has no “{}”", step.id, field.trim_matches('`')),
                None => reason,
            })
        })?;
        let read = fields_of(&step.action);
        step.other.retain(|name, _| !read.contains_key(name));
        Ok(step)
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.other.is_empty() {
            return Self::serialize(self, serializer);
        }
        // A field that was given with its default is among the others, and an edit may have set it since.
        let (written, mut step) = (fields_of(&self.action), self.clone());
        step.other.retain(|name, _| !written.contains_key(name));
        Self::serialize(&step, serializer)
    }
}

impl Step {
    pub fn new(action: Action, target: Target) -> Self {
        Self { action, target, ..Self::default() }
    }

    pub fn kind(&self) -> ActionKind {
        self.action.kind()
    }

    /// What its action enters, chooses or opens. A template.
    pub fn value(&self) -> Option<&str> {
        self.action.value().map(String::as_str)
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.assert.iter().chain(&self.also)
    }

    /// The page that it is on, if that may be a frame or a tab.
    pub fn page_elsewhere(&self) -> Option<&crate::FrameRef> {
        self.target.frame.as_ref().filter(|frame| frame.or_tab)
    }

    /// The check that decides whether it is done, with the result that says yes.
    pub fn condition(&self) -> Option<(&Check, bool)> {
        self.r#if.as_ref().map(|check| (check, true)).or(self.unless.as_ref().map(|check| (check, false)))
    }

    /// The variables that it fills.
    pub fn captures(&self) -> impl Iterator<Item = &str> {
        self.action.captures().into_iter().chain(self.makes.iter().map(|made| made.into.as_str()))
    }

    /// Every text in the step that may hold variables, the title aside.
    pub fn templates(&self) -> impl Iterator<Item = &String> {
        let checks = || self.checks().chain(&self.r#if).chain(&self.unless);
        let targets = [&self.target].into_iter().chain(&self.reveal.hover).chain(&self.reveal.pager);
        let dialogs = self.dialogs.iter().flat_map(|dialog| dialog.text.iter().chain([&dialog.message]));
        targets
            .chain(checks().map(|check| &check.target))
            .flat_map(Target::templates)
            .chain(self.action.inner_templates())
            .chain(self.action.value())
            .chain(checks().map(|check| &check.expect))
            .chain(dialogs)
            .chain(self.makes.iter().flat_map(|made| [&made.before, &made.after]))
            .chain(self.only_if.iter().flat_map(|it| [&it.value, &it.with]))
            .chain(&self.save_as)
    }
}
