//! A run has stopped, and a person has shown what to do there. Their steps become a branch for that situation.

use mynah_model::{ActionKind, Check, CheckKind, Plan, Stuck, Then, Vars, When};

use super::{AgainError, Showing, forks, page::Page};
use crate::{
    splice::{Place, insert},
    steps::patterns,
};

/// Where and how a run stopped.
pub struct Stopped<'a> {
    /// The index of the step.
    pub index: usize,
    pub stuck: Stuck,
    /// The run's values, by which the person's steps come to use the plan's variables.
    pub values: &'a Vars,
}

pub fn learn_exception(plan: &Plan, stopped: &Stopped, showing: &Showing, then: Then) -> Result<Plan, AgainError> {
    let Stopped { index, stuck, values } = *stopped;
    let mut new = showing.shown.plan(&plan.name, values, &[]);
    let shown = &new.steps[usize::from(new.steps.first().is_some_and(|step| step.kind() == ActionKind::Navigate))..];
    let page = (showing.pages)(shown.first()).map(|copy| Page::read(&copy));
    let (step, mut grown) = (&plan.steps[index], plan.clone());
    let (place, branch) = match plan.branch_of(step).filter(|_| stuck == Stuck::UnknownState) {
        Some(known) => {
            let way = forks::add_way(&mut grown, known, &page.ok_or(AgainError::NoSign)?, values, shown)?;
            (plan.fork_at(index).end, way.ok_or(AgainError::NoSign)?)
        }
        None => {
            let first = shown.first().ok_or(AgainError::Nothing)?;
            let title = page.as_ref().and_then(Page::title).map(|title| patterns::message_with(&title.text, values));
            let title =
                title.filter(|title| patterns::is_distinctive(title)).map(|it| Check::new(CheckKind::VisibleText, it));
            let checks: Vec<_> =
                title.into_iter().chain(first.target.locator.is_some().then(|| forks::is_shown(first))).collect();
            if checks.is_empty() {
                return Err(AgainError::NoSign);
            }
            (plan.exceptions_to(index).end, grown.add_branch(None, When::Stopped { stuck, checks, then }))
        }
    };
    new.vars.retain(|name, _| !values.contains_key(name));
    let place_of_steps = Place { tab: step.tab, depth: step.depth, branch: Some(branch), recording: showing.recording };
    let grown = insert(&grown, place..place, new, &place_of_steps);

    grown.validate()?;
    Ok(grown)
}
