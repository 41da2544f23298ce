//! What the injected script is asked with. Variables are filled in by now.

use mynah_model::{CheckKind, Fingerprint, List, Locator, Point, TypingMode};
use serde::Serialize;

/// The literal parts of a text. Any text may stand between them.
pub type Pattern = Vec<String>;

/// A name under which the script keeps an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    /// The step's own element.
    #[default]
    Target,
    Hovered,
    Drop,
    Option,
    Search,
    Field,
    Readout,
}

/// Which element is meant.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub locators: Vec<Locator>,
    pub keys: Vec<RowPattern>,
    pub print: Option<Box<Fingerprint>>,
    /// The element's name is a value that the user gave.
    pub named: bool,
    /// The user's values in its locators and keys.
    pub values: Vec<String>,
    pub item: Option<Item>,
    /// A selector for the part of the page that it is in.
    pub within: Option<String>,
    /// The elements that it is inside, the outermost first.
    pub inside: Vec<Locator>,
    /// As in a `Target`.
    pub line: Option<usize>,
    /// A hidden element will do.
    pub any_state: bool,
    /// Only an element that appeared after `note_shown` will do.
    pub fresh: bool,
    /// A selector for the controls that opened the way to it in the demonstration.
    pub opener: Option<String>,
    /// The search that it is for. Each keeps its own account of what it has opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Slot>,
}

/// A text that the element's row must hold.
#[derive(Clone, Debug, Serialize)]
pub struct RowPattern {
    pub pattern: Pattern,
    pub column: String,
    pub headings: Vec<String>,
    pub list: String,
    pub respelled: bool,
    pub level: usize,
}

/// The row that a loop is at: the `nth` with this `mark`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub depth: usize,
    /// Counts the items of all loops.
    pub turn: usize,
    pub list: List,
    pub key: String,
    pub mark: String,
    pub nth: usize,
    /// No other row has its `key`.
    pub is_alone: bool,
    pub outer: Option<Box<Item>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    #[default]
    Look,
    Hover,
    Click,
    Keys,
}

/// What an element is wanted for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SeekOptions {
    pub r#use: Use,
    pub slot: Slot,
    pub position: Option<Point>,
    /// How to place the caret, if the element is to be typed in.
    pub caret: Option<TypingMode>,
    /// The action may send what was filled in.
    pub commits: bool,
    /// A check to try before acting.
    pub precheck: Option<CheckQuery>,
    /// What the element is to answer.
    pub question: Option<Question>,
    /// What the page may warn of there.
    pub warnings: Option<Warnings>,
    /// A similar element will do.
    pub heal: bool,
    /// This begins a search.
    pub first: bool,
    pub facts: WantedFacts,
}

/// What the check on changes needs to know of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WantedFacts {
    #[default]
    None,
    Marks,
    /// With the other controls of its form.
    Form,
}

#[derive(Clone, Debug, Serialize)]
pub struct Question {
    /// With this run's values.
    pub text: String,
    /// With any values.
    pub shape: Pattern,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Warnings {
    /// How many sentences the demonstration showed.
    pub shown: usize,
    /// What the page said to an earlier change of the run.
    pub left_over: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckQuery {
    pub kind: CheckKind,
    pub pattern: Pattern,
    pub name: String,
    /// Its element, if not the step's.
    pub query: Option<Query>,
    pub fit: Fit,
    /// The text must begin a sentence.
    pub whole: bool,
    /// The user's values in the pattern, which a rewording must keep.
    pub values: Vec<String>,
}

/// How a field's value is compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    Exact,
    /// The case may differ, and the field may have added punctuation.
    Dressed,
    /// Punctuation and case may differ.
    Masked,
    /// Across several boxes.
    Spread,
    Within,
    /// It is one of the choices that the widget shows.
    Chosen,
}
