//! Plans, recordings and run events, with their validation. No IO; builds for wasm and native.

pub mod address;
mod aim;
mod check;
mod chores;
mod consent;
pub mod date;
mod diff;
mod doubts;
mod edit;
mod library;
mod limits;
mod lists;
mod live;
mod plan;
mod progress;
mod recording;
mod review;
mod run;
mod secrets;
mod sentence;
pub mod template;
mod toolbox;
mod validate;
mod variables;

pub use aim::*;
pub use check::*;
pub use chores::*;
pub use diff::*;
pub use doubts::*;
pub use library::*;
pub use limits::*;
pub use lists::*;
pub use live::*;
pub use plan::*;
pub use progress::*;
pub use recording::*;
pub use review::*;
pub use run::*;
pub use secrets::*;
pub use toolbox::*;
pub use validate::*;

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
