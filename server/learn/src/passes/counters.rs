//! Moving a slider, or clicking "+" three times, stands for the number that it ended on. The number is read from the
//! slider itself, or from a readout that the gesture changed.

use mynah_model::{ElementSnapshot, Family};

use super::rewrite::{collapse, rewrite};
use crate::{
    events::{RecordedAction, RecordedKind},
    vocabulary::english,
};

const STEPPER_SIGNS: [&str; 6] = ["+", "-", "−", "–", "▲", "▼"];
/// A wordless element that is smaller than this both ways may be a slider's handle.
const MAX_HANDLE_SIZE: f64 = 50.0;

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    rewrite(actions, |actions| join_slider(actions).or_else(|| join_stepper(actions)))
}

fn join_slider(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let may_slide = |action: &&RecordedAction| {
        action.is_navigation_key() || matches!(action.kind, RecordedKind::Drag { .. } | RecordedKind::Click(_))
    };
    let last = actions.last().filter(may_slide)?;
    let element = last.target.as_ref()?;
    let is_track = last.family() == Family::Plain && !element.fingerprint.name.contains(char::is_alphabetic);
    let slider = last.effects.fields().find(|change| change.target.fingerprint.family == Family::Slider && is_track);
    if let Some(change) = slider.filter(|change| is_number(&change.value)).cloned() {
        actions.last_mut()?.target = Some(change.target);
        adjust(actions, change.value, None, true);
    } else if last.family() == Family::Slider {
        let value = last.effects.last_seen(element).map(|seen| seen.value.clone()).filter(|value| is_number(value))?;
        adjust(actions, value, None, true);
    } else {
        let (readout, value) = readout_of(last).filter(|_| is_handle(element) && last.clicked().is_none())?;
        adjust(actions, value, Some(readout), true);
    }
    Some(())
}

fn is_handle(element: &ElementSnapshot) -> bool {
    let [_, _, width, height] = element.r#box;
    element.clickable && element.fingerprint.name.is_empty() && width.max(height) < MAX_HANDLE_SIZE
}

fn join_stepper(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let (last, earlier) = actions.split_last()?;
    // A run clicks as often as it takes, so a click that sends anything must never become a count.
    let is_harmless =
        |button: &&ElementSnapshot| !button.command && !last.effects.are_external() && button.pages_over.is_none();
    let button = last.clicked().filter(is_harmless)?;
    let (readout, value) = readout_of(last)?;
    let name = button.fingerprint.name.to_lowercase();
    let is_repeated = matches!(&last.kind, RecordedKind::Click(pointer) if pointer.double)
        || earlier.last().is_some_and(|action| action.is_on(button) && readout_of(action).is_some());
    let is_icon_beside_field = name.is_empty() && readout.fingerprint.family == Family::Text;
    let is_stepper = is_stepper_name(&name) || is_icon_beside_field || is_repeated && !is_number(&name);
    is_stepper.then(|| adjust(actions, value, Some(readout), false))
}

fn is_stepper_name(name: &str) -> bool {
    STEPPER_SIGNS.contains(&name)
        || english::STEPPER_NAMES.contains(&name)
        || english::STEPPER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// The element whose number an action changed, with that number. A field goes before a text.
fn readout_of(action: &RecordedAction) -> Option<(ElementSnapshot, String)> {
    let numbers = || action.effects.fields().filter(|change| is_number(&change.value));
    let field = numbers().find(|change| change.target.fingerprint.family == Family::Text);
    let change = field.or_else(|| numbers().next())?;
    Some((change.target.clone(), change.value.trim().into()))
}

/// Makes an adjustment of the last action, and of those just before it that set the same number.
fn adjust(actions: &mut Vec<RecordedAction>, value: String, readout: Option<ElementSnapshot>, by_keys: bool) {
    let last = actions.len() - 1;
    let sets_same_number = |action: &&RecordedAction| match (&action.kind, &readout) {
        (RecordedKind::Adjust { readout: Some(earlier), .. }, Some(readout)) => earlier.is_same(readout),
        (RecordedKind::Adjust { .. }, _) => action.shares_target(&actions[last]),
        _ => action.shares_target(&actions[last]) && action.clicked().is_some() && !action.effects.are_external(),
    };
    let start = last - actions[..last].iter().rev().take_while(sets_same_number).count();
    collapse(actions, start, RecordedKind::Adjust { value, readout: readout.map(Box::new), by_keys });
}
