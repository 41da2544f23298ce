//! Turns a recording into a plan. A pure function: no browser, clock or file is involved.
//!
//! Events become deeds, each with its effects (`reader`). Passes rewrite the deeds into what the person meant
//! (`tidy`, `editing`, `options`, `choices`). Each remaining deed becomes a step (`steps`) with an aim, variables and a check.
//! The narration's `clauses` are placed on those steps (`align`), and the steps are built again with its `wishes`.

mod aims;
mod align;
mod checks;
mod choices;
mod clauses;
mod deeds;
mod editing;
mod effects;
mod loops;
mod narration;
mod options;
mod patterns;
mod pointed;
mod premises;
mod reader;
pub mod refine;
mod sentences;
mod sounds;
mod splice;
mod steps;
mod tidy;
mod typing;
mod variables;
mod wishes;

use mynah_model::{Event, PLAN_FORMAT, Plan, Vars, Word};

use crate::{narration::Narration, wishes::Wishes};
pub use crate::{
    pointed::{OtherValue, retarget},
    sentences::{Description, fits_of},
    splice::splice,
};

/// The plan that `events` demonstrate. It has no steps if nothing was done.
/// The narration was `said` in writing, or `heard` on the recording's clock.
pub fn learn(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Plan {
    learn_knowing(name, events, (said, heard), &Vars::new())
}

/// The same plan with a loop, if the same steps were done for one row after another.
pub fn learn_as_loop(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Option<Plan> {
    let mut deeds = deeds_of(events, (said, heard));
    let is_free = deeds.iter().all(|deed| !matches!(deed.kind, deeds::Kind::Each(_)));
    (is_free && loops::begin_repeated(&mut deeds)).then(|| narrated_plan(name, deeds, (said, heard), &Vars::new()))
}

/// `known` are variables that the plan has already.
fn learn_knowing(name: &str, events: &[Event], (said, heard): (&str, &[Word]), known: &Vars) -> Plan {
    narrated_plan(name, deeds_of(events, (said, heard)), (said, heard), known)
}

fn deeds_of(events: &[Event], (said, heard): (&str, &[Word])) -> Vec<deeds::Deed> {
    let passes = [
        tidy::drop_chatter,
        typing::join_boxes,
        editing::join_edits,
        options::join_lists,
        choices::join_calendars,
        choices::join_counts,
        tidy::drop_noise,
        tidy::keep_last_word,
        tidy::drop_page_turns,
    ];
    let deeds = passes.iter().fold(reader::from_events(events), |deeds, pass| pass(deeds));
    tidy::drop_branch_openings(deeds, &Narration::new(said, heard))
}

fn narrated_plan(name: &str, mut deeds: Vec<deeds::Deed>, (said, heard): (&str, &[Word]), known: &Vars) -> Plan {
    let (mut narration, clauses) =
        (Narration::new(said, heard), [clauses::of_writing(said), clauses::of_speech(heard)]);
    let unplaced = loops::begin_spoken(&mut deeds, clauses.iter().flatten());
    let note = |clause: &&clauses::Clause| {
        format!("“{}” changed nothing: no step is in a row of a list.", clause.text.trim_end_matches([',', '.']))
    };
    let notes: Vec<_> = unplaced.iter().map(note).collect();
    loops::begin_for_first(&mut deeds, &narration);
    let mut deeds = loops::nest(deeds);
    let draft = plan_of(name, &deeds, &narration, Vec::new(), known);

    let wishes = Wishes::read(clauses, &draft, &deeds);
    narration.pointed_out.clone_from(&wishes.named);
    for index in wishes.optional.iter().chain(&wishes.mistakes) {
        deeds[*index].is_incidental = true;
    }
    let mut plan = plan_of(name, &deeds, &narration, wishes.called.clone(), known);
    wishes.grant(&mut plan);
    plan.notes.extend(notes);
    plan
}

fn plan_of(
    name: &str,
    deeds: &[deeds::Deed],
    narration: &Narration,
    called: Vec<(String, String)>,
    known: &Vars,
) -> Plan {
    let mut variables = variables::Variables::knowing(known);
    variables.called = called;
    let steps = steps::from_deeds(deeds, narration, &mut variables);
    let (vars, secrets) = variables.finish();
    Plan { format: PLAN_FORMAT, name: name.into(), goal: narration.goal(), vars, secrets, steps, ..Plan::default() }
}
