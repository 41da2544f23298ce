//! How a variable gets its value: from which column, in which spelling, and what a blank or a missing one means.

use serde::{Deserialize, Serialize};

use crate::{
    Action, ActionKind, Plan, PlanError, Source, Spelling, Step, Turn, Vars, Wanted,
    date::Date,
    is_default,
    number::{MARKS, Number},
    template,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct VarRule {
    /// The heading of its column, if that is not its name.
    #[serde(skip_serializing_if = "is_default")]
    pub column: Option<String>,
    /// How its column is written.
    #[serde(skip_serializing_if = "is_default")]
    pub spelling: Option<Spelling>,
    /// Without this, a blank clears the field, and a batch says so beforehand.
    #[serde(skip_serializing_if = "is_default")]
    pub blank: Option<Blank>,
    /// Whether a sheet with no column for it may use its default. Without this, each batch is told.
    #[serde(skip_serializing_if = "is_default")]
    pub keeps_default: Option<bool>,
}

/// What an empty value means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "commands", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Blank {
    /// The field is left alone.
    Leave,
    Clear,
    /// The row is refused.
    Refuse,
}

impl Blank {
    pub const ALL: [(Self, &'static str); 3] =
        [(Self::Leave, "Leaves the field alone"), (Self::Clear, "Clears the field"), (Self::Refuse, "Refuses the row")];
}

impl Step {
    /// The variable that is all of what it enters in a field.
    pub fn entered_variable(&self) -> Option<&str> {
        use ActionKind::*;
        self.value()
            .filter(|_| matches!(self.kind(), Fill | Select | Check | Date | Adjust | Upload))
            .and_then(template::sole_name)
    }
}

impl Plan {
    pub fn rule(&self, name: &str) -> VarRule {
        self.rules.get(name).cloned().unwrap_or_default()
    }

    /// What it does with a sheet and with earlier runs, in plain words.
    pub fn remarks(&self) -> Vec<String> {
        let of_rule = |(name, rule): (&String, &VarRule)| {
            let parts = [
                rule.column.as_ref().map(|column| format!("comes from the column “{column}”")),
                rule.spelling
                    .and_then(|own| Spelling::ALL.iter().find(|it| it.0 == own))
                    .map(|(_, words)| format!("is read so: {}", words.to_lowercase())),
                rule.blank
                    .and_then(|own| Blank::ALL.iter().find(|it| it.0 == own))
                    .map(|(_, words)| format!("a blank {}", words.to_lowercase())),
                rule.keeps_default
                    .map(|may| format!("{} keep its default in a batch", if may { "may" } else { "may not" })),
            ];
            format!("{name}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
        };
        let whole = [
            self.remember.as_ref().map(|by| format!("Skip what is already done, by {by}")),
            self.group_by.as_ref().map(|key| format!("Rows with the same {key} are one run")),
        ];
        self.rules.iter().map(of_rule).chain(whole.into_iter().flatten()).collect()
    }

    pub fn change_rule(&mut self, name: &str, change: impl FnOnce(&mut VarRule)) {
        change(self.rules.entry(name.into()).or_default());
        self.rules.retain(|_, rule| !is_default(rule));
    }

    /// The heading of the column that fills a variable.
    pub fn column_for<'a>(&'a self, name: &'a str) -> &'a str {
        self.rules.get(name).and_then(|rule| rule.column.as_deref()).unwrap_or(name)
    }

    /// `None` unless the demonstration entered a date or a number for it.
    pub fn wanted_for(&self, name: &str) -> Option<Wanted> {
        let example = self.vars.get(name)?.lines().next()?;
        let steps = || self.steps.iter().filter(|step| step.entered_variable() == Some(name));
        let format = self.dates.get(name).map(|day| crate::date::in_capitals(&day.format));
        let has_year = example.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4);
        let order = steps().find_map(|step| self.date_order_of(step));
        if !Date::readings(example).is_empty() && (has_year || order.is_some() || format.is_some()) {
            // Any day over 12 shows the order.
            let clear = order.and_then(|order| Date::parse(example, &order)).and_then(|day| {
                let (text, place) =
                    (example.to_owned(), example.find(&day.day.to_string()).filter(|_| day.day != day.month)?);
                Some(format!("{}28{}", text[..place].trim_end_matches('0'), &text[place + day.day.to_string().len()..]))
            });
            let format = format.or_else(|| Date::format_like(example)).or_else(|| Date::format_like(&clear?));
            return Some(Wanted::Date { example: example.into(), format });
        }
        let typed =
            steps().filter(|step| matches!(step.kind(), ActionKind::Fill | ActionKind::Adjust)).collect::<Vec<_>>();
        let is_number_field = |step: &&Step| {
            step.target.fingerprint.as_ref().is_some_and(|it| it.attrs.get("type").is_some_and(|kind| kind == "number"))
        };
        let mark = typed.iter().any(is_number_field).then_some('.').or(Number::mark_of(example));
        let is_number = MARKS.iter().any(|mark| Number::read(example, *mark).is_some());
        (is_number && !typed.is_empty()).then_some(Wanted::Number { mark })
    }

    /// The order of a date's parts, as a calendar or a request showed it.
    fn date_order_of(&self, step: &Step) -> Option<String> {
        if let Action::Date(pick) = &step.action {
            return pick.date_format.clone();
        }
        let mut sources =
            self.steps.iter().flat_map(Step::changes).flat_map(|change| &change.fields).flat_map(|rule| &rule.from);
        sources.find_map(|source| match source {
            Source::Entered { step: id, turn: Turn::Date(from, to) } if *id == step.id && to.starts_with('Y') => {
                Some(from.clone())
            }
            _ => None,
        })
    }

    /// `given`, with its dates and numbers as the site wants them.
    pub fn spelled(&self, given: &Vars) -> Result<Vars, PlanError> {
        let lists = self.line_variables();
        let spell = |(name, text): (&String, &String)| {
            let (rule, wanted) = (self.rule(name), self.wanted_for(name));
            let one = |text: &str| match &wanted {
                _ if text.trim().is_empty() && rule.blank == Some(Blank::Refuse) => {
                    Err("is blank, and the plan needs it. Fill it in".into())
                }
                Some(wanted) if rule.spelling != Some(Spelling::AsIs) => wanted.write(text, None),
                _ => Ok(text.to_owned()),
            };
            let written = match lists.contains(&name.as_str()) {
                true => text
                    .replace('\r', "")
                    .split('\n')
                    .map(one)
                    .collect::<Result<Vec<_>, _>>()
                    .map(|lines| lines.join("\n")),
                false => one(text),
            };
            written.map(|text| (name.clone(), text)).map_err(|problem| PlanError::Value { name: name.clone(), problem })
        };
        given.iter().map(spell).collect()
    }
}
