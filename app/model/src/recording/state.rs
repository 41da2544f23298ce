//! What the page did after a gesture.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ElementSnapshot, is_default};

/// The page after a change, and how it differs from the state before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub url: String,
    pub title: String,
    /// Role and name of the first interactive elements.
    pub controls: Vec<(String, String)>,
    /// This is the first look at a new document.
    pub fresh: bool,
    /// Something was shown, hidden or moved, with or without words.
    pub changed: bool,
    /// Anything in the document was altered, if only a class.
    pub mutated: bool,
    pub appeared: Vec<Shown>,
    pub vanished: Vec<String>,
    pub fields: Vec<FieldChange>,
    /// The elements of the last few gestures.
    pub watched: Vec<Watched>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    pub text: String,
    pub kind: ShownKind,
    /// The pointer had moved on, so this may be a hint rather than a result.
    pub hovered: bool,
    /// The text of the row that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub row: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ShownKind {
    Message,
    Error,
    Heading,
    Control,
    #[default]
    Text,
}

/// A field, or a number on the page, that took a new value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldChange {
    pub target: ElementSnapshot,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Watched {
    pub document: String,
    pub element: u64,
    pub visible: bool,
    pub value: String,
    /// The texts in the widget around it.
    pub around: Vec<String>,
    /// State attributes that differ from before the gesture.
    pub attrs: BTreeMap<String, String>,
    /// The new state of a switch that shows it only by its look or its words.
    #[serde(skip_serializing_if = "is_default")]
    pub switched: Option<bool>,
    /// A calendar's day that was picked before the gesture, and is no longer.
    #[serde(skip_serializing_if = "is_default")]
    pub unpicked: bool,
}
