//! Puts each step together from its action, its way to the element, its checks and its preconditions.

use mynah_model::{ActionKind, Check, CheckKind, Dialog, Family, Locator, Step, Target, address::Address, template};

use super::{
    actions, checks, made, patterns, preconditions, target_builder::TargetBuilder, text_role::TextRole,
    variables::Variables,
};
use crate::{
    events::{RecordedAction, RecordedKind},
    narration::Narration,
};

struct StepBuilder<'a> {
    actions: &'a [RecordedAction],
    targets: TargetBuilder<'a>,
    /// Texts of the rows that were acted on so far. They will differ when another row is meant.
    row_texts: Vec<&'a str>,
}

pub fn build(actions: &[RecordedAction], narration: &Narration, variables: &mut Variables) -> Vec<Step> {
    let mut builder = StepBuilder { actions, targets: TargetBuilder::new(narration, variables), row_texts: Vec::new() };
    let mut steps: Vec<_> = (0..actions.len()).map(|index| builder.step(index)).collect();
    let used: Vec<_> =
        steps.iter().flat_map(Step::templates).flat_map(|text| template::names(text)).map(String::from).collect();
    steps.iter_mut().for_each(|step| step.makes.retain(|made| used.contains(&made.into)));
    steps
}

impl<'a> StepBuilder<'a> {
    /// Variables are numbered in the order in which the parts of a step are built.
    fn step(&mut self, index: usize) -> Step {
        let action = &self.actions[index];
        self.targets.loops.leave_to(action.depth, self.targets.variables);
        let hovered = action.target.iter().flat_map(|element| &element.hover);
        let hover = hovered.map(|element| self.targets.build(element, &action.frame, TextRole::Hovered)).collect();

        let mut step = actions::step_of(self.actions, index, &self.row_texts, &mut self.targets);
        step.optional = action.is_optional && action.target.is_some();
        self.remember_row(action, &step.target);
        self.add_page(&mut step.target, action);
        step.reveal.hover = hover;
        step.reveal.opener.clone_from(&action.opener);
        step.reveal.pager = action.pager.as_ref().map(|pager| self.targets.build(pager, &action.frame, TextRole::Hint));
        if !only_reads(&step) {
            step.dialogs = action.effects.dialogs.iter().map(|dialog| self.dialog(dialog)).collect();
        }
        self.add_checks(&mut step, index);
        preconditions::add(&mut step, self.actions, index, self.targets.variables, self.targets.narration);
        step.makes = made::by(self.actions, index, self.targets.variables);

        Step {
            id: format!("s{}", index + 1),
            title: step.sentence(),
            at: Some(action.began),
            depth: action.depth,
            tab: action.tab,
            keyframe: action.effects.keyframe.clone(),
            ..step
        }
    }

    fn remember_row(&mut self, action: &'a RecordedAction, target: &Target) {
        let picks_row =
            target.item.is_some() || !target.scope.is_empty() || target.locators().any(Locator::has_variable);
        let row = action.target.as_ref().and_then(|element| element.rows.first()).filter(|_| picks_row);
        for cell in row.iter().flat_map(|row| &row.cells) {
            if !cell.control && !self.row_texts.contains(&cell.text.as_str()) {
                self.row_texts.push(&cell.text);
            }
        }
    }

    fn add_page(&self, target: &mut Target, action: &RecordedAction) {
        let Some(fingerprint) = &mut target.fingerprint else { return };

        fingerprint.page = match action.frame {
            Some(_) => String::new(),
            None => patterns::address(&Address::parse(&action.url).path, self.targets.variables, &self.row_texts),
        };
    }

    fn dialog(&mut self, dialog: &Dialog) -> Dialog {
        let variables = &mut *self.targets.variables;
        let message = patterns::message(&dialog.message, variables, &self.row_texts);
        let text = dialog.text.as_ref().map(|text| variables.entered(&dialog.message, text, None));
        Dialog { message, text, ..dialog.clone() }
    }

    fn add_checks(&mut self, step: &mut Step, index: usize) {
        let (action, later) = (&self.actions[index], &self.actions[index + 1..]);
        let revealed = later.first().and_then(|next| self.revealed_by(action, next));
        let mut rest_of_loop = later.iter().take_while(|later| later.depth >= action.depth);
        let has_variable = step.target.templates().any(|text| template::names(text).next().is_some());
        let context = checks::Context {
            variables: self.targets.variables,
            row_texts: &self.row_texts,
            revealed: revealed.as_ref(),
            is_last: rest_of_loop.all(|later| matches!(later.kind, RecordedKind::Expect { .. })),
            varies: step.target.item.is_some() || has_variable,
        };
        if !only_reads(step) {
            let mut all = checks::of_step(step, action, &context);
            let next_step_waits = context.is_last || context.revealed.is_some();
            step.reacts_ms = checks::reaction_ms(action).filter(|_| !all.iter().any(waits) && !next_step_waits);
            step.also = all.split_off(1);
            step.assert = all.pop();
        }
        if !matches!(step.kind(), ActionKind::Each | ActionKind::Listen) {
            step.tolerate = checks::tolerated(action, &context);
        }
    }

    /// The next action's element, if this one brought it out and it does not depend on a value.
    fn revealed_by(&mut self, action: &RecordedAction, next: &RecordedAction) -> Option<Target> {
        let (own, element) = (action.target.as_ref()?, next.target.as_ref()?);
        let is_new = element.was_revealed_since(own) || element.document != own.document;
        let may_be_value = !element.hover.is_empty() || self.targets.narration.names(&element.fingerprint.name);
        let is_fixed = element.rows.is_empty() && (element.fingerprint.family == Family::Text || !may_be_value);
        let is_plain_use = matches!(next.kind, RecordedKind::Click(_) | RecordedKind::Type(_))
            && !next.is_optional
            && element.fingerprint.role != "option";
        let is_same_place = action.tab == next.tab && action.frame == next.frame && action.depth == next.depth;
        if !(is_new && is_fixed && is_plain_use && is_same_place) {
            return None;
        }
        let mut target = self.targets.build(element, &next.frame, TextRole::Hint);
        self.add_page(&mut target, next);
        let is_found_by_words = target.scope.is_empty() && !matches!(target.locator, Some(Locator::Css { .. }));
        (target.fingerprint.is_some() && is_found_by_words).then_some(target)
    }
}

/// Reading raises no dialog, and what happens beside it is not its effect.
fn only_reads(step: &Step) -> bool {
    matches!(step.kind(), ActionKind::Each | ActionKind::Listen | ActionKind::Extract)
}

/// Whether a check gives the page time to react, by waiting for something to come.
fn waits(check: &Check) -> bool {
    matches!(check.kind, CheckKind::Visible | CheckKind::VisibleText | CheckKind::Url | CheckKind::Loaded)
}
