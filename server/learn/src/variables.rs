//! The plan's variables: their names, and when two uses are one.

use std::collections::HashSet;

use mynah_model::{Probe, Vars, template};

use crate::{
    narration::{letters, words},
    patterns,
};

const REPEATING: [&str; 6] = ["confirm", "repeat", "again", "verify", "retype", "confirmation"];

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Entered,
    /// Text on the page that the narration named.
    Named,
    Secret(usize),
    /// Read from the page on each run.
    Captured,
}

pub struct Variable {
    pub name: String,
    pub value: String,
    /// The value's `letters`, which every later step is compared with.
    pub letters: String,
    pub source: Source,
    /// Where and when it was first used.
    document: String,
    turn: u64,
}

#[derive(Default)]
pub struct Variables {
    /// Values, each with the name that the narration gave its variable.
    pub called: Vec<(String, String)>,
    all: Vec<Variable>,
}

impl Variable {
    pub fn placeholder(&self) -> String {
        template::placeholder(&self.name)
    }

    /// Whether the element may be on the page because of this value.
    pub fn came_before(&self, element: &Probe) -> bool {
        self.source == Source::Named || self.document != element.document || element.shown_turn >= self.turn
    }
}

impl Variables {
    pub fn knowing(values: &Vars) -> Self {
        let variable = |(name, value): (&String, &String)| Variable {
            name: name.clone(),
            value: value.clone(),
            letters: letters(value),
            source: Source::Named,
            document: String::new(),
            turn: 0,
        };
        Self { called: Vec::new(), all: values.iter().map(variable).collect() }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Variable> {
        self.all.iter().filter(|variable| !variable.value.is_empty())
    }

    /// Adds a variable that is named after `label`, and gives its name.
    pub fn add(&mut self, label: &str, value: &str, source: Source, at: Option<&Probe>) -> String {
        let label = self.called.iter().rfind(|(known, _)| known == value).map_or(label, |(_, name)| name);
        let stem = words(label)
            .into_iter()
            .filter(|word| !matches!(word.as_str(), "your" | "the" | "please" | "enter"))
            .take(4)
            .collect::<Vec<_>>()
            .join("_");
        let stem: String = stem.chars().filter(|c| c.is_alphanumeric() || *c == '_').take(40).collect();
        let stem =
            if template::is_var_name(&stem) { stem } else { format!("value_{stem}").trim_end_matches('_').into() };
        let candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        let taken: HashSet<_> = self.all.iter().map(|known| &known.name).collect();
        let name = candidates.into_iter().find(|name| !taken.contains(name)).unwrap_or(stem);
        let (document, turn) = at.map(|probe| (probe.document.clone(), probe.turn)).unwrap_or_default();
        self.all.push(Variable {
            name: name.clone(),
            value: value.into(),
            letters: letters(value),
            source,
            document,
            turn,
        });
        name
    }

    fn reuse_or_add(
        &mut self,
        is_it: impl Fn(&Variable) -> bool,
        label: &str,
        value: &str,
        source: Source,
        at: Option<&Probe>,
    ) -> String {
        let known = self.all.iter().rfind(|known| is_it(known)).map(|known| known.name.clone());
        template::placeholder(&known.unwrap_or_else(|| self.add(label, value, source, at)))
    }

    /// The placeholder for something typed or chosen. Two fields that hold the same by chance stay apart.
    pub fn entered(&mut self, label: &str, value: &str, at: Option<&Probe>) -> String {
        let repeats = words(label).iter().any(|word| REPEATING.contains(&word.as_str()));
        let is_telling =
            |known: &Variable| letters(value).chars().count() >= if known.source == Source::Captured { 2 } else { 4 };
        let is_it = |known: &Variable| {
            let is_elsewhere =
                known.source != Source::Entered || at.is_some_and(|probe| probe.document != known.document);
            known.value == value
                && !value.is_empty()
                && !matches!(known.source, Source::Secret(_))
                && (repeats || is_telling(known) && is_elsewhere)
        };
        self.reuse_or_add(is_it, label, value, Source::Entered, at)
    }

    /// The placeholder for a text that filtered the page. What is left is there because of it, however long it has been shown.
    pub fn sought(&mut self, label: &str, value: &str, at: &Probe) -> String {
        self.entered(label, value, Some(&Probe { turn: 0, ..at.clone() }))
    }

    /// The placeholder for text on the page that says which element is meant.
    pub fn named(&mut self, label: &str, value: &str, at: &Probe) -> String {
        self.reuse_or_add(|known| known.value == value, label, value, Source::Named, Some(at))
    }

    pub fn secret(&mut self, label: &str, number: usize) -> String {
        self.reuse_or_add(|known| known.source == Source::Secret(number), label, "", Source::Secret(number), None)
    }

    /// The variable that is the likely reason for `text` being at `element`.
    pub fn behind(&self, text: &str, element: &Probe) -> Option<&Variable> {
        self.iter().rfind(|known| {
            known.value == text
                && known.came_before(element)
                && (known.source == Source::Named || letters(text).len() >= 3)
        })
    }

    /// A template for a text that is an entered number with words around it, as "Order #1042" after a search for 1042.
    pub fn around_number(&self, text: &str, element: &Probe) -> Option<String> {
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let known = self.iter().rfind(|known| {
            has_digit(&known.value)
                && known.letters.len() >= 3
                && known.came_before(element)
                && template::find_whole(text, &known.value).is_some()
        })?;
        let rest = text.replacen(&known.value, "", 1);
        (!has_digit(&rest) && words(&rest).len() <= 1)
            .then(|| patterns::with_values(text, &[(known.value.clone(), known.placeholder())]))
    }

    /// They keep their names, and no longer stand for a value.
    pub fn forget(&mut self, names: &[String]) {
        self.all.iter_mut().filter(|known| names.contains(&known.name)).for_each(|known| known.value.clear());
    }

    pub fn captured(&self, text: &str) -> Option<&Variable> {
        self.iter().rfind(|known| known.source == Source::Captured && known.value.trim() == text.trim())
    }

    pub fn demonstrated(&self) -> Vars {
        self.iter().map(|known| (known.name.clone(), known.value.clone())).collect()
    }

    /// A template as it read in the demonstration.
    pub fn render(&self, text: &str) -> String {
        let used = template::names(text).filter_map(|name| self.iter().find(|known| known.name == name));
        template::render(text, &used.map(|known| (known.name.clone(), known.value.clone())).collect())
    }

    /// The plan's `vars` and `secrets`.
    pub fn finish(self) -> (Vars, Vec<String>) {
        let (secrets, others): (Vec<_>, Vec<_>) =
            self.all.into_iter().partition(|known| matches!(known.source, Source::Secret(_)));
        let vars =
            others.into_iter().filter(|known| known.source != Source::Captured).map(|known| (known.name, known.value));
        (vars.collect(), secrets.into_iter().map(|known| known.name).collect())
    }
}
