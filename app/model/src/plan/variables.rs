//! Changes to a plan's variables, made wherever the plan uses them.

use crate::{
    ActionKind, Plan, PlanError, Step, ToldBy, is_distinctive,
    template::{self, Piece},
};

/// `text` with `by` where it has the variable `name`.
pub(super) fn with_variable_as(text: &str, name: &str, by: &str) -> String {
    if template::names(text).all(|used| used != name) {
        return text.into();
    }
    let written = template::pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => template::escape(text),
        Piece::Any => template::WILDCARD.into(),
        Piece::Var(used) if used == name => by.into(),
        Piece::Var(used) => template::placeholder(used),
    });
    written.collect()
}

/// `text` with the variable `name` where it has `value` as whole words.
fn with_value_as(text: &str, value: &str, name: &str) -> String {
    let written = template::pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(mut rest) => {
            let mut done = String::new();
            while let Some(at) = template::find_whole(rest, value) {
                done += &(template::escape(&rest[..at]) + &template::placeholder(name));
                rest = &rest[at + value.len()..];
            }
            done + &template::escape(rest)
        }
        Piece::Any => template::WILDCARD.into(),
        Piece::Var(used) => template::placeholder(used),
    });
    written.collect()
}

impl Step {
    /// The fixed texts in it that could be variables.
    pub fn literals(&self) -> Vec<String> {
        use ActionKind::*;
        let value = self
            .action
            .value()
            .into_iter()
            .filter(|_| matches!(self.kind(), Navigate | Fill | Select | Date | Adjust | Upload));
        let is_picked_by_name = matches!(self.kind(), Click | Check) && self.target.scope.is_empty();
        let name = self.target.locator.iter().filter(|_| is_picked_by_name).filter_map(|locator| locator.template());
        let texts = value.chain(self.target.scope.iter().map(|key| &key.text)).chain(name);
        let fixed = texts.filter(|text| template::pieces(text).iter().all(|piece| matches!(piece, Piece::Text(_))));
        fixed.map(|text| template::render(text, &Default::default())).filter(|text| !text.is_empty()).collect()
    }
}

impl Plan {
    /// Where the task begins, with the plan's own values.
    pub fn start_address(&self) -> Option<String> {
        let first = self.steps.iter().find(|step| step.kind() == ActionKind::Navigate)?;
        Some(template::render(first.value()?, &self.vars))
    }

    /// The names that steps fill as the run goes.
    pub fn captured_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(Step::captures)
    }

    fn check_free(&self, name: &str) -> Result<(), PlanError> {
        if !template::is_var_name(name) {
            return Err(PlanError::VarName(name.into()));
        }
        match self.inputs().chain(self.captured_names()).any(|known| known == name) {
            true => Err(PlanError::VarTaken(name.into())),
            false => Ok(()),
        }
    }

    /// `stem`, or the like of it that no variable has as its name.
    pub fn free_name(&self, stem: &str) -> String {
        let candidates = [stem.to_owned()].into_iter().chain((2..10_000).map(|number| format!("{stem}_{number}")));
        candidates.into_iter().find(|name| self.check_free(name).is_ok()).unwrap_or_else(|| "value".into())
    }

    pub fn change_templates(&mut self, change: impl Fn(&str) -> String) {
        self.steps.iter_mut().for_each(|step| step.change_templates(&change));
        self.branches.iter_mut().for_each(|branch| branch.when.change_templates(&change));
        self.browser.change_templates(&change);
        self.goal = change(&self.goal);
        self.remember = self.remember.as_deref().map(&change);
        self.microphone = self.microphone.as_deref().map(change);
    }

    pub fn rename_variable(&mut self, old: &str, new: &str) -> Result<(), PlanError> {
        if self.captured_names().all(|name| name != old) {
            self.check_names(&[(old.into(), String::new())].into())?;
        }
        self.check_free(new)?;
        self.change_templates(|text| with_variable_as(text, old, &template::placeholder(new)));
        let renamed = |name: String| if name == old { new.into() } else { name };
        self.vars = self.vars.drain(..).map(|(name, value)| (renamed(name), value)).collect();
        self.secrets = self.secrets.drain(..).map(renamed).collect();
        self.codes = self.codes.drain(..).map(renamed).collect();
        self.dates = std::mem::take(&mut self.dates).into_iter().map(|(name, day)| (renamed(name), day)).collect();
        self.rules = std::mem::take(&mut self.rules).into_iter().map(|(name, rule)| (renamed(name), rule)).collect();
        self.group_by = self.group_by.take().map(renamed);
        for step in self.steps.iter_mut().filter(|step| step.captures().any(|name| name == old)) {
            step.edit(|step| {
                let made = step.makes.iter_mut().map(|made| &mut made.into);
                step.action
                    .captures_mut()
                    .into_iter()
                    .chain(made)
                    .filter(|name| *name == old)
                    .for_each(|name| *name = new.into())
            });
        }
        Ok(())
    }

    /// Makes a variable of one of the `literals` of the step at `index`. Later checks that echo it follow.
    pub fn make_variable(&mut self, index: usize, literal: &str, name: &str) -> Result<(), PlanError> {
        self.check_free(name)?;
        let Some((step, later)) = self.steps.get_mut(index..).and_then(<[Step]>::split_first_mut) else {
            return Ok(());
        };
        let whole = template::escape(literal);
        let title = with_value_as(&step.title, literal, name);
        step.change_templates(|text| if text == whole { template::placeholder(name) } else { text.into() });
        step.title = title;
        if let Some(print) = step.target.fingerprint.as_mut().filter(|print| print.name == literal) {
            print.twins.take_if(|twins| twins.told_by == ToldBy::Attribute);
        }
        let checks = [step].into_iter().chain(later).flat_map(|step| step.assert.iter_mut().chain(&mut step.also));
        for check in checks.filter(|check| literal.len() > 2 && check.kind == crate::CheckKind::VisibleText) {
            check.expect = with_value_as(&check.expect, literal, name);
        }
        self.vars.insert(name.into(), literal.into());
        Ok(())
    }

    /// Writes a variable's default in wherever it is used.
    pub fn make_literal(&mut self, name: &str) {
        self.rules.remove(name);

        self.dates.remove(name);
        if let Some(value) = self.vars.shift_remove(name) {
            self.change_templates(|text| with_variable_as(text, name, &template::escape(&value)));
        }
    }

    /// Takes a variable's value out of the plan, so that each run must be given one.
    pub fn make_secret(&mut self, name: &str) {
        let Some(value) = self.vars.shift_remove(name) else { return };
        self.steps.iter_mut().filter_map(|step| step.traffic.as_mut()).for_each(|traffic| traffic.forget(&value));
        if is_distinctive(&value) {
            self.change_templates(|text| with_value_as(text, &value, name));
        }
        self.dates.remove(name);
        self.secrets.push(name.into());
    }

    /// Another value for one of these would change nothing.
    pub fn unused_variables(&self) -> Vec<String> {
        let of_branches = self.branches.iter().flat_map(|branch| branch.when.templates());
        let texts = self
            .steps
            .iter()
            .flat_map(Step::templates)
            .chain(of_branches)
            .chain(&self.microphone)
            .chain(self.browser.templates())
            .chain(&self.remember);
        let used: std::collections::HashSet<_> = texts.flat_map(|text| template::names(text)).collect();
        self.vars.keys().filter(|name| !used.contains(name.as_str())).cloned().collect()
    }

    /// Each variable of `old` that has another name here, with that name. It is in its place, and in the same steps.
    pub fn renames_from(&self, old: &Self) -> Vec<(String, String)> {
        let users = |plan: &Self, name: &str| {
            plan.steps.iter().filter(|step| step.uses(name)).map(|step| step.id.clone()).collect::<Vec<_>>()
        };
        let is_renamed = |(before, now): &(&String, &String)| {
            !self.vars.contains_key(*before) && !old.vars.contains_key(*now) && users(old, before) == users(self, now)
        };
        old.vars
            .keys()
            .zip(self.vars.keys())
            .filter(is_renamed)
            .map(|(before, now)| (before.clone(), now.clone()))
            .collect()
    }

    pub fn drop_unused_variables(&mut self) {
        self.drop_unused_branches();
        let (unused, steps) = (self.unused_variables(), &self.steps);
        self.vars.retain(|name, _| !unused.contains(name));
        self.dates.retain(|name, _| self.vars.contains_key(name));
        self.rules.retain(|name, _| self.vars.contains_key(name));
        self.secrets.retain(|name| steps.iter().any(|step| step.uses(name)) || self.browser.uses(name));
        self.codes.retain(|name| self.secrets.contains(name));
    }
}
