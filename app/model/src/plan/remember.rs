//! The texts by which a plan knows what it has done: for the whole run, and for the rows of its loops.

use crate::{Plan, Step, Vars, template};

impl Plan {
    /// Each template, with its loop's step. That of the whole run has none.
    pub fn memories(&self) -> impl Iterator<Item = (Option<&Step>, &String)> {
        let of_loops = self.steps.iter().filter_map(|step| Some((Some(step), step.action.list()?.remember.as_ref()?)));
        self.remember.iter().map(|by| (None, by)).chain(of_loops)
    }

    /// The key for these values, in the loop with the id `step` or for the whole run. `None` if nothing is remembered
    /// there, and empty if the values are blank.
    pub fn memory_key(&self, step: Option<&str>, values: &Vars) -> Option<String> {
        let (_, by) = self.memories().find(|(own, _)| own.map(|own| own.id.as_str()) == step)?;
        let is_blank = template::names(by).all(|name| values.get(name).is_none_or(|value| value.trim().is_empty()));
        let key = crate::shorten(&template::render(by, values), usize::MAX);
        // A run and its loops may go through the same records. Which of them remember must not change the others' keys.
        let mut loops = self.steps.iter().filter(|own| own.action.list().is_some()).peekable();
        let has_loops = loops.peek().is_some();
        Some(match loops.position(|own| Some(own.id.as_str()) == step) {
            _ if is_blank => String::new(),
            None if has_loops => format!("{key} (whole run)"),
            None | Some(0) => key,
            Some(place) => format!("{key} (loop {})", place + 1),
        })
    }

    /// The keys of what was done while the task was shown.
    pub fn shown_keys(&self) -> Vec<String> {
        let fields = self.steps.iter().filter_map(|step| step.action.list()).flat_map(|list| &list.fields);
        let shown =
            fields.filter(|field| !field.shown.is_empty()).map(|field| (field.name.clone(), field.shown.clone()));
        let values: Vars = self.vars.clone().into_iter().chain(shown).collect();
        let taught = self
            .memories()
            .filter(|(_, by)| self.recording.is_some() && template::names(by).all(|name| values.contains_key(name)));
        taught
            .filter_map(|(step, _)| self.memory_key(step.map(|step| step.id.as_str()), &values))
            .filter(|key| !key.is_empty())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Action, List};

    #[test]
    fn a_loops_keys_stay_when_the_run_or_another_loop_starts_to_remember() {
        let each = |id: &str, remember: bool| {
            let list = List { remember: remember.then(|| "{order}".into()), ..List::default() };
            Step { id: id.into(), action: Action::Each { list }, ..Step::default() }
        };
        let values = Vars::from([("order".into(), "A".into())]);
        let before = Plan { steps: vec![each("one", false), each("two", true)], ..Plan::default() };
        let after = Plan {
            steps: vec![each("one", true), each("two", true)],
            remember: Some("{order}".into()),
            ..Plan::default()
        };
        assert_eq!(before.memory_key(Some("two"), &values), after.memory_key(Some("two"), &values));
        let keys = [None, Some("one"), Some("two")].map(|step| after.memory_key(step, &values).unwrap());
        assert_eq!(keys, ["A (whole run)", "A", "A (loop 2)"]);
    }
}
