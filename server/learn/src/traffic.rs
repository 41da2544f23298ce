//! Gives each step of a new plan what it may send. The judging is all in `mynah_changes`.

use mynah_changes::{Inputs, ShownStep};
use mynah_model::{Check, CheckKind, ElementSnapshot, Event, EventKind, MadeIn, RequestLog, Step, Traffic, Vars};

use crate::events::{RecordedAction, RecordedKind};

/// `None` for a recording of a release that kept no requests, or one that was cut off.
/// What the `refused` ones among the `shown` actions sent is left out.
pub fn log_of(events: &[Event], shown: &[RecordedAction], refused: &[RecordedAction]) -> Option<RequestLog> {
    let in_event =
        |event: &Event| if let EventKind::Requests(log) = &event.what { Some((**log).clone()) } else { None };
    let mut log = events.iter().rev().find_map(in_event)?;
    for press in refused {
        let end = shown.iter().map(|action| action.began).find(|began| *began > press.at).unwrap_or(u64::MAX);
        log.requests.retain(|request| !(press.began..end).contains(&request.at));
    }
    Some(log)
}

/// `steps` and `actions` go one for one. `values` are the demonstrated ones.
pub fn add(steps: &mut [Step], actions: &[RecordedAction], log: &RequestLog, values: &Vars, secrets: &[String]) {
    let gesture_on = |element: &ElementSnapshot| {
        log.gestures.iter().find(|gesture| gesture.document == element.document && gesture.turn == element.turn)
    };
    let shown = steps.iter().zip(actions).map(|(step, action)| {
        let gesture = action.target.as_ref().and_then(gesture_on);
        let mut facts = gesture.map(|gesture| gesture.facts.clone());
        if let (RecordedKind::Choose { dropdown: Some(dropdown), .. }, Some(facts)) = (&action.kind, &mut facts) {
            let option = gesture_on(&dropdown.option).filter(|option| Some(option.turn) != gesture.map(|own| own.turn));
            option.into_iter().for_each(|option| facts.add_option(&option.facts));
        }
        let began = gesture.map_or(action.began, |gesture| gesture.at.min(action.began));
        let mut shown = ShownStep::new(step, Inputs { facts, ..Inputs::of(step, values, secrets) }, (began, action.at));
        shown.is_code = action.edit().is_some_and(|edit| edit.is_code);
        shown
    });
    let learned = mynah_changes::learn(shown.collect(), log);
    let files = steps.iter().flat_map(|step| &step.makes).filter(|made| made.from == MadeIn::Download);
    let files: Vec<_> = files.map(|made| made.into.clone()).collect();
    for (step, mut traffic) in steps.iter_mut().zip(learned) {
        // A download has other content each time, under the same name.
        traffic.entered.take_if(|_| files.iter().any(|file| step.uses(file)));
        set(step, traffic);
    }
}

/// A check for a request is needless beside a change, and would wait for a tracker where there is none.
fn set(step: &mut Step, traffic: Traffic) {
    let waits_for_draft = traffic.changes.is_empty() && traffic.chatter.iter().any(|chatter| chatter.is_draft);
    if !waits_for_draft && step.checks().any(|check| check.kind == CheckKind::Request) {
        step.set_checks(step.checks().filter(|check| check.kind != CheckKind::Request).cloned().collect());
        step.assert.get_or_insert(Check::new(CheckKind::NoError, ""));
    }
    // A warning matters to the step that sends. One before it may be what makes the warning go.
    step.warnings.take_if(|_| traffic.changes.is_empty());
    step.traffic = Some(Box::new(traffic));
}
