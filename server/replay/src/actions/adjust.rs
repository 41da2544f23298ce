//! Bringing a slider or a counter to a number, a move at a time, and reading what a control shows.

use std::cmp::Ordering;

use mynah_browser::{
    Chord, Frame,
    injected_api::{Slot, Use},
};
use mynah_model::{Adjust, Step, Target, TypingMode};

use crate::{
    locate::{Purpose, click_at, find},
    runner::{Applied, Runner},
    stop::{Cause, Result, Wanted},
};

pub const MOST_MOVES: usize = 2000;
/// After more changes of direction, the number lies between two stops or beyond the last.
const MOST_TURNS: usize = 2;
const MOVE_MS: u64 = 1000;

/// The slot of the element that shows a step's result.
pub async fn keep_readout(run: &mut Runner, step: &Step, readout: Option<&Target>) -> Result<Slot> {
    let Some(readout) = readout else { return Ok(Slot::Target) };
    let purpose = Purpose { may_be_hidden: true, ..Purpose::to(Use::Look).kept_as(Slot::Readout) };
    find(run, step, readout, purpose).await.map(|_| Slot::Readout)
}

pub async fn shown_in(frame: &Frame, slot: Slot) -> Result<String> {
    Ok(frame.read(slot).await?.into_iter().next().unwrap_or_default())
}

pub async fn adjust(
    run: &mut Runner,
    step: &Step,
    Adjust { by_keys, readout, .. }: &Adjust,
    text: &str,
) -> Result<Applied> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let number = number.ok_or_else(|| Cause::BadValue { value: text.into(), wanted: Wanted::Number })?;
    let purpose = if *by_keys { Purpose::to(Use::Keys).with_caret(TypingMode::Insert) } else { Purpose::to(Use::Look) };
    let (frame, _) = find(run, step, &step.target, purpose).await?;
    let (applied, slot) = (run.about_to_act(&frame), keep_readout(run, step, readout.as_ref()).await?);
    let gap = |shown: &str| shown.trim().parse::<f64>().map_or(f64::NAN, |shown| number - shown);
    let mut shown = shown_in(&frame, slot).await?;
    // Which way a control counts is found out by trying it.
    let (mut is_reversed, mut turns) = (*by_keys && gap(&shown) < 0.0, 0);
    for _ in 0..MOST_MOVES {
        if gap(&shown) == 0.0 {
            return Ok(Applied { is_read_back: true, ..applied });
        }
        let has_acted = if *by_keys {
            run.tab().press(&Chord::parse(if is_reversed { "ArrowLeft" } else { "ArrowRight" })?).await.is_ok()
        } else {
            click_at(&frame, frame.stepper(is_reversed).await?).await?
        };
        frame.value_changes(slot, &shown, if has_acted { MOVE_MS } else { 0 }).await?;
        let before = std::mem::replace(&mut shown, shown_in(&frame, slot).await?);
        if gap(&shown).abs().partial_cmp(&gap(&before).abs()) != Some(Ordering::Less) {
            (is_reversed, turns) = (!is_reversed, turns + 1);
        }
        if turns > MOST_TURNS {
            break;
        }
    }
    Err(Cause::NumberNotReached { number, shown }.into())
}
