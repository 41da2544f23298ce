//! Finding a step's element, cheapest way first: locate it, reveal it, heal it, or stop.
//!
//! The injected script does each look, and recognises rows (`injected/locator`). `search` decides when to look again
//! and when to give up, and `reveal` makes the moves that may bring the element out.

mod form;
mod guarded;
mod purpose;
pub mod query;
mod reveal;
mod search;

use std::time::{Duration, Instant};

use mynah_browser::injected_api::Use;
use mynah_model::{Step, Target};

pub use self::{
    guarded::{CLICK_RETRY_MS, CLICK_TRIES, click_at, land},
    purpose::Purpose,
    search::find,
};
use crate::{
    runner::{Runner, pause},
    stop::{Cause, Result, Stop},
};

const OPTIONAL_TIMEOUT: Duration = Duration::from_secs(1);
const POLL_MS: u64 = 50;

/// Whether the page shows an element now, by an exact match and with no move to bring it out.
pub async fn is_shown(run: &Runner, target: &Target) -> bool {
    let Some(frame) = run.tabs.find_titled_frame(target, false).await.filter(|_| !run.tab().is_loading()) else {
        return false;
    };
    frame.count_hits(&query::of_target(target, &run.values)).await.is_ok_and(|hits| hits > 0)
}

/// Whether an optional step's element turns up.
pub async fn is_there(run: &mut Runner, step: &Step) -> Result<bool> {
    run.tabs.until_idle().await;
    let glance = Purpose::to(Use::Look).within(step.timeout_ms.map_or(OPTIONAL_TIMEOUT, Duration::from_millis));
    let found =
        if step.target.locator.is_none() { Ok(()) } else { find(run, step, &step.target, glance).await.map(drop) };
    run.judge_signals(step)?;
    match found {
        Err(stop) if matches!(*stop.cause, Cause::Ambiguous { .. } | Cause::FormDiffers(_)) => Err(stop),
        found => Ok(found.is_ok()),
    }
}

/// Whether a step's element turns up as it was shown. Nothing that only resembles it counts.
pub async fn is_there_exactly(run: &Runner, step: &Step) -> bool {
    run.tabs.until_idle().await;
    let (began, timeout) = (Instant::now(), step.timeout_ms.map_or(OPTIONAL_TIMEOUT, Duration::from_millis));
    while !is_shown(run, &step.target).await {
        if began.elapsed() > timeout {
            return false;
        }
        pause(&run.tab().main_frame(), POLL_MS).await;
    }
    true
}

/// The stop of a step whose element is not there.
pub fn missing(run: &Runner, step: &Step) -> Stop {
    let element = run.values.describe(&step.target);
    Cause::NotFound { element, seen: "it is not there".into(), has_values: false, is_open: false }.into()
}
