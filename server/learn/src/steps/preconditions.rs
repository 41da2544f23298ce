//! What held during the demonstration, and must hold again for a step to mean the same: a field still has its text when
//! the form is sent, no other row is selected, the same question is asked, and the page warns of nothing new.

use mynah_model::{Action, Check, CheckKind, ElementSnapshot, Family, Step, template};
use serde_json::json;

use super::{
    patterns::LONG_VALUE_BYTES,
    variables::{Source, Variable, Variables},
};
use crate::{
    events::{RecordedAction, RecordedKind, TextEdit},
    narration::Narration,
    text::{MIN_VALUE_LETTERS, is_reformatting, letters, with_values},
    vocabulary::english,
};

/// A look at the page reports no more changed fields than this, so with this many another may have changed unseen.
const MAX_REPORTED_FIELDS: usize = 3;
/// A single letter is in nearly every suggestion.
const MIN_TAG_LETTERS: usize = 2;

pub fn add(step: &mut Step, actions: &[RecordedAction], index: usize, variables: &Variables, narration: &Narration) {
    let (earlier, [action, later @ ..]) = actions.split_at(index) else { return };
    let Some(element) = &action.target else { return };
    if matches!(step.action, Action::Click(_) | Action::Press { .. }) {
        step.warnings = element.warnings;
    }
    let is_answer = match element.fingerprint.family {
        // What stands above a row's box may be the value that picks the row.
        Family::Radio | Family::Toggle => step.target.scope.is_empty() && step.target.item.is_none(),
        _ => !step.optional,
    };
    let is_clicked = matches!(action.kind, RecordedKind::Click(_) | RecordedKind::Toggle(_));
    if is_answer && is_clicked && !element.question.is_empty() {
        step.question = Some(question_of(element, variables));
    }
    match (&action.kind, &mut step.action) {
        (RecordedKind::Type(edit), Action::Fill(fill)) => {
            fill.typing.kept = !fill.typing.transient && is_kept(edit, element, &actions[index..]);
        }
        // A paste of what a button copied. `Press` has no `typing`, so that goes among the step's other fields.
        (RecordedKind::Type(edit), Action::Press { .. }) if is_kept(edit, element, &actions[index..]) => {
            step.other.insert("typing".into(), json!({"kept": true}));
        }
        (RecordedKind::Toggle(true), Action::Check(tick)) if !element.sole_row.is_empty() => {
            tick.sole_row = sole_row(element, variables, narration);
        }
        (RecordedKind::Toggle(true), Action::Check(tick)) => tick.alone = is_alone(action, element, later),
        (RecordedKind::Key { .. }, _) => {
            step.also.extend(earlier.last().and_then(|typing| tag_check(typing, action, variables)));
        }
        _ => {}
    }
}

/// "Select all" on a table of one row means that row, unless the narration speaks of all.
fn sole_row(select_all: &ElementSnapshot, variables: &Variables, narration: &Narration) -> Option<String> {
    let means_all = english::ALL_ROWS.iter().any(|word| narration.names(word));
    let texts = || select_all.sole_row.iter().filter(|text| text.len() >= MIN_VALUE_LETTERS);
    let named = variables.iter().rfind(|known| texts().any(|text| letters(text) == known.letters));
    (!means_all).then(|| named.map(Variable::placeholder).unwrap_or_default())
}

/// Whether the page left the text alone up to the next click or key. `actions` begin with the typing.
fn is_kept(edit: &TextEdit, field: &ElementSnapshot, actions: &[RecordedAction]) -> bool {
    let is_sending = |action: &RecordedAction| {
        matches!(action.kind, RecordedKind::Click(_) | RecordedKind::Key { .. } | RecordedKind::Drag { .. })
    };
    let is_other = |value: &String| {
        ![&edit.value, &edit.before, ""].contains(&value.as_str()) && !is_reformatting(&edit.value, value)
    };
    let is_changed_by = |action: &RecordedAction| {
        action.effects.states().any(|state| !is_sending(action) && state.fields.len() >= MAX_REPORTED_FIELDS)
            || action.effects.fields().any(|change| change.target.is_same(field) && is_other(&change.value))
            || action.effects.last_seen(field).is_some_and(|seen| is_other(&seen.value))
    };
    let is_plain = edit.secret.is_none() && !edit.spread && !field.rich && !edit.value.is_empty();
    is_plain && actions.iter().position(is_sending).is_some_and(|end| !actions[..=end].iter().any(is_changed_by))
}

/// Whether it is the first row that was selected for a button to act on.
fn is_alone(action: &RecordedAction, own: &ElementSnapshot, later: &[RecordedAction]) -> bool {
    let next_click = later.iter().find_map(RecordedAction::clicked);
    own.others_selected == Some(0)
        && action.depth == 0
        && !action.effects.are_external()
        && next_click
            .is_some_and(|button| button.document == own.document && button.fingerprint.family == Family::Press)
}

fn question_of(button: &ElementSnapshot, variables: &Variables) -> String {
    // A site writes an amount in its own way, and cuts a long text short.
    let echoed = variables.iter().filter(|known| {
        let is_amount = known.source == Source::Entered && known.value.starts_with(|c: char| c.is_ascii_digit());
        known.letters.len() >= MIN_VALUE_LETTERS
            && known.value.len() < LONG_VALUE_BYTES
            && !is_amount
            && known.came_before(button)
    });
    let values: Vec<_> = echoed.map(Variable::substitution).collect();
    with_values(&button.question, &values)
}

/// A key that turns typed text into a tag takes the first suggestion, which for another text may be another value.
fn tag_check(typing: &RecordedAction, key: &RecordedAction, variables: &Variables) -> Option<Check> {
    let (edit, field) = (typing.edit()?, typing.target.as_ref().filter(|_| typing.shares_target(key))?);
    let variable =
        variables.iter().rfind(|known| known.value == edit.value && known.letters.len() >= MIN_TAG_LETTERS)?;
    let says_it = |text: &String| template::find_whole(&text.to_lowercase(), &edit.value.to_lowercase()).is_some();
    let was_suggested = typing.effects.offered().any(|text| letters(text).contains(&variable.letters));
    let after = key.effects.last_seen(field).filter(|seen| seen.visible && seen.value.is_empty())?;
    // A text that only moves from the list to the tag is reported neither as new nor as gone.
    let has_stayed =
        typing.effects.offered().any(says_it) && !key.effects.states().flat_map(|state| &state.vanished).any(says_it);
    let is_shown =
        has_stayed || after.around.iter().any(says_it) || key.effects.appeared().any(|shown| says_it(&shown.text));
    (was_suggested && is_shown && key.effects.urls.is_empty())
        .then(|| Check::new(CheckKind::VisibleText, variable.placeholder()))
}
