//! Changes to a step that keep its parts in agreement.

use crate::{Action, ActionKind, Check, Locator, Plan, Select, Step, Target, template};

impl Target {
    pub fn set_locators(&mut self, locators: Vec<Locator>) {
        let mut locators = locators.into_iter();
        (self.locator, self.alternatives) = (locators.next(), locators.collect());
    }

    pub(crate) fn templates_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let locators = self.locator.iter_mut().chain(&mut self.alternatives).chain(&mut self.inside);
        locators
            .filter_map(Locator::template_mut)
            .chain(self.scope.iter_mut().flat_map(|key| [&mut key.text, &mut key.list]))
    }

    /// Puts `new` in the place of the locator at `index`. New words for the element's name mean another element, so
    /// nothing that would lead back to the old one stays.
    pub fn replace_locator(&mut self, index: usize, new: Locator) {
        let mut locators: Vec<_> = self.locators().cloned().collect();
        let Some(old) = locators.get_mut(index).map(|old| std::mem::replace(old, new.clone())) else { return };
        let is_name =
            |locator: &Locator| matches!(locator, Locator::Role { .. } | Locator::Text { .. } | Locator::Label { .. });
        if let Some((before, after)) = old.template().zip(new.template())
            && before != after
            && is_name(&old)
            && is_name(&new)
        {
            locators.retain(|other| is_name(other) && [Some(before), Some(after)].contains(&other.template()));
            locators = locators.iter().map(|other| other.map_template(|_| after.clone())).collect();
            self.fingerprint = None;
        }
        self.set_locators(locators);
    }
}

impl Step {
    /// Makes a change. A title that was never written by hand follows it, and so does the check of the step's value.
    pub fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        let (title, value) = (self.title.clone(), self.action.value().cloned());
        let is_own_title = title.is_empty() || title == self.sentence();
        change(self);
        if let Some((old, new)) = value.zip(self.action.value().cloned()).filter(|(old, new)| old != new) {
            let checks = self.assert.iter_mut().chain(&mut self.also);
            let read_backs =
                checks.filter(|check| check.target.locator.is_none() && check.expect == old && check.kind.reads_back());
            read_backs.for_each(|check| check.expect.clone_from(&new));
            if let Action::Select(Select { picker: Some(picker), .. }) = &mut self.action {
                picker.option.templates_mut().filter(|name| **name == old).for_each(|name| name.clone_from(&new));
            }
            if self.kind() == ActionKind::Check {
                self.title.clear();
            } else if !old.is_empty() && self.title.matches(&old).count() == 1 {
                self.title = self.title.replace(&old, &new);
            }
        }
        if self.title.is_empty() || is_own_title && self.title == title {
            self.title = self.sentence();
        }
    }

    /// What the demonstration showed of it no longer holds. A check that reads its own field back still does.
    pub fn forget_demonstration(&mut self) {
        let own = self.checks().filter(|check| check.kind.reads_back() && check.target.locator.is_none());
        self.set_checks(own.cloned().collect());
        (self.at, self.keyframe, self.voice_snippet, self.intent) = (None, None, None, None);
    }

    pub fn set_checks(&mut self, checks: Vec<Check>) {
        let mut checks = checks.into_iter();
        (self.assert, self.also) = (checks.next(), checks.collect());
    }

    /// As `templates`, with the title, the intent, the question and what is tolerated.
    pub fn change_templates(&mut self, change: impl Fn(&str) -> String) {
        self.action.value_mut().into_iter().for_each(|text| *text = change(text));
        let targets = [&mut self.target].into_iter().chain(&mut self.reveal.hover).chain(&mut self.reveal.pager);
        let checks = self.assert.iter_mut().chain(&mut self.also).chain(&mut self.r#if).chain(&mut self.unless);
        let checks = checks.flat_map(|check| check.target.templates_mut().chain([&mut check.expect]));
        let dialogs = self.dialogs.iter_mut().flat_map(|dialog| dialog.text.iter_mut().chain([&mut dialog.message]));
        let own = [&mut self.title]
            .into_iter()
            .chain(&mut self.intent)
            .chain(&mut self.question)
            .chain(&mut self.tolerate)
            .chain(self.makes.iter_mut().flat_map(|made| [&mut made.before, &mut made.after]))
            .chain(self.only_if.iter_mut().flat_map(|it| [&mut it.value, &mut it.with]))
            .chain(&mut self.save_as)
            .chain(self.action.inner_templates_mut());
        targets
            .flat_map(Target::templates_mut)
            .chain(checks)
            .chain(dialogs)
            .chain(own)
            .for_each(|text| *text = change(text));
    }

    pub fn uses(&self, variable: &str) -> bool {
        self.templates().flat_map(|text| template::names(text)).any(|name| name == variable)
    }
}

impl Plan {
    /// Ids that no step has.
    pub fn free_ids(&self) -> impl Iterator<Item = String> + use<> {
        let highest = self.steps.iter().filter_map(|step| step.id.strip_prefix('s')?.parse::<u32>().ok()).max();
        (u64::from(highest.unwrap_or(0)) + 1..).map(|number| format!("s{number}"))
    }

    /// Takes over each step that differs between `before` and `after`. False, with nothing changed, if one of those
    /// steps has been edited since.
    pub fn take_changes(&mut self, before: &[Step], after: &[Step]) -> bool {
        let mut steps = self.steps.clone();
        for (old, new) in before.iter().zip(after).filter(|(old, new)| old != new) {
            let Some(own) = steps.iter_mut().find(|own| *own == old || *own == new) else { return false };
            own.clone_from(new);
        }
        self.steps = steps;
        true
    }
}
