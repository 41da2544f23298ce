//! Keys around a run of typing that say how a text was edited: those that erased an editor, and one that opened it.

use super::rewrite::{collapse, rewrite};
use crate::events::{RecordedAction, RecordedKind, TextEdit};

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    rewrite(actions, |actions| join_erasing(actions).or_else(|| take_opening_key(actions)))
}

/// Deleting all of an editor's text takes another number of keys for another text.
fn join_erasing(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let last = actions.last()?;
    let editor = last.target.as_ref().filter(|editor| editor.rich && !editor.value.is_empty())?;
    let erases = |action: &&RecordedAction| {
        action.is_on(editor) && action.key().is_some_and(|key| key.ends_with("Backspace") || key.ends_with("Delete"))
    };
    let count = actions.iter().rev().take_while(erases).count();
    last.effects.last_seen(editor).filter(|seen| count > 0 && seen.visible && seen.value.is_empty())?;
    let start = actions.len() - count;
    let before = actions[start].target.as_ref()?.value.clone();
    collapse(actions, start, RecordedKind::Type(TextEdit { before, replaced: true, ..TextEdit::default() }));
    Some(())
}

/// A key on a cell opens its editor with that key in it, which is a part of the value.
fn take_opening_key(actions: &mut [RecordedAction]) -> Option<()> {
    let [.., opening, typing] = actions else { return None };
    let (key, cell) = (opening.key()?, opening.target.as_ref()?);
    let is_new = typing.target.as_ref()?.was_revealed_since(cell);
    let RecordedKind::Type(edit) = &mut typing.kind else { return None };
    (is_new && edit.before == key).then(|| edit.replaced = true)
}
