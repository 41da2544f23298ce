//! The events of a recording: gestures, and what the browser and the page did.

use serde::{Deserialize, Serialize};

use crate::{
    Dialog, ElementSnapshot, FrameRef, Listing, Point, Pointer, Pointing, Remark, RequestLog, State, is_default,
};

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
    pub what: EventKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EventKind {
    /// A button went down. The click or drag is told when it comes up.
    Press,
    Click {
        target: Box<ElementSnapshot>,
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
        target: Box<ElementSnapshot>,
        position: Point,
        to: Box<ElementSnapshot>,
        to_position: Point,
        path: Vec<Point>,
    },
    Input(Input),
    /// A pick in a native select.
    Choose {
        target: Box<ElementSnapshot>,
        labels: Vec<String>,
    },
    Toggle {
        target: Box<ElementSnapshot>,
        checked: bool,
    },
    /// A key that types no text. `option` is the highlighted entry of an open list.
    Key {
        key: String,
        target: Option<Box<ElementSnapshot>>,
        option: Option<Box<ElementSnapshot>>,
    },
    /// `chosen` is true if the last gesture opened the file chooser.
    Upload {
        target: Option<Box<ElementSnapshot>>,
        paths: Vec<String>,
        #[serde(default)]
        chosen: bool,
    },
    /// `text` was copied out of `whole`, the target's text.
    Copy {
        target: Box<ElementSnapshot>,
        text: String,
        whole: String,
    },
    /// The wheel turned over something that does not scroll, such as a map.
    Wheel {
        target: Box<ElementSnapshot>,
        position: Point,
        delta: Point,
    },
    /// A box of text was scrolled to its `top` or `bottom`.
    Scroll {
        target: Box<ElementSnapshot>,
        edge: String,
    },
    /// The person pointed at an element, which showed `text`.
    Pointed {
        #[serde(flatten)]
        pointing: Pointing,
        target: Box<ElementSnapshot>,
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
    /// What was sent during the whole recording. It is written once, at the end.
    Requests(Box<RequestLog>),
    State(State),
    Keyframe {
        file: String,
    },
    /// The day on which it was made, as `YYYY-MM-DD`.
    Today {
        date: String,
    },
    /// The browser's settings so far. Its sign-ins have no password.
    Browser(Box<crate::BrowserSettings>),
    /// The browser profile in which it was made.
    Profile {
        name: String,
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
    pub target: Box<ElementSnapshot>,
    pub before: String,
    pub value: String,
    /// The characters that were entered, less those taken back.
    pub typed: String,
    /// The earlier text was selected or deleted.
    pub replaced: bool,
    pub pasted: Option<String>,
    /// For a password, in place of all the above: a number that is the same for equal values.
    pub secret: Option<usize>,
    /// That secret is a one-time code.
    #[serde(rename = "isCode", skip_serializing_if = "is_default")]
    pub is_code: bool,
}

impl EventKind {
    /// The element of a gesture.
    pub fn target(&self) -> Option<&ElementSnapshot> {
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
