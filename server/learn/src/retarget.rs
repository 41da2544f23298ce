//! Giving a step another element, which the person pointed at.
//!
//! The target is built as in learning, with only the step's own variables. It must still go by each of them, or a run
//! would act on the same element whatever its values.

use mynah_model::{ActionKind, ElementSnapshot, FrameRef, Listing, Step, Target, Vars, template};

use crate::{
    events::RecordedLoop,
    narration::Narration,
    steps::{TargetBuilder, TextRole, Variables},
};

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "This step goes by {name}, which is “{value}”, and that element has nothing to do with it. Point at the one for “{value}”."
)]
pub struct OtherValue {
    name: String,
    value: String,
}

/// `step`, acting on `element`. `values` are those of the variables on the page where it was pointed at.
pub fn retarget(
    step: &Step,
    element: &ElementSnapshot,
    frame: &Option<FrameRef>,
    values: &Vars,
) -> Result<Step, OtherValue> {
    let own = variables_of(&step.target);
    let mut values = values.clone();
    values.retain(|name, _| own.contains(name));
    let (narration, mut variables) = (Narration::new("", &[]), Variables::new(&values, &[]));
    let mut targets = TargetBuilder::new(&narration, &mut variables);
    let item = step.target.item;
    if item.is_some() {
        // The step stays in the row that its loop is at, whichever row was pointed at.
        let listing = element.rows.iter().find_map(|row| row.listing.clone());
        let listing = listing.unwrap_or(Listing { element: element.element, ..Listing::default() });
        targets.loops.push(RecordedLoop::new(listing, element), own.clone());
    }
    let is_content = step.kind() == ActionKind::Extract
        || step.target.fingerprint.as_ref().is_some_and(|fingerprint| fingerprint.content);
    let role = if is_content { TextRole::Content } else { TextRole::Hint };
    let target = Target { item, ..targets.build(element, frame, role) };

    let kept = variables_of(&target);
    if let Some(name) = own.iter().find(|name| item.is_none() && !kept.contains(name)) {
        return Err(OtherValue { name: name.clone(), value: values.get(name).cloned().unwrap_or_default() });
    }
    let mut step = step.clone();
    step.edit(|step| (step.target, step.reveal.hover, step.title) = (target, Vec::new(), String::new()));
    Ok(step)
}

fn variables_of(target: &Target) -> Vec<String> {
    target.templates().flat_map(|text| template::names(text)).map(String::from).collect()
}
