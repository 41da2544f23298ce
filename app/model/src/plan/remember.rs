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
        let (place, (_, by)) =
            self.memories().enumerate().find(|(_, (own, _))| own.map(|own| own.id.as_str()) == step)?;
        let is_blank = template::names(by).all(|name| values.get(name).is_none_or(|value| value.trim().is_empty()));
        let key = crate::shorten(&template::render(by, values), usize::MAX);
        // Two loops may go through the same records.
        Some(match place {
            _ if is_blank => String::new(),
            0 => key,
            _ => format!("{key} (loop {})", place + 1),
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
