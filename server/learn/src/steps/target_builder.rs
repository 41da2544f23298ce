//! From a snapshot of an element to a way of finding it again.
//!
//! The snapshot's locators found this very element. A target must find the one that is meant on another run, so its
//! name becomes a variable if it is a value, its row is added if there are others like it, and whatever would lead back
//! to the demonstrated element in spite of those is taken out.

use mynah_model::{Cell, ElementSnapshot, Family, Fingerprint, FrameRef, Locator, Row, Target, ToldBy, template};

use super::{
    open_loops::OpenLoops,
    row_finder::{KeyedRow, RowFinder},
    text_role::TextRole,
    variables::{Source, Variable, Variables, is_field},
};
use crate::{
    narration::Narration,
    text::{MIN_VALUE_LETTERS, has_digit, letters, with_values, words},
};

/// An earlier value with fewer letters may be in an element's name by chance.
const MIN_LETTERS_IN_NAME: usize = 4;

pub(super) const MAX_GROUP_WORDS: usize = 2;

pub struct TargetBuilder<'a> {
    pub narration: &'a Narration,
    pub variables: &'a mut Variables,
    pub loops: OpenLoops,
}

impl<'a> TargetBuilder<'a> {
    pub fn new(narration: &'a Narration, variables: &'a mut Variables) -> Self {
        Self { narration, variables, loops: OpenLoops::default() }
    }

    pub fn build(&mut self, element: &ElementSnapshot, frame: &Option<FrameRef>, role: TextRole) -> Target {
        if let Some(target) = self.loops.target_of(element, frame, role, self.variables) {
            return target;
        }
        let name = self.name_template(element, role);
        if name.is_none()
            && let Some(target) = self.by_named_part(element, frame, role)
        {
            return target;
        }
        let needs_no_row = (name.is_some() || role == TextRole::Hovered) && element.fingerprint.twins.is_none();
        let finder = RowFinder { element, role, narration: self.narration, variables: self.variables };
        let row = if needs_no_row { None } else { finder.find() };

        let has_variable = |row: &KeyedRow| row.keys.iter().any(|key| template::names(&key.text).next().is_some());
        if name.is_none()
            && !row.as_ref().is_some_and(has_variable)
            && let Some(target) = self.by_named_sentence(element, frame, role)
        {
            return target;
        }

        let is_data = role == TextRole::Content || row.as_ref().is_some_and(|row| self.is_row_data(element, row));
        let mut fingerprint = Fingerprint {
            content: is_data && name.is_none() && !is_field(element),
            respelled: name.is_some() && self.respelled_value(element).is_some(),
            row_shapes: element.rows.iter().map(|row| row.shape.clone()).collect(),
            ..element.fingerprint.clone()
        };
        let values = match &name {
            Some(name) => vec![(fingerprint.name.clone(), name.clone())],
            None => self.values_in_name(element, row.as_ref()),
        };
        let mut locators: Vec<_> =
            element.locators.iter().map(|locator| locator.map_template(|text| with_values(text, &values))).collect();

        if fingerprint.content {
            // The text before the first thing in a row is that of the row above.
            let is_label = |text: &String| letters(text) == letters(&fingerprint.label);
            if row
                .as_ref()
                .is_some_and(|it| !it.row.cells.iter().map(|cell| &cell.text).chain([&element.column]).any(is_label))
            {
                fingerprint.label.clear();
            }
            let by_column = (!element.column.is_empty() && row.is_some())
                .then(|| Locator::Column { value: template::escape(&element.column) });
            let by_label = (!fingerprint.label.is_empty())
                .then(|| Locator::Label { value: with_values(&fingerprint.label, &values) });
            locators.retain(|locator| !matches!(locator, Locator::Role { .. } | Locator::Text { .. }));
            locators.splice(0..0, by_column.or(by_label));
            fingerprint.twins = None;
        }
        if let Some(KeyedRow { row, .. }) = &row {
            make_relative_to(row, &mut locators, &mut fingerprint);
            if let Some(value) = self.named_column(element, row, role).filter(|_| !fingerprint.content) {
                (locators, fingerprint.twins) = (vec![Locator::Column { value }], None);
            }
        }
        let goes_by_value = locators.first().is_some_and(Locator::has_variable)
            || name.is_some() && locators.iter().any(Locator::has_variable);
        if goes_by_value {
            keep_only_variable(&mut locators, &mut fingerprint);
            // A name for screen readers repeats the row's. The words on the element itself may outlast that.
            let has_own_words = name.is_none()
                && !matches!(locators[..], [Locator::Column { .. }])
                && row.is_some()
                && !element.text.is_empty()
                && !values.iter().any(|(value, _)| element.text.contains(value));
            locators.extend(has_own_words.then(|| Locator::Text { value: template::escape(&element.text) }));
        }
        if !goes_by_value && !fingerprint.content {
            let following = locators.first().and_then(|first| self.following_choice(first, element));
            following.into_iter().for_each(|locator| locators.insert(1, locator));
        }
        let mut locators = locators.into_iter();
        Target {
            inside: Vec::new(),
            locator: locators.next(),
            alternatives: locators.collect(),
            scope: row.map(|row| row.keys).unwrap_or_default(),
            frame: frame.clone(),
            item: None,
            within: None,
            line: None,
            fingerprint: (!fingerprint.tag.is_empty()).then(|| Box::new(fingerprint)),
        }
    }

    /// A second locator for a label that may follow an earlier choice, as "Issue quote" does "Quote".
    fn following_choice(&self, locator: &Locator, element: &ElementSnapshot) -> Option<Locator> {
        let may_be_followed = |known: &&Variable| {
            let is_choice =
                matches!(known.source, Source::Named | Source::Entered) && known.value.starts_with(char::is_uppercase);
            is_choice
                && known.letters.len() >= MIN_VALUE_LETTERS
                && known.letters != letters(&element.fingerprint.name)
                && known.came_before(element)
        };
        let spellings = |known: &Variable| [known.substitution(), (known.value.to_lowercase(), known.placeholder())];
        let values: Vec<_> = self.variables.iter().filter(may_be_followed).flat_map(spellings).collect();
        Some(locator.map_template(|text| with_values(&self.variables.render(text), &values)))
            .filter(Locator::has_variable)
    }

    /// Whether the element's text is one of its row's values, and so differs in another row.
    fn is_row_data(&self, element: &ElementSnapshot, KeyedRow { row, keys }: &KeyedRow) -> bool {
        let Fingerprint { tag, role, name, family, .. } = &element.fingerprint;
        let is_cell = matches!(tag.as_str(), "td" | "th") || role.ends_with("cell");
        let is_data_cell = is_cell && !element.column.is_empty() && *family == Family::Plain;
        let has_key_in_name = keys.iter().any(|key| name.contains(&self.variables.render(&key.text)));
        let is_command = element.command || role == "button";
        // A date or a number is the row's own, though a search may have left too few rows to show that it varies.
        let is_own_number =
            has_digit(name) && !row.repeated && keys.iter().any(|key| template::names(&key.text).next().is_some());
        is_data_cell || (row.varied || is_own_number) && !is_command && !has_key_in_name
    }

    /// The texts that may be a part of the element's name, as in "Edit Borel", each with its template.
    fn values_in_name(&self, element: &ElementSnapshot, row: Option<&KeyedRow>) -> Vec<(String, String)> {
        let keys = row.iter().flat_map(|row| &row.keys).map(|key| (self.variables.render(&key.text), key.text.clone()));
        let may_be_in_name = |known: &&Variable| {
            let is_the_command = element.command && known.value == element.fingerprint.name;
            known.letters.len() >= MIN_LETTERS_IN_NAME && known.came_before(element) && !is_the_command
        };
        // A field's label may hold the name of the record, but never another field's value.
        let earlier = self.variables.iter().filter(|known| {
            !is_field(element) || known.source == Source::Named && known.value != element.fingerprint.name
        });
        let earlier = earlier.filter(may_be_in_name);
        keys.chain(earlier.map(Variable::substitution)).collect()
    }

    /// A template for the element's own name, if that is a value and not a label.
    fn name_template(&mut self, element: &ElementSnapshot, role: TextRole) -> Option<String> {
        let fingerprint = &element.fingerprint;
        let name = fingerprint.name.as_str();
        let is_found_by_name =
            element.locators.iter().any(|locator| locator.template().is_some_and(|text| text == name));
        let holds_a_value = matches!(fingerprint.family, Family::Text | Family::Choice | Family::Slider | Family::File);
        if !is_found_by_name || holds_a_value || role == TextRole::Content {
            return None;
        }
        let may_add_variable = role != TextRole::Hint;
        if may_add_variable && let Some(label) = self.label_with_named_part(element) {
            return Some(label);
        }
        let is_choice = fingerprint.family == Family::Radio || fingerprint.role == "option";
        if is_choice {
            let label = self.label_for(element, &fingerprint.group, "choice");
            return may_add_variable
                .then(|| template::placeholder(&self.variables.add(&label, name, Source::Entered, Some(element))));
        }
        let earlier = self.variables.cause_of(name, element).filter(|_| !element.command).map(Variable::placeholder);
        let earlier = earlier.or_else(|| self.respelled_value(element).map(Variable::placeholder));
        earlier.or_else(|| self.variables.around_number(name, element)).or_else(|| {
            (may_add_variable && self.is_singled_out(element)).then(|| {
                // The title of a whole form says little about one of its boxes.
                let group = Some(fingerprint.group.as_str())
                    .filter(|group| words(group).len() <= MAX_GROUP_WORDS)
                    .unwrap_or_default();
                let groups = [element.attr("name"), group].into_iter().filter(|_| is_field(element));
                let label =
                    self.label_for(element, groups.into_iter().find(|it| !it.is_empty()).unwrap_or_default(), "item");
                self.variables.named(&label, name, element)
            })
        })
    }

    /// The typed value after which the site has named a link in a list, as `# launch-plan` after "Launch Plan".
    fn respelled_value(&self, element: &ElementSnapshot) -> Option<&Variable> {
        let Fingerprint { name, role, .. } = &element.fingerprint;
        let is_listed = role == "link" && !element.command && (element.alike > 0 || !element.rows.is_empty());
        self.variables.respelled_as(name, element).filter(|known| is_listed && known.value != *name)
    }

    /// Whether the narration picks this element from among others by its name.
    fn is_singled_out(&self, element: &ElementSnapshot) -> bool {
        let Fingerprint { name, role, twins, .. } = &element.fingerprint;
        // Every row has this word, so it cannot say which one is meant.
        let is_in_every_row =
            twins.is_some() && element.rows.iter().any(|row| row.twins.is_none() && row.common.contains(name));
        // A search has left one row, so its button has no twins to show that it is a label.
        let was_searched = |cell: &Cell| !cell.own && self.variables.cause_of(&cell.text, element).is_some();
        let is_row_button = role == "button"
            && element.rows.first().is_some_and(|row| row.count == 1 && row.cells.iter().any(was_searched));
        let is_one_of_many = element.alike > 0 || !element.rows.is_empty();
        let is_quoted = self.narration.quotes(name) && !is_in_every_row;
        let is_named = self.narration.names_thing(name)
            && !self.narration.has_as_heading(name)
            && is_one_of_many
            && !element.command
            && twins.is_none();
        (is_quoted || is_named) && !is_row_button
    }

    /// What a variable for the element's name is called.
    fn label_for(&self, element: &ElementSnapshot, group: &str, fallback: &str) -> String {
        let noun = self.narration.noun_for(&element.fingerprint.name).unwrap_or_default();
        [group, &element.column, noun].into_iter().find(|label| !letters(label).is_empty()).unwrap_or(fallback).into()
    }
}

fn make_relative_to(row: &Row, locators: &mut Vec<Locator>, fingerprint: &mut Fingerprint) {
    locators.retain(|locator| !matches!(locator, Locator::Css { .. }));
    locators.push(Locator::Css { value: row.css.clone() });
    fingerprint.twins.clone_from(&row.twins);
    // They belong to the demonstrated row.
    if row.twins.as_ref().is_none_or(|twins| twins.told_by != ToldBy::Attribute) {
        fingerprint.attrs.retain(|name, _| !matches!(name.as_str(), "id" | "href"));
    }
}

/// Whatever marked the demonstrated element would find it again, whichever value was asked for.
pub(super) fn keep_only_variable(locators: &mut Vec<Locator>, fingerprint: &mut Fingerprint) {
    locators.retain(Locator::has_variable);
    fingerprint.attrs.retain(|name, _| matches!(name.as_str(), "type" | "name"));
    let has_name = fingerprint.attrs.contains_key("name");
    fingerprint.twins.take_if(|twins| twins.told_by == ToldBy::Attribute && !has_name);
}
