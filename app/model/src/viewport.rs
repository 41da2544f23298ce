//! The messages between the viewport and the browser behind it. Pictures travel as binary JPEG.

use serde::{Deserialize, Serialize};

use crate::{Button, Filter, Listing};

pub const VIEWPORT_WIDTH: u32 = 1440;
pub const VIEWPORT_HEIGHT: u32 = 900;

/// Samples a second of the narration, as it is sent and stored.
pub const NARRATION_RATE: u32 = 16_000;

/// The first byte of a binary message to the server says what the rest is.
pub mod chunk {
    /// 16-bit little-endian mono samples.
    pub const AUDIO: u8 = 1;
    pub const VIDEO: u8 = 2;
    /// The content of the file last announced by `ViewerInput::File`.
    pub const FILE: u8 = 3;
}

/// The bits are CDP's: Alt 1, Control 2, Meta 4, Shift 8.
pub type Modifiers = u8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewerInput {
    Mouse {
        phase: MousePhase,
        x: f64,
        y: f64,
        button: Option<Button>,
        clicks: u8,
        modifiers: Modifiers,
    },
    Wheel {
        x: f64,
        y: f64,
        dx: f64,
        dy: f64,
        modifiers: Modifiers,
    },
    Key {
        down: bool,
        key: String,
        code: String,
        modifiers: Modifiers,
    },
    /// Text that an input method is still composing.
    Compose {
        text: String,
    },
    Text {
        text: String,
    },
    Paste {
        text: String,
    },
    Navigate {
        url: String,
    },
    Back,
    Forward,
    Reload,
    NewTab,
    SwitchTab {
        tab: usize,
    },
    CloseTab {
        tab: usize,
    },
    /// Announces the next file for an open file chooser.
    File {
        name: String,
    },
    /// Answers the open `Prompt`; `None` cancels it.
    Answer {
        value: Option<String>,
    },
    /// The next click points at an element, and does not reach the page. `None` calls that off.
    Point {
        pointing: Option<Pointing>,
    },
    Remark {
        remark: Remark,
    },
    /// All of the narration that has been written so far.
    Said {
        text: String,
    },
    /// Asks for `ViewerUpdate::Flushed` once all that was sent before has been stored.
    Flush,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MousePhase {
    Move,
    Down,
    Up,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewerUpdate {
    View(Box<View>),
    Copied { text: String },
    Problem { message: String },
    Flushed,
}

/// Everything that the viewport shows around the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub tabs: Vec<TabInfo>,
    pub active: usize,
    pub prompt: Option<Prompt>,
    pub recording: bool,
    /// The person acts in the browser's own window, so the app has no picture of it.
    #[serde(default, rename = "hasWindow")]
    pub has_window: bool,
    #[serde(default)]
    pub pointing: Option<Pointing>,
    /// The titles of the steps so far.
    pub steps: Vec<String>,
    /// How many loops each of them is inside, and how many loops are open.
    #[serde(default)]
    pub depths: Vec<usize>,
    #[serde(default, rename = "openLoops")]
    pub open_loops: usize,
    /// The list that was last pointed at.
    #[serde(default)]
    pub listing: Option<Listing>,
    /// What the person has set for the recording, so that a page that is loaded again shows it.
    #[serde(default)]
    pub filters: Vec<Filter>,
    #[serde(default, rename = "isListening")]
    pub is_listening: bool,
    #[serde(default)]
    pub said: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TabInfo {
    pub tab: usize,
    pub title: String,
    pub url: String,
}

/// Something that the browser would draw outside the page, so the picture lacks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Prompt {
    /// The answer is the index of an option.
    Select {
        label: String,
        options: Vec<PromptOption>,
    },
    /// `input` is the type of a date, time or colour field.
    Value {
        label: String,
        input: String,
        value: String,
    },
    Dialog {
        dialog: String,
        message: String,
        value: String,
    },
    Files {
        multiple: bool,
    },
    Permission {
        name: String,
        origin: String,
    },
    /// The answer is written `USER:PASSWORD`.
    SignIn {
        origin: String,
        #[serde(rename = "isAgain")]
        is_again: bool,
    },
    Notice {
        message: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PromptOption {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
    #[serde(default)]
    pub group: String,
}

/// What an element is pointed at for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "purpose", rename_all = "camelCase")]
pub enum Pointing {
    /// A step is to act on it.
    Target,
    /// A run is to check that it shows the same.
    Check,
    /// A run is to read its text, or one of its attributes.
    Text,
    Attribute {
        name: String,
    },
    /// A run is to read every row of its list.
    List,
    /// The steps that follow are for every row of its list.
    Each,
    /// It shows more of the list that was last pointed at.
    Pager,
}

/// What a person tells Mynah by a button while recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "remark", rename_all = "camelCase")]
pub enum Remark {
    EndLoop,
    /// All those for the list that was last pointed at.
    Filters {
        filters: Vec<Filter>,
    },
    Listen,
    StopListening,
}

/// How the injected script treats input.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Mode {
    /// A person acts through the viewport.
    pub person: bool,
    pub pointing: Option<Pointing>,
}

/// The demo shop, in any browser that Mynah launches.
pub const DEMO_HOST: &str = "demo.localhost";

/// A file that was handed to a page while teaching is kept in a folder of its own. People know it by its name.
pub fn without_upload_folder(path: &str) -> &str {
    match path.rsplitn(4, ['/', '\\']).collect::<Vec<_>>()[..] {
        [name, _, "uploads", _] if !path.contains('\n') => name,
        _ => path,
    }
}
