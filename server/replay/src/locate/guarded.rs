//! Input that lands on its element or not at all.

use mynah_browser::{Error, Frame, injected_api::InputOutcome};
use mynah_model::{Point, Pointer};

use crate::stop::{Result, unless_replaced};

/// How often a click that did not land is tried, and how long the page gets between two tries.
pub const CLICK_TRIES: usize = 4;
pub const CLICK_RETRY_MS: u64 = 100;

/// Sends input that the script has put a guard on. False only if the page is known not to have received it.
pub async fn land(frame: &Frame, input: impl Future<Output = mynah_browser::Result<()>>) -> Result<bool> {
    match input.await.and(frame.input_outcome().await) {
        Ok(outcome) => Ok(outcome == InputOutcome::Landed),
        Err(Error::Navigated | Error::TabClosed | Error::Unresponsive) => Ok(true),
        Err(error) => Err(error.into()),
    }
}

/// Clicks a point of `frame` that the script has put a guard on. False if the click did not land.
pub async fn click_at(frame: &Frame, point: Option<Point>) -> Result<bool> {
    let Some(point) = point else { return Ok(false) };
    let Some(point) = unless_replaced(frame.to_tab(point).await)?.flatten() else { return Ok(false) };
    land(frame, frame.tab.click(point, &Pointer::default())).await
}
