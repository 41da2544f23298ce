//! The rows that a run has ticked, in a request. A page lists them in its own order, whichever was ticked first.

use indexmap::IndexMap;
use mynah_model::{FieldRule, Source};

use super::state::RunState;
use crate::endpoint::family;

/// A field's name up to the number of its item: `rows.1` for `rows.1.id`. The first of a form's namesakes has none.
fn item_of(name: &str) -> &str {
    let mut end = 0;
    for part in name.split_inclusive(['.', ']']) {
        end += part.len();
        let number = part.trim_end_matches(['.', ']']).rsplit('[').next().unwrap_or_default();
        if number.parse::<usize>().is_ok() {
            return name[..end].trim_end_matches('.');
        }
    }
    name
}

/// Gives each item of such a list the place that its step had in the demonstration. `step` sends the request.
pub fn put_in_order(fields: &mut IndexMap<String, String>, rules: &[FieldRule], step: &str, state: &RunState) {
    let is_tick = |source: &Source| {
        let inputs = source.step().and_then(|step| state.of_step(step));
        inputs.is_some_and(|inputs| inputs.picked.is_some() && inputs.entered.as_deref() == Some("true"))
    };
    let ticked: Vec<_> = rules.iter().filter(|rule| !rule.from.is_empty() && rule.from.iter().all(is_tick)).collect();
    for (place, rule) in ticked.iter().enumerate() {
        let fits = |name: &str| {
            let gives = |value: &String| rule.from.iter().any(|source| state.gives(source, step, value) == Some(true));
            fields.get(name).is_some_and(gives)
        };
        let mut later = ticked[place + 1..].iter().filter(|other| family(&other.name) == family(&rule.name));
        let Some(other) = later.find(|other| !fits(&rule.name) && fits(&other.name)) else { continue };
        let items = [item_of(&rule.name), item_of(&other.name)];
        let swapped = |name: &str| match items.iter().position(|item| *item == item_of(name)) {
            Some(side) => format!("{}{}", items[1 - side], &name[items[side].len()..]),
            None => name.into(),
        };
        *fields = fields.iter().map(|(name, value)| (swapped(name), value.clone())).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::item_of;

    #[test]
    fn an_item_ends_with_its_number() {
        for (name, item) in [
            ("rows.1.id", "rows.1"),
            ("ids.12", "ids.12"),
            ("ids[]", "ids[]"),
            ("ids[].1", "ids[].1"),
            ("r[0][id]", "r[0]"),
        ] {
            assert_eq!(item_of(name), item);
        }
    }
}
