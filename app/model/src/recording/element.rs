//! An element as the recorder saw it, with the rows around it.

use serde::{Deserialize, Serialize};

use crate::{Fingerprint, Listing, Locator, Point, Twins, is_default};

/// An element as it was just before an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ElementSnapshot {
    /// Tells documents apart.
    pub document: String,
    /// Tells elements of one document apart.
    pub element: u64,
    /// How many gestures this document had seen, counting this one.
    pub turn: u64,
    /// The turn after which the element was first visible.
    pub shown_turn: u64,
    pub fingerprint: Fingerprint,
    /// Locators that found it on the live page, best first.
    pub locators: Vec<Locator>,
    pub text: String,
    pub value: String,
    pub column: String,
    /// For a button or a link that shows several texts, such as a name and a state: those texts.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<String>,
    pub xpath: String,
    /// Left, top, width and height in the frame's viewport.
    pub r#box: [f64; 4],
    /// The width and height of that viewport.
    pub view: Option<Point>,
    /// The `element` numbers of its ancestors.
    pub ancestors: Vec<u64>,
    pub rows: Vec<Row>,
    /// How many other elements look like it and could have been chosen instead.
    pub alike: usize,
    /// Pointing at these, in order, made it appear.
    pub hover: Vec<ElementSnapshot>,
    /// Its name is an order, such as Save, and not the name of something.
    pub command: bool,
    /// For the end of a drag: a selector for the place in the list, whatever is in it.
    pub place: Option<String>,
    /// It looks as if it can be clicked, whatever its role.
    pub clickable: bool,
    pub readonly: bool,
    pub rich: bool,
    /// An unseen field through which a code editor takes keys.
    pub conduit: bool,
    /// It is in a notice about cookies.
    pub consent: bool,
    /// It is in a dialog, or in a layer that covers other controls.
    #[serde(skip_serializing_if = "is_default")]
    pub covering: bool,
    /// It is in a layer that floats above the page.
    pub floating: bool,
    /// If it turns the pages of a list: the shape of that list's rows.
    pub pages_over: Option<String>,
    /// If it is a day in a calendar: that day, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// If it is a choice, or a button in a dialog that only asks: the question.
    #[serde(skip_serializing_if = "is_default")]
    pub question: String,
    /// In how many sentences the page warned of something there.
    #[serde(skip_serializing_if = "is_default")]
    pub warnings: Option<usize>,
    /// If it is a box that selects a table's row: how many other rows were selected.
    #[serde(skip_serializing_if = "is_default")]
    pub others_selected: Option<usize>,
    /// If it is a box that selects all of a table, and that had one row: the row's texts.
    #[serde(skip_serializing_if = "is_default")]
    pub sole_row: Vec<String>,
}

impl ElementSnapshot {
    pub fn is_same(&self, other: &ElementSnapshot) -> bool {
        self.document == other.document && self.element == other.element
    }

    /// Whether this element appeared only after the gesture on `earlier`.
    pub fn was_revealed_since(&self, earlier: &ElementSnapshot) -> bool {
        self.document == earlier.document && self.shown_turn >= earlier.turn
    }

    pub fn attr(&self, name: &str) -> &str {
        self.fingerprint.attrs.get(name).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// 0 for the innermost.
    pub level: usize,
    pub shape: String,
    /// How many rows its list has.
    pub count: usize,
    pub cells: Vec<Cell>,
    /// Those of its table.
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// The words that its neighbours all have.
    pub common: Vec<String>,
    /// The element says something else in each row, so its words are data.
    pub varied: bool,
    /// The rows beside it have an element of the same name, if only while the pointer is over them.
    #[serde(skip_serializing_if = "is_default")]
    pub repeated: bool,
    /// The title of its list, if the page has another list like it.
    #[serde(skip_serializing_if = "is_default")]
    pub list: String,
    /// From the row to the element.
    pub css: String,
    pub twins: Option<Twins>,
    #[serde(skip_serializing_if = "is_default")]
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub text: String,
    pub column: String,
    /// No other row has this text.
    pub unique: bool,
    /// It is the label of a control, not data.
    pub control: bool,
    /// It is in the element itself.
    pub own: bool,
    /// Of a sentence that each row fills in: the runs of words that are this row's own.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<CellPart>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CellPart {
    pub text: String,
    /// No other row has these words.
    pub unique: bool,
}
