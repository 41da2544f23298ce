//! Opening a picker and clicking an hour in one column and a minute in the next is one choice of a time. The field that
//! then shows those parts, in order, gives the value.

use mynah_model::{ElementSnapshot, Family, Locator};

use super::rewrite::{collapse, rewrite};
use crate::{
    events::{Dropdown, RecordedAction, RecordedKind},
    text::words,
};

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    rewrite(actions, join_columns)
}

fn join_columns(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let last = actions.last()?;
    let is_part = |action: &&RecordedAction| {
        let is_option =
            |it: &ElementSnapshot| it.fingerprint.family != Family::Text && words(&it.fingerprint.name).len() == 1;
        action.clicked().is_some_and(is_option) && !action.effects.are_external()
    };
    let clicks = actions.iter().rev().take_while(is_part).count();
    let start = (actions.len().saturating_sub(clicks + 1)..actions.len().saturating_sub(2))
        .find(|start| time_shown(&actions[*start..], last).is_some())?;
    let label = time_shown(&actions[start..], last)?;
    let options: Vec<_> = actions[start + 1..].iter().filter_map(RecordedAction::clicked).collect();
    let columns = (0..options.len()).map(|index| column_of(options[index], options[usize::from(index == 0)]));
    let columns = columns.collect::<Option<Vec<_>>>()?;
    let list = Dropdown { option: options[0].clone(), columns, typed: None, search: None, shown: true, key: None };
    collapse(actions, start, RecordedKind::Choose { label, dropdown: Some(Box::new(list)) });
    Some(())
}

/// What the first of `run` shows in the end, if that is made of the names of the others.
fn time_shown(run: &[RecordedAction], last: &RecordedAction) -> Option<String> {
    let (opener, clicks) = run.split_first()?;
    let own = last.effects.last_seen(opener.clicked()?).map(|seen| &seen.value).filter(|value| value.contains(':'))?;
    let number = |word: String| word.parse::<u8>().map_or(word, |number| number.to_string());
    let names = clicks.iter().filter_map(RecordedAction::clicked).flat_map(|part| words(&part.fingerprint.name));
    names.map(number).eq(words(own).into_iter().map(number)).then(|| own.clone())
}

/// A selector for the list that holds `option` and not `other`, from the element around both.
fn column_of(option: &ElementSnapshot, other: &ElementSnapshot) -> Option<String> {
    let levels =
        option.ancestors.iter().position(|ancestor| other.ancestors.contains(ancestor)).filter(|up| *up > 0)?;
    let Some(Locator::Css { value }) = option.locators.last() else { return None };
    let path: Vec<_> = value.split(" > ").collect();
    let column = path.len().checked_sub(levels + 1)?;
    // The picker's own place in the page differs from one opening to the next.
    let around = column.checked_sub(1).and_then(|at| path[at].split(":nth-child").next());
    Some(around.into_iter().chain([path[column]]).collect::<Vec<_>>().join(" > "))
}
