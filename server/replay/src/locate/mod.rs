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

use std::time::Duration;

use mynah_browser::injected_api::Use;
use mynah_model::{Step, Target};

pub use self::{
    guarded::{click_at, land},
    purpose::Purpose,
    search::find,
};
use crate::{
    runner::Runner,
    stop::{Cause, Result},
};

const OPTIONAL_TIMEOUT: Duration = Duration::from_secs(1);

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
