//! Plans, recordings and run events, with their validation. No IO; builds for wasm and native.

#[cfg(not(target_family = "wasm"))]
pub mod address;
mod batch;
mod change;
mod compare;
pub mod date;
mod error;
mod job;
mod limits;
mod memory;
pub mod number;
mod plan;
mod recipe;
mod recording;
mod review;
mod run;
mod schedule;
mod scripts;
mod secrets;
mod spelling;
pub mod template;
mod topic;
mod transcript;
mod viewport;

pub use self::{
    batch::*, change::*, compare::*, error::*, job::*, limits::*, memory::*, plan::*, recipe::*, recording::*,
    review::*, run::*, schedule::*, scripts::*, secrets::*, spelling::*, topic::*, transcript::*, viewport::*,
};

/// Variable names with their values, in the order of first use.
pub type Vars = indexmap::IndexMap<String, String>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// `text` on one line, cut to `limit` characters.
pub fn shorten(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}
