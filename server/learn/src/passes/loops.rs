//! Where loops begin and end among the actions.
//!
//! A loop begins with an `Each` action. The person can point one out while recording; the `begin_…` functions insert
//! those that were asked for in words or shown by repeating. `nest` then works out which actions are inside each.

use mynah_model::{ElementSnapshot, Family, Field, Listing, Remark};

use crate::{
    events::{Effects, RecordedAction, RecordedKind, RecordedLoop, is_same_list},
    narration::{
        Narration,
        clauses::{Clause, Cue},
    },
};

/// Doing the same for both rows of a list of two does not show that more would be meant.
const MIN_ROWS_TO_REPEAT: usize = 3;

pub fn has_loop(actions: &[RecordedAction]) -> bool {
    actions.iter().any(|action| matches!(action.kind, RecordedKind::Each(_)))
}

/// An action's element, with the innermost row of a list that it is in.
fn row_of(action: &RecordedAction) -> Option<(&ElementSnapshot, &Listing)> {
    let element = action.target.as_ref().filter(|_| !action.is_optional)?;
    Some((element, element.rows.iter().find_map(|row| row.listing.as_ref())?))
}

fn listing_of(action: &RecordedAction) -> Option<&Listing> {
    row_of(action).map(|(_, listing)| listing)
}

/// The fields of a form repeat too, but they are no list of things.
fn listing_to_loop_over(action: &RecordedAction) -> Option<&Listing> {
    listing_of(action).filter(|_| action.family() != Family::Text)
}

/// An action that nobody did, at the time and place of one `near` it.
fn marker(near: &RecordedAction, kind: RecordedKind) -> RecordedAction {
    RecordedAction { target: None, kind, effects: Effects::default(), pager: None, opener: None, ..near.clone() }
}

fn begin_loop_at(actions: &mut Vec<RecordedAction>, index: usize) {
    if let Some((element, listing)) = row_of(&actions[index]) {
        let each = RecordedKind::Each(Box::new(RecordedLoop::new(listing.clone(), element)));
        actions.insert(index, marker(&actions[index], each));
    }
}

/// Begins a loop for each "do this for each one", at the row that was being worked on. Gives the clauses that fit none.
pub fn begin_spoken<'c>(
    actions: &mut Vec<RecordedAction>,
    clauses: impl Iterator<Item = &'c Clause>,
) -> Vec<&'c Clause> {
    let mut unplaced = Vec::new();
    let pointed_out = actions.iter().filter(|action| action.opens_loop()).count();
    for clause in clauses.filter(|clause| clause.cue == Cue::Each).skip(pointed_out) {
        let distance = |index: &usize| {
            // An entry of a menu is a row too, and a record is the likelier one.
            (
                !is_in_record(&actions[*index]),
                clause.time.as_ref().map_or(*index as u64, |time| actions[*index].began.abs_diff(time.start)),
            )
        };
        match (0..actions.len()).filter(|index| is_first_in_its_list(actions, *index)).min_by_key(distance) {
            Some(index) => begin_loop_at(actions, index),
            None => unplaced.push(clause),
        }
    }
    unplaced
}

/// Whether it is a click in a row that says several things.
pub fn is_in_record(action: &RecordedAction) -> bool {
    let row = action.target.iter().flat_map(|element| &element.rows).find(|row| row.listing.is_some());
    row.is_some_and(|row| row.cells.len() > 1)
}

fn is_first_in_its_list(actions: &[RecordedAction], index: usize) -> bool {
    let Some(own) = listing_to_loop_over(&actions[index]) else { return false };
    !actions[..index].iter().any(|earlier| match &earlier.kind {
        RecordedKind::Each(each) => is_same_list(&each.listing, own),
        _ => listing_of(earlier).is_some_and(|other| is_same_list(other, own)),
    })
}

/// "The first one" is whichever row comes first next time, and so for "the last one": a loop with one item.
pub fn begin_for_end(actions: &mut Vec<RecordedAction>, narration: &Narration) {
    if has_loop(actions) {
        return;
    }
    let mut meant = actions.iter().enumerate().filter_map(|(index, action)| Some((index, end_row(action, narration)?)));
    let Some((index, own)) = meant.next() else { return };
    let is_one_list = meant.all(|(_, other)| is_same_list(own, other));
    // A second row of the list would be taken for the loop's next item.
    let uses_other_row =
        actions[index..].iter().filter_map(listing_of).any(|row| is_same_list(own, row) && row.values != own.values);
    let is_first = own.is_first && narration.means_first();
    if is_one_list && !uses_other_row {
        begin_loop_at(actions, index);
        if let RecordedKind::Each(each) = &mut actions[index].kind {
            (each.listing.list.first, each.listing.list.last) = (is_first.then_some(1), !is_first);
        }
    }
}

/// The row of a click, if it is at the end of a list of records that the narration speaks of, and the narration has no other word for it.
fn end_row<'a>(action: &'a RecordedAction, narration: &Narration) -> Option<&'a Listing> {
    let (element, listing) = action.clicked().and(row_of(action))?;
    let mut cells = element.rows.iter().take(1).flat_map(|row| &row.cells);
    let is_named = cells.any(|cell| !cell.control && narration.names(&cell.text));
    let is_in_every_row = element.fingerprint.twins.is_some() || element.rows.iter().any(|row| row.varied);
    let is_record = listing.values.len() > 1 && is_in_every_row;
    let is_meant = listing.is_first && narration.means_first() || listing.is_last && narration.means_last();
    (is_meant && is_record && !is_named && !element.floating).then_some(listing)
}

/// Makes a loop of steps that were done for one row and then for another. False if there are none.
pub fn begin_repeated(actions: &mut Vec<RecordedAction>) -> bool {
    let repetition = |first| Some((first, end_of_repetition(actions, first)?));
    let Some((first, end)) = (0..actions.len()).find_map(repetition) else { return false };
    actions.insert(end, marker(&actions[end - 1], RecordedKind::Remark(Remark::EndLoop)));
    begin_loop_at(actions, first);
    true
}

/// Where the actions end that do for other rows what those from `first` on did for one.
fn end_of_repetition(actions: &[RecordedAction], first: usize) -> Option<usize> {
    let own = listing_to_loop_over(&actions[first]).filter(|own| own.count >= MIN_ROWS_TO_REPEAT)?;
    let is_next_row = |action: &RecordedAction| {
        listing_of(action).is_some_and(|other| is_same_list(own, other) && own.values.first() != other.values.first())
    };
    let second = first + 1 + actions[first + 1..].iter().position(is_next_row)?;
    let round = &actions[first..second];
    let repeated_from = |from: usize| round.iter().zip(&actions[from..]).take_while(|(a, b)| are_alike(a, b)).count();
    // The way back to the list may be missing after the last.
    let ends_by_going_back = matches!(round.last()?.kind, RecordedKind::History(_) | RecordedKind::CloseTab);
    let required = round.len() - usize::from(ends_by_going_back);
    let mut end = second;
    while end < actions.len() && repeated_from(end) >= required {
        end += repeated_from(end);
    }
    (end > second).then_some(end)
}

fn are_alike(a: &RecordedAction, b: &RecordedAction) -> bool {
    let role_and_place = |action: &RecordedAction| {
        let element = action.target.as_ref()?;
        let row = element.rows.iter().find(|row| row.listing.is_some());
        Some((element.fingerprint.role.clone(), row.map_or(&element.fingerprint.name, |row| &row.css).clone()))
    };
    std::mem::discriminant(&a.kind) == std::mem::discriminant(&b.kind) && role_and_place(a) == role_and_place(b)
}

struct OpenLoop {
    /// The index of its `Each` action.
    index: usize,
    /// One of its rows has been worked on.
    has_begun: bool,
}

/// Gives each action its depth. Remarks about loops go, and so does what was done again for a second row.
pub fn nest(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    let mut kept: Vec<RecordedAction> = Vec::new();
    let mut open: Vec<OpenLoop> = Vec::new();
    // The actions are passed over until the loop at this depth ends.
    let mut repeating = None;
    for mut action in actions {
        match &action.kind {
            RecordedKind::Remark(Remark::EndLoop) => {
                open.truncate(repeating.take().unwrap_or(open.len().saturating_sub(1)));
                continue;
            }
            RecordedKind::Remark(Remark::Filters { filters }) => {
                if let Some(latest) = kept.iter_mut().rev().find_map(RecordedAction::loop_mut) {
                    latest.filters.clone_from(filters);
                }
                continue;
            }
            _ if repeating.is_some() => continue,
            _ => {}
        }
        for (depth, OpenLoop { index, has_begun }) in open.iter_mut().enumerate() {
            let (Some(each), Some(element)) = (kept[*index].loop_mut(), &action.target) else { continue };
            match (each.is_other_row(element), *has_begun) {
                (true, true) => repeating = repeating.or(Some(depth)),
                (true, false) => move_to_row_of(each, element),
                (false, _) => {}
            }
            *has_begun |= each.holds(element);
        }
        if repeating.is_none() {
            action.depth = open.len();
            open.extend(action.opens_loop().then_some(OpenLoop { index: kept.len(), has_begun: false }));
            kept.push(action);
        }
    }
    kept
}

/// One row was pointed at, and the steps are shown on another.
fn move_to_row_of(each: &mut RecordedLoop, element: &ElementSnapshot) {
    let fields = &each.listing.list.fields;
    let Some(row) = each.row_around(element) else { return };
    let value_of = |field: &Field| {
        let place = row.list.fields.iter().position(|own| is_same_field(own, field));
        place.map(|place| row.values[place].clone()).unwrap_or_default()
    };
    each.listing.values = fields.iter().map(value_of).collect();
    (each.listing.element, each.document) = (row.element, element.document.clone());
}

fn is_same_field(a: &Field, b: &Field) -> bool {
    (&a.css, &a.column, &a.attribute) == (&b.css, &b.column, &b.attribute)
}
