//! Whether a plan accounts for its demonstration. Whatever was typed, or clicked with an effect, is in a step or in a
//! note for the plan's reader. Each request goes to the step before it, so none is lost.

use mynah_model::{Family, shorten};

use crate::{events::RecordedAction, text::letters};

const QUOTED_CHARS: usize = 60;

/// `shown` are the actions as they were recorded, `kept` those that the passes made of them, and `refused` the presses
/// that the site turned down.
pub fn left_out(shown: &[RecordedAction], kept: &[RecordedAction], refused: &[RecordedAction]) -> Vec<String> {
    let refusals = refused.iter().map(|press| {
        format!("The site refused your first try at {}. Only what you corrected it to is in the plan.", name_of(press))
    });
    let end_of_correction = |press: &RecordedAction| {
        kept.iter()
            .map(|it| it.at)
            .find(|at| *at > press.at && kept.iter().any(|it| it.at == *at && it.edit().is_none()))
    };
    let is_correction = |action: &RecordedAction| {
        refused.iter().any(|press| (press.began..=end_of_correction(press).unwrap_or(press.at)).contains(&action.began))
    };
    let lost = shown.iter().filter(|action| !is_correction(action) && !is_in_a_step(action, kept));
    refusals.chain(lost.filter_map(note_for)).collect()
}

fn is_in_a_step(action: &RecordedAction, kept: &[RecordedAction]) -> bool {
    let next = kept.iter().find(|step| step.at >= action.at);
    // Pages are turned, and branches opened, as the step after them needs.
    let leads_to_next = next.is_some_and(|next| next.opener.is_some() || next.shares_target(action))
        || action.target.as_ref().is_some_and(|element| element.pages_over.is_some());
    let is_overwritten = kept.iter().any(|step| step.began > action.began && step.shares_target(action));
    leads_to_next || is_overwritten || kept.iter().any(|step| (step.began..=step.at).contains(&action.began))
}

fn note_for(action: &RecordedAction) -> Option<String> {
    match action.edit() {
        Some(edit) if !letters(&edit.keys).is_empty() => {
            Some(format!("You typed “{}” in {}, and no step does.", shorten(&edit.keys, QUOTED_CHARS), name_of(action)))
        }
        None if action.clicked().is_some() && action.effects.are_any() && action.family() == Family::Press => {
            Some(format!("You clicked {}, and no step does.", name_of(action)))
        }
        _ => None,
    }
}

fn name_of(action: &RecordedAction) -> String {
    let name = action.target.as_ref().map(|element| element.fingerprint.name.as_str()).filter(|name| !name.is_empty());
    name.map_or_else(|| "an element with no name".into(), |name| format!("“{}”", shorten(name, QUOTED_CHARS)))
}
