//! Clicking, and ticking a box. A click is tried again only if the guard swallowed it.

use mynah_browser::injected_api::{Element, Fit, Use, Warnings};
use mynah_model::{CheckKind, Pointer, Step, Target, Tick};

use crate::{
    locate::{CLICK_RETRY_MS, CLICK_TRIES, Purpose, find, land, query},
    runner::{Applied, Runner, pause},
    stop::{Cause, Flaw, Result, Wanted, unless_replaced},
};

/// A click that sets one of these stands for a state, such as "open", that the page may be in already.
const STATE_ATTRIBUTES: [&str; 4] = ["aria-expanded", "aria-pressed", "aria-selected", "aria-sort"];

/// Finds an element and clicks it, unless `is_done` says that there is no need.
pub async fn click_on(
    run: &mut Runner,
    step: &Step,
    target: &Target,
    purpose: Purpose,
    is_done: impl Fn(&Element) -> bool,
) -> Result<(Applied, Element)> {
    let pointer = if purpose.is_own() { step.action.pointer() } else { Pointer::default() };
    for _ in 0..CLICK_TRIES {
        let (frame, element) = find(run, step, target, purpose.clone().at(pointer.position)).await?;
        let errors = purpose.seek.commits.then(|| element.errors.clone());
        let applied = Applied { errors, ..run.about_to_act(&frame) };
        if is_done(&element) {
            unless_replaced(frame.input_outcome().await)?;
            return Ok((Applied { is_needless: true, ..applied }, element));
        }
        if land(&frame, run.tab().click(element.point.unwrap_or_default(), &pointer)).await? {
            return Ok((applied, element));
        }
        pause(&frame, CLICK_RETRY_MS).await;
    }
    Err(Cause::Unusable { element: run.values.describe(target), flaw: Flaw::DodgesClicks }.into())
}

/// For an action that means the same only under the same question.
fn answering(run: &Runner, step: &Step, r#use: Use) -> Purpose {
    let mut purpose = Purpose::to(r#use);
    purpose.seek.question = step.question.as_ref().map(|question| query::of_question(question, &run.values));
    purpose
}

/// For an action that may send what was filled in. Just before it, the page is asked about a state that may be reached
/// already, or a message that is left over.
pub fn committing(run: &Runner, step: &Step, r#use: Use) -> Purpose {
    let check = step.assert.as_ref().filter(|check| is_state(step) || check.kind == CheckKind::VisibleText);
    let mut purpose = answering(run, step, r#use);
    purpose.seek.commits = true;
    purpose.seek.precheck = check.map(|check| query::of_check(check, Fit::Exact, &run.values));
    purpose.seek.warnings = step.warnings.map(|shown| Warnings { shown, left_over: run.left_over.clone() });
    purpose
}

pub async fn click(run: &mut Runner, step: &Step) -> Result<Applied> {
    let (purpose, is_state) = (committing(run, step, Use::Click), is_state(step));
    let (applied, element) = click_on(run, step, &step.target, purpose, |element| element.already && is_state).await?;
    Ok(Applied { stale: element.already && !is_state, ..applied })
}

pub async fn tick(run: &mut Runner, step: &Step, tick: &Tick, value: &str) -> Result<Applied> {
    let on = Tick::state(value).ok_or_else(|| Cause::BadValue { value: value.into(), wanted: Wanted::BoxState })?;
    if tick.alone {
        let (frame, _) = find(run, step, &step.target, Purpose::to(Use::Look)).await?;
        if let Some(rows) = frame.selected_rows().await? {
            return Err(Cause::OtherRowsSelected { rows }.into());
        }
    }
    if let Some(text) = &tick.sole_row {
        run.tabs.until_idle().await;
        let (frame, _) = find(run, step, &step.target, Purpose::to(Use::Look)).await?;
        if let Some(seen) = frame.other_rows(&run.values.render(text)).await? {
            return Err(Cause::NotSoleRow { row: (!text.is_empty()).then(|| run.values.words(text)), seen }.into());
        }
    }
    let (applied, _) =
        click_on(run, step, &step.target, answering(run, step, Use::Click), |element| element.checked == on).await?;
    Ok(Applied { value: Some(on.to_string()), ..applied })
}

fn is_state(step: &Step) -> bool {
    step.assert.as_ref().is_some_and(|check| match check.kind {
        CheckKind::Attribute => check.target.locator.is_none() && STATE_ATTRIBUTES.contains(&check.name.as_str()),
        kind => kind == CheckKind::Checked,
    })
}
