//! From a probe of an element to a way of finding it again: by its words, its row, or what the narration named.

use mynah_model::{Aim, Cell, Family, FrameRef, Locator, Probe, Row, RowKey, ToldBy, template};

use crate::{
    loops::Loop,
    narration::{Narration, letters},
    patterns,
    variables::{Source, Variables},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Its words say which element it is, and are a variable if the narration named them.
    Name,
    /// Its words are a choice, named or not.
    Choice,
    /// Its words are data that may differ next time.
    Content,
    /// It was pointed at. What its row says was not all there beforehand.
    Hovered,
    /// It only helps on the way, and makes no variable.
    Hint,
}

pub struct Aimer<'a> {
    pub narration: &'a Narration,
    pub variables: &'a mut Variables,
    /// The loops that are open, each with its variables.
    pub loops: Vec<(Loop, Vec<String>)>,
}

fn is_field(probe: &Probe) -> bool {
    !matches!(probe.fingerprint.family, Family::Press | Family::Plain)
}

/// What a variable for this field is called.
pub fn label_of(field: &Probe) -> String {
    let print = &field.fingerprint;
    let name = if is_field(field) { print.name.as_str() } else { "" };
    let options = [name, &print.label, &field.column, field.attr("name"), field.attr("id"), &print.group];
    let label = options.into_iter().find(|text| !letters(text).is_empty()).unwrap_or("text");
    print.telling_group().map_or_else(|| label.into(), |group| format!("{group} {label}"))
}

impl Aimer<'_> {
    pub fn aim(&mut self, probe: &Probe, frame: &Option<FrameRef>, reading: Reading) -> Aim {
        if let Some(aim) = self.in_item(probe, frame, reading) {
            return aim;
        }
        let mut print = probe.fingerprint.clone();
        let variable = self.variable_for(probe, reading);
        let is_cell =
            (matches!(print.tag.as_str(), "td" | "th") || print.role.ends_with("cell")) && !probe.column.is_empty();
        let is_cell = is_cell && print.family == Family::Plain;
        let is_alone = (variable.is_some() || reading == Reading::Hovered) && print.twins.is_none();
        let row = if is_alone { None } else { self.row_of(probe, reading, is_cell) };
        let is_data = row.as_ref().is_some_and(|(row, keys)| {
            let has_own_key = keys.iter().any(|key| print.name.contains(&self.variables.render(&key.text)));
            is_cell || row.varied && !probe.command && !has_own_key && print.role != "button"
        });
        print.content = variable.is_none() && !is_field(probe) && (reading == Reading::Content || is_data);
        print.row_shapes = probe.rows.iter().map(|row| row.shape.clone()).collect();

        let keys =
            row.iter().flat_map(|(_, keys)| keys).map(|key| (self.variables.render(&key.text), key.text.clone()));
        let mut values: Vec<_> = keys.collect();
        match &variable {
            Some(variable) => values = vec![(print.name.clone(), variable.clone())],
            None if is_field(probe) => {}
            None => {
                let earlier = self.variables.iter().filter(|known| known.letters.len() > 3 && known.came_before(probe));
                values.extend(
                    earlier
                        .filter(|known| known.value != print.name || !probe.command)
                        .map(|known| (known.value.clone(), known.placeholder())),
                );
            }
        }
        let mut locators: Vec<_> = probe
            .locators
            .iter()
            .map(|locator| locator.map_template(|text| patterns::with_values(text, &values)))
            .collect();

        if print.content {
            locators.retain(|locator| !matches!(locator, Locator::Role { .. } | Locator::Text { .. }));
            let by_column = (!probe.column.is_empty() && row.is_some())
                .then(|| Locator::Column { value: template::escape(&probe.column) });
            let by_label = (!print.label.is_empty())
                .then(|| Locator::Label { value: patterns::with_values(&print.label, &values) });
            locators.splice(0..0, by_column.or(by_label));
            print.twins = None;
        }
        if let Some((row, _)) = &row {
            locators.retain(|locator| !matches!(locator, Locator::Css { .. }));
            locators.push(Locator::Css { value: row.css.clone() });
            print.twins = row.twins.clone();
            // They belong to the demonstrated row.
            if row.twins.as_ref().is_none_or(|twins| twins.told_by != ToldBy::Attribute) {
                print.attrs.retain(|name, _| !matches!(name.as_str(), "id" | "href"));
            }
        }
        // Whatever marked the demonstrated element would find it again, whichever value was asked for.
        if locators.first().is_some_and(Locator::has_variable)
            || variable.is_some() && locators.iter().any(Locator::has_variable)
        {
            locators.retain(Locator::has_variable);
            print.attrs.retain(|name, _| matches!(name.as_str(), "type" | "name"));
            print.twins =
                print.twins.filter(|twins| twins.told_by != ToldBy::Attribute || print.attrs.contains_key("name"));
        }
        let mut locators = locators.into_iter();
        Aim {
            target: locators.next(),
            alternatives: locators.collect(),
            scope: row.map(|(_, keys)| keys).unwrap_or_default(),
            frame: frame.clone(),
            item: None,
            fingerprint: Some(print).filter(|print| !print.tag.is_empty()).map(Box::new),
        }
    }

    /// The placeholder for the element's own name, if that is a value and not a label.
    fn variable_for(&mut self, probe: &Probe, reading: Reading) -> Option<String> {
        let print = &probe.fingerprint;
        let name = print.name.as_str();
        let is_worded = probe.locators.iter().any(|locator| locator.template().is_some_and(|text| text == name));
        if !is_worded
            || reading == Reading::Content
            || matches!(print.family, Family::Text | Family::Choice | Family::Slider | Family::File)
        {
            return None;
        }
        let is_chosen = reading == Reading::Choice || print.family == Family::Radio || print.role == "option";
        if !is_chosen && let Some(known) = self.variables.behind(name, probe).filter(|_| !probe.command) {
            return Some(known.placeholder());
        }
        if !is_chosen && let Some(text) = self.variables.around_number(name, probe) {
            return Some(text);
        }
        let is_one_of_many = probe.alike > 0 || !probe.rows.is_empty();
        // Every row has this word, so it cannot say which one is meant.
        let is_repeated = print.twins.is_some()
            && probe.rows.iter().any(|row| row.twins.is_none() && row.common.iter().any(|word| word == name));
        // A search has left one row, so its button has no twins to show that it is a label.
        let is_for_row = print.role == "button"
            && probe.rows.first().is_some_and(|row| {
                let is_sought = |cell: &Cell| !cell.own && self.variables.behind(&cell.text, probe).is_some();
                row.count == 1 && row.cells.iter().any(is_sought)
            });
        let is_named = !is_repeated && self.narration.quotes(name)
            || self.narration.names(name) && is_one_of_many && !probe.command && print.twins.is_none();
        let is_named = is_named && !is_for_row;
        if reading == Reading::Hint || !is_chosen && !is_named {
            return None;
        }
        let of_group = if is_chosen || is_field(probe) { print.group.as_str() } else { "" };
        let labels = [
            of_group,
            &probe.column,
            self.narration.noun_for(name).unwrap_or_default(),
            if is_chosen { "choice" } else { "item" },
        ];
        let label = labels.into_iter().find(|label| !letters(label).is_empty()).unwrap_or_default();
        Some(if is_chosen {
            template::placeholder(&self.variables.add(label, name, Source::Entered, Some(probe)))
        } else {
            self.variables.named(label, name, probe)
        })
    }

    /// The row that says which of several elements is meant, with the texts that say which row.
    fn row_of<'p>(&mut self, probe: &'p Probe, reading: Reading, is_cell: bool) -> Option<(&'p Row, Vec<RowKey>)> {
        let print = &probe.fingerprint;
        let is_its_label = |row: &Row, cell: &Cell| {
            let says = |text: &str| letters(text) == letters(&cell.text);
            is_field(probe) && (says(&print.name) && print.twins.is_none() || says(&print.group) && row.count < 3)
        };
        // The row itself may be what was clicked, and then its own texts identify it.
        let is_whole_row = |row: &Row| row.cells.iter().all(|cell| cell.own) && row.cells.len() > 1;
        let facts = |row: &'p Row| -> Vec<&'p Cell> {
            row.cells
                .iter()
                .filter(|cell| {
                    !cell.control
                        && (!cell.own || is_whole_row(row))
                        && !is_its_label(row, cell)
                        && !letters(&cell.text).is_empty()
                })
                .collect()
        };
        let has_rivals = print.twins.is_some()
            || is_cell
            || !probe.column.is_empty() && !is_field(probe)
            || reading == Reading::Content && print.label.is_empty();

        for row in
            probe.rows.iter().filter(|row| row.twins.is_none() || row.level + 1 == probe.rows.len() || row.level == 0)
        {
            let facts = facts(row);
            let mut keys: Vec<(&Cell, RowKey)> = Vec::new();
            let mut ranked = facts.clone();
            ranked.sort_by_key(|cell| {
                (!cell.unique, !self.narration.has_verbatim(&cell.text), std::cmp::Reverse(cell.text.len()))
            });
            for cell in ranked {
                let is_covered = keys.iter().any(|(other, _)| letters(&other.text).contains(&letters(&cell.text)));
                if keys.len() < 2
                    && !is_covered
                    && let Some(text) = self.named_fact(cell, row, probe, reading)
                {
                    keys.push((cell, key(row, cell, text)));
                }
            }
            if keys.is_empty() {
                continue;
            }
            if keys.len() == 1
                && !keys[0].0.unique
                && let Some(cell) = steadiest(&facts)
            {
                keys.push((cell, key(row, cell, template::escape(&cell.text))));
            }
            return Some((row, keys.into_iter().map(|(_, key)| key).collect()));
        }
        let is_form_section = is_field(probe) && print.telling_group().is_some();
        probe
            .rows
            .iter()
            .filter(|row| {
                row.twins.is_none() || print.twins.as_ref().is_none_or(|twins| twins.told_by == ToldBy::Order)
            })
            .filter(|row| !is_form_section && (has_rivals || is_whole_row(row) && print.name.is_empty()))
            .find_map(|row| {
                let cell = steadiest(&facts(row))?;
                Some((row, vec![key(row, cell, template::escape(&cell.text))]))
            })
    }

    /// A template for a row's text, if the narration or an earlier value picked it out.
    fn named_fact(&mut self, cell: &Cell, row: &Row, probe: &Probe, reading: Reading) -> Option<String> {
        let telling: Vec<_> =
            cell.text.split(' ').filter(|word| !row.common.iter().any(|common| common == word)).collect();
        let core = telling.join(" ");
        let is_number = letters(&core).chars().all(|c| c.is_ascii_digit());
        // After a search for it, every row may have the value.
        let earlier = self
            .variables
            .behind(&cell.text, probe)
            .filter(|known| cell.unique || known.source == Source::Named || !is_number);
        if let Some(known) = earlier.filter(|known| known.source == Source::Named || cell.unique) {
            return Some(known.placeholder());
        }
        if let Some(text) = self.variables.around_number(&cell.text, probe).filter(|_| cell.unique) {
            return Some(text);
        }
        if telling.is_empty() || is_number && !cell.unique || reading == Reading::Hint {
            return None;
        }
        let value = [cell.text.as_str(), &core]
            .into_iter()
            .find(|text| self.narration.names(text) && cell.text.contains(text))?;
        let label = [&cell.column, self.narration.noun_for(value).unwrap_or("item")]
            .into_iter()
            .find(|label| !letters(label).is_empty())?;
        let variable = self.variables.named(label, value, probe);
        Some(patterns::with_values(&cell.text, &[(value.into(), variable)]))
    }
}

fn key(row: &Row, cell: &Cell, text: String) -> RowKey {
    RowKey { text, column: cell.column.clone(), level: row.level }
}

/// The text that no other row has and that is least likely to change: a name before a number, a number before a time.
fn steadiest<'c>(facts: &[&'c Cell]) -> Option<&'c Cell> {
    let drift = |cell: &&Cell| {
        let is_time = cell.text.contains(" ago")
            || cell.text.contains([':', '/']) && cell.text.contains(|c: char| c.is_ascii_digit());
        (is_time, !cell.text.contains(char::is_alphabetic))
    };
    facts.iter().copied().filter(|cell| cell.unique).min_by_key(drift)
}
