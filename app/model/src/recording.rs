//! What is kept of a demonstration. A plan can be learned again from these events alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Dialog, Fingerprint, FrameRef, Listing, Locator, Point, Pointer, Pointing, Remark, Twins, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Milliseconds since the recording began.
    #[serde(default)]
    pub at: u64,
    #[serde(default)]
    pub tab: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<FrameRef>,
    #[serde(flatten)]
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Happening {
    /// A button went down. The click or drag is told when it comes up.
    Press,
    Click {
        target: Box<Probe>,
        #[serde(flatten)]
        pointer: Pointer,
    },
    /// The last two clicks were a double click.
    Double,
    /// The last click selected this text in its element, or all of it if empty.
    Highlight {
        text: String,
        /// `append` or `prepend` if it only put the caret after or before that text.
        #[serde(default)]
        caret: crate::TypingMode,
        /// How many lines below that the caret was.
        #[serde(default)]
        lines: u8,
    },
    Drag {
        target: Box<Probe>,
        position: Point,
        to: Box<Probe>,
        to_position: Point,
        path: Vec<Point>,
    },
    Input(Input),
    /// A pick in a native select.
    Choose {
        target: Box<Probe>,
        labels: Vec<String>,
    },
    Toggle {
        target: Box<Probe>,
        checked: bool,
    },
    /// A key that types no text. `option` is the highlighted entry of an open list.
    Key {
        key: String,
        target: Option<Box<Probe>>,
        option: Option<Box<Probe>>,
    },
    /// `chosen` is true if the last gesture opened the file chooser.
    Upload {
        target: Option<Box<Probe>>,
        paths: Vec<String>,
        #[serde(default)]
        chosen: bool,
    },
    /// `text` was copied out of `whole`, the target's text.
    Copy {
        target: Box<Probe>,
        text: String,
        whole: String,
    },
    /// The wheel turned over something that does not scroll, such as a map.
    Wheel {
        target: Box<Probe>,
        position: Point,
        delta: Point,
    },
    /// A box of text was scrolled to its `top` or `bottom`.
    Scroll {
        target: Box<Probe>,
        edge: String,
    },
    /// The person pointed at an element, which showed `text`.
    Pointed {
        #[serde(flatten)]
        pointing: Pointing,
        target: Box<Probe>,
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        listing: Option<Box<Listing>>,
    },
    Remark(Remark),
    /// A still copy of the frame's document, as a path in the data folder. `None` if it was too large.
    Page {
        file: Option<String>,
    },
    Navigate {
        url: String,
        cause: Cause,
    },
    TabOpened {
        opener: Option<usize>,
    },
    TabClosed,
    Dialog(Dialog),
    Download {
        name: String,
    },
    /// The site answered a request that can change something. `took_ms` ago it was sent.
    Request {
        url: String,
        status: u16,
        took_ms: u64,
    },
    State(State),
    Keyframe {
        file: String,
    },
    /// The `audio` or `video` file starts here.
    MediaStarted {
        kind: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    /// The tab was already there.
    Start,
    AddressBar,
    Back,
    Forward,
    Reload,
    Page,
}

/// A field while it is being edited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub target: Box<Probe>,
    pub before: String,
    pub value: String,
    /// The characters that were entered, less those taken back.
    pub typed: String,
    /// The earlier text was selected or deleted.
    pub replaced: bool,
    pub pasted: Option<String>,
    /// For a password, in place of all the above: a number that is the same for equal values.
    pub secret: Option<usize>,
}

/// An element as it was just before an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Probe {
    /// Tells documents apart.
    pub document: String,
    /// Tells elements of one document apart.
    pub element: u64,
    /// How many gestures this document had seen, counting this one.
    pub turn: u64,
    /// The turn after which the element was first visible.
    pub shown_turn: u64,
    pub fingerprint: Fingerprint,
    /// Locators that found it on the live page, best first.
    pub locators: Vec<Locator>,
    pub text: String,
    pub value: String,
    pub column: String,
    pub xpath: String,
    /// Left, top, width and height in the frame's viewport.
    pub r#box: [f64; 4],
    /// The width and height of that viewport.
    pub view: Option<Point>,
    /// The `element` numbers of its ancestors.
    pub ancestors: Vec<u64>,
    pub rows: Vec<Row>,
    /// How many other elements look like it and could have been chosen instead.
    pub alike: usize,
    /// Pointing at these, in order, made it appear.
    pub hover: Vec<Probe>,
    /// Its name is an order, such as Save, and not the name of something.
    pub command: bool,
    /// For the end of a drag: a selector for the place in the list, whatever is in it.
    pub place: Option<String>,
    /// It looks as if it can be clicked, whatever its role.
    pub clickable: bool,
    pub readonly: bool,
    pub rich: bool,
    /// An unseen field through which a code editor takes keys.
    pub conduit: bool,
    /// It is in a notice about cookies.
    pub consent: bool,
    /// It is in a layer that floats above the page.
    pub floating: bool,
    /// If it turns the pages of a list: the shape of that list's rows.
    pub pages_over: Option<String>,
    /// If it is a day in a calendar: that day, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// If it is a button in a dialog that only asks: the question.
    #[serde(skip_serializing_if = "is_default")]
    pub question: String,
    /// If it is a box that selects a table's row: how many other rows were selected.
    #[serde(skip_serializing_if = "is_default")]
    pub others_selected: Option<usize>,
    /// If it is a box that selects all of a table, and that had one row: the row's texts.
    #[serde(skip_serializing_if = "is_default")]
    pub sole_row: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// 0 for the innermost.
    pub level: usize,
    pub shape: String,
    /// How many rows its list has.
    pub count: usize,
    pub cells: Vec<Cell>,
    /// The words that its neighbours all have.
    pub common: Vec<String>,
    /// The element says something else in each row, so its words are data.
    pub varied: bool,
    /// From the row to the element.
    pub css: String,
    pub twins: Option<Twins>,
    #[serde(skip_serializing_if = "is_default")]
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub text: String,
    pub column: String,
    /// No other row has this text.
    pub unique: bool,
    /// It is the label of a control, not data.
    pub control: bool,
    /// It is in the element itself.
    pub own: bool,
}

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
    pub target: Probe,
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

/// A word of the narration, with its times in milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    pub start: u64,
    pub end: u64,
}

impl Happening {
    /// The element of a gesture.
    pub fn target(&self) -> Option<&Probe> {
        match self {
            Self::Click { target, .. }
            | Self::Drag { target, .. }
            | Self::Input(Input { target, .. })
            | Self::Choose { target, .. }
            | Self::Toggle { target, .. }
            | Self::Copy { target, .. }
            | Self::Wheel { target, .. }
            | Self::Scroll { target, .. }
            | Self::Pointed { target, .. } => Some(target),
            Self::Key { target, .. } | Self::Upload { target, .. } => target.as_deref(),
            _ => None,
        }
    }
}

impl Probe {
    pub fn is_same(&self, other: &Probe) -> bool {
        self.document == other.document && self.element == other.element
    }

    /// Whether this element appeared only after the gesture on `earlier`.
    pub fn was_revealed_since(&self, earlier: &Probe) -> bool {
        self.document == earlier.document && self.shown_turn >= earlier.turn
    }

    pub fn attr(&self, name: &str) -> &str {
        self.fingerprint.attrs.get(name).map_or("", String::as_str)
    }
}
