//! What the person said, in writing or aloud. It has two uses.
//!
//! `Narration` tells which of the page's texts they named, and those become variables. And its `clauses` are placed on
//! the steps (`alignment`), where some ask for more, such as a check or a variable's name (`Directives`).

mod alignment;
pub mod clauses;
mod directives;
mod mentions;
mod phonetics;

pub use self::{directives::Directives, mentions::Narration};
