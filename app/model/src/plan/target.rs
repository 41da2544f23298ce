//! How a step says which element it means.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{is_default, template};

/// Everything that is known about one element. Only `locator` is needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Aim"))]
#[serde(default)]
pub struct Target {
    #[serde(rename = "target", skip_serializing_if = "is_default")]
    pub locator: Option<Locator>,
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Locator>,
    /// Texts that the element's row or card must hold, each exactly.
    #[serde(skip_serializing_if = "is_default")]
    pub scope: Vec<RowKey>,
    #[serde(skip_serializing_if = "is_default")]
    pub frame: Option<FrameRef>,
    /// It is in the row that the loop of this depth is at.
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub fingerprint: Option<Box<Fingerprint>>,
    /// A CSS selector for the part of the page that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// Elements that it must be inside, the outermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub inside: Vec<Locator>,
    /// Of the fields that each line of a form has, it is the one in the line with this index.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "strategy", rename_all = "lowercase")]
pub enum Locator {
    /// The role `*` is any.
    Role {
        role: String,
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
    },
    Testid {
        value: String,
    },
    Label {
        value: String,
    },
    Placeholder {
        value: String,
    },
    Text {
        #[serde(alias = "text")]
        value: String,
    },
    /// The table cell under this column heading.
    Column {
        value: String,
    },
    /// ` >>> ` steps into a shadow root. Variables are not filled in here.
    Css {
        #[serde(alias = "selector")]
        value: String,
    },
    /// Variables are not filled in here.
    Xpath {
        value: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RowKey {
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// All the headings of its table, by which its column is known after a renaming.
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// The title of its list, if the page had another list like it. It may hold variables.
    #[serde(skip_serializing_if = "is_default")]
    pub list: String,
    /// Only its letters and digits count, since the site respells it, as "Gift Cards" becomes `/gift-cards`.
    #[serde(skip_serializing_if = "is_default")]
    pub respelled: bool,
    /// 0 for the innermost row around the element, 1 for the one around that.
    #[serde(skip_serializing_if = "is_default")]
    pub level: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FrameRef {
    /// A pattern for the frame's address.
    pub url: String,
    /// Its place among the tab's frames with that address.
    #[serde(skip_serializing_if = "is_default")]
    pub index: usize,
    /// A tab with that address will do too. A Recorder flow does not say which a page of another site was.
    #[serde(rename = "orTab", skip_serializing_if = "is_default")]
    pub or_tab: bool,
}

/// What the element looked like when it was shown, for telling whether a hit is still the same thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Fingerprint {
    pub tag: String,
    pub family: Family,
    #[serde(skip_serializing_if = "is_default")]
    pub role: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The text beside it that says what it is.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub group: String,
    /// For an element with no words: what its picture is called.
    #[serde(skip_serializing_if = "is_default")]
    pub icon: String,
    #[serde(skip_serializing_if = "is_default")]
    pub attrs: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub classes: Vec<String>,
    /// It showed several texts, and is found by one of them.
    #[serde(skip_serializing_if = "is_default")]
    pub by_part: bool,
    /// Its name is a value as the site respells it, so only its letters and digits count.
    #[serde(skip_serializing_if = "is_default")]
    pub respelled: bool,
    /// The word after a field that says what its number counts, such as "kg".
    #[serde(skip_serializing_if = "is_default")]
    pub unit: String,
    /// Its own text is data that may differ from run to run.
    #[serde(skip_serializing_if = "is_default")]
    pub content: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub twins: Option<Twins>,
    /// The tags and classes of the rows around it, innermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub row_shapes: Vec<String>,
    /// A pattern for the path of the page that it was on.
    #[serde(skip_serializing_if = "is_default")]
    pub page: String,
    /// The title of its frame, which tells that from other frames with the same address.
    #[serde(skip_serializing_if = "is_default")]
    pub frame_title: String,
    /// The nearest other controls. None of them is ever taken for this one.
    #[serde(skip_serializing_if = "is_default")]
    pub peers: Vec<Peer>,
}

/// Elements of one family can stand in for each other after a redesign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Text,
    Choice,
    Toggle,
    Radio,
    Slider,
    File,
    Press,
    #[default]
    Plain,
}

/// Other elements had the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Twins {
    /// How many, with this one.
    pub count: usize,
    pub index: usize,
    pub told_by: ToldBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ToldBy {
    Group,
    Attribute,
    Class,
    Order,
}

/// Name, group and family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Peer(pub String, pub String, pub Family);

impl Locator {
    /// The part that may hold variables.
    pub fn template(&self) -> Option<&String> {
        match self {
            Self::Role { name, .. } => name.as_ref(),
            Self::Css { .. } | Self::Xpath { .. } => None,
            Self::Testid { value }
            | Self::Label { value }
            | Self::Placeholder { value }
            | Self::Text { value }
            | Self::Column { value } => Some(value),
        }
    }

    pub(crate) fn template_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Role { name, .. } => name.as_mut(),
            Self::Css { .. } | Self::Xpath { .. } => None,
            Self::Testid { value }
            | Self::Label { value }
            | Self::Placeholder { value }
            | Self::Text { value }
            | Self::Column { value } => Some(value),
        }
    }

    /// A copy with `change` applied to the part that may hold variables.
    pub fn map_template(&self, change: impl Fn(&str) -> String) -> Self {
        let mut copy = self.clone();
        copy.template_mut().into_iter().for_each(|text| *text = change(text));
        copy
    }

    pub fn has_variable(&self) -> bool {
        self.template().is_some_and(|text| template::names(text).next().is_some())
    }

    /// In plain words, as a template.
    pub fn describe(&self) -> String {
        match self {
            Self::Role { role, name: Some(name) } => format!("the {} “{name}”", role_in_words(role)),
            Self::Role { role, name: None } => format!("the {}", role_in_words(role)),
            Self::Testid { value } => format!("the element with test id “{value}”"),
            Self::Label { value } => format!("the element labelled “{value}”"),
            Self::Placeholder { value } => format!("the field with the hint “{value}”"),
            Self::Text { value } => format!("the text “{value}”"),
            Self::Column { value } => format!("the “{value}” cell"),
            Self::Css { value } | Self::Xpath { value } => format!("the element at {}", template::escape(value)),
        }
    }
}

fn role_in_words(role: &str) -> &str {
    match role {
        "textbox" | "searchbox" | "spinbutton" => "field",
        "combobox" | "listbox" => "list",
        "menuitem" | "menuitemcheckbox" | "menuitemradio" => "menu item",
        "radio" => "choice",
        "treeitem" | "listitem" => "item",
        "gridcell" => "cell",
        "img" => "picture",
        "*" => "element",
        other => other,
    }
}

impl Target {
    /// The element that `locator` finds.
    pub fn of(locator: Locator) -> Self {
        Self { locator: Some(locator), ..Self::default() }
    }

    pub fn locators(&self) -> impl Iterator<Item = &Locator> {
        self.locator.iter().chain(&self.alternatives)
    }

    pub fn templates(&self) -> impl Iterator<Item = &String> {
        self.locators()
            .chain(&self.inside)
            .filter_map(Locator::template)
            .chain(self.scope.iter().flat_map(|key| [&key.text, &key.list]))
    }

    /// The title of the list that its row must be in. A template.
    pub fn list_title(&self) -> Option<&String> {
        self.scope.first().map(|key| &key.list).filter(|title| !title.is_empty())
    }

    /// In plain words, as a template: `the button “Pay” in the row of “{vendor}”`.
    pub fn describe(&self) -> String {
        let mut words = self.locator.as_ref().map_or_else(|| "the page".into(), Locator::describe);
        if self.item.is_some() {
            words += " in this item";
        } else if !self.scope.is_empty() {
            let keys: Vec<_> = self.scope.iter().map(|key| format!("“{}”", key.text)).collect();
            words += &format!(" in the row of {}", keys.join(" and "));
            words.extend(self.list_title().map(|title| format!(" under “{title}”")));
        } else if let Some(outer) = self.inside.iter().rfind(|outer| outer.template().is_some()) {
            words += &format!(" in {}", outer.describe());
        } else if let Some(group) = self.fingerprint.as_deref().and_then(Fingerprint::telling_group) {
            words += &format!(" under “{}”", template::escape(group));
        }
        words
    }
}

impl Fingerprint {
    /// The group, if that is what sets the element apart from its twins.
    pub fn telling_group(&self) -> Option<&str> {
        self.twins.as_ref().filter(|twins| twins.told_by == ToldBy::Group).map(|_| self.group.as_str())
    }
}
