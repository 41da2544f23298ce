//! What one step brings to a change. A demonstration and a run give it in the same form.

use mynah_model::{Action, Facts, Step, Vars, template};

use crate::meaning;

/// The mark of each option of a list begins with this, and ends with its label.
pub const OPTION: &str = "option:";

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub step: String,
    /// The page's word for its element.
    pub label: String,
    /// What it types or chooses. Of a file, its name.
    pub entered: Option<String>,
    /// `entered` is a secret. A demonstration does not have its text.
    pub is_secret: bool,
    /// `entered` names files, which the page may read.
    pub is_file: bool,
    /// The text by which it finds its row or element. Empty for the row that a loop is at.
    pub picked: Option<String>,
    /// It is a click with Shift, which picks the rows on the way too.
    pub ends_range: bool,
    /// The page's word for what it picks.
    pub pick_label: String,
    pub facts: Option<Facts>,
}

impl Inputs {
    pub fn of(step: &Step, vars: &Vars, secrets: &[String]) -> Self {
        let value = step.value().unwrap_or_default();
        let text = template::render(value, vars);
        let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
        let entered = match &step.action {
            Action::Fill(_) | Action::Select(_) | Action::Date(_) | Action::Adjust(_) => Some(text),
            Action::Check(_) => Some(mynah_model::Tick::state(&text).unwrap_or(true).to_string()),
            Action::Upload(_) => Some(text.lines().map(file_name).collect::<Vec<_>>().join("\n")),
            _ => step.dialogs.iter().find_map(|dialog| dialog.text.as_ref()).map(|text| template::render(text, vars)),
        };
        let print = step.target.fingerprint.as_deref();
        let names = print.into_iter().flat_map(|print| match print.content {
            true => [&print.label, &print.group].to_vec(),
            false => [&print.name, &print.label, &print.group].to_vec(),
        });
        let named = template::names(value).next().map(|name| name.replace('_', " "));
        let column = step.target.scope.iter().map(|key| &key.column).chain(print.map(|print| &print.group));
        // An address with a variable picks a record too.
        let address = Some(value.to_owned()).filter(|_| matches!(step.action, Action::Navigate { .. }));
        let pick = step.pick().or(address.filter(|address| template::names(address).next().is_some()));
        let pick_name = pick.iter().flat_map(|pick| template::names(pick)).next().map(|name| name.replace('_', " "));
        Self {
            step: step.id.clone(),
            label: names.cloned().chain(named).find(|name| !name.is_empty()).unwrap_or_default(),
            entered,
            is_secret: template::names(value).any(|name| secrets.iter().any(|secret| secret == name)),
            is_file: matches!(step.action, Action::Upload(_)),
            picked: (step.picks() || pick.is_some()).then(|| template::render(&pick.unwrap_or_default(), vars)),
            ends_range: step.action.pointer().modifiers.iter().any(|key| key == "Shift"),
            pick_label: column.cloned().chain(pick_name).find(|name| !name.is_empty()).unwrap_or_else(|| "Item".into()),
            facts: None,
        }
    }

    /// What it enters and what it picks, where those are texts that may be looked for.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let entered = self.entered.iter().filter(|_| !self.is_secret);
        entered.chain(&self.picked).map(String::as_str).filter(|text| !text.trim().is_empty())
    }

    /// The values that stand for `labels` in the step's list.
    pub(crate) fn option_values<'a>(&'a self, labels: &'a str) -> impl Iterator<Item = &'a str> {
        let options = self.marks().filter_map(|(name, value)| Some((name.strip_prefix(OPTION)?, value)));
        options.filter(|(label, _)| labels.lines().any(|line| meaning::is_same(line, label))).map(|(_, value)| value)
    }

    fn marks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.facts.iter().flat_map(|facts| &facts.marks).map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Each mark but the options, and each part of one that may be an id, as in `row0:a@href#2`.
    pub(crate) fn mark_parts(&self) -> Vec<(String, &str)> {
        let mut parts = Vec::new();
        for (name, value) in self.marks().filter(|(name, _)| !name.starts_with(OPTION)) {
            parts.push((name.to_owned(), value));
            let tokens = meaning::tokens(value).into_iter().zip(1..).filter(|(token, _)| *token != value);
            parts.extend(tokens.map(|(token, place)| (format!("{name}#{place}"), token)));
        }
        parts
    }
}

/// Whether a mark, or a part of one, is this value. A mark from an address may be encoded.
pub fn is_mark(mark: &str, value: &str) -> bool {
    mark == value || percent_encoding::percent_decode_str(mark).decode_utf8_lossy() == value
}
