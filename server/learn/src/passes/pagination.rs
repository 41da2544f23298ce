//! Turning pages stands for reaching a row, wherever it is next time. The clicks on a list's pager are dropped, and the
//! action on the row remembers the pager.

use crate::{events::RecordedAction, text::has_digit};

pub fn drop_page_turns(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    let mut kept: Vec<RecordedAction> = Vec::new();
    for mut action in actions {
        while let Some(turn) = kept.pop_if(|turn| turns_to_row_of(turn, &action)) {
            // A page's number leads to that page only.
            action.pager = turn.target.filter(|pager| !has_digit(&pager.fingerprint.name));
        }
        kept.push(action);
    }
    kept
}

fn turns_to_row_of(turn: &RecordedAction, action: &RecordedAction) -> bool {
    let shape = turn.clicked().and_then(|pager| pager.pages_over.as_ref());
    let (Some(shape), Some(element)) = (shape, &action.target) else { return false };
    element.pages_over.is_none() && element.rows.iter().any(|row| row.shape == *shape)
}
