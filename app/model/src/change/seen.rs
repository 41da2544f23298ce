//! A request, its answer and the page around it, as they were seen in a demonstration or a run.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// A request that is not a read. It has no cookie and no authorisation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub method: String,
    pub origin: String,
    /// The page that sent it has the same origin.
    pub is_own_origin: bool,
    /// The page that sent it has the same registered domain.
    pub is_own_site: bool,
    pub path: String,
    /// Of a GraphQL or JSON-RPC call.
    #[serde(skip_serializing_if = "is_default")]
    pub operation: String,
    pub sender: Sender,
    /// The query's fields as `?name`, and the body's by their path, as in `items.0.count`.
    pub fields: IndexMap<String, String>,
    /// Those of the site's own making, as `^x-tenant`. One counts only if the demonstration showed a step's value in it.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sender {
    /// The answer replaces the page.
    Form,
    #[default]
    Script,
    /// The page never sees the answer.
    Beacon,
}

/// The shape of a site's answer, without its data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Answer {
    /// 0 if there was none.
    pub status: u16,
    /// The path that it redirects to, and its query without the values that are data. A pattern, in a plan.
    #[serde(skip_serializing_if = "is_default")]
    pub redirect: Option<String>,
    /// The keys of its JSON that hold something.
    #[serde(skip_serializing_if = "is_default")]
    pub keys: Vec<String>,
    /// The values of its JSON that say how the call went, as in `ok`.
    #[serde(skip_serializing_if = "is_default")]
    pub verdicts: BTreeMap<String, String>,
    /// What it says of the thing that was changed, which may differ for another: a page's heading, a record's status.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: BTreeMap<String, String>,
    /// The fields of the request that its JSON gives back, each with whether it has the value that was sent.
    #[serde(skip_serializing_if = "is_default")]
    pub echoes: BTreeMap<String, bool>,
    /// What its JSON reports as an error.
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
    /// All of a short plain text.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// It is a list of records, as the results of a search are.
    #[serde(skip_serializing_if = "is_default")]
    pub is_list: bool,
    /// It is a page with a password field.
    #[serde(skip_serializing_if = "is_default")]
    pub asks_password: bool,
    /// It is a page with the form that was sent.
    #[serde(skip_serializing_if = "is_default")]
    pub has_form: bool,
}

/// An object in JSON that the site gave the page: its plain values by their keys.
pub type Record = BTreeMap<String, String>;

/// What the page held just before a gesture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// The key of the gesture's own control.
    #[serde(skip_serializing_if = "is_default")]
    pub own: Option<String>,
    /// The other controls of its form.
    #[serde(skip_serializing_if = "is_default")]
    pub controls: Vec<Control>,
    /// What may identify the element and its row, by where it stands: `row0:a@href`, `cell0:1`, `option:Borel`.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: IndexMap<String, String>,
    /// The labelled values that the page lists, as a summary before an order does.
    #[serde(skip_serializing_if = "is_default")]
    pub terms: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Control {
    /// The same from one visit to the next, and unique in its form.
    pub key: String,
    /// Its `name`, or else its `id`.
    pub name: String,
    pub label: String,
    pub kind: ControlKind,
    /// What a person sees in it. A box shows `on` or `off`.
    pub shown: String,
    /// What its form would send, where that is something else.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// It is in a row of a list.
    #[serde(skip_serializing_if = "is_default")]
    pub in_row: bool,
    /// It was the element of a gesture.
    #[serde(skip_serializing_if = "is_default")]
    pub touched: bool,
    /// It held something else when it was first seen.
    #[serde(skip_serializing_if = "is_default")]
    pub moved: bool,
    /// It held words when it was first seen, as a field of a stored record does.
    #[serde(skip_serializing_if = "is_default")]
    pub prefilled: bool,
    /// It held the same before its form was opened, so that is a default and no record's value.
    #[serde(skip_serializing_if = "is_default")]
    pub preset: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ControlKind {
    #[default]
    Text,
    /// A list, or a group of radio buttons.
    Choice,
    Box,
    Hidden,
}

impl Facts {
    /// Adds the marks of the option that was picked from a list which the page draws.
    pub fn add_option(&mut self, option: &Self) {
        let own = option.marks.iter().filter(|(name, _)| name.starts_with("own") || name.starts_with("row0"));
        self.marks.extend(own.map(|(name, value)| (format!("picked:{name}"), value.clone())));
    }
}

impl Control {
    pub const OFF: &str = "off";

    /// Whether it holds nothing that its form would send.
    pub fn is_blank(&self) -> bool {
        match self.kind {
            ControlKind::Box => self.shown == Self::OFF,
            _ => self.value.as_ref().unwrap_or(&self.shown).trim().is_empty(),
        }
    }
}

/// What a recording keeps for learning its changes. Times are on its clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RequestLog {
    pub gestures: Vec<LoggedGesture>,
    pub requests: Vec<LoggedRequest>,
    /// The records that the page read, as far as a request has a value of theirs.
    pub reads: Vec<(u64, Vec<Record>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoggedGesture {
    pub at: u64,
    /// With `turn`, as in the snapshot of the gesture's element.
    pub document: String,
    pub turn: u64,
    pub facts: Facts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LoggedRequest {
    pub at: u64,
    pub request: Request,
    pub answer: Option<Answer>,
    /// Those in its answer.
    #[serde(skip_serializing_if = "is_default")]
    pub records: Vec<Record>,
    /// It came from a page in which no gesture had been made.
    #[serde(skip_serializing_if = "is_default")]
    pub is_on_arrival: bool,
}
