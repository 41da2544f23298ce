//! What a step may send, as its demonstration showed it.

use serde::{Deserialize, Serialize};

use crate::{Answer, ControlKind, MASK, Plan, Step, Vars, is_default, template};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, rename_all = "camelCase")]
        $item
    )*};
}

stored! {
    /// A step that has this sends nothing else. One without it is checked by its page alone.
    pub struct Traffic {
        #[serde(skip_serializing_if = "is_default")]
        pub changes: Vec<ExpectedChange>,
        /// Tracking, polling, searches and drafts that began here. They may leave at any step.
        #[serde(skip_serializing_if = "is_default")]
        pub chatter: Vec<Chatter>,
        /// The whole form, before a step that sends it.
        #[serde(skip_serializing_if = "is_default")]
        pub form: Option<Form>,
        /// The value that the step entered in the demonstration.
        #[serde(skip_serializing_if = "is_default")]
        pub entered: Option<String>,
        /// The text by which it picked its row or element in the demonstration.
        #[serde(skip_serializing_if = "is_default")]
        pub picked: Option<String>,
        /// The only origin on which the step types its secret.
        #[serde(skip_serializing_if = "is_default")]
        pub secret_origin: Option<String>,
    }

    pub struct Endpoint {
        pub method: String,
        /// Empty for the page's own.
        #[serde(skip_serializing_if = "is_default")]
        pub origin: String,
        /// A segment that is `{*}` is a field, named by its place: `/2`.
        pub path: String,
        /// Of a GraphQL or JSON-RPC call.
        #[serde(skip_serializing_if = "is_default")]
        pub operation: String,
    }

    pub struct Chatter {
        #[serde(flatten)]
        pub endpoint: Endpoint,
        /// The names of its fields, which tell it from a change at the same endpoint.
        #[serde(skip_serializing_if = "is_default")]
        pub names: Vec<String>,
        /// It keeps a value that a later change sends again. A rehearsal holds it back.
        #[serde(skip_serializing_if = "is_default")]
        pub is_draft: bool,
    }

    pub struct ExpectedChange {
        #[serde(flatten)]
        pub endpoint: Endpoint,
        #[serde(skip_serializing_if = "is_default")]
        pub fields: Vec<FieldRule>,
        /// How the site accepted it. Absent if the demonstration did not show that.
        #[serde(skip_serializing_if = "is_default")]
        pub answer: Option<Answer>,
        /// It stores nothing, so a rehearsal lets it through and it bars no retry.
        #[serde(skip_serializing_if = "is_default")]
        pub is_sign_in: bool,
        /// It need not come.
        #[serde(skip_serializing_if = "is_default")]
        pub optional: bool,
        /// It is sent while the value is still being entered, and may be sent again.
        #[serde(skip_serializing_if = "is_default")]
        pub repeats: bool,
        /// How long after the step it came.
        #[serde(skip_serializing_if = "is_default")]
        pub delay_ms: u64,
        /// It is a whole document. Only the fields that are listed are compared.
        #[serde(skip_serializing_if = "is_default")]
        pub is_partial: bool,
    }

    pub struct FieldRule {
        pub name: String,
        /// The page's word for it.
        #[serde(skip_serializing_if = "is_default")]
        pub label: String,
        /// Where its value comes from. One of these must give it.
        #[serde(skip_serializing_if = "is_default")]
        pub from: Vec<Source>,
        /// A value that will do too. With no `from`, it is a constant. With neither, any value will do.
        #[serde(skip_serializing_if = "is_default")]
        pub shown: Option<String>,
    }

    pub struct Form {
        pub controls: Vec<ControlRule>,
        /// It was filled from a record, so what was left alone may differ.
        #[serde(skip_serializing_if = "is_default")]
        pub is_record: bool,
        /// The lines of a summary that repeats what was entered.
        #[serde(skip_serializing_if = "is_default")]
        pub terms: Vec<ControlRule>,
    }

    pub struct ControlRule {
        pub key: String,
        pub label: String,
        pub kind: ControlKind,
        /// What it must show. Absent if it may show anything.
        #[serde(skip_serializing_if = "is_default")]
        pub shown: Option<String>,
        /// It showed that before its form was opened, and so must show it for any row.
        #[serde(skip_serializing_if = "is_default")]
        pub preset: bool,
        /// The step whose value it must still show.
        #[serde(skip_serializing_if = "is_default")]
        pub step: Option<String>,
    }
}

/// Where the value of a field comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "source", rename_all = "camelCase")]
pub enum Source {
    /// The value that a step enters.
    Entered {
        step: String,
        #[serde(default, skip_serializing_if = "is_default")]
        turn: Turn,
    },
    /// The text by which a step picks its row.
    Picked {
        step: String,
        #[serde(default, skip_serializing_if = "is_default")]
        turn: Turn,
    },
    /// Something in the element that a step acts on, its row or its page's address, such as an id in a link.
    Mark {
        step: String,
        mark: String,
    },
    /// The `key` of the record, in an earlier answer, that has the text which a step picks or enters.
    Record {
        step: String,
        key: String,
    },
    /// Something in the answer to an earlier change.
    Answer,
    /// What a control of the form holds.
    Control {
        key: String,
    },
    Secret,
}

/// How a page turns a value before it sends it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    /// The same meaning: the same letters, number or day, or the value of the option with that label.
    #[default]
    Same,
    /// Times ten to this power, as for cents.
    Scaled(i32),
    /// From the first date format to the second.
    Date(String, String),
    /// Inside a longer text.
    Within,
    /// A line or some words of it.
    Part,
}

impl Source {
    pub fn step(&self) -> Option<&str> {
        match self {
            Self::Entered { step, .. } | Self::Picked { step, .. } => Some(step),
            Self::Mark { step, .. } | Self::Record { step, .. } => Some(step),
            _ => None,
        }
    }

    pub(crate) fn step_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Entered { step, .. } | Self::Picked { step, .. } => Some(step),
            Self::Mark { step, .. } | Self::Record { step, .. } => Some(step),
            _ => None,
        }
    }
}

impl FieldRule {
    /// The page's word for it, or else the request's.
    pub fn title(&self) -> &str {
        match self.label.as_str() {
            "" if self.name.is_empty() => "The value",
            "" if self.name.starts_with('/') => "The record in the address",
            "" => self.name.trim_start_matches(['?', '^']),
            label => label,
        }
    }

    /// What it will be, in plain words, as a template. `None` for what a person does not see, such as a token.
    pub fn describe(&self, plan: &Plan) -> Option<String> {
        let step = |source: &Source| plan.steps.iter().find(|step| source.step() == Some(&step.id));
        let row = |step: &Step| step.pick().map_or_else(|| "the item in hand".into(), |pick| format!("“{pick}”"));
        Some(match self.from.first() {
            None => format!("always “{}”", template::escape(self.shown.as_ref().filter(|shown| !shown.is_empty())?)),
            Some(Source::Secret) => MASK.into(),
            Some(source @ Source::Entered { .. }) => step(source)?.value()?.into(),
            Some(source @ Source::Picked { .. }) => step(source)?.pick()?,
            Some(source @ (Source::Mark { .. } | Source::Record { .. })) => match step(source)? {
                step if step.picks() => format!("that of {}", row(step)),
                step => step.value().map_or_else(|| "as the page has it".into(), |value| format!("that of “{value}”")),
            },
            Some(Source::Answer) => "as the site gave it earlier".into(),
            Some(Source::Control { .. }) => Some("as the form shows it").filter(|_| !self.label.is_empty())?.into(),
        })
    }
}

impl Endpoint {
    pub fn describe(&self) -> String {
        let Self { method, origin, path, operation } = self;
        format!("{method} {origin}{} {operation}", template::render(path, &Vars::new())).trim_end().into()
    }
}

impl ExpectedChange {
    /// The places that name a step.
    fn steps_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.fields.iter_mut().flat_map(|field| &mut field.from).filter_map(Source::step_mut)
    }
}

impl Form {
    fn rules_mut(&mut self) -> impl Iterator<Item = &mut ControlRule> {
        self.controls.iter_mut().chain(&mut self.terms)
    }
}

impl Traffic {
    /// For steps that are given other ids.
    pub fn rename_steps(&mut self, renamed: impl Fn(&str) -> String) {
        let in_form = self.form.iter_mut().flat_map(Form::rules_mut).filter_map(|rule| rule.step.as_mut());
        self.changes.iter_mut().flat_map(ExpectedChange::steps_mut).chain(in_form).for_each(|id| *id = renamed(id));
    }

    /// Drops each copy of a value that has become a secret.
    pub(crate) fn forget(&mut self, value: &str) {
        let in_fields = self.changes.iter_mut().flat_map(|change| &mut change.fields).map(|field| &mut field.shown);
        let in_form = self.form.iter_mut().flat_map(Form::rules_mut).map(|rule| &mut rule.shown);
        for shown in in_fields.chain(in_form).chain([&mut self.entered, &mut self.picked]) {
            shown.take_if(|shown| template::find_whole(shown, value).is_some());
        }
    }
}

impl Step {
    pub fn changes(&self) -> &[ExpectedChange] {
        self.traffic.as_ref().map_or(&[], |traffic| &traffic.changes)
    }

    /// The text by which it picks one row or element among others. A template.
    pub fn pick(&self) -> Option<String> {
        let name = self.target.locator.iter().filter(|locator| locator.has_variable()).filter_map(|it| it.template());
        let list = self.target.list_title().filter(|title| template::names(title).next().is_some());
        let texts: Vec<_> =
            self.target.scope.iter().map(|key| &key.text).chain(list).chain(name).map(String::as_str).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    /// Whether its element depends on a text, or on the row that a loop is at.
    pub fn picks(&self) -> bool {
        self.target.item.is_some() || self.pick().is_some()
    }
}

impl Plan {
    /// Whether it has a change that a run can hold back, to rehearse it or to ask first.
    pub fn can_hold_changes(&self) -> bool {
        self.steps.iter().filter(|step| !step.disabled).flat_map(Step::changes).any(|change| !change.is_sign_in)
    }
}
