//! How an action uses the mouse and the keyboard.

use serde::{Deserialize, Serialize};

use crate::{Target, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(default)]
pub struct Pointer {
    #[serde(skip_serializing_if = "is_default")]
    pub button: Button,
    #[serde(skip_serializing_if = "is_default")]
    pub double: bool,
    /// How long the button is held down, for a long press.
    #[serde(rename = "holdMs", skip_serializing_if = "is_default")]
    pub hold_ms: u64,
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
    /// If the field is a list, the text is an option's hidden value, and only failing that its label.
    #[serde(rename = "byValue", skip_serializing_if = "is_default")]
    pub by_value: bool,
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
    pub target: Target,
    pub position: Option<Point>,
    /// The way there, for drawing, as fractions of the dragged element's box.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Picker {
    pub option: Target,
    /// What was typed to narrow the list.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: Option<String>,
    /// Where it was typed, if not in the step's own element.
    #[serde(skip_serializing_if = "is_default")]
    pub search: Option<Target>,
    /// For a value with parts, such as a time: a CSS selector for the list of each part.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// The key that enters a typed value which the list does not offer.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<String>,
}
