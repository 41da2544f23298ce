//! Keys and clicks around a run of typing that say how a text was edited.

use mynah_model::{Probe, TypingMode};

use crate::{
    choices::{collapse, rewriting},
    deeds::{Deed, Kind},
    typing::Typed,
};

pub fn join_edits(deeds: Vec<Deed>) -> Vec<Deed> {
    rewriting(deeds, |deeds| join_erasing(deeds).or_else(|| take_opening_key(deeds)))
}

/// Deleting all of an editor's text takes another number of keys for another text.
fn join_erasing(deeds: &mut Vec<Deed>) -> Option<()> {
    let last = deeds.last()?;
    let editor = last.target.as_ref().filter(|editor| editor.rich && !editor.value.is_empty())?;
    let erases = |deed: &&Deed| {
        deed.is_on(editor) && deed.key().is_some_and(|key| key.ends_with("Backspace") || key.ends_with("Delete"))
    };
    let count = deeds.iter().rev().take_while(erases).count();
    last.effects.last_seen(editor).filter(|seen| count > 0 && seen.visible && seen.value.is_empty())?;
    let start = deeds.len() - count;
    let before = deeds[start].target.as_ref()?.value.clone();
    collapse(deeds, start, Kind::Type(Typed { before, replaced: true, ..Typed::default() }));
    Some(())
}

/// A key on a cell opens its editor with that key in it, which is a part of the value.
fn take_opening_key(deeds: &mut [Deed]) -> Option<()> {
    let [.., opening, edit] = deeds else { return None };
    let (key, cell) = (opening.key()?, opening.target.as_ref()?);
    let is_new = edit.target.as_ref()?.was_revealed_since(cell);
    let Kind::Type(typed) = &mut edit.kind else { return None };
    (is_new && typed.before == key).then(|| typed.replaced = true)
}

/// Whether typing went in at a highlight, and left the rest of a longer text as it was.
/// Any other field is given its whole text.
pub fn is_at_highlight(typed: &Typed, field: &Probe, earlier: &Deed) -> bool {
    let Kind::Highlight { text, caret } = &earlier.kind else { return false };
    let edited = match caret {
        TypingMode::Append => format!("{text}{}", typed.keys),
        TypingMode::Prepend => format!("{}{text}", typed.keys),
        _ => typed.keys.clone(),
    };
    let is_in_lines = typed.before.trim().contains('\n') && typed.before.replacen(text, &edited, 1) == typed.value;
    earlier.is_on(field) && !text.is_empty() && (field.rich || is_in_lines)
}
