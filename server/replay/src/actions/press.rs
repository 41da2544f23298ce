//! Putting the focus in a field, and pressing a key.

use mynah_browser::{
    Chord, Frame,
    injected_api::{Element, FieldKind, Slot, Use},
};
use mynah_model::{Step, Target, TypingMode};

use super::click::{click_on, committing};
use crate::{
    locate::{Purpose, find, land},
    runner::{Applied, Runner},
    stop::{Cause, Flaw, Result},
};

const MOST_TRIES: usize = 3;

/// Finds a field and puts the caret in it.
pub async fn focus(run: &mut Runner, step: &Step, target: &Target, purpose: Purpose) -> Result<(Frame, Element)> {
    let (frame, element) = find(run, step, target, purpose.clone()).await?;
    if element.focused || element.kind != FieldKind::Text {
        return Ok((frame, element));
    }
    click_on(run, step, target, Purpose::to(Use::Click).kept_as(Slot::Field), |_| false).await?;
    let (frame, element) = find(run, step, target, purpose).await?;
    if !element.focused {
        return Err(Cause::Unusable { element: run.values.describe(target), flaw: Flaw::TakesNoFocus }.into());
    }
    Ok((frame, element))
}

pub async fn press(run: &mut Runner, step: &Step, key: &str) -> Result<Applied> {
    let chord = Chord::parse(key)?;
    if step.target.locator.is_none() {
        run.tabs.until_idle().await;
        run.changes.before_unseen(step).await?;
        let frame = run.tabs.frame_for(&step.target);
        let applied = Applied { errors: Some(frame.expect_keys().await?), ..run.about_to_act(&frame) };
        return land(&frame, run.tab().press(&chord)).await.map(|_| applied);
    }
    for _ in 0..MOST_TRIES {
        let purpose = committing(run, step, Use::Keys).with_caret(TypingMode::Insert);
        let (frame, element) = focus(run, step, &step.target, purpose).await?;
        let applied = Applied { errors: Some(element.errors), stale: element.already, ..run.about_to_act(&frame) };
        if land(&frame, run.tab().press(&chord)).await? {
            // A field that saves when it is left has nothing to save if it is as it was.
            let is_needless = key == "Tab" && run.is_field_unchanged && !step.changes().is_empty();
            return Ok(Applied { is_needless, ..applied });
        }
    }
    Err(Cause::FocusLost { element: Some(run.values.describe(&step.target)) }.into())
}
