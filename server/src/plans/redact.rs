//! Making a variable a secret, after its values have been stored.
//!
//! Every value that it has had is gathered from the plan's runs and revisions, and masked in all that is stored about
//! the plan. Pictures cannot be masked, so they are dropped.

use async_trait::async_trait;
use mynah_app::api::RedactApi;
use mynah_model::{MASK, Plan, ProblemKind, RunStatus, is_distinctive, template, without_secret};
use mynah_store::{Overwrite, Store};
use serde_json::Value;

use super::{refine::Refiner, service::Plans};
use crate::{error::Result, recording::STRUCTURAL};

/// Fields of a recording that hold what was in a field, perhaps only half typed.
const ENTERED: [&str; 4] = ["value", "typed", "before", "pasted"];
const SPOKEN: [&str; 4] = ["said", "voice_snippet", "goal", "intent"];
/// Anything shorter may be there by chance: the beginning of a value, and a value among other words.
const SHORTEST_BEGINNING: usize = 3;
const SHORTEST_WORD: usize = 4;

struct Masker<'a> {
    variable: &'a str,
    /// Each that the variable has had.
    values: Vec<String>,
}

impl Masker<'_> {
    fn in_text(&self, field: &str, text: &str) -> String {
        self.values.iter().fold(text.to_owned(), |text, value| {
            let is_beginning = ENTERED.contains(&field) && text.len() >= SHORTEST_BEGINNING && value.starts_with(&text);
            if text == *value || is_beginning {
                return MASK.into();
            }
            let mut text = without_secret(&text, value, MASK).replace(&format!("“{value}”"), MASK);
            while let Some(at) =
                template::find_whole(&text, value).filter(|_| SPOKEN.contains(&field) || value.len() >= SHORTEST_WORD)
            {
                text.replace_range(at..at + value.len(), MASK);
            }
            text
        })
    }

    fn in_json(&self, field: &str, json: &mut Value) {
        match json {
            Value::String(text) if !STRUCTURAL.contains(&field) => *text = self.in_text(field, text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_json(field, item)),
            Value::Object(fields) => {
                if field == "vars" {
                    fields.shift_remove(self.variable);
                }
                fields.retain(|name, _| name != "screenshot" && name != "healed");
                fields.iter_mut().for_each(|(name, value)| self.in_json(name, value));
            }
            _ => {}
        }
    }

    /// What a step acts by is changed only where the value cannot be there by chance.
    fn in_plan(&self, plan: &mut Plan) {
        let names = plan
            .vars
            .iter()
            .filter(|(name, value)| *name == self.variable || is_distinctive(value) && self.values.contains(value));
        for name in names.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            plan.make_secret(&name);
        }
        plan.goal = self.in_text("goal", &plan.goal);
        plan.notes.iter_mut().for_each(|note| *note = self.in_text("said", note));
        for step in &mut plan.steps {
            step.keyframe = None;
            [&mut step.voice_snippet, &mut step.intent]
                .into_iter()
                .flatten()
                .for_each(|words| *words = self.in_text("said", words));
        }
        let text = serde_json::to_string(plan).unwrap_or_default();
        let written = self.values.iter().map(|value| Value::from(value.as_str()).to_string());
        let text = written.fold(text, |text, value| without_secret(&text, &value[1..value.len() - 1], MASK));
        serde_json::from_str(&text).into_iter().for_each(|masked| *plan = masked);
    }
}

#[derive(Clone)]
pub struct Redactor {
    store: Store,
    plans: Plans,
    refiner: Refiner,
}

impl Redactor {
    pub(crate) fn new(store: Store, plans: Plans, refiner: Refiner) -> Self {
        Self { store, plans, refiner }
    }
}

#[async_trait]
impl RedactApi for Redactor {
    async fn conceal_variable(&self, name: String, variable: String, revision: u32) -> Result<u32> {
        let (name, variable) = (name.as_str(), variable.as_str());
        let mut plan = self.store.plan(name).await?.plan;
        plan.check_names(&[(variable.into(), String::new())].into())?;
        let runs = self.store.runs(Some(name), u32::MAX).await?;
        if runs.iter().any(|run| run.status == RunStatus::Running) || self.refiner.progress_of(name).is_some() {
            return Err(
                ProblemKind::Conflict.because("This plan is running, or still being learned. Wait for that to end.")
            );
        }
        if self.store.has_batches_or_schedules(name).await? {
            return Err(ProblemKind::Conflict
                .because("This plan's batches or schedules may hold the value too. Delete them first."));
        }
        if !self.store.memory(name).await?.is_empty()
            && plan.memories().any(|(_, by)| by.contains(&mynah_model::template::placeholder(variable)))
        {
            return Err(
                ProblemKind::Conflict.because("This plan's memory holds the value too. Forget its entries first.")
            );
        }
        let mut values: Vec<_> = runs.into_iter().filter_map(|run| run.vars.get(variable).cloned()).collect();
        for old in self.store.revisions(name).await? {
            values.extend(self.store.revision(name, old.revision).await?.vars.shift_remove(variable));
        }
        values.retain(|value| !value.is_empty() && !value.contains('•'));
        values.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
        values.dedup();
        let masker = Masker { variable, values };
        masker.in_plan(&mut plan);
        let revision =
            self.plans.save(&plan, Overwrite::Revision(revision), &format!("Made {variable} a secret")).await?;
        self.store.rewrite(name, |plan| masker.in_plan(plan), |json| masker.in_json("", json)).await?;
        Ok(revision)
    }
}
