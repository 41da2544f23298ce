//! Which rows are meant: those in a state that the narration names, and those that were not done before.

use mynah_model::{Filter, List, Listing, Plan, Test, date::Date, number::Number, template};

use super::Outcome;
use crate::{
    events::{RecordedAction, RecordedKind},
    narration::Narration,
    text::{has_digit, words},
};

/// The first loop's list, as it was shown.
fn listing_in(actions: &[RecordedAction]) -> Option<&Listing> {
    actions
        .iter()
        .find_map(|action| if let RecordedKind::Each(each) = &action.kind { Some(&each.listing) } else { None })
}

fn edit_list(plan: &mut Plan, change: impl FnOnce(&mut List) -> Outcome) -> Outcome {
    let mut outcome = Ok(());
    if let Some(step) = plan.steps.iter_mut().find(|step| step.action.list().is_some()) {
        step.edit(|step| outcome = step.action.list_mut().map_or(Ok(()), change));
    }
    outcome
}

/// The texts of the known rows that a clause has, each with the index of its field.
fn named_in(text: &str, listing: &Listing) -> Vec<(usize, String)> {
    let clause = Narration::new(text, &[]);
    let cells = listing.preview.iter().chain([&listing.values]).flat_map(|row| row.iter().cloned().enumerate());
    let mut named: Vec<_> = cells.filter(|(_, value)| clause.names(value)).collect();
    named.sort();
    named.dedup();
    named
}

/// Whether "the ones that are already paid" is about what the rows say, and not about earlier runs.
pub fn names_state(text: &str, actions: &[RecordedAction]) -> bool {
    listing_in(actions).is_some_and(|listing| !named_in(text, listing).is_empty())
}

pub fn filter(plan: &mut Plan, text: &str, leaves_out: bool, actions: &[RecordedAction]) -> Outcome {
    let listing = listing_in(actions);
    let named = listing.map(|listing| named_in(text, listing)).unwrap_or_default();
    // The row that was shown is one that is meant.
    let fits_shown = |(field, value): &(usize, String)| {
        listing.is_some_and(|it| (it.values.get(*field) == Some(value)) != leaves_out)
    };
    edit_list(plan, |list| match &named[..] {
        _ if !list.filters.is_empty() && named.is_empty() => Ok(()),
        [(_, _), ..] if named.iter().all(fits_shown) => {
            let test = if leaves_out { Test::Differs } else { Test::Equals };
            let filter = |(field, value): &(usize, String)| {
                Some(Filter { field: list.fields.get(*field)?.name.clone(), test, value: template::escape(value) })
            };
            let new: Vec<_> = named.iter().filter_map(filter).filter(|filter| !list.filters.contains(filter)).collect();
            list.filters.extend(new);
            Ok(())
        }
        _ => Err("no column of the list was seen to say that. Add a filter to the loop".into()),
    })
}

/// `by` are the words for what a row is known by, if any were said.
pub fn remember(plan: &mut Plan, by: Option<&str>, actions: &[RecordedAction]) -> Outcome {
    const UNKNOWN: &str = "it is not clear what tells one from another. Choose that under “Skip what is already done”";
    let is_said = |name: &String| by.is_some_and(|by| words(name).iter().any(|word| words(by).contains(word)));
    let Some(listing) = listing_in(actions) else {
        let name = plan.vars.keys().find(|name| is_said(name) || plan.vars.len() == 1).ok_or(UNKNOWN)?;
        plan.remember = Some(template::placeholder(name));
        return Ok(());
    };
    let column = |field: usize| listing.preview.iter().filter_map(move |row| row.get(field));
    let is_telling = |field: usize| {
        column(field).all(|value| has_digit(value) && column(field).filter(|other| *other == value).count() == 1)
    };
    // A name or an amount may come again in next month's rows. A code or an address does not.
    let is_code = |text: &String| {
        !text.contains([' ', '$', '€', '£', '%', ':'])
            && Date::readings(text).is_empty()
            && Number::mark_of(text).is_none()
    };
    edit_list(plan, |list| {
        let fields = || list.fields.iter().enumerate();
        let has_letters =
            |field: usize| column(field).all(|value| value.contains(|c: char| c.is_alphabetic() || c == '#'));
        let code = fields().find(|(index, _)| is_telling(*index) && column(*index).all(is_code) && has_letters(*index));
        let link = || fields().find(|(index, field)| field.attribute == "href" && is_telling(*index));
        let (_, field) = fields().find(|(_, field)| is_said(&field.name)).or(code).or_else(link).ok_or(UNKNOWN)?;
        list.remember = Some(template::placeholder(&field.name));
        Ok(())
    })
}
