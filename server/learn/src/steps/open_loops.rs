//! The loops that a step is inside. A loop's fields are variables until it ends, and an element in its demonstrated row
//! is found in whichever row the loop is at.

use mynah_model::{ElementSnapshot, FrameRef, List, Listing, Locator, Row, Target, template};

use super::{
    text_role::TextRole,
    variables::{Source, Variable, Variables},
};
use crate::{
    events::{RecordedLoop, is_same_list},
    narration::Narration,
    text::{with_values, words},
};

/// Outermost first, each with the names of its variables.
#[derive(Default)]
pub struct OpenLoops(Vec<(RecordedLoop, Vec<String>)>);

impl OpenLoops {
    /// The list of a loop that begins here, with the depth of the loop in whose row that list is.
    pub fn enter(
        &mut self,
        each: &RecordedLoop,
        variables: &mut Variables,
        narration: &Narration,
    ) -> (List, Option<usize>) {
        let Listing { list, values, preview, has_pager, title, .. } = &each.listing;
        let mut list =
            List { one_page: !self.0.is_empty() && !has_pager, filters: each.filters.clone(), ..list.clone() };
        for (index, (field, value)) in list.fields.iter_mut().zip(values).enumerate() {
            // What every row says would be taken for the reason behind any text that is like it.
            let is_constant = preview.len() > 1 && preview.iter().all(|row| row.get(index) == Some(value));
            if !each.only_reads {
                field.shown.clone_from(value);
            }
            let value = if is_constant || each.only_reads { "" } else { value };
            let name = variables.add(&field.name, value, Source::Captured, None);
            for (filter, recorded) in list.filters.iter_mut().zip(&each.filters) {
                if recorded.field == field.name {
                    filter.field.clone_from(&name);
                }
            }
            field.name = name;
        }
        list.filters.iter_mut().for_each(|filter| filter.value = template::escape(&filter.value));
        let outer = self.around(each);
        // The other lists are not meant if this one is named, or is one of many in the rows of another.
        list.wider.take_if(|_| outer.is_some() || words(title).iter().any(|word| narration.names(word)));
        if let Some((_, css)) = outer {
            list.holder.clone_from(css);
        }
        self.push(each.clone(), list.fields.iter().map(|field| field.name.clone()).collect());
        (list, outer.map(|(depth, _)| depth))
    }

    /// Opens a loop whose variables exist already.
    pub fn push(&mut self, each: RecordedLoop, variables: Vec<String>) {
        self.0.push((each, variables));
    }

    /// The innermost loop in whose row `inner`'s list is, with a selector from that row to the list.
    fn around<'i>(&self, inner: &'i RecordedLoop) -> Option<(usize, &'i String)> {
        self.0.iter().enumerate().rev().find_map(|(depth, (outer, _))| {
            let is_its_row = |element: u64| outer.document == inner.document && element == outer.listing.element;
            inner.listing.within.iter().find(|(element, _)| is_its_row(*element)).map(|(_, css)| (depth, css))
        })
    }

    /// Ends the loops that are deeper than `depth`, and their variables with them.
    pub fn leave_to(&mut self, depth: usize, variables: &mut Variables) {
        for (_, names) in self.0.split_off(depth.min(self.0.len())) {
            variables.forget(&names);
        }
    }

    /// The target for an element, if it is in the row that a loop is at.
    pub fn target_of(
        &self,
        element: &ElementSnapshot,
        frame: &Option<FrameRef>,
        role: TextRole,
        variables: &Variables,
    ) -> Option<Target> {
        let (depth, (each, names)) = self.0.iter().enumerate().rfind(|(_, (each, _))| each.holds(element))?;
        let is_of_loop = |row: &&Row| row.listing.as_ref().is_some_and(|listing| is_same_list(listing, &each.listing));
        let row = element.rows.iter().find(is_of_loop);
        let fields = variables.iter().filter(|known| names.contains(&known.name));
        let values: Vec<_> = fields.map(Variable::substitution).collect();
        let worded = element.locators.iter().filter(|locator| locator.template().is_some());
        let mut locators: Vec<_> =
            worded.map(|locator| locator.map_template(|text| with_values(text, &values))).collect();
        let has_variable = locators.iter().any(Locator::has_variable);

        let mut fingerprint = element.fingerprint.clone();
        fingerprint.content = role == TextRole::Content || row.is_some_and(|row| row.varied) && !has_variable;
        fingerprint.twins = row.and_then(|row| row.twins.clone()).filter(|_| !fingerprint.content);
        fingerprint.attrs.retain(|name, _| matches!(name.as_str(), "type" | "placeholder"));
        if fingerprint.content {
            let by_column = Locator::Column { value: template::escape(&element.column) };
            locators = if element.column.is_empty() { Vec::new() } else { vec![by_column] };
            fingerprint.label.clear();
        }
        if has_variable && !fingerprint.content {
            locators.retain(Locator::has_variable);
        } else {
            let by_classes = || [&fingerprint.tag].into_iter().chain(&fingerprint.classes).cloned().collect::<Vec<_>>();
            locators.push(Locator::Css { value: row.map_or_else(|| by_classes().join("."), |row| row.css.clone()) });
        }
        let fingerprint = Some(Box::new(fingerprint));
        let mut target = Target { frame: frame.clone(), item: Some(depth), fingerprint, ..Target::default() };
        target.set_locators(locators);
        Some(target)
    }
}
