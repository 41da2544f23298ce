//! The step for a run of typing: which text the person meant to enter, how, and where it comes from on a later run.
//!
//! The text is usually what the field held in the end. It is the keys themselves where the field does not keep them, and
//! only the new part where the person added to what was there.

use mynah_model::{Action, Check, CheckKind, ElementSnapshot, Fill, MASK, Step, Typing, TypingMode};

use super::{
    target_builder::TargetBuilder,
    text_role::TextRole,
    variables::{UNLABELLED, label_of},
};
use crate::{
    events::{Effects, RecordedAction, TextEdit},
    text::{is_reformatting, letters, with_values},
};

/// An editor keeps its caret while its toolbar is used. This many actions back, typing in it still counts as going on.
const RESUME_LOOKBACK: usize = 6;
/// Stands for a password that was typed into a plain field too, and has been masked there.
const MASKED_SECRET: usize = usize::MAX;
const TAG_SEPARATORS: [char; 2] = [',', ';'];

pub fn fill(actions: &[RecordedAction], index: usize, edit: &TextEdit, targets: &mut TargetBuilder) -> Step {
    let (earlier, action) = (&actions[..index], &actions[index]);
    let Some(field) = &action.target else { return Step::default() };
    let target = targets.build(field, &action.frame, TextRole::Name);
    let (text, mut typing) = if earlier.last().is_some_and(|highlight| action.types_at(highlight)) {
        (edit.keys.clone(), in_mode(TypingMode::Insert))
    } else {
        let resumes = !edit.clicked && earlier.iter().rev().take(RESUME_LOOKBACK).any(|earlier| earlier.is_on(field));
        intent(edit, field, &action.effects, actions.get(index + 1).map(|next| &next.effects), resumes)
    };

    let group = &field.fingerprint.group;
    let label = if edit.spread && !group.is_empty() { group.clone() } else { label_of(field) };
    let variables = &mut *targets.variables;
    let secret = edit.secret.or(text.contains(MASK).then_some(MASKED_SECRET));
    let captured = edit.pasted.as_ref().and_then(|pasted| variables.captured(pasted));
    let value = match (secret, captured) {
        (Some(number), _) => {
            typing = in_mode(if edit.spread { TypingMode::Spread } else { TypingMode::Replace });
            variables.secret(if label == UNLABELLED { "password" } else { &label }, number)
        }
        (_, Some(captured)) if captured.letters == letters(&text) => captured.placeholder(),
        (_, Some(captured)) => with_values(&text, &[(captured.value.trim().into(), captured.placeholder())]),
        _ if edit.pasted.as_ref() == Some(&text) && earlier.iter().any(RecordedAction::is_copy_button) => {
            return Step::new(Action::Press { value: "Control+v".into() }, target);
        }
        _ if text.is_empty() => String::new(),
        _ if action.effects.narrowed() => variables.searched(&label, &text, field),
        // The line break before an added line is how it is added, and no part of what it says.
        _ if typing.mode == TypingMode::Append && text.starts_with('\n') && !text.trim().is_empty() => {
            let line = text.trim_start_matches('\n');
            text[..text.len() - line.len()].to_owned() + &variables.entered(&label, line, Some(field))
        }
        _ => variables.entered(&label, &text, Some(field)),
    };
    let check =
        if typing.transient { Check::new(CheckKind::NoError, "") } else { Check::new(CheckKind::Value, &value) };
    Step { assert: Some(check), ..Step::new(Action::Fill(Fill { value, typing }), target) }
}

fn in_mode(mode: TypingMode) -> Typing {
    Typing { mode, ..Typing::default() }
}

/// The text that the person meant to enter, and how. `next` holds the effects of leaving the field;
/// `resumes` says that the caret was still where earlier typing had left it.
fn intent(
    edit: &TextEdit,
    field: &ElementSnapshot,
    own: &Effects,
    next: Option<&Effects>,
    resumes: bool,
) -> (String, Typing) {
    if edit.spread {
        return (edit.value.clone(), in_mode(TypingMode::Spread));
    }
    let has_keys = !edit.keys.is_empty();
    let is_emptied =
        edit.value.is_empty() || own.last_seen(field).is_some_and(|seen| seen.visible && seen.value.is_empty());
    if has_keys && (field.conduit || is_emptied || is_consumed(edit, own)) {
        let mode = if field.conduit { TypingMode::Insert } else { TypingMode::Replace };
        return (edit.keys.clone(), Typing { transient: true, ..in_mode(mode) });
    }
    let is_at_caret = field.rich && resumes;
    if has_keys && is_at_caret {
        return (edit.keys.clone(), in_mode(TypingMode::Insert));
    }
    if may_add_to_text(edit) {
        if let Some(added) = edit.value.strip_prefix(&edit.before) {
            let added = if field.rich && has_keys { &edit.keys } else { added };
            return (added.into(), in_mode(if is_at_caret { TypingMode::Insert } else { TypingMode::Append }));
        }
        if let Some(added) = edit.value.strip_suffix(&edit.before) {
            return (added.into(), in_mode(TypingMode::Prepend));
        }
    }
    let settled = next.into_iter().chain([own]).find_map(|effects| effects.last_seen(field)).map(|seen| &seen.value);
    let value = settled.filter(|settled| is_reformatting(&edit.value, settled)).unwrap_or(&edit.value);
    let masked = !field.rich && *value != edit.keys && is_reformatting(&edit.keys, value);
    (value.clone(), Typing { masked, ..Typing::default() })
}

/// Whether the page took the start of the text out of the field: a console takes each key, and tags end at a comma.
fn is_consumed(edit: &TextEdit, effects: &Effects) -> bool {
    let Some(start) = edit.keys.strip_suffix(&edit.value).filter(|start| !letters(start).is_empty()) else {
        return false;
    };
    let is_shown = |part: &str| effects.offered().any(|text| text.contains(part.trim()));
    let takes_each_key = edit.value.chars().count() == 1 && is_shown(&edit.keys);
    let makes_tags = start.trim_end().ends_with(TAG_SEPARATORS) && start.split(TAG_SEPARATORS).all(is_shown);
    takes_each_key || makes_tags
}

fn may_add_to_text(edit: &TextEdit) -> bool {
    let is_number = |text: &str| !text.contains(char::is_alphabetic) && text.trim().parse::<f64>().is_ok();
    // A digit that is added to a number makes another number.
    let changes_number = is_number(&edit.before) && is_number(&edit.value);
    !edit.replaced && edit.value != edit.before && !changes_number && !letters(&edit.before).is_empty()
}
