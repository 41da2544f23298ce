//! Which task a sentence asks for, and with which values, going by the words in which each task was described.
//!
//! Each phrase of a `Description` is a pattern with a slot for each value. `phrase_match` lines a sentence's `tokens` up
//! with one, and `ranking` compares the tasks. A word that is left over is a doubt, since it may change the meaning.

mod description;
mod phrase_match;
mod ranking;
mod tokens;

pub use self::{description::Description, ranking::fits_of};
