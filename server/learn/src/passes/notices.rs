//! Closing a notice that came by itself is needed only when it comes, so that click is optional.

use crate::events::RecordedAction;

pub fn make_optional(mut actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    for index in 1..actions.len().saturating_sub(1) {
        actions[index].is_optional |= closes_notice(&actions[index - 1], &actions[index], &actions[index + 1]);
    }
    actions
}

fn closes_notice(before: &RecordedAction, click: &RecordedAction, next: &RecordedAction) -> bool {
    let Some(button) = click.clicked().filter(|button| button.covering && button.rows.is_empty()) else { return false };
    let effects = &click.effects;
    // Nothing that the person did in this document brought it up, but for typing.
    let came_by_itself = before.target.as_ref().is_none_or(|earlier| {
        earlier.document != button.document && before.effects.requests.is_empty()
            || before.edit().is_some() && button.was_revealed_since(earlier) && !earlier.covering && button.alike <= 1
    });
    let only_went = effects.last_seen(button).is_some_and(|seen| !seen.visible)
        && effects.appeared().next().is_none()
        && effects.fields().next().is_none()
        && !effects.are_external();
    let was_there = next.target.as_ref().is_some_and(|it| !it.was_revealed_since(button) && !it.covering);
    came_by_itself && only_went && was_there
}
