//! Waiting for a step's changes to be sent, judged and answered.

use std::time::{Duration, Instant};

use mynah_browser::Error;
use mynah_model::Step;

use super::{CHECK_TIMEOUT, LONGEST_REACTION, check::ROUND, look_for_refusal};
use crate::{
    changes::Awaited,
    runner::{Applied, Runner, SITE_TIMEOUT},
    stop::Result,
};

/// A debounced change gets this many times as long as it took in the demonstration.
const DELAY_MARGIN: u32 = 2;

pub async fn await_changes(run: &Runner, step: &Step, applied: &Applied) -> Result<()> {
    let (began, mut since) = (Instant::now(), Instant::now());
    loop {
        run.tabs.until(ROUND, || matches!(run.changes.awaited(), Awaited::Nothing)).await;
        run.judge_signals(step)?;
        let patience: Duration = match run.changes.awaited() {
            Awaited::Nothing => return Ok(()),
            Awaited::Outcome => SITE_TIMEOUT,
            Awaited::Change(delay) => {
                // A form that its own page refuses sends nothing, and says why.
                look_for_refusal(run, step, applied, false).await?;
                CHECK_TIMEOUT + (DELAY_MARGIN * delay.min(LONGEST_REACTION))
            }
        };
        // The time does not run while a person thinks, or while the page waits for something that it needs first.
        if run.changes.is_deciding()
            || run.tab().awaits(applied.at..began + ROUND, false) && began.elapsed() < SITE_TIMEOUT
        {
            since = Instant::now();
        }
        if run.tabs.browser().is_closed() {
            return Err(Error::Closed.into());
        }
        if since.elapsed() > patience {
            look_for_refusal(run, step, applied, false).await?;
            return Err(run.changes.missed().into());
        }
    }
}
