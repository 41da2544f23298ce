//! Turns a recording into a plan. A pure function: no browser, clock or file is involved.
//!
//! Events become deeds, each with its effects (`deeds`). Passes rewrite the deeds into what the person meant
//! (`tidy`, `choices`). Each remaining deed becomes a step (`steps`) with an aim, variables and a check.

mod aims;
mod checks;
mod choices;
mod deeds;
mod effects;
mod narration;
mod patterns;
mod steps;
mod tidy;
mod titles;
mod typing;
mod variables;

use mynah_model::{Event, PLAN_FORMAT, Plan};

/// The plan that `events` demonstrate. It has no steps if nothing was done.
pub fn learn(name: &str, events: &[Event], said: &str) -> Plan {
    let passes = [
        tidy::drop_chatter,
        typing::join_boxes,
        choices::join_lists,
        choices::join_calendars,
        choices::join_counts,
        tidy::drop_noise,
        tidy::keep_last_word,
        tidy::drop_page_turns,
    ];
    let deeds = passes.iter().fold(deeds::from_events(events), |deeds, pass| pass(deeds));
    let narration = narration::Narration::new(said);
    let deeds = tidy::drop_branch_openings(deeds, &narration);
    let mut variables = variables::Variables::default();
    let steps = steps::from_deeds(&deeds, &narration, &mut variables);
    let (vars, secrets) = variables.finish();
    Plan { format: PLAN_FORMAT, name: name.into(), goal: narration.goal(), vars, secrets, steps, recording: None }
}
