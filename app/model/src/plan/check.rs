//! What must be true after a step.

use serde::{Deserialize, Serialize};

use crate::{Locator, Target, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Check {
    pub kind: CheckKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: String,
    /// The attribute's name.
    #[serde(default, alias = "attribute", skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeout_ms: Option<u64>,
    /// The text must begin where a sentence of the page does, so that “No payment sent” is not “Payment sent”.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole: bool,
    /// The element to look at, if it is not the step's own.
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum CheckKind {
    Visible,
    Hidden,
    VisibleText,
    Url,
    Attribute,
    Value,
    Checked,
    Download,
    Request,
    TabOpened,
    TabClosed,
    Changed,
    Loaded,
    NoError,
    Sound,
}

impl CheckKind {
    /// Whether it looks at the state of a field.
    pub fn reads_back(self) -> bool {
        matches!(self, Self::Value | Self::Checked)
    }
}

impl Check {
    pub fn new(kind: CheckKind, expect: impl Into<String>) -> Self {
        Self {
            kind,
            expect: expect.into(),
            name: String::new(),
            timeout_ms: None,
            whole: false,
            target: Target::default(),
        }
    }

    pub fn on(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// In plain words, as a template.
    pub fn describe(&self) -> String {
        let Self { expect, name, .. } = self;
        let is_term = self.target.fingerprint.as_ref().is_some_and(|print| print.content);
        let subject = match &self.target.locator {
            Some(Locator::Label { value }) if is_term => format!("“{value}”"),
            Some(_) => self.target.describe(),
            None => "it".into(),
        };
        match self.kind {
            CheckKind::Visible if self.target.locator.is_none() && !expect.is_empty() => format!("“{expect}” is shown"),
            CheckKind::Visible => format!("{subject} is shown"),
            CheckKind::Hidden => format!("{subject} goes away"),
            CheckKind::VisibleText => format!("the page says “{expect}”"),
            CheckKind::Url => format!("the address has “{expect}”"),
            CheckKind::Attribute => format!("{subject} has {name}=“{expect}”"),
            CheckKind::Value if matches!(self.target.locator, Some(Locator::Xpath { .. })) => {
                format!("the page shows “{expect}” in its place")
            }
            CheckKind::Value => format!("{subject} shows “{expect}”"),
            CheckKind::Checked if crate::template::names(expect).next().is_some() => {
                format!("{subject} is set to {expect}")
            }
            CheckKind::Checked if crate::Tick::state(expect) == Some(false) => format!("{subject} is off"),
            CheckKind::Checked => format!("{subject} is on"),
            CheckKind::Download => "a file is downloaded".into(),
            CheckKind::Request => format!("the site accepts a change sent to “{expect}”"),
            CheckKind::TabOpened => "a new tab opens".into(),
            CheckKind::TabClosed => "the tab closes".into(),
            CheckKind::Changed => "the page responds, with no error".into(),
            CheckKind::Sound => "sound was played".into(),
            CheckKind::Loaded => "the page loads".into(),
            CheckKind::NoError => "the page takes it and shows no error".into(),
        }
    }
}
