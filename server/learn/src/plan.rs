//! From a recording to a plan, by way of every stage.
//!
//! The steps are built twice. The narration is aligned with the titles of a draft, and what it asks for, such as a name
//! for a variable, goes into the second build.

use mynah_model::{Event, PLAN_FORMAT, Plan, RequestLog, Vars, Word};

use crate::{
    access, account,
    events::{self, RecordedAction},
    instructions::{self, Days},
    narration::{Directives, Narration, clauses},
    passes::{self, loops, refusals},
    sign_in,
    steps::{self, Variables},
    traffic,
};

/// A recording, with the narration that was `said` in writing or `heard` on its clock.
#[derive(Clone, Copy)]
pub struct Demonstration<'a> {
    pub events: &'a [Event],
    pub said: &'a str,
    pub heard: &'a [Word],
}

/// What the person meant to do.
struct Intent {
    actions: Vec<RecordedAction>,
    /// Without the requests of attempts that were refused.
    log: Option<RequestLog>,
    notes: Vec<String>,
}

/// The plan that `events` demonstrate. It has no steps if nothing was done.
pub fn learn(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Plan {
    Demonstration { events, said, heard }.plan(name, &Vars::new(), &[])
}

/// The same plan with a loop, if the same steps were done for one row after another.
pub fn learn_as_loop(name: &str, events: &[Event], said: &str, heard: &[Word]) -> Option<Plan> {
    let shown = Demonstration { events, said, heard };
    let mut intent = shown.intent();
    let is_repeated = !loops::has_loop(&intent.actions) && loops::begin_repeated(&mut intent.actions);
    is_repeated.then(|| shown.narrated_plan(name, intent, &Vars::new(), &[]))
}

impl Demonstration<'_> {
    /// `known` are variables that the plan has already, and `varying` texts of the page that are to be variables.
    pub(crate) fn plan(self, name: &str, known: &Vars, varying: &[String]) -> Plan {
        self.narrated_plan(name, self.intent(), known, varying)
    }

    pub(crate) fn narration(self) -> Narration {
        Narration::new(self.said, self.heard)
    }

    fn intent(self) -> Intent {
        let shown = events::read(self.events);
        let (actions, refused) = refusals::drop_refused(passes::run(shown.clone(), &self.narration()));
        let notes = account::left_out(&shown, &actions, &refused);
        Intent { actions, log: traffic::log_of(self.events, &shown, &refused), notes }
    }

    fn narrated_plan(self, name: &str, intent: Intent, known: &Vars, varying: &[String]) -> Plan {
        let Intent { mut actions, log, mut notes } = intent;
        let mut narration = self.narration();
        let mut clauses = [clauses::of_writing(self.said), clauses::of_speech(self.heard)];
        instructions::mark_lines(clauses.iter_mut().flatten(), &actions);
        let days = Days::new(self.events, &narration);
        let unplaced = loops::begin_spoken(&mut actions, clauses.iter().flatten());
        notes.extend(unplaced.iter().map(|clause| clause.ignored_because("no step is in a row of a list")));
        loops::begin_for_end(&mut actions, &narration);
        let mut actions = loops::nest(actions);

        let draft = build(name, &actions, None, &narration, Variables::new(known, &[]));
        let directives = Directives::read(&clauses, &draft, &actions);
        narration.implied = [&directives.named, varying, &days.clicked_in(&actions)].concat();
        for index in directives.optional.iter().chain(&directives.mistakes) {
            actions[*index].is_optional = true;
        }
        let noun = |value: &String| Some((value.clone(), narration.name_for(value)?.to_owned()));
        let variables = Variables::new(known, &directives.variable_names)
            .with_nouns(draft.vars.values().filter_map(noun).collect());
        let mut plan = build(name, &actions, log.as_ref(), &narration, variables);
        directives.apply(&mut plan);
        sign_in::mark(&mut plan, &actions);
        access::add(&mut plan, self.events, &actions);
        instructions::follow(&mut plan, clauses.iter().flatten(), &days, &actions);
        plan.notes.extend(notes);
        plan
    }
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
