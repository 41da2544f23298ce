//! From what the person did to what they meant. Each pass takes a list of actions and gives it back with a run of
//! gestures joined into one, or with needless ones dropped.
//!
//! Joining comes before dropping, since a click that does nothing by itself may be a part of a choice. `loops` runs
//! after all of these, once the narration's clauses are known.

mod background_requests;
mod calendars;
mod corrections;
mod counters;
mod denoise;
mod dropdowns;
mod editing;
pub mod loops;
mod notices;
mod pagination;
pub mod refusals;
mod rewrite;
mod split_fields;
mod times;
mod trees;

use crate::{events::RecordedAction, narration::Narration};

pub fn run(actions: Vec<RecordedAction>, narration: &Narration) -> Vec<RecordedAction> {
    let passes = [
        background_requests::forget,
        split_fields::join,
        editing::join,
        times::join,
        dropdowns::join,
        calendars::join,
        counters::join,
        denoise::drop_noise,
        corrections::keep_last_value,
        pagination::drop_page_turns,
        notices::make_optional,
    ];
    let actions = passes.iter().fold(actions, |actions, pass| pass(actions));
    trees::drop_branch_openings(actions, narration)
}
