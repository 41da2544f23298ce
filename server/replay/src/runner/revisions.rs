//! The plan that a run follows, with what a person repaired in it and what the run proposes for it.

use mynah_browser::injected_api::Healed;
use mynah_model::{Fingerprint, Locator, Plan, Step, Target, template};

pub struct Revisions {
    followed: Plan,
    proposal: Option<Plan>,
    repairs: Vec<(Step, Step)>,
}

impl Revisions {
    pub fn new(plan: Plan) -> Self {
        Self { followed: plan, proposal: None, repairs: Vec::new() }
    }

    pub fn plan(&self) -> &Plan {
        &self.followed
    }

    /// The steps of the plan that the run proposes.
    pub fn proposed_steps(&mut self) -> &mut [Step] {
        &mut self.proposal.get_or_insert_with(|| self.followed.clone()).steps
    }

    /// Proposes what was found in place of `target`, wherever the plan has that.
    pub fn propose(&mut self, target: &Target, healed: &Healed) {
        let steps = self.proposed_steps().iter_mut();
        let targets =
            steps.flat_map(|step| [Some(&mut step.target), step.assert.as_mut().map(|check| &mut check.target)]);
        targets.flatten().filter(|own| *own == target).for_each(|own| revise(own, healed));
    }

    /// A person's version of the step at `index` has passed.
    pub fn repair(&mut self, index: usize, step: Step) {
        self.proposal.iter_mut().for_each(|proposal| proposal.steps[index] = step.clone());
        let written = std::mem::replace(&mut self.followed.steps[index], step.clone());
        self.repairs.push((written, step));
    }

    /// The proposal, and each repaired step as it was and as it is.
    pub fn finish(self) -> (Option<Plan>, Vec<(Step, Step)>) {
        (self.proposal, self.repairs)
    }
}

/// Makes `target` describe the element that was found by similarity.
pub fn revise(target: &mut Target, healed: &Healed) {
    let old = target.fingerprint.take().unwrap_or_default();
    let mut print =
        Fingerprint { content: old.content, row_shapes: old.row_shapes, page: old.page, ..healed.fingerprint.clone() };
    let mut locators: Vec<_> = healed.locators.iter().map(|locator| locator.map_template(template::escape)).collect();
    if print.content {
        locators.retain(|locator| !matches!(locator, Locator::Role { .. } | Locator::Text { .. }));
        locators
            .splice(0..0, (!print.label.is_empty()).then(|| Locator::Label { value: template::escape(&print.label) }));
    }
    let is_in_row = !target.scope.is_empty() || target.item.is_some();
    if print.content || is_in_row {
        print.twins = old.twins;
    }
    // A path from the top of the page leads to this run's row, and the next run may mean another.
    if is_in_row && locators.len() > 1 {
        locators.pop();
    }
    let mut locators = locators.into_iter();
    (target.locator, target.alternatives, target.fingerprint) =
        (locators.next(), locators.collect(), Some(Box::new(print)));
}
