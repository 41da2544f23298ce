//! Targets for elements of whose words the narration names only a part. The rest differs from one to the next.

use mynah_model::{ElementSnapshot, Family, Fingerprint, FrameRef, Locator, Row, Target};

use super::{
    named_parts::{named_in_sentence, named_number, named_part, split_part, with_open_numbers},
    target_builder::{MAX_GROUP_WORDS, TargetBuilder, keep_only_variable},
    text_role::TextRole,
};
use crate::{
    text::{MIN_VALUE_LETTERS, letters, words},
    vocabulary::english,
};

fn found_by_part(locator: Locator, shown: Fingerprint, frame: &Option<FrameRef>) -> Target {
    let mut fingerprint = Fingerprint { by_part: true, ..shown };
    keep_only_variable(&mut Vec::new(), &mut fingerprint);
    Target { frame: frame.clone(), fingerprint: Some(Box::new(fingerprint)), ..Target::of(locator) }
}

impl TargetBuilder<'_> {
    /// The target for a button or a link whose other texts, such as a state or a count, go with the one that was named.
    pub(super) fn by_named_part(
        &mut self,
        element: &ElementSnapshot,
        frame: &Option<FrameRef>,
        role: TextRole,
    ) -> Option<Target> {
        let Fingerprint { name, role: kind, family, twins, .. } = &element.fingerprint;
        let is_one_of_many = element.alike > 0 || !element.rows.is_empty();
        if role != TextRole::Name || *family != Family::Press || element.command || !is_one_of_many || twins.is_some() {
            return None;
        }
        let is_named = |part: &&String| {
            letters(part).len() >= MIN_VALUE_LETTERS
                && (self.narration.names_thing(part) || self.variables.cause_of(part, element).is_some())
        };
        let (part, around) = match element.parts.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [part] => (part.as_str(), None),
            _ => named_part(name, self.narration).map(|(before, part, after)| (part, Some((before, after))))?,
        };
        if self.narration.has_as_heading(part) {
            return None;
        }
        // Where a cell of its row says the same, the row is the surer way.
        if element.rows.iter().flat_map(|row| &row.cells).any(|cell| !cell.own && cell.text == part) {
            return None;
        }
        let value = self.variables.named(self.narration.noun_for(part).unwrap_or("item"), part, element);
        let locator = match around {
            Some((before, after)) => {
                Locator::Role { role: kind.clone(), name: Some(format!("{before}{value}{after}")) }
            }
            None => Locator::Text { value },
        };
        Some(found_by_part(locator, Fingerprint { name: part.into(), ..element.fingerprint.clone() }, frame))
    }

    /// The target for a link or a button that says a sentence about the thing that was named.
    pub(super) fn by_named_sentence(
        &mut self,
        element: &ElementSnapshot,
        frame: &Option<FrameRef>,
        role: TextRole,
    ) -> Option<Target> {
        let Fingerprint { name, role: kind, family, twins, .. } = &element.fingerprint;
        let is_offered = role == TextRole::Name && *family == Family::Press && twins.is_none() && !kind.is_empty();
        let cell = element.rows.first()?.cells.iter().find(|cell| is_offered && cell.own && cell.text == *name)?;
        let label = |value: &str| self.narration.noun_for(value).unwrap_or("item");
        let name = named_in_sentence(cell, self.narration, |value| self.variables.named(label(value), value, element))?;
        Some(found_by_part(Locator::Role { role: kind.clone(), name: Some(name) }, element.fingerprint.clone(), frame))
    }

    /// In a grid whose cells all say the same, a template for the heading of the column that the narration names.
    pub(super) fn named_column(&mut self, element: &ElementSnapshot, row: &Row, role: TextRole) -> Option<String> {
        let heading = element.column.as_str();
        let is_grid = row.twins.as_ref().is_some_and(|twins| twins.count <= row.headings.len());
        let is_candidate = is_grid && role == TextRole::Name && element.fingerprint.name != heading;
        let (before, value, after) = match () {
            () if !is_candidate => return None,
            () if self.narration.names(heading) => (String::new(), heading, String::new()),
            () => split_part(heading, |part| self.narration.names(part))?,
        };
        let variable = self.variables.named(self.narration.noun_for(value).unwrap_or("column"), value, element);
        Some(format!("{before}{variable}{after}"))
    }

    /// A template for the label of a box or a choice, of which the narration names a part: "Offers (342 members)".
    pub(super) fn label_with_named_part(&mut self, element: &ElementSnapshot) -> Option<String> {
        let Fingerprint { name, family, twins, group, .. } = &element.fingerprint;
        // After "and", a word in lower case is taken for a verb, unless it is on a box: "offers and events".
        let is_listed = |part: &str| {
            letters(part).len() >= MIN_VALUE_LETTERS
                && !element.command
                && self.narration.says(&format!("{} {part}", english::CONJUNCTION))
        };
        let (before, part, after) = match family {
            _ if twins.is_some() || element.alike == 0 || self.narration.names(name) => None,
            Family::Toggle => named_part(name, self.narration)
                .or_else(|| split_part(name, is_listed))
                .and_then(|(_, part, _)| with_open_numbers(name, part)),
            // What stands in brackets after a choice is a part of that choice.
            Family::Radio => named_number(name, self.narration),
            _ => None,
        }?;
        // Where a cell of its row says the same, the row is the surer way.
        if element.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.text == part) {
            return None;
        }
        let group = Some(group.as_str()).filter(|group| words(group).len() <= MAX_GROUP_WORDS);
        let label = self.narration.noun_for(part).or(group).filter(|label| !label.is_empty()).unwrap_or("item");
        Some(format!("{before}{}{after}", self.variables.named(label, part, element)))
    }
}
