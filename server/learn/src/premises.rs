//! What held during the demonstration, and must hold again for a step to mean the same.

use mynah_model::{Check, CheckKind, Family, Probe, Step, template};

use crate::{
    deeds::{Deed, Kind},
    narration::{Narration, letters},
    patterns,
    typing::{Typed, is_reformatting},
    variables::{Source, Variable, Variables},
};

/// A look at the page reports no more changed fields than this.
const MOST_FIELDS: usize = 3;

pub fn add(step: &mut Step, deeds: &[Deed], index: usize, variables: &Variables, narration: &Narration) {
    let (earlier, [deed, later @ ..]) = deeds.split_at(index) else { return };
    let Some(target) = &deed.target else { return };
    match &deed.kind {
        Kind::Type(typed) => step.typing.kept = !step.typing.transient && is_kept(typed, target, &deeds[index..]),
        Kind::Toggle(true) if !target.sole_row.is_empty() => {
            let means_all =
                ["all", "every", "each", "everything", "everyone", "them"].iter().any(|word| narration.names(word));
            let named = variables
                .iter()
                .rfind(|known| target.sole_row.iter().any(|text| letters(text) == known.letters && text.len() > 2));
            step.sole_row = (!means_all).then(|| named.map(Variable::placeholder).unwrap_or_default());
        }
        Kind::Toggle(true) => step.alone = is_alone(deed, target, later),
        Kind::Click(_) if !target.question.is_empty() && !step.optional => {
            step.question = Some(question_of(target, variables));
        }
        Kind::Key { .. } => step.also.extend(earlier.last().and_then(|typing| tag_check(typing, deed, variables))),
        _ => {}
    }
}

/// Whether the page left the text alone up to the next click or key. `deeds` begin with the typing.
fn is_kept(typed: &Typed, field: &Probe, deeds: &[Deed]) -> bool {
    let is_sending = |deed: &Deed| matches!(deed.kind, Kind::Click(_) | Kind::Key { .. } | Kind::Drag { .. });
    let is_other = |value: &String| {
        ![&typed.value, &typed.before, ""].contains(&value.as_str()) && !is_reformatting(&typed.value, value)
    };
    let is_spoiled_by = |deed: &Deed| {
        deed.effects.states().any(|state| !is_sending(deed) && state.fields.len() >= MOST_FIELDS)
            || deed.effects.fields().any(|change| change.target.is_same(field) && is_other(&change.value))
            || deed.effects.last_seen(field).is_some_and(|seen| is_other(&seen.value))
    };
    let is_plain = typed.secret.is_none() && !typed.spread && !field.rich && !typed.value.is_empty();
    is_plain && deeds.iter().position(is_sending).is_some_and(|end| !deeds[..=end].iter().any(is_spoiled_by))
}

/// Whether it is the first row that was selected for a button to act on.
fn is_alone(deed: &Deed, own: &Probe, later: &[Deed]) -> bool {
    let next_click = later.iter().find_map(Deed::clicked);
    own.others_selected == Some(0)
        && deed.depth == 0
        && !deed.effects.reach_out()
        && next_click
            .is_some_and(|button| button.document == own.document && button.fingerprint.family == Family::Press)
}

fn question_of(button: &Probe, variables: &Variables) -> String {
    // A site writes an amount in its own way, and cuts a long text short.
    let echoed = variables.iter().filter(|known| {
        let is_amount = known.source == Source::Entered && known.value.starts_with(|c: char| c.is_ascii_digit());
        known.letters.len() > 2 && known.value.len() < 40 && !is_amount && known.came_before(button)
    });
    let values: Vec<_> = echoed.map(|known| (known.value.clone(), known.placeholder())).collect();
    patterns::with_values(&button.question, &values)
}

/// A key that turns typed text into a tag takes the first suggestion, which for another text may be another value.
fn tag_check(typing: &Deed, key: &Deed, variables: &Variables) -> Option<Check> {
    let (typed, field) = (typing.typed()?, typing.target.as_ref().filter(|_| typing.shares_target(key))?);
    let variable = variables.iter().rfind(|known| known.value == typed.value && known.letters.len() > 1)?;
    let says_it = |text: &String| template::find_whole(&text.to_lowercase(), &typed.value.to_lowercase()).is_some();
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
