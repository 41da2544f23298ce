//! What a step does. In JSON, `action` names the variant, and the variant's fields stand beside the step's own.
//!
//! Every text of an action is a template, but for the names of attributes, variables and date formats.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::EnumDiscriminants;

use crate::{Drop, List, Picker, Point, Pointer, Target, Typing, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, EnumDiscriminants)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "action", rename_all = "camelCase")]
#[strum_discriminants(name(ActionKind), derive(Serialize, Deserialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "schema", strum_discriminants(derive(schemars::JsonSchema), schemars(rename = "Action")))]
pub enum Action {
    Navigate {
        value: String,
    },
    Back,
    Forward,
    Reload,
    CloseTab,
    Click(Pointer),
    Hover(Pointer),
    Drag(Drag),
    /// Scrolls to the `top` or the `bottom`.
    Scroll {
        #[serde(default, skip_serializing_if = "is_default")]
        value: Option<String>,
    },
    Wheel(Wheel),
    /// Selects the text in `value`, or without one all of the element's text.
    Highlight(Highlight),
    Fill(Fill),
    Press {
        value: String,
    },
    Select(Select),
    Check(Tick),
    Date(PickDate),
    Adjust(Adjust),
    Upload(Upload),
    Extract(Extract),
    /// Plain words, for Computer Use to carry out.
    Instruct {
        value: String,
    },
    /// Nothing is done, and the checks must pass.
    Expect,
    /// Reads each row of a list, and does the steps inside it for that row.
    Each {
        list: List,
    },
    /// Starts capturing what the page plays.
    Listen,
    StopListening,
    /// Calls the recipe that `value` names.
    Recipe(RecipeCall),
    /// Does the steps inside it once for each line of the lists that they enter.
    Lines,
    Compute(Compute),
    /// Sends the text in `value`.
    Message(Message),
    /// Runs the plan that `value` names, in a browser of its own.
    Call(PlanCall),
}

/// How a value is worked out from `value` and `with`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "commands", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    #[default]
    Text,
    Capitals,
    SmallLetters,
    Before,
    After,
    Add,
    Subtract,
    Multiply,
    Divide,
    Round,
    AddDays,
    AddMonths,
    WriteDate,
    /// `value` is an expression of MiniJinja, such as `{price} * {count} + 5`.
    Formula,
}

impl Operation {
    /// Each with the words that stand between its two values, or after the one.
    pub const ALL: [(Self, &'static str); 14] = [
        (Self::Text, "as it is"),
        (Self::Capitals, "in capitals"),
        (Self::SmallLetters, "in small letters"),
        (Self::Before, "up to the text"),
        (Self::After, "after the text"),
        (Self::Add, "plus"),
        (Self::Subtract, "minus"),
        (Self::Multiply, "times"),
        (Self::Divide, "divided by"),
        (Self::Round, "rounded to decimals:"),
        (Self::AddDays, "plus days:"),
        (Self::AddMonths, "plus months:"),
        (Self::WriteDate, "as a date in the format"),
        (Self::Formula, "as a formula"),
    ];

    pub fn takes_two(self) -> bool {
        !matches!(self, Self::Text | Self::Capitals | Self::SmallLetters | Self::Formula)
    }
}

/// Gives each struct what the fields of an action need in JSON and in the schema.
macro_rules! action_fields {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

action_fields! {
    pub struct Drag {
        /// Where in the element it starts, as fractions of its box. The middle if absent.
        #[serde(default, skip_serializing_if = "is_default")]
        pub position: Option<Point>,
        /// Where a drag ends.
        pub to: Drop,
    }

    pub struct Wheel {
        /// Pixels across and down, as in `0,240`.
        pub value: String,
        #[serde(default, skip_serializing_if = "is_default")]
        pub position: Option<Point>,
    }

    pub struct Highlight {
        #[serde(default, skip_serializing_if = "is_default")]
        pub value: Option<String>,
        /// The mode `append` or `prepend` only puts the caret after or before the text.
        #[serde(default, skip_serializing_if = "is_default")]
        pub typing: Typing,
    }

    pub struct Fill {
        pub value: String,
        #[serde(default, skip_serializing_if = "is_default")]
        pub typing: Typing,
    }

    pub struct Select {
        /// The options' labels, one a line.
        pub value: String,
        /// The list of a `select` that is not a native one.
        #[serde(default, skip_serializing_if = "is_default")]
        pub picker: Option<Box<Picker>>,
        #[serde(flatten)]
        pub pointer: Pointer,
    }

    pub struct Tick {
        /// `true` or `false`. On, if absent.
        #[serde(default, skip_serializing_if = "is_default")]
        pub value: Option<String>,
        #[serde(flatten)]
        pub pointer: Pointer,
        /// `check` selects a row, and the run stops if another row is selected already.
        #[serde(default, skip_serializing_if = "is_default")]
        pub alone: bool,
        /// `check` selects all of a table, and the run stops unless that is one row, with this text if it is not empty.
        #[serde(default, skip_serializing_if = "is_default")]
        pub sole_row: Option<String>,
    }

    pub struct PickDate {
        pub value: String,
        /// How a `date` is written, as in `YYYY-MM-DD`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub date_format: Option<String>,
        /// Where the result is shown, if not in the element itself.
        #[serde(default, skip_serializing_if = "is_default")]
        pub readout: Option<Target>,
        #[serde(flatten)]
        pub pointer: Pointer,
    }

    pub struct Adjust {
        pub value: String,
        /// `adjust` presses arrow keys on its element, and does not click it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub by_keys: bool,
        /// Where the result is shown, if not in the element itself.
        #[serde(default, skip_serializing_if = "is_default")]
        pub readout: Option<Target>,
    }

    pub struct Upload {
        /// The files' paths, one a line.
        pub value: String,
        #[serde(flatten)]
        pub pointer: Pointer,
    }

    pub struct Extract {
        /// The text around what is read, with `{*}` in its place.
        #[serde(default, skip_serializing_if = "is_default")]
        pub value: Option<String>,
        /// The variable that it fills.
        pub into: String,
        /// The attribute that `extract` reads in place of the text.
        #[serde(default, skip_serializing_if = "is_default")]
        pub attribute: Option<String>,
    }

    pub struct Compute {
        pub value: String,
        #[serde(default)]
        pub how: Operation,
        #[serde(default, skip_serializing_if = "is_default")]
        pub with: String,
        /// The variable that it fills.
        pub into: String,
    }

    pub struct Message {
        pub value: String,
        /// The address of a webhook, or of a mailbox.
        #[serde(default)]
        pub to: String,
    }

    pub struct PlanCall {
        pub value: String,
        /// A value for each of that plan's variables. Templates.
        #[serde(default, skip_serializing_if = "is_default")]
        pub params: BTreeMap<String, String>,
        /// The browser profile for it. It cannot be the one that this run uses.
        #[serde(default, skip_serializing_if = "is_default")]
        pub profile: Option<String>,
    }

    pub struct RecipeCall {
        pub value: String,
        /// The inputs of a `recipe`. Templates.
        #[serde(default, skip_serializing_if = "is_default")]
        pub params: BTreeMap<String, String>,
        /// The variable that it fills.
        #[serde(default, skip_serializing_if = "is_default")]
        pub into: Option<String>,
    }
}

impl Tick {
    /// What a step's value asks of its box. `None` if it is no state.
    pub fn state(value: &str) -> Option<bool> {
        match value.trim().to_lowercase().as_str() {
            "" | "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }
}

impl Default for Action {
    fn default() -> Self {
        Self::Click(Pointer::default())
    }
}

/// The `value` of an action, by the kind of reference that the action is given by.
macro_rules! value_of {
    ($action:expr, $as_option:ident) => {
        match $action {
            Action::Navigate { value }
            | Action::Press { value }
            | Action::Instruct { value }
            | Action::Wheel(Wheel { value, .. })
            | Action::Fill(Fill { value, .. })
            | Action::Select(Select { value, .. })
            | Action::Date(PickDate { value, .. })
            | Action::Adjust(Adjust { value, .. })
            | Action::Upload(Upload { value, .. })
            | Action::Compute(Compute { value, .. })
            | Action::Message(Message { value, .. })
            | Action::Call(PlanCall { value, .. })
            | Action::Recipe(RecipeCall { value, .. }) => Some(value),
            Action::Scroll { value }
            | Action::Highlight(Highlight { value, .. })
            | Action::Check(Tick { value, .. })
            | Action::Extract(Extract { value, .. }) => value.$as_option(),
            _ => None,
        }
    };
}

impl Action {
    pub fn kind(&self) -> ActionKind {
        self.into()
    }

    /// What it enters, chooses or opens.
    pub fn value(&self) -> Option<&String> {
        value_of!(self, as_ref)
    }

    pub fn value_mut(&mut self) -> Option<&mut String> {
        value_of!(self, as_mut)
    }

    /// Whether it means nothing without an element.
    pub fn needs_target(&self) -> bool {
        use ActionKind::*;
        matches!(
            self.kind(),
            Click | Hover | Drag | Wheel | Highlight | Fill | Select | Check | Adjust | Upload | Extract
        )
    }

    /// How it clicks its step's element.
    pub fn pointer(&self) -> Pointer {
        match self {
            Self::Click(pointer)
            | Self::Hover(pointer)
            | Self::Select(Select { pointer, .. })
            | Self::Check(Tick { pointer, .. })
            | Self::Date(PickDate { pointer, .. })
            | Self::Upload(Upload { pointer, .. }) => pointer.clone(),
            Self::Drag(Drag { position, .. }) | Self::Wheel(Wheel { position, .. }) => {
                Pointer { position: *position, ..Pointer::default() }
            }
            _ => Pointer::default(),
        }
    }

    /// Whether the deeper steps after it are inside it.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Each { .. } | Self::Lines)
    }

    /// Whether it has nothing to do with the page.
    pub fn is_off_page(&self) -> bool {
        matches!(self, Self::Compute(_) | Self::Message(_) | Self::Call(_))
    }

    /// What `each` goes through.
    pub fn list(&self) -> Option<&List> {
        if let Self::Each { list } = self { Some(list) } else { None }
    }

    pub fn list_mut(&mut self) -> Option<&mut List> {
        if let Self::Each { list } = self { Some(list) } else { None }
    }

    /// The variables that it fills.
    pub fn captures(&self) -> Vec<&str> {
        match self {
            Self::Each { list } => list.fields.iter().map(|field| field.name.as_str()).collect(),
            Self::Compute(Compute { into, .. })
            | Self::Extract(Extract { into, .. })
            | Self::Recipe(RecipeCall { into: Some(into), .. }) => vec![into],
            _ => Vec::new(),
        }
    }

    /// Each place where it names a variable that it fills.
    pub(crate) fn captures_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Each { list } => {
                let filtered = list.filters.iter_mut().map(|filter| &mut filter.field);
                list.fields.iter_mut().map(|field| &mut field.name).chain(filtered).collect()
            }
            Self::Compute(Compute { into, .. })
            | Self::Extract(Extract { into, .. })
            | Self::Recipe(RecipeCall { into: Some(into), .. }) => vec![into],
            _ => Vec::new(),
        }
    }

    /// Its texts that may hold variables, `value` aside.
    pub(crate) fn inner_templates(&self) -> Vec<&String> {
        match self {
            Self::Drag(drag) => drag.to.target.templates().collect(),
            Self::Select(Select { picker: Some(picker), .. }) => {
                picker.search.iter().chain([&picker.option]).flat_map(Target::templates).collect()
            }
            Self::Date(PickDate { readout, .. }) | Self::Adjust(Adjust { readout, .. }) => {
                readout.iter().flat_map(Target::templates).collect()
            }
            Self::Each { list } => list.filters.iter().map(|filter| &filter.value).collect(),
            Self::Recipe(call) => call.params.values().collect(),
            Self::Call(call) => call.params.values().collect(),
            Self::Compute(compute) => vec![&compute.with],
            Self::Message(message) => vec![&message.to],
            _ => Vec::new(),
        }
    }

    /// As `inner_templates`, with the row that `check` expects.
    pub(crate) fn inner_templates_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Drag(drag) => drag.to.target.templates_mut().collect(),
            Self::Select(Select { picker: Some(picker), .. }) => {
                let Picker { search, option, .. } = &mut **picker;
                search.iter_mut().chain([option]).flat_map(Target::templates_mut).collect()
            }
            Self::Date(PickDate { readout, .. }) | Self::Adjust(Adjust { readout, .. }) => {
                readout.iter_mut().flat_map(Target::templates_mut).collect()
            }
            Self::Each { list } => {
                list.filters.iter_mut().map(|filter| &mut filter.value).chain(&mut list.remember).collect()
            }
            Self::Recipe(call) => call.params.values_mut().collect(),
            Self::Call(call) => call.params.values_mut().collect(),
            Self::Compute(compute) => vec![&mut compute.with],
            Self::Message(message) => vec![&mut message.to],
            Self::Check(tick) => tick.sole_row.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}
