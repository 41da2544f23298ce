//! What an element is wanted for, which decides how it is looked for and how it is readied.

use std::time::Duration;

use mynah_browser::injected_api::{SeekOptions, Slot, Use};
use mynah_model::{Point, TypingMode};

#[derive(Clone, Default)]
pub struct Purpose {
    pub seek: SeekOptions,
    pub may_be_hidden: bool,
    /// Only an element that has just appeared will do.
    pub must_be_fresh: bool,
    /// For a glance, which neither scrolls nor turns pages.
    pub timeout: Option<Duration>,
}

impl Purpose {
    pub fn to(r#use: Use) -> Self {
        Self { seek: SeekOptions { r#use, ..SeekOptions::default() }, ..Self::default() }
    }

    pub fn kept_as(mut self, slot: Slot) -> Self {
        self.seek.slot = slot;
        self
    }

    pub fn at(mut self, position: Option<Point>) -> Self {
        self.seek.position = position;
        self
    }

    pub fn with_caret(mut self, caret: TypingMode) -> Self {
        self.seek.caret = Some(caret);
        self
    }

    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Whether it is the step's own element that is wanted.
    pub fn is_own(&self) -> bool {
        self.seek.slot == Slot::Target
    }
}
