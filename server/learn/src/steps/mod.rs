//! From recorded actions to the steps of a plan, one for one.
//!
//! `builder` goes through them in order. For each, `actions` picks the step's action, `target_builder` says how to find
//! its element again, `checks` says how to tell that it worked, and `preconditions` what must hold for it to mean the
//! same. All of them share the `variables`, so a value that was typed early is recognised wherever it shows up later.

mod actions;
mod builder;
mod checks;
mod fill;
mod made;
mod named_parts;
mod open_loops;
mod partly_named;
pub mod patterns;
mod pointed_check;
mod preconditions;
mod row_finder;
mod target_builder;
mod text_role;
mod variables;

pub use self::{
    builder::build,
    target_builder::TargetBuilder,
    text_role::TextRole,
    variables::{Variables, name_from},
};
