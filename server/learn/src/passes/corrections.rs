//! When a field is set twice with nothing sent in between, the second time is a correction, and only it is kept.

use mynah_model::Family;

use crate::{
    events::{RecordedAction, RecordedKind},
    text::has_word,
    vocabulary::english,
};

/// How many entries back the first value is sought. It keeps a very long form from taking quadratic time.
const MAX_LOOKBACK: usize = 60;

pub fn keep_last_value(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    let mut kept: Vec<RecordedAction> = Vec::new();
    for mut action in actions {
        if let Some(index) = corrected_by(&action, &kept) {
            let earlier = kept.remove(index);
            if let (RecordedKind::Type(first), RecordedKind::Type(second)) = (earlier.kind, &mut action.kind) {
                *second = first.then(std::mem::take(second));
            }
            if action.family() != Family::Radio {
                action.target = earlier.target;
            }
        }
        kept.push(action);
    }
    kept
}

/// The index of the earlier action that this one corrects.
fn corrected_by(action: &RecordedAction, earlier: &[RecordedAction]) -> Option<usize> {
    let is_unsent = |entry: &&RecordedAction| is_entry(entry) && !entry.effects.are_external();
    let unsent = earlier.iter().rev().take(MAX_LOOKBACK).take_while(is_unsent).count();
    let index = (earlier.len() - unsent..earlier.len())
        .find(|index| is_entry(action) && is_overwritten(&earlier[*index], action))?;
    // Fields that the first choice brought out would be filled before they were there.
    (index + 1 == earlier.len() || !earlier[index].effects.are_visible()).then_some(index)
}

fn is_entry(action: &RecordedAction) -> bool {
    matches!(action.kind, RecordedKind::Type(_) | RecordedKind::Choose { dropdown: None, .. } | RecordedKind::Toggle(_))
}

fn is_overwritten(first: &RecordedAction, second: &RecordedAction) -> bool {
    let (Some(a), Some(b)) = (&first.target, &second.target) else { return false };
    let is_same_radio_group = first.family() == Family::Radio
        && a.document == b.document
        && !a.attr("name").is_empty()
        && a.attr("name") == b.attr("name");
    let edits = first.edit().zip(second.edit());
    let page_took_text = edits.is_some_and(|(first, second)| second.before.is_empty() && !first.value.is_empty());
    // Ticking "All" and clearing it again is how one clears the rest.
    let sets_others = first.family() == Family::Toggle && has_word(&a.fingerprint.name, english::SELECT_ALL);
    let first_still_counts = a.rich || page_took_text || first.resets_itself() || sets_others;
    is_same_radio_group || a.is_same(b) && !first_still_counts
}
