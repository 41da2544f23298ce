//! What is known of a plan or a recipe for matching a sentence to it: the phrases that describe it, and its variables.

use mynah_model::{Plan, RecipeInfo, RecipeInput, template};

use super::tokens::{MAX_WORDS, stem};

/// A task as a sentence may speak of it.
pub struct Description {
    pub(super) name: String,
    pub(super) is_recipe: bool,
    pub(super) phrases: Vec<String>,
    /// Each variable, with its value in the phrases. `None` if it must be given.
    pub(super) variables: Vec<(String, Option<String>)>,
}

impl From<&Plan> for Description {
    fn from(plan: &Plan) -> Self {
        let said: Vec<_> = plan.steps.iter().filter_map(|step| step.voice_snippet.as_deref()).collect();
        let phrases = [template::render(&plan.goal, &plan.vars), said.join(" "), plan.name.replace(['-', '_'], " ")];
        let variables = plan.vars.iter().map(|(name, value)| (name.clone(), Some(value.clone()))).collect();
        Self {
            name: plan.name.clone(),
            is_recipe: false,
            phrases: phrases
                .into_iter()
                .chain(said.iter().map(|words| words.to_string()).filter(|_| said.len() == 1))
                .collect(),
            variables,
        }
    }
}

impl From<&RecipeInfo> for Description {
    fn from(recipe: &RecipeInfo) -> Self {
        let phrases = [recipe.description.clone(), recipe.name.replace(['-', '_'], " ")]
            .into_iter()
            .chain(recipe.use_cases.clone())
            .collect();
        let default = |input: &RecipeInput| match &input.default {
            Some(value) => Some(value.as_str().map_or_else(|| value.to_string(), String::from)),
            None => (!input.required).then(String::new),
        };
        Self {
            name: recipe.name.clone(),
            is_recipe: true,
            phrases,
            variables: recipe.inputs.iter().map(|(name, input)| (name.clone(), default(input))).collect(),
        }
    }
}

/// A part of a phrase.
#[derive(Clone, PartialEq)]
pub enum Part {
    /// A stem.
    Word(String),
    /// The place of this variable's value.
    Slot(String),
}

impl Description {
    /// A phrase with a slot in place of each variable's value.
    pub(super) fn pattern(&self, phrase: &str) -> Vec<Part> {
        let stems = phrase.split_whitespace().map(stem).filter(|word| !word.is_empty());
        let mut parts: Vec<_> = stems.take(MAX_WORDS).map(Part::Word).collect();
        for (name, value) in &self.variables {
            let own: Vec<_> =
                value.iter().flat_map(|value| value.split_whitespace()).map(|word| Part::Word(stem(word))).collect();
            if !own.is_empty()
                && let Some(start) = parts.windows(own.len()).position(|window| window == own)
            {
                parts.splice(start..start + own.len(), [Part::Slot(name.clone())]);
            }
        }
        parts
    }

    /// Whether one of the phrases has this variable's value, so that a sentence is expected to give one too.
    pub(super) fn has_slot(&self, name: &str) -> bool {
        self.phrases.iter().any(|phrase| self.pattern(phrase).contains(&Part::Slot(name.into())))
    }

    pub(super) fn example_of(&self, name: &str) -> Option<&str> {
        let (_, example) = self.variables.iter().find(|(own, _)| own == name)?;
        example.as_deref().filter(|example| !example.is_empty())
    }
}
