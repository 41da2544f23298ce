//! Putting newly recorded steps into a plan.
//!
//! They are learned with the plan's variables at hand, then given ids, depths, tabs and names that fit their place.

use std::{collections::HashMap, ops::Range};

use mynah_model::{ActionKind, Event, Plan};

use crate::plan::learn_with_variables;

/// `plan` with the steps that `events` demonstrate in place of those in `replaced`. `recording` is the events' id.
pub fn splice(plan: &Plan, replaced: Range<usize>, events: &[Event], said: &str, recording: &str) -> Plan {
    let end = replaced.end.min(plan.steps.len());
    let start = replaced.start.min(end);
    let mut new = learn_with_variables(&plan.name, events, said, &[], &plan.vars);
    // The recording opens with the page that the earlier steps lead to.
    if start > 0 && new.steps.first().is_some_and(|step| step.kind() == ActionKind::Navigate) {
        let chatter = new.steps.remove(0).traffic.map(|traffic| traffic.chatter).unwrap_or_default();
        new.steps
            .iter_mut()
            .find_map(|step| step.traffic.as_mut())
            .into_iter()
            .for_each(|first| first.chatter.extend(chatter.clone()));
    }
    let tab = plan.steps.get(start).or(plan.steps.last()).map_or(0, |step| step.tab);
    let depth = plan.steps.get(start).map_or(0, |step| step.depth);
    let last_tab = plan.steps[..start].iter().map(|step| step.tab).fold(tab, usize::max);
    let mut merged = plan.clone();
    merged.steps.drain(start..end);
    merged.drop_unused_variables();

    let added = new.inputs().chain(new.captured_names()).filter(|name| !plan.vars.contains_key(*name));
    let added: Vec<_> =
        added.filter(|name| !plan.secrets.iter().any(|secret| secret == name)).map(String::from).collect();
    for name in added {
        let free = merged.free_name(&name);
        if free != name {
            new.rename_variable(&name, &new.free_name(&free)).ok();
        }
    }
    let ids: HashMap<_, _> = new.steps.iter().map(|step| step.id.clone()).zip(plan.free_ids()).collect();
    for (step, id) in new.steps.iter_mut().zip(plan.free_ids()) {
        step.traffic
            .iter_mut()
            .for_each(|traffic| traffic.rename_steps(|old| ids.get(old).cloned().unwrap_or_default()));
        (step.depth, step.target.item) = (depth + step.depth, step.target.item.map(|item| depth + item));
        (step.id, step.recording) = (id, Some(recording.into()));
        step.tab = if step.tab == 0 { tab } else { last_tab + step.tab };
    }
    merged.vars.extend(new.vars);
    new.secrets.retain(|name| !merged.secrets.contains(name));
    merged.secrets.extend(new.secrets);
    merged.steps.splice(start..start, new.steps);
    merged.settle_depths();
    merged.drop_unused_variables();
    merged
}
