//! Learning from a further demonstration of a task that has a plan.
//!
//! `pairing` finds the steps that the two have in common, and `blend` makes one step of each pair: what differs becomes
//! a variable, and a check must hold for both. The steps between the pairs become branches, for which `forks` finds
//! the situations, by comparing copies of the pages (`page`). `exception` adds a branch for a run that has stopped.

mod blend;
mod exception;
mod forks;
mod page;
mod pairing;

use std::collections::HashMap;

use mynah_model::{ActionKind, Plan, PlanError, Step, Vars, address::Address, template};
use serde_json::Value;

pub use self::exception::{Stopped, learn_exception};
use self::{forks::Side, page::Page, pairing::Pair};
use crate::{narration::Narration, plan::Demonstration};

/// Gives the copy of the page as it was just before a step or, with none, at the end of the demonstration.
pub type Pages<'a> = &'a dyn Fn(Option<&Step>) -> Option<Value>;

/// A further demonstration.
pub struct Showing<'a> {
    pub shown: Demonstration<'a>,
    /// The recording's id.
    pub recording: &'a str,
    pub pages: Pages<'a>,
}

#[derive(Debug, thiserror::Error)]
pub enum AgainError {
    #[error("Nothing was recorded. Do the task while Mynah records.")]
    Nothing,
    #[error("This was shown on {now}, and the plan is for {before}. Teach it as a task of its own.")]
    OtherSite { before: String, now: String },
    #[error("The two demonstrations part inside a loop and meet outside it. Show it again with the same loops.")]
    AcrossLoop,
    #[error("The plan does other steps when {0}. Edit those, or show a situation that it does not have.")]
    Contradiction(String),
    #[error("The page shows nothing by which this situation could be known again. Edit the plan instead.")]
    NoSign,
    #[error("The two demonstrations do not fit together. {0}")]
    Invalid(#[from] PlanError),
}

/// `plan`, with what a further demonstration adds to it. `pages` are those of the plan's own recordings.
pub fn merge(plan: &Plan, pages: Pages, again: &Showing) -> Result<Plan, AgainError> {
    let draft = again.shown.plan(&plan.name, &Vars::new(), &[]);
    check_same_site(plan, &draft)?;
    let said = plan.steps.iter().filter_map(|step| step.voice_snippet.as_deref()).chain([plan.goal.as_str()]);
    let narrations = [Narration::new(&said.collect::<Vec<_>>().join(" "), &[]), again.shown.narration()];
    let sides = |plan, new| {
        [
            Side { plan, pages, narration: &narrations[0] },
            Side { plan: new, pages: again.pages, narration: &narrations[1] },
        ]
    };
    let pairs = pairing::pair(&sides(plan, &draft));
    // The texts that differ are learned as if they had been named, so that all that follows from them varies too.
    let rows = pairing::in_same_list(plan, &draft, &pairs);
    let texts = pairing::matching_texts(plan, &draft, &pairs, &rows).into_iter();
    let differing = texts.filter(|(one, other)| one != other && template::names(other).next().is_none());
    let varying: Vec<_> = differing.map(|(_, other)| template::render(&other, &Vars::new())).collect();
    let mut new = again.shown.plan(&plan.name, &Vars::new(), &varying);

    let mut merged = Plan { steps: Vec::new(), ..plan.clone() };
    blend::adopt_variables(&mut merged, plan, &mut new, &pairs, &rows);
    let plan = &blend::with_rows_of(Plan { vars: merged.vars.clone(), ..plan.clone() }, &new, &rows);
    adopt_ids(plan, &mut new, &pairs, again.recording);
    let (sides, mut from) = (sides(plan, &new), (0, 0));
    let ends = pairs.iter().map(|Pair(old, new)| (*old, *new)).chain([(plan.steps.len(), new.steps.len())]);
    for (old_index, new_index) in ends {
        forks::join(&mut merged, &sides, [from.0..old_index, from.1..new_index], &pairs)?;
        from = (old_index + 1, new_index + 1);
        if let Some((old, other)) = plan.steps.get(old_index).zip(new.steps.get(new_index)) {
            let goes_on_alike = pairs.contains(&Pair(from.0, from.1)) || from == (plan.steps.len(), new.steps.len());
            let step = blend::step(&mut merged, old, (other, &new.vars), goes_on_alike);
            merged.steps.push(step);
        }
    }
    merged.notes.extend(new.notes.iter().filter(|note| !plan.notes.contains(note)).cloned());
    if merged.branches.len() > plan.branches.len() {
        merged.notes.retain(|note| !note.contains(crate::instructions::OTHER_CASE));
    }
    merged.drop_unused_variables();
    merged.validate()?;
    Ok(merged)
}

fn check_same_site(plan: &Plan, new: &Plan) -> Result<(), AgainError> {
    if new.steps.iter().all(|step| step.kind() == ActionKind::Navigate) {
        return Err(AgainError::Nothing);
    }
    let host = |plan: &Plan| Some(Address::parse(&plan.start_address()?).host);
    match host(plan).zip(host(new)) {
        Some((before, now)) if before != now => Err(AgainError::OtherSite { before, now }),
        _ => Ok(()),
    }
}

/// Gives each step of `new` the id of its partner in `plan`, or a free one.
fn adopt_ids(plan: &Plan, new: &mut Plan, pairs: &[Pair], recording: &str) {
    let mut free = plan.free_ids();
    let mut ids = HashMap::new();
    for (index, step) in new.steps.iter_mut().enumerate() {
        let partner = pairs.iter().find(|pair| pair.1 == index).map(|pair| plan.steps[pair.0].id.clone());
        let id = partner.or_else(|| free.next()).unwrap_or_default();
        ids.insert(std::mem::replace(&mut step.id, id.clone()), id);
        step.recording = Some(recording.into());
    }
    for traffic in new.steps.iter_mut().filter_map(|step| step.traffic.as_mut()) {
        traffic.rename_steps(|old| ids.get(old).cloned().unwrap_or_default());
    }
}

/// The page before the step at `index`, or at the end if there is none.
fn page_at(side: &Side, index: usize) -> Option<Page> {
    (side.pages)(side.plan.steps.get(index)).map(|copy| Page::read(&copy))
}
