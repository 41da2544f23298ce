//! Opening a calendar, turning its months and clicking a day are one choice of a date.
//!
//! The click on the day ends the run. The field that then shows that date gives the format, and also the calendar's
//! bounds: it is those of the day's ancestors that are not around the field too.

use std::ops::RangeInclusive;

use mynah_model::{ElementSnapshot, date::Date};

use super::rewrite::{collapse, rewrite};
use crate::events::{RecordedAction, RecordedKind};

/// How many actions back the field may have been clicked: enough to turn three years of months.
const MAX_LOOKBACK: usize = 40;
/// How far above a day its calendar may begin, when a field shows where it ends.
const CALENDAR_LEVELS: usize = 12;
/// The same with no field, when going too far would take in the rest of the form.
const CALENDAR_LEVELS_WITHOUT_FIELD: usize = 6;
/// Days that cannot be a month's number.
const UNAMBIGUOUS_DAYS: RangeInclusive<i32> = 13..=31;

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    rewrite(actions, join_calendar)
}

fn join_calendar(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let (last, earlier) = actions.split_last()?;
    let day = last.clicked().filter(|day| !last.effects.last_seen(day).is_some_and(|seen| seen.unpicked))?;
    let date = Date::parse(day.date.as_ref()?, "")?;
    let (field, value, format) = match field_showing(date, last, earlier) {
        Some((field, value, format)) => (Some(field), value, format),
        None => (None, date.to_string(), "YYYY-MM-DD"),
    };

    let turns = earlier.iter().rev().take_while(|action| is_in_calendar(action, day, field.as_ref())).count();
    let mut start = earlier.len() - turns;
    let first_inside = actions[start].target.as_ref()?;
    let opened_it = |opener: &&ElementSnapshot| {
        first_inside.was_revealed_since(opener) && (first_inside.floating || field.is_some())
    };
    let opener = earlier[..start].last().and_then(RecordedAction::clicked).filter(opened_it).cloned();
    start -= usize::from(opener.is_some());

    actions[start].target = opener.or_else(|| field.clone());
    collapse(actions, start, RecordedKind::Date { value, format, field: field.map(Box::new) });
    Some(())
}

/// The field that shows `date` after the `click` on its day, with its text and the format of that.
fn field_showing(
    date: Date,
    click: &RecordedAction,
    earlier: &[RecordedAction],
) -> Option<(ElementSnapshot, String, &'static str)> {
    let changed = click.effects.fields().map(|change| (&change.target, &change.value));
    let touched = earlier.iter().rev().take(MAX_LOOKBACK).filter_map(|action| {
        let element = action.clicked()?;
        Some((element, &click.effects.last_seen(element)?.value))
    });
    changed
        .chain(touched)
        .find_map(|(field, value)| Some((field.clone(), value.clone(), format_in(field, value, date, earlier)?)))
}

/// Whether an action only led to `day`, as turning a month does.
fn is_in_calendar(action: &RecordedAction, day: &ElementSnapshot, field: Option<&ElementSnapshot>) -> bool {
    let Some(element) = &action.target else { return false };
    let levels = if field.is_some() { CALENDAR_LEVELS } else { CALENDAR_LEVELS_WITHOUT_FIELD };
    let is_around_field = |ancestor: &u64| field.is_some_and(|field| field.ancestors.contains(ancestor));
    let mut calendar = day.ancestors.iter().take(levels).filter(|ancestor| !is_around_field(ancestor));
    let is_inside = element.document == day.document && calendar.any(|ancestor| element.ancestors.contains(ancestor));
    let is_other_step = !action.effects.urls.is_empty() || matches!(action.kind, RecordedKind::Date { .. });
    // With no field to show the bounds, the action must look like a turn, and come and go with the calendar.
    let looks_like_turn = action.effects.are_visible() && (element.shown_turn > 0 || !day.floating);
    is_inside && !is_other_step && (field.is_some() || looks_like_turn)
}

/// When day and month are equal, the date that the field held before may show which comes first.
fn format_in(field: &ElementSnapshot, value: &str, date: Date, earlier: &[RecordedAction]) -> Option<&'static str> {
    let format = date.format_of(value)?;
    let before = earlier.iter().rev().filter_map(RecordedAction::clicked).find(|clicked| clicked.is_same(field));
    let first_number = before.and_then(|before| before.value.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    let was_day_first = first_number.is_some_and(|number| UNAMBIGUOUS_DAYS.contains(&number));
    let is_ambiguous = format == "MM/DD/YYYY" && date.day == date.month;
    Some(if is_ambiguous && was_day_first { "DD/MM/YYYY" } else { format })
}
