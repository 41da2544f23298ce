//! Steps and checks from an element that the person pointed at.

use mynah_model::{Action, Aim, Check, CheckKind, Family, FrameRef, Locator, Probe, Step, Vars, template};

use crate::{
    aims::{Aimer, Reading},
    narration::Narration,
    patterns,
    variables::Variables,
};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "This step goes by {name}, which is “{value}”, and that element has nothing to do with it. Point at the one for “{value}”."
)]
pub struct OtherValue {
    name: String,
    value: String,
}

/// `step`, aimed at `probe`. `values` are those of the variables on the page where it was pointed at.
pub fn retarget(step: &Step, probe: &Probe, frame: &Option<FrameRef>, values: &Vars) -> Result<Step, OtherValue> {
    let names =
        |aim: &Aim| aim.templates().flat_map(|text| template::names(text)).map(String::from).collect::<Vec<_>>();
    let own = names(&step.aim);
    let values = values
        .iter()
        .filter(|(name, _)| own.contains(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let is_content = step.aim.fingerprint.as_ref().is_some_and(|print| print.content) || step.action == Action::Extract;
    let mut aimer =
        Aimer { narration: &Narration::new("", &[]), variables: &mut Variables::knowing(&values), loops: Vec::new() };
    let reading = if is_content { Reading::Content } else { Reading::Hint };
    let aim = match (step.aim.item, probe.rows.iter().find_map(|row| row.listing.clone())) {
        (None, _) => aimer.aim(probe, frame, reading),
        (item, listing) => {
            // The step stays in the row that its loop is at, whichever row was pointed at.
            let listing = listing.unwrap_or(mynah_model::Listing { element: probe.element, ..Default::default() });
            let each = crate::loops::Loop {
                listing,
                document: probe.document.clone(),
                only_reads: false,
                filters: Vec::new(),
            };
            aimer.loops.push((each, own.clone()));
            Aim { item, ..aimer.aim(probe, frame, reading) }
        }
    };
    if let Some(name) = own.iter().find(|name| aim.item.is_none() && !names(&aim).contains(name)) {
        return Err(OtherValue { name: name.clone(), value: values.get(name).cloned().unwrap_or_default() });
    }
    let mut step = step.clone();
    step.edit(|step| {
        (step.aim, step.hover) = (aim, Vec::new());
    });
    Ok(step)
}

/// The check that the page shows what `probe` showed, which is `text`.
pub(crate) fn check_on(probe: &Probe, text: &str, frame: &Option<FrameRef>, data: &[&str], aimer: &mut Aimer) -> Check {
    let values: Vec<_> = aimer.variables.iter().map(|known| (known.value.clone(), known.placeholder())).collect();
    let exact = patterns::with_values(text, &values);
    let aim = aimer.aim(probe, frame, Reading::Hint);
    let is_in_named_row = aim.item.is_some() || aim.scope.iter().any(|key| template::names(&key.text).next().is_some());
    match probe.fingerprint.family {
        Family::Toggle | Family::Radio => Check::new(CheckKind::Checked, text).on(aim),
        _ if text.trim().is_empty() => Check::new(CheckKind::Visible, "").on(aim),
        Family::Text | Family::Choice | Family::Slider => Check::new(CheckKind::Value, exact).on(aim),
        // Other rows may say the same.
        _ if is_in_named_row => {
            let target = Some(Locator::Text { value: exact });
            Check::new(CheckKind::Visible, "").on(Aim { target, alternatives: Vec::new(), fingerprint: None, ..aim })
        }
        _ => {
            let pattern = patterns::message(text, aimer.variables, data);
            Check::new(CheckKind::VisibleText, if patterns::is_telling(&pattern) { pattern } else { exact })
        }
    }
}
