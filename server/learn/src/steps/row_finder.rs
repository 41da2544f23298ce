//! Which row an element is in, said so that the row can be found again: "Pay" in the row of Borel.
//!
//! A cell that the narration named, or that shows an earlier value, makes a key with a variable. Failing that, an
//! element that cannot be told from others without its row gets the row's most stable text as a fixed key.

use std::cmp::Reverse;

use mynah_model::{Cell, ElementSnapshot, Row, RowKey, ToldBy, template};

use super::{
    named_parts::{named_in_sentence, named_part},
    text_role::TextRole,
    variables::{Source, Variables, is_field},
};
use crate::{
    narration::Narration,
    text::{has_digit, letters, with_values},
    vocabulary::english,
};

/// Each further key is one more text that must stay the same.
const MAX_KEYS: usize = 2;
/// With fewer rows, one whose text is also the field's group is a section of a form.
const MIN_RECORD_ROWS: usize = 3;

pub struct RowFinder<'a, 'e> {
    pub element: &'e ElementSnapshot,
    pub role: TextRole,
    pub narration: &'a Narration,
    pub variables: &'a mut Variables,
}

/// A row, with the texts that say which one it is.
pub struct KeyedRow<'e> {
    pub row: &'e Row,
    pub keys: Vec<RowKey>,
}

impl<'e> RowFinder<'_, 'e> {
    pub fn find(mut self) -> Option<KeyedRow<'e>> {
        let rows = &self.element.rows;
        let may_be_named = |row: &&Row| row.twins.is_none() || row.level == 0 || row.level + 1 == rows.len();
        let named = rows.iter().filter(may_be_named).find_map(|row| self.by_named_cells(row));
        let named = named.or_else(|| rows.iter().filter(may_be_named).find_map(|row| self.by_named_sentence(row)));
        let mut found = named.or_else(|| self.by_stable_cell())?;
        if let Some(title) = self.named_list(found.row) {
            found.keys.iter_mut().for_each(|key| key.list.clone_from(&title));
        }
        Some(found)
    }

    /// A variable for the title of the row's list, if the narration says which of the page's lists is meant.
    fn named_list(&mut self, row: &Row) -> Option<String> {
        let (title, narration) = (row.list.as_str(), self.narration);
        let is_named = self.role != TextRole::Hint && narration.names_thing(title) && narration.has_verbatim(title);
        (is_named && !title.is_empty())
            .then(|| self.variables.named(narration.noun_for(title).unwrap_or("list"), title, self.element))
    }

    fn by_named_sentence(&mut self, row: &'e Row) -> Option<KeyedRow<'e>> {
        let cells = self.data_cells(row).into_iter().filter(|_| self.role != TextRole::Hint).collect::<Vec<_>>();
        cells.into_iter().find_map(|cell| {
            let label = |value: &str| self.narration.noun_for(value).unwrap_or("item");
            let variable_for = |value: &str| self.variables.named(label(value), value, self.element);
            let text = named_in_sentence(cell, self.narration, variable_for)?;
            Some(KeyedRow { row, keys: vec![key(row, cell, text)] })
        })
    }

    fn by_named_cells(&mut self, row: &'e Row) -> Option<KeyedRow<'e>> {
        let cells = self.data_cells(row);
        let mut ranked = cells.clone();
        ranked.sort_by_key(|cell| (!cell.unique, !self.narration.has_verbatim(&cell.text), Reverse(cell.text.len())));
        let mut named: Vec<(&Cell, String)> = Vec::new();
        for cell in ranked {
            let is_covered = named.iter().any(|(other, _)| letters(&other.text).contains(&letters(&cell.text)));
            if named.len() < MAX_KEYS && !is_covered {
                named.extend(self.template_of(cell, row).map(|text| (cell, text)));
            }
        }
        // A search may be for a part of a text. It has done its work if the narration names the row that is meant.
        let was_typed = |cell: &Cell| {
            self.variables.cause_of(&cell.text, self.element).is_some_and(|it| it.source == Source::Entered)
        };
        if named.iter().any(|(cell, _)| cell.unique && !was_typed(cell)) {
            named.retain(|(cell, _)| !was_typed(cell));
        }
        if matches!(named.as_slice(), [(only, _)] if !only.unique) {
            named.extend(most_stable(&cells).map(|cell| (cell, template::escape(&cell.text))));
        }
        let key = |(cell, text): (&Cell, String)| {
            let shown = self.variables.render(&text);
            let respelled = letters(&shown) == letters(&cell.text) && shown.to_lowercase() != cell.text.to_lowercase();
            RowKey { respelled: respelled && !text.contains(template::WILDCARD), ..key(row, cell, text) }
        };
        let keys: Vec<_> = named.into_iter().map(key).collect();
        (!keys.is_empty()).then_some(KeyedRow { row, keys })
    }

    fn by_stable_cell(&self) -> Option<KeyedRow<'e>> {
        let (element, fingerprint) = (self.element, &self.element.fingerprint);
        let is_in_form_section = is_field(element) && fingerprint.telling_group().is_some();
        if is_in_form_section {
            return None;
        }
        let is_in_column = !element.column.is_empty() && !is_field(element);
        let is_unlabelled_data = self.role == TextRole::Content && fingerprint.label.is_empty();
        let is_in_every_row = element.rows.first().is_some_and(|row| row.repeated);
        let has_rivals = fingerprint.twins.is_some() || is_in_every_row || is_in_column || is_unlabelled_data;
        let has_own_mark = fingerprint.twins.as_ref().is_some_and(|twins| twins.told_by != ToldBy::Order);
        let helps = |row: &&Row| row.twins.is_none() || !has_own_mark;
        let is_needed = |row: &&Row| has_rivals || is_element_itself(row) && fingerprint.name.is_empty();
        element.rows.iter().filter(helps).filter(is_needed).find_map(|row| {
            let cell = most_stable(&self.data_cells(row))?;
            Some(KeyedRow { row, keys: vec![key(row, cell, template::escape(&cell.text))] })
        })
    }

    /// The cells that say something about the row, and not about the element.
    fn data_cells(&self, row: &'e Row) -> Vec<&'e Cell> {
        let fingerprint = &self.element.fingerprint;
        let is_label = |cell: &Cell| {
            let says = |text: &str| letters(text) == letters(&cell.text);
            let is_name = says(&fingerprint.name) && fingerprint.twins.is_none();
            let is_heading = says(&fingerprint.group) && row.count < MIN_RECORD_ROWS;
            is_field(self.element) && (is_name || is_heading)
        };
        // A panel's title is often the button that opens it.
        let is_title = |cell: &Cell| {
            cell.unique
                && self.variables.cause_of(&cell.text, self.element).is_some_and(|it| it.source == Source::Named)
        };
        // A name that is a command too, as "News" may be, is a name where the element's label quotes it.
        let is_in_name =
            |cell: &Cell| named_part(&fingerprint.name, self.narration).is_some_and(|(_, part, _)| part == cell.text);
        let is_about_element = |cell: &Cell| cell.own && !is_element_itself(row) || is_label(cell);
        row.cells
            .iter()
            .filter(|cell| {
                (!cell.control || is_title(cell) || is_in_name(cell))
                    && !is_about_element(cell)
                    && !letters(&cell.text).is_empty()
            })
            .collect()
    }

    /// A template for a cell's text, if the narration or an earlier value picked it out.
    fn template_of(&mut self, cell: &Cell, row: &Row) -> Option<String> {
        // After a search for it, every row may have the value.
        let earlier = self.variables.cause_of(&cell.text, self.element);
        if let Some(known) = earlier.filter(|known| known.source == Source::Named || cell.unique) {
            return Some(known.placeholder());
        }
        if let Some(known) = self.variables.respelled_as(&cell.text, self.element).filter(|_| cell.unique) {
            return Some(known.placeholder());
        }
        if let Some(text) = self.variables.around_number(&cell.text, self.element).filter(|_| cell.unique) {
            return Some(text);
        }
        let own_words: Vec<_> =
            cell.text.split(' ').filter(|word| !row.common.iter().any(|common| common == word)).collect();
        let core = own_words.join(" ");
        let is_shared_number = !cell.unique && letters(&core).chars().all(|c| c.is_ascii_digit());
        if own_words.is_empty() || is_shared_number || self.role == TextRole::Hint {
            return None;
        }
        let is_named = |text: &&str| {
            self.narration.names_thing(text)
                && cell.text.contains(text)
                && !(cell.own && self.narration.has_as_heading(text))
        };
        let Some(value) = [cell.text.as_str(), &core].into_iter().find(is_named) else {
            return self.template_of_part(cell);
        };
        let variable = self.variable_for(cell, value)?;
        Some(with_values(&cell.text, &[(value.into(), variable)]))
    }

    /// A cell such as "Toner (2 left)" or "#12: Toner" is named by one of its parts, and the others may be anything.
    fn template_of_part(&mut self, cell: &Cell) -> Option<String> {
        let (before, value, after) = named_part(&cell.text, self.narration).filter(|_| cell.unique)?;
        Some(format!("{before}{}{after}", self.variable_for(cell, value)?))
    }

    fn variable_for(&mut self, cell: &Cell, value: &str) -> Option<String> {
        let labels = [&cell.column, self.narration.noun_for(value).unwrap_or("item")];
        let label = labels.into_iter().find(|label| !letters(label).is_empty())?;
        Some(self.variables.named(label, value, self.element))
    }
}

/// The row itself may be what was clicked, and then its own texts identify it.
fn is_element_itself(row: &Row) -> bool {
    row.cells.len() > 1 && row.cells.iter().all(|cell| cell.own)
}

fn key(row: &Row, cell: &Cell, text: String) -> RowKey {
    let headings = if cell.column.is_empty() { Vec::new() } else { row.headings.clone() };
    RowKey {
        text,
        column: cell.column.clone(),
        headings,
        list: template::escape(&row.list),
        respelled: false,
        level: row.level,
    }
}

/// The text that no other row has and that is least likely to change: a name before a number, a number before a time.
fn most_stable<'c>(cells: &[&'c Cell]) -> Option<&'c Cell> {
    let volatility = |cell: &&Cell| {
        let is_relative_time = english::RELATIVE_TIME.iter().any(|word| cell.text.contains(word));
        let is_time = is_relative_time || cell.text.contains([':', '/']) && has_digit(&cell.text);
        (is_time, !cell.text.contains(char::is_alphabetic))
    };
    cells.iter().copied().filter(|cell| cell.unique).min_by_key(volatility)
}
