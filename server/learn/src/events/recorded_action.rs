//! One thing that the person did, with what followed it. The passes rewrite a list of these, and each one that is left
//! becomes a step.

use mynah_model::{Cause, ElementSnapshot, Family, FrameRef, Point, Pointer, Remark, TypingMode, Watched};

use super::{effects::Effects, recorded_loop::RecordedLoop, text_edit::TextEdit};
use crate::{text::has_word, vocabulary::english};

#[derive(Clone, Debug)]
pub struct RecordedAction {
    /// When its first gesture was made.
    pub began: u64,
    /// When its last gesture ended.
    pub at: u64,
    /// Numbered as in the plan.
    pub tab: usize,
    pub frame: Option<FrameRef>,
    /// The tab's address at the time.
    pub url: String,
    pub target: Option<ElementSnapshot>,
    pub kind: RecordedKind,
    pub effects: Effects,
    /// The control that turned the pages on the way to the target.
    pub pager: Option<ElementSnapshot>,
    /// A selector for the controls that opened branches on the way.
    pub opener: Option<String>,
    /// The keys that were held for the click that made it.
    pub modifiers: Vec<String>,
    /// A run can go on without it.
    pub is_optional: bool,
    /// How many loops it is inside.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum RecordedKind {
    Open(String),
    /// Back, forward or reload.
    History(Cause),
    CloseTab,
    Click(Pointer),
    Drag {
        position: Point,
        to: Box<ElementSnapshot>,
        to_position: Point,
        path: Vec<Point>,
    },
    /// As in the recording's event.
    Highlight {
        text: String,
        caret: TypingMode,
    },
    Type(TextEdit),
    Choose {
        label: String,
        /// `None` for a native select.
        dropdown: Option<Box<Dropdown>>,
    },
    /// A double click on an option of a native list.
    Activate(String),
    Toggle(bool),
    Key {
        key: String,
        option: Option<Box<ElementSnapshot>>,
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
    Each(Box<RecordedLoop>),
    Remark(Remark),
    /// The person pointed at what a run is to check.
    Expect {
        shown: Box<ElementSnapshot>,
        text: String,
    },
    Date {
        value: String,
        format: &'static str,
        field: Option<Box<ElementSnapshot>>,
    },
    Adjust {
        value: String,
        readout: Option<Box<ElementSnapshot>>,
        by_keys: bool,
    },
}

/// A list that the page draws itself.
#[derive(Clone, Debug)]
pub struct Dropdown {
    pub option: ElementSnapshot,
    /// For a value with parts: a selector for the list of each.
    pub columns: Vec<String>,
    /// What was typed to narrow the list.
    pub typed: Option<String>,
    /// Where it was typed, if not in the opener.
    pub search: Option<ElementSnapshot>,
    /// The opener showed the choice afterwards.
    pub shown: bool,
    /// The key that took the typed text, and may take one that is not in the list.
    pub key: Option<String>,
}

impl RecordedAction {
    pub fn is_on(&self, snapshot: &ElementSnapshot) -> bool {
        self.target.as_ref().is_some_and(|target| target.is_same(snapshot))
    }

    pub fn shares_target(&self, other: &RecordedAction) -> bool {
        other.target.as_ref().is_some_and(|target| self.is_on(target))
    }

    pub fn clicked(&self) -> Option<&ElementSnapshot> {
        self.target.as_ref().filter(|_| matches!(self.kind, RecordedKind::Click(_)))
    }

    pub fn key(&self) -> Option<&str> {
        if let RecordedKind::Key { key, .. } = &self.kind { Some(key) } else { None }
    }

    pub fn edit(&self) -> Option<&TextEdit> {
        if let RecordedKind::Type(edit) = &self.kind { Some(edit) } else { None }
    }

    pub fn is_navigation_key(&self) -> bool {
        self.key().is_some_and(|key| key.starts_with("Arrow") || matches!(key, "Home" | "End" | "PageUp" | "PageDown"))
    }

    pub fn loop_mut(&mut self) -> Option<&mut RecordedLoop> {
        if let RecordedKind::Each(each) = &mut self.kind { Some(each) } else { None }
    }

    /// Whether the actions after it are inside its loop.
    pub fn opens_loop(&self) -> bool {
        matches!(&self.kind, RecordedKind::Each(each) if !each.only_reads)
    }

    /// Whether it typed at an `earlier` highlight, and left the rest of a longer text as it was.
    /// Any other field is given its whole text.
    pub fn types_at(&self, earlier: &RecordedAction) -> bool {
        let (Some(edit), Some(field)) = (self.edit(), &self.target) else { return false };
        let RecordedKind::Highlight { text, caret } = &earlier.kind else { return false };
        let edited = match caret {
            TypingMode::Append => format!("{text}{}", edit.keys),
            TypingMode::Prepend => format!("{}{text}", edit.keys),
            _ => edit.keys.clone(),
        };
        let is_in_lines = edit.before.trim().contains('\n') && edit.before.replacen(text, &edited, 1) == edit.value;
        earlier.is_on(field) && !text.is_empty() && (field.rich || is_in_lines)
    }

    pub fn family(&self) -> Family {
        self.target.as_ref().map_or(Family::Plain, |target| target.fingerprint.family)
    }

    /// What such a button copies cannot be read from the page, so a run pastes it as the person did.
    pub fn is_copy_button(&self) -> bool {
        self.clicked().is_some_and(|button| {
            [&button.fingerprint.name, &button.fingerprint.icon].iter().any(|text| has_word(text, english::COPY))
        })
    }

    /// A choice that the page acted on and then took out of the list, as in one that adds items.
    pub fn resets_itself(&self) -> bool {
        let (RecordedKind::Choose { label, dropdown: None }, Some(list)) = (&self.kind, &self.target) else {
            return false;
        };
        let is_reset = |seen: &Watched| seen.element == list.element && seen.visible && seen.value != *label;
        let has_reset = self.effects.states().any(|state| state.changed && state.watched.iter().any(is_reset));
        has_reset && !label.contains('\n') && self.effects.urls.is_empty()
    }

    /// Takes in a later action that turned out to be a part of this one.
    pub fn absorb(&mut self, later: RecordedAction) {
        self.at = later.at;
        self.effects.absorb(later.effects);
    }
}
