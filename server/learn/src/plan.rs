//! From a recording to a plan, by way of every stage.
//!
//! The steps are built twice. The narration is aligned with the titles of a draft, and what it asks for, such as a name
//! for a variable, goes into the second build.

use mynah_model::{Event, PLAN_FORMAT, Plan, RequestLog, Vars, Word};

use crate::{
    events::{self, RecordedAction},
    narration::{Directives, Narration, clauses},
    passes::{self, loops},
    steps::{self, Variables},
    traffic,
};

/// The plan that `events` demonstrate. It has no steps if nothing was done.
/// The narration was `said` in writing, or `heard` on the recording's clock.
pub fn learn(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Plan {
    learn_with_variables(name, events, said, heard, &Vars::new())
}

/// The same plan with a loop, if the same steps were done for one row after another.
pub fn learn_as_loop(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Option<Plan> {
    let mut actions = intended_actions(events, said, heard);
    let is_repeated = !loops::has_loop(&actions) && loops::begin_repeated(&mut actions);
    is_repeated.then(|| narrated_plan(name, actions, events, said, heard, &Vars::new()))
}

/// `known` are variables that the plan has already.
pub fn learn_with_variables(name: &str, events: &[Event], said: &str, heard: &[Word], known: &Vars) -> Plan {
    narrated_plan(name, intended_actions(events, said, heard), events, said, heard, known)
}

fn intended_actions(events: &[Event], said: &str, heard: &[Word]) -> Vec<RecordedAction> {
    passes::run(events::read(events), &Narration::new(said, heard))
}

fn narrated_plan(
    name: &str,
    mut actions: Vec<RecordedAction>,
    events: &[Event],
    said: &str,
    heard: &[Word],
    known: &Vars,
) -> Plan {
    let mut narration = Narration::new(said, heard);
    let clauses = [clauses::of_writing(said), clauses::of_speech(heard)];
    let unplaced = loops::begin_spoken(&mut actions, clauses.iter().flatten());
    let notes: Vec<_> = unplaced.iter().map(|clause| clause.ignored_because("no step is in a row of a list")).collect();
    loops::begin_for_first(&mut actions, &narration);
    let mut actions = loops::nest(actions);
    let draft = build(name, &actions, None, &narration, Variables::new(known, &[]));

    let directives = Directives::read(clauses, &draft, &actions);
    narration.implied.clone_from(&directives.named);
    for index in directives.optional.iter().chain(&directives.mistakes) {
        actions[*index].is_optional = true;
    }
    let mut plan =
        build(name, &actions, traffic::log_of(events), &narration, Variables::new(known, &directives.variable_names));
    directives.apply(&mut plan);
    plan.notes.extend(notes);
    plan
}

fn build(
    name: &str,
    actions: &[RecordedAction],
    log: Option<&RequestLog>,
    narration: &Narration,
    mut variables: Variables,
) -> Plan {
    let mut steps = steps::build(actions, narration, &mut variables);
    let values = variables.demonstrated();
    let (vars, secrets) = variables.finish();
    log.into_iter().for_each(|log| traffic::add(&mut steps, actions, log, &values, &secrets));
    Plan { format: PLAN_FORMAT, name: name.into(), goal: narration.goal(), vars, secrets, steps, ..Plan::default() }
}
