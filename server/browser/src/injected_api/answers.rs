//! What the injected script answers with.

use mynah_model::{Facts, Fingerprint, Locator, Outline, Pager, Point};
use serde::Deserialize;
use serde_json::{Map, Value};

/// What one look for an element found. `tried` has the number of hits of each locator, and `quiet_ms` is how long the
/// page has rested.
#[derive(Debug, Deserialize)]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Sighting {
    Ready(Box<Element>),
    /// The page has emptied the fields of these steps.
    Wiped {
        steps: Vec<String>,
    },
    Missing {
        quiet_ms: f64,
        row_found: bool,
        tried: Vec<usize>,
    },
    Ambiguous {
        seen: String,
        quiet_ms: f64,
        tried: Vec<usize>,
    },
    /// It is there, but using it would mean something else than was shown.
    Refused {
        seen: String,
        quiet_ms: f64,
    },
    /// It is covered or disabled.
    Blocked {
        seen: String,
        #[serde(default, rename = "isCovered")]
        is_covered: bool,
    },
}

#[derive(Debug, Deserialize)]
pub struct Element {
    pub point: Option<Point>,
    pub kind: FieldKind,
    /// The precheck passes.
    pub already: bool,
    pub focused: bool,
    pub checked: bool,
    pub readonly: bool,
    pub rich: bool,
    pub value: String,
    pub errors: Vec<String>,
    pub healed: Option<Healed>,
    pub facts: Option<Facts>,
    pub tried: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    Select,
    /// A date, a colour or the like, which the browser's own picker sets.
    Picked,
    File,
    Text,
    Other,
}

/// An element that was found by similarity, as it is now.
#[derive(Debug, Deserialize)]
pub struct Healed {
    pub evidence: String,
    pub outline: Option<Outline>,
    pub fingerprint: Fingerprint,
    pub locators: Vec<Locator>,
}

/// Where to click to get an element out from under what covers it.
#[derive(Debug, Deserialize)]
pub struct WayOut {
    pub point: Point,
    /// That of the button. Empty for the background beside a picker.
    pub name: String,
}

/// A move that may bring an element out.
#[derive(Debug, Deserialize)]
pub struct Opening {
    /// `click` or `hover`.
    pub by: String,
    pub note: String,
    pub point: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputOutcome {
    /// None has arrived.
    Waiting,
    Landed,
    Blocked,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum OptionPick {
    Refused { problem: String },
    Picked { picked: String },
}

#[derive(Debug, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum CalendarMove {
    Refused { problem: String },
    Click { point: Point, is_day: bool, was_picked: bool },
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub ok: bool,
    pub found: String,
    /// The element has left the page.
    pub gone: bool,
    /// Why something that differs was taken for what was expected.
    pub evidence: Option<String>,
}

/// Text on the page that may report an error. It is `sure` if its words and its place both say so.
#[derive(Debug, Deserialize)]
pub struct Complaint {
    pub text: String,
    pub sure: bool,
    pub placed: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListReading {
    pub entries: Vec<Entry>,
    pub missing_column: Option<String>,
    pub is_unreadable: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FoundPager {
    #[serde(flatten)]
    pub pager: Pager,
    /// More than its words show that it is one.
    pub is_proven: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RowCount {
    /// There are at least this many rows from here on.
    pub least: usize,
    /// It numbers the rows that are shown, and so counts what a filter has left.
    pub is_range: bool,
    pub text: String,
}

/// Which rows of a list have an element, in a state in which it can be used.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RowControls {
    pub own: bool,
    pub others: bool,
    /// The loop's row is on the page.
    pub is_there: bool,
}

/// A row of a list.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Entry {
    pub values: Vec<String>,
    /// The same for rows that cannot be told apart.
    pub mark: String,
    /// Those in its links, its forms and its attributes.
    pub ids: Vec<String>,
    /// Its texts and its ids.
    pub content: String,
    /// Its place in the whole list, if the page says.
    pub index: String,
}

impl Entry {
    pub fn key(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }
}

/// What a model has pressed.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Press {
    /// Why the press was swallowed.
    pub refusal: Option<String>,
    /// It may be the step's element.
    pub is_target: bool,
    pub healed: Option<Healed>,
}

/// A frame's elements as an agent reads them.
#[derive(Debug, Deserialize)]
pub struct Snapshot {
    pub lines: Vec<Map<String, Value>>,
    /// The number for the next new id.
    pub next: u64,
}

/// Where a frame shows secrets.
#[derive(Deserialize)]
pub struct SecretBoxes {
    /// The frame's own.
    pub width: f64,
    /// Left, top, right and bottom.
    pub boxes: Vec<[f64; 4]>,
}

#[derive(Deserialize)]
pub struct FrameBox {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
}
