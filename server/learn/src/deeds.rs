//! A deed: one thing that the person did, with what followed it.

use mynah_model::{Cause, Family, FrameRef, Point, Pointer, Probe, Remark, TypingMode, Watched};

use crate::{effects::Effects, loops::Loop, narration::words, typing::Typed};

#[derive(Clone, Debug)]
pub struct Deed {
    /// When its first gesture was made.
    pub began: u64,
    /// When its last gesture ended.
    pub at: u64,
    /// Numbered as in the plan.
    pub tab: usize,
    pub frame: Option<FrameRef>,
    /// The tab's address at the time.
    pub url: String,
    pub target: Option<Probe>,
    pub kind: Kind,
    pub effects: Effects,
    /// The control that turned the pages on the way to the target.
    pub pager: Option<Probe>,
    /// A selector for the controls that opened branches on the way.
    pub opener: Option<String>,
    /// The keys that were held for the click that made it.
    pub held: Vec<String>,
    /// A run can go on without it.
    pub is_incidental: bool,
    /// How many loops it is inside.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Open(String),
    Travel(Cause),
    CloseTab,
    Click(Pointer),
    Drag {
        position: Point,
        to: Box<Probe>,
        to_position: Point,
        path: Vec<Point>,
    },
    /// As in the recording's event.
    Highlight {
        text: String,
        caret: TypingMode,
    },
    Type(Typed),
    Choose {
        label: String,
        list: Option<Box<List>>,
    },
    /// A double click on an option of a native list.
    Activate(String),
    Toggle(bool),
    Key {
        key: String,
        option: Option<Box<Probe>>,
    },
    Upload(Vec<String>),
    Copy {
        text: String,
        whole: String,
    },
    Wheel {
        position: Point,
        delta: Point,
    },
    Scroll(String),
    /// The person pointed at an element whose attribute a run is to read.
    Attribute {
        name: String,
        value: String,
    },
    Each(Box<Loop>),
    Remark(Remark),
    /// The person pointed at what a run is to check.
    Expect {
        shown: Box<Probe>,
        text: String,
    },
    Date {
        value: String,
        format: &'static str,
        field: Option<Box<Probe>>,
    },
    Adjust {
        value: String,
        readout: Option<Box<Probe>>,
        by_keys: bool,
    },
}

/// A list that the page draws itself.
#[derive(Clone, Debug)]
pub struct List {
    pub option: Probe,
    pub typed: Option<String>,
    pub search: Option<Probe>,
    /// The opener showed the choice afterwards.
    pub shown: bool,
    /// The key that took the typed text, and may take one that is not in the list.
    pub key: Option<String>,
}

impl Deed {
    pub fn is_on(&self, probe: &Probe) -> bool {
        self.target.as_ref().is_some_and(|target| target.is_same(probe))
    }

    pub fn shares_target(&self, other: &Deed) -> bool {
        other.target.as_ref().is_some_and(|target| self.is_on(target))
    }

    pub fn clicked(&self) -> Option<&Probe> {
        self.target.as_ref().filter(|_| matches!(self.kind, Kind::Click(_)))
    }

    pub fn key(&self) -> Option<&str> {
        if let Kind::Key { key, .. } = &self.kind { Some(key) } else { None }
    }

    pub fn typed(&self) -> Option<&Typed> {
        if let Kind::Type(typed) = &self.kind { Some(typed) } else { None }
    }

    pub fn family(&self) -> Family {
        self.target.as_ref().map_or(Family::Plain, |target| target.fingerprint.family)
    }

    /// What such a button copies cannot be read from the page, so a run pastes it as the person did.
    pub fn is_copy_button(&self) -> bool {
        self.clicked().is_some_and(|button| {
            [&button.fingerprint.name, &button.fingerprint.icon].iter().any(|text| words(text).contains(&"copy".into()))
        })
    }

    /// A choice that the page acted on and then took out of the list, as in one that adds items.
    pub fn springs_back(&self) -> bool {
        let (Kind::Choose { label, list: None }, Some(list)) = (&self.kind, &self.target) else { return false };
        let is_reset = |seen: &Watched| seen.element == list.element && seen.visible && seen.value != *label;
        let has_reset = self.effects.states().any(|state| state.changed && state.watched.iter().any(is_reset));
        has_reset && !label.contains('\n') && self.effects.urls.is_empty()
    }

    pub fn absorb(&mut self, later: Deed) {
        self.at = later.at;
        self.effects.absorb(later.effects);
    }
}
