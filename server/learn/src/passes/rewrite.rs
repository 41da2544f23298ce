//! What the joining passes share. Each looks back from the gesture that ends a run, and collapses it into one action.

use crate::events::{RecordedAction, RecordedKind};

/// Offers each action in turn to `join`, which may rewrite the end of the list that it has just been added to.
pub fn rewrite(actions: Vec<RecordedAction>, join: fn(&mut Vec<RecordedAction>) -> Option<()>) -> Vec<RecordedAction> {
    let mut joined = Vec::new();
    for action in actions {
        joined.push(action);
        join(&mut joined);
    }
    joined
}

/// Replaces the actions from `start` on by the first of them, as `kind`. Only the last one's states are kept.
pub fn collapse(actions: &mut Vec<RecordedAction>, start: usize, kind: RecordedKind) {
    for later in actions.split_off(start + 1) {
        actions[start].effects.states.clear();
        actions[start].absorb(later);
    }
    actions[start].kind = kind;
}
