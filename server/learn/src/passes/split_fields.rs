//! A code that is typed across boxes which pass the focus on is one value. Short edits in a row are joined if their
//! boxes stand together, look alike and have no labels of their own.

use mynah_model::ElementSnapshot;

use crate::{
    events::{RecordedAction, RecordedKind, TextEdit},
    text::letters,
};

/// The most that one box of a code or a card number holds.
const MAX_PART_CHARS: usize = 6;
/// Each box may have a wrapper or two of its own.
const SHARED_ANCESTOR_LEVELS: usize = 3;
/// A box that is no wider is a part of a code, whatever its label.
const MAX_BOX_WIDTH: f64 = 70.0;

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    let mut joined: Vec<RecordedAction> = Vec::new();
    for action in actions {
        if let Some(first) = joined.last_mut()
            && let (RecordedKind::Type(code), Some(part)) = (&mut first.kind, action.edit())
            && let (Some(one), Some(other)) = (&first.target, &action.target)
            && are_sibling_boxes(one, other)
            && continues(code, part)
        {
            code.value += &part.value;
            code.spread = true;
            first.absorb(action);
        } else {
            joined.push(action);
        }
    }
    joined
}

fn continues(code: &TextEdit, part: &TextEdit) -> bool {
    let is_short = |edit: &TextEdit| edit.value.chars().count() <= MAX_PART_CHARS;
    is_short(part) && (code.spread || is_short(code)) && part.secret.is_some() == code.secret.is_some()
}

fn are_sibling_boxes(one: &ElementSnapshot, other: &ElementSnapshot) -> bool {
    let is_shared = |ancestor| other.ancestors.iter().take(SHARED_ANCESTOR_LEVELS).any(|own| own == ancestor);
    let are_close = one.document == other.document && one.ancestors.iter().take(SHARED_ANCESTOR_LEVELS).any(is_shared);
    let look_alike = one.fingerprint.classes == other.fingerprint.classes;
    !one.is_same(other) && are_close && look_alike && !are_labelled_apart(one, other)
}

/// "Day" and "Month" are two facts, but "Digit 1" and "Digit 2" are one.
fn are_labelled_apart(one: &ElementSnapshot, other: &ElementSnapshot) -> bool {
    let label = |field: &ElementSnapshot| letters(&field.fingerprint.name).replace(|c: char| c.is_ascii_digit(), "");
    let [_, _, width, _] = one.r#box;
    let may_stand_alone = width > MAX_BOX_WIDTH || one.fingerprint.role == "spinbutton";
    may_stand_alone && !label(other).is_empty() && label(one) != label(other)
}
