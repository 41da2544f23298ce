//! An attempt that the site refused, and that the person then corrected, is no part of the task. Its press goes, and each
//! field that was entered again keeps only its last value.

use mynah_model::{ElementSnapshot, ShownKind};

use crate::events::{RecordedAction, RecordedKind};

const REFUSING_STATUSES: std::ops::Range<u16> = 400..500;

/// The actions that are left, and the presses that were refused.
pub fn drop_refused(mut actions: Vec<RecordedAction>) -> (Vec<RecordedAction>, Vec<RecordedAction>) {
    let (mut refused, mut index) = (Vec::new(), 0);
    while index < actions.len() {
        let Some(again) = corrected_until(&actions, index) else {
            index += 1;
            continue;
        };
        refused.push(actions.remove(index));
        let corrections: Vec<_> = actions.drain(index..again - 1).collect();
        let start = index - actions[..index].iter().rev().take_while(|action| action.effects.urls.is_empty()).count();
        for correction in corrections {
            let first =
                (start..index).rfind(|at| is_entry(&actions[*at]) && is_same_control(&actions[*at], &correction));
            match first {
                Some(first) if is_entry(&correction) => correct(&mut actions[first], correction),
                _ => {
                    actions.insert(index, correction);
                    index += 1;
                }
            }
        }
    }
    (actions, refused)
}

fn is_entry(action: &RecordedAction) -> bool {
    use RecordedKind::*;
    matches!(action.kind, Type(_) | Choose { .. } | Toggle(_) | Date { .. } | Adjust { .. } | Upload(_))
}

/// A form that comes back has new elements, so they are known by their looks.
fn is_same_control(a: &RecordedAction, b: &RecordedAction) -> bool {
    let looks_alike = |(a, b): (&ElementSnapshot, &ElementSnapshot)| {
        let (one, other) = (&a.fingerprint, &b.fingerprint);
        let has_same_name = one.name == other.name || !a.attr("name").is_empty();
        let place =
            |it: &ElementSnapshot| (it.fingerprint.twins.as_ref().map(|twins| twins.index), it.attr("name").to_owned());
        a.is_same(b) || one.tag == other.tag && has_same_name && place(a) == place(b)
    };
    a.tab == b.tab && a.target.as_ref().zip(b.target.as_ref()).is_some_and(looks_alike)
}

fn errors(action: &RecordedAction) -> impl Iterator<Item = &str> {
    action.effects.appeared().filter(|shown| shown.kind == ShownKind::Error).map(|shown| shown.text.as_str())
}

/// The index of the press that sends the form again, if the one at `index` was refused and only corrections lie between.
fn corrected_until(actions: &[RecordedAction], index: usize) -> Option<usize> {
    let is_press = |action: &RecordedAction| action.clicked().is_some() || action.key().is_some();
    let press = Some(&actions[index]).filter(|action| is_press(action))?;
    let has_bad_status = |it: &RecordedAction| it.effects.requests.iter().any(|it| REFUSING_STATUSES.contains(&it.1));
    let again = index + 1 + actions[index + 1..].iter().take_while(|action| is_entry(action)).count();
    let (corrections, next) = (&actions[index + 1..again], actions.get(again)?);
    // A field that the press brought out, such as one for a reason or a code, makes the press a step of its own.
    let is_new = |it: &RecordedAction| {
        it.target.as_ref().zip(press.target.as_ref()).is_some_and(|(field, button)| field.was_revealed_since(button))
    };
    let was_refused = has_bad_status(press) || errors(press).any(|error| errors(next).all(|other| other != error));
    let is_same_press = is_same_control(press, next) || is_press(next) && press.key().or(next.key()) == Some("Enter");
    let is_corrected = !corrections.is_empty() && !corrections.iter().any(is_new) && is_same_press;
    (was_refused && is_corrected).then_some(again)
}

/// Gives the first entry the value of the second. Its element stays, since a run meets the form before any refusal.
fn correct(first: &mut RecordedAction, mut second: RecordedAction) {
    if let (RecordedKind::Type(earlier), RecordedKind::Type(later)) = (&first.kind, &mut second.kind) {
        later.before.clone_from(&earlier.before);
        later.replaced |= earlier.replaced;
        if later.secret.is_none() && earlier.before.is_empty() {
            later.keys.clone_from(&later.value);
        }
    }
    (first.kind, first.effects) = (second.kind, second.effects);
}
