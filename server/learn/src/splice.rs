//! Putting newly recorded steps into a plan.
//!
//! They are learned with the plan's variables at hand, then given ids, depths, tabs and names that fit their place.

use std::{collections::HashMap, ops::Range};

use mynah_model::{ActionKind, Event, Plan};

use crate::plan::Demonstration;

/// `plan` with the steps that `events` demonstrate in place of those in `replaced`. `recording` is the events' id.
pub fn splice(plan: &Plan, replaced: Range<usize>, events: &[Event], said: &str, recording: &str) -> Plan {
    let end = replaced.end.min(plan.steps.len());
    let start = replaced.start.min(end);
    let new = Demonstration { events, said, heard: &[] }.plan(&plan.name, &plan.vars, &[]);
    let place = plan.steps.get(start);
    let (tab, depth) = (place.or(plan.steps.last()).map_or(0, |step| step.tab), place.map_or(0, |step| step.depth));
    let branch = place.and_then(|step| step.branch.clone());
    insert(plan, start..end, new, &Place { tab, depth, branch, recording })
}

/// Where new steps go, and the id of the recording that they are from.
pub(crate) struct Place<'a> {
    pub tab: usize,
    pub depth: usize,
    pub branch: Option<String>,
    pub recording: &'a str,
}

/// `plan` with the steps of `new` in place of some of its own.
pub(crate) fn insert(plan: &Plan, Range { start, end }: Range<usize>, mut new: Plan, place: &Place) -> Plan {
    let Place { tab, depth, recording, .. } = *place;
    // The recording opens with the page that the earlier steps lead to.
    if start > 0 && new.steps.first().is_some_and(|step| step.kind() == ActionKind::Navigate) {
        let chatter = new.steps.remove(0).traffic.map(|traffic| traffic.chatter).unwrap_or_default();
        new.steps
            .iter_mut()
            .find_map(|step| step.traffic.as_mut())
            .into_iter()
            .for_each(|first| first.chatter.extend(chatter.clone()));
    }

    let last_tab = plan.steps[..start].iter().map(|step| step.tab).fold(tab, usize::max);
    let mut merged = plan.clone();
    merged.steps.drain(start..end);
    merged.drop_unused_variables();
    merged.branches.clone_from(&plan.branches);
    // A sign-in among the new steps stays one, unless they are in a branch already.
    let sign_in = new.branches.first().filter(|_| place.branch.is_none()).map(|it| it.id.clone());

    let added = new.inputs().chain(new.captured_names()).filter(|name| !plan.vars.contains_key(*name));
    let added: Vec<_> =
        added.filter(|name| !plan.secrets.iter().any(|secret| secret == name)).map(String::from).collect();
    for name in added {
        let free = merged.free_name(&name);
        if free != name {
            new.rename_variable(&name, &new.free_name(&free)).ok();
        }
    }
    // The name of a variable whose steps have gone is free for the one that takes its place.
    new.drop_unused_variables();
    for name in new.vars.keys().filter(|name| !plan.vars.contains_key(*name)).cloned().collect::<Vec<_>>() {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_');
        if let Some(stem) = stem.filter(|stem| plan.vars.contains_key(*stem) && !merged.vars.contains_key(*stem)) {
            new.rename_variable(&name, stem).ok();
        }
    }
    let sign_in = sign_in.map(|old| (old, merged.add_branch(None, new.branches[0].when.clone())));
    let ids: HashMap<_, _> = new.steps.iter().map(|step| step.id.clone()).zip(plan.free_ids()).collect();
    for (step, id) in new.steps.iter_mut().zip(plan.free_ids()) {
        step.traffic
            .iter_mut()
            .for_each(|traffic| traffic.rename_steps(|old| ids.get(old).cloned().unwrap_or_default()));
        let own = sign_in.as_ref().filter(|(old, _)| step.branch.as_ref() == Some(old)).map(|(_, id)| id.clone());
        step.branch = place.branch.clone().filter(|_| step.depth == 0).or(own);
        (step.depth, step.target.item) = (depth + step.depth, step.target.item.map(|item| depth + item));
        (step.id, step.recording) = (id, Some(recording.into()));
        step.tab = if step.tab == 0 { tab } else { last_tab + step.tab };
    }
    merged.vars.extend(new.vars.drain(..));
    new.secrets.retain(|name| !merged.secrets.contains(name));
    merged.secrets.append(&mut new.secrets);
    merged.add_access_of(&new);
    merged.steps.splice(start..start, new.steps);
    merged.settle_depths();
    merged.drop_unused_variables();
    merged
}
