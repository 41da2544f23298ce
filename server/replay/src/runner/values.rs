//! The values of a run: those that it was given, those that it has read, and the rows that its loops are at.

use mynah_browser::injected_api::{Item, Pattern};
use mynah_changes::Inputs;
use mynah_model::{MASK, Step, Target, Vars, template, without_secret};

#[derive(Clone, Default)]
pub struct Values {
    vars: Vars,
    secrets: Vec<String>,
    captured: Vars,
    /// By the depth of their loop.
    items: Vec<Option<Item>>,
}

impl Values {
    pub fn new(vars: Vars, secrets: Vec<String>) -> Self {
        Self { vars, secrets, ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.vars.get(name).map(String::as_str)
    }

    pub fn all(&self) -> &Vars {
        &self.vars
    }

    pub fn render(&self, text: &str) -> String {
        template::render(text, &self.vars)
    }

    pub fn pattern(&self, text: &str) -> Pattern {
        template::segments(text, &self.vars)
    }

    /// The values of the variables in a template.
    pub fn used_in(&self, text: &str) -> Vec<String> {
        template::names(text).filter_map(|name| self.vars.get(name).cloned()).collect()
    }

    /// A template in words that may be shown and stored.
    pub fn words(&self, text: &str) -> String {
        let shown = |name: &str| if self.is_secret(name) { Some(MASK) } else { self.get(name) };
        let used = template::names(text).filter_map(|name| Some((name.into(), shown(name)?.into())));
        template::render(text, &used.collect())
    }

    pub fn describe(&self, target: &Target) -> String {
        self.words(&target.describe())
    }

    /// Text from the page, which may echo a secret.
    pub fn redact(&self, text: &str) -> String {
        self.secrets().fold(text.into(), |text, (_, secret)| {
            without_secret(&text, secret, MASK).replace(&format!("“{secret}”"), MASK)
        })
    }

    /// What a step brings to a change.
    pub fn inputs_of(&self, step: &Step) -> Inputs {
        Inputs::of(step, &self.vars, &self.secrets)
    }

    pub fn is_secret(&self, name: &str) -> bool {
        self.secrets.iter().any(|secret| secret == name)
    }

    /// Names and values.
    pub fn secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.secrets.iter().filter_map(|name| Some((name.as_str(), self.get(name)?)))
    }

    /// For later steps, and not for the results.
    pub fn set(&mut self, name: &str, value: &str) {
        self.vars.insert(name.into(), value.into());
    }

    /// For later steps and for the results.
    pub fn capture(&mut self, name: &str, value: &str) {
        self.set(name, value);
        self.captured.insert(name.into(), value.into());
    }

    /// What has been captured, fit to be stored.
    pub fn results(&self) -> Vars {
        self.captured.iter().map(|(name, value)| (name.clone(), self.redact(value))).collect()
    }

    /// What `forget_since` returns to.
    pub fn checkpoint(&self) -> Vars {
        self.captured.clone()
    }

    pub fn forget_since(&mut self, checkpoint: &Vars) {
        self.captured.clone_from(checkpoint);
    }

    pub fn enter_item(&mut self, item: Item) {
        let depth = item.depth;
        self.items.resize(depth + 1, None);
        self.items[depth] = Some(item);
    }

    /// The row of a loop that `target` is in.
    pub fn item_of(&self, target: &Target) -> Option<&Item> {
        self.items.get(target.item?)?.as_ref()
    }
}
