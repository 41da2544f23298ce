//! What is known of the tabs and frames.

use std::{
    collections::{HashMap, HashSet},
    time::{Duration, Instant},
};

use mynah_model::{Cause, Dialog, Mode, Size};
use serde_json::Value;

use crate::{
    BrowserEvent, Setup,
    cdp::input::DragData,
    desktop::Desktop,
    network::{Interception, Network},
    renewal::Login,
};

/// The name of the isolated world that the script runs in.
pub const WORLD: &str = "mynah";

#[derive(Default)]
pub struct State {
    /// A tab's number is its place here. Closed tabs stay.
    pub tabs: Vec<TabState>,
    pub frames: HashMap<String, FrameState>,
    /// The tab of each session: those of pages and frames, and those of service workers.
    pub sessions: HashMap<String, usize>,
    pub workers: HashMap<String, usize>,
    pub requests: Interception,
    frames_seen: u64,
    pub(super) downloads: HashMap<String, String>,
    /// In a shared browser, the targets that are Mynah's to drive.
    pub own_targets: Vec<String>,
    /// While a tab is being made: the paused pages that may be it, each with its session.
    pub unclaimed: Option<Vec<(Value, String)>>,
    pub mode: Mode,
    pub taps_pages: bool,
    pub casting: Option<usize>,
    pub cast_size: Size,
    pub desktop: Desktop,
    /// The origins that may have stored something.
    pub visited: HashSet<String>,
    /// It has had a service worker, or a frame from another site, whose storage cannot be found by its origin.
    pub is_spoiled: bool,
    pub login: Option<Login>,
    pub closed: bool,
}

#[derive(Default)]
pub struct TabState {
    /// Also the id of its main frame.
    pub target: String,
    pub session: String,
    pub url: String,
    pub title: String,
    pub closed: bool,
    /// The script is in place. Navigating any sooner crashes the tab.
    pub prepared: bool,
    /// A new document has been asked for and is not yet parsed.
    pub loading: bool,
    pub documents: u64,
    /// How long the latest document took.
    pub load_time: Duration,
    pub(super) navigating: Option<Instant>,
    pub network: Network,
    pub drag: Option<DragData>,
    pub(super) dialog: Option<Dialog>,
    pub(super) page_asked: bool,
    pub(super) cause: Option<Cause>,
}

#[derive(Clone, Default)]
pub struct FrameState {
    pub tab: usize,
    pub session: String,
    pub parent: Option<String>,
    pub url: String,
    pub order: u64,
    /// The id and the unique id of the injected script's context.
    pub context: Option<(i64, String)>,
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl State {
    pub fn new(setup: &Setup) -> Self {
        Self {
            desktop: Desktop::new(&setup.site),
            cast_size: setup.site.viewport.unwrap_or_default(),
            ..Self::default()
        }
    }

    pub(super) fn close_tab(&mut self, tab: usize) -> BrowserEvent {
        self.tabs[tab].closed = true;
        self.frames.retain(|_, frame| frame.tab != tab);
        BrowserEvent::TabClosed { tab }
    }

    pub fn frame(&mut self, id: &str, tab: usize) -> &mut FrameState {
        self.frames_seen += 1;
        let order = self.frames_seen;
        self.frames.entry(id.into()).or_insert_with(|| FrameState { tab, order, ..FrameState::default() })
    }

    /// Takes in `Page.getFrameTree` for a page that was loaded before Mynah came.
    pub(super) fn note_tree(&mut self, tree: &Value, tab: usize) {
        let frame = self.frame(&text(&tree["frame"]["id"]), tab);
        frame.parent = frame.parent.take().or(tree["frame"]["parentId"].as_str().map(Into::into));
        if frame.url.is_empty() {
            frame.url = text(&tree["frame"]["url"]);
        }
        for child in tree["childFrames"].as_array().into_iter().flatten() {
            self.note_tree(child, tab);
        }
    }
}
