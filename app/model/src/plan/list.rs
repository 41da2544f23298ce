//! Lists on a page, and the loops that go through them.

use serde::{Deserialize, Serialize};

use crate::{ActionKind, Plan, Test, Vars, is_default};

/// How many items a loop may act on, and how many it may only read, unless it says otherwise.
pub const ACTING_CAP: usize = 1000;
pub const READING_CAP: usize = 100_000;
pub const DEEPEST: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct List {
    /// CSS for the element that holds the rows. With `item`, it is looked for in that loop's row.
    pub holder: String,
    /// CSS for those of its children that are rows.
    pub row: String,
    /// What is read from each row. The first tells the rows apart.
    pub fields: Vec<Field>,
    /// A row must pass them all.
    #[serde(skip_serializing_if = "is_default")]
    pub filters: Vec<Filter>,
    /// Next and "load more" are not followed.
    #[serde(skip_serializing_if = "is_default")]
    pub one_page: bool,
    /// The loop ends after this many items.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<usize>,
    /// Only the last item is done, on whichever page the list ends.
    #[serde(skip_serializing_if = "is_default")]
    pub last: bool,
    /// The run stops if there are more items than this.
    #[serde(skip_serializing_if = "is_default")]
    pub cap: Option<usize>,
    /// The control that shows more of the list, if a person pointed at it.
    #[serde(skip_serializing_if = "is_default")]
    pub pager: Option<Pager>,
    /// The same kind of rows under other headings too. While it has more rows than this list, the loop is not done.
    #[serde(skip_serializing_if = "is_default")]
    pub wider: Option<Rows>,
    /// A template of its fields. A row for which it gives a text that was done before is skipped.
    #[serde(skip_serializing_if = "is_default")]
    pub remember: Option<String>,
    /// The first row that fails ends the run.
    #[serde(skip_serializing_if = "is_default")]
    pub stops_at_failure: bool,
}

/// It is found by its name, or by its CSS if it has no name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Pager {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub css: String,
}

/// As in a `List`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rows {
    pub holder: String,
    pub row: String,
}

impl List {
    /// Takes in the rows under the other headings.
    pub fn widen(&mut self) {
        if let Some(Rows { holder, row }) = self.wider.take() {
            (self.holder, self.row) = (holder, row);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Field {
    /// Its variable, and its column in the results.
    pub name: String,
    /// From the row. Empty for the row itself.
    pub css: String,
    /// In a table: the heading of its cell, wherever that column is. `css` is then from the cell.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// Read in place of the text.
    #[serde(skip_serializing_if = "is_default")]
    pub attribute: String,
    /// It is left out of the results.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// What it was in the row for which the steps were shown.
    #[serde(skip_serializing_if = "is_default")]
    pub shown: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Filter {
    pub field: String,
    pub test: Test,
    /// A template. For `today`, it may give the order of the date's parts, as in `DD/MM/YYYY`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: String,
}

impl Filter {
    /// As a template.
    pub fn describe(&self) -> String {
        self.test.describe(&self.field, &self.value)
    }
}

/// A list as it was while it was being shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Listing {
    /// Its fields have labels for names.
    pub list: List,
    /// The `element` number of the row that was meant, and its fields.
    pub element: u64,
    pub values: Vec<String>,
    /// The fields of the first rows.
    pub preview: Vec<Vec<String>>,
    pub count: usize,
    /// No row comes before the one that was meant.
    #[serde(default)]
    pub is_first: bool,
    /// No row comes after it, on its page or another.
    #[serde(skip_serializing_if = "is_default")]
    pub is_last: bool,
    pub has_pager: bool,
    /// How many pages, and how many rows on them all, if the page says.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub total: Option<usize>,
    /// The heading above it, if the page has more such rows under others.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The `element` numbers of the rows that it is inside, each with the CSS from there to its holder.
    pub within: Vec<(u64, String)>,
}

/// What a run collected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn of(records: &[Vars]) -> Self {
        let columns: indexmap::IndexSet<_> = records.iter().flat_map(Vars::keys).collect();
        let row = |record: &Vars| columns.iter().map(|name| record.get(*name).cloned().unwrap_or_default()).collect();
        Self { rows: records.iter().map(row).collect(), columns: columns.into_iter().cloned().collect() }
    }
}

impl Plan {
    /// The index after the step at `index` and those that are inside it.
    pub fn end_of(&self, index: usize) -> usize {
        let depth = self.steps[index].depth;
        index + 1 + self.steps[index + 1..].iter().take_while(|later| later.depth > depth).count()
    }

    /// The greatest depth that the step at `index` can have.
    pub fn room_at(&self, index: usize) -> usize {
        let before = index.checked_sub(1).and_then(|before| self.steps.get(before));
        before.map_or(0, |step| step.depth + usize::from(step.action.repeats()))
    }

    /// After steps were moved or deleted: none is deeper than the loops around it allow.
    pub fn settle_depths(&mut self) {
        for index in 0..self.steps.len() {
            self.steps[index].depth = self.steps[index].depth.min(self.room_at(index));
        }
    }

    pub fn uses_sound(&self) -> bool {
        let listens = |step: &crate::Step| {
            matches!(step.kind(), ActionKind::Listen | ActionKind::StopListening)
                || step.checks().any(|check| check.kind == crate::CheckKind::Sound)
        };
        self.steps.iter().any(|step| !step.disabled && listens(step))
    }
}
