//! Reading text off the page into a variable.

use std::time::{Duration, Instant};

use mynah_browser::injected_api::Use;
use mynah_model::{Extract, Step};

use crate::{
    locate::{Purpose, find},
    runner::{Applied, Runner, pause},
    stop::{Cause, Result},
};

/// How long an element that is there gets to show its text.
const TEXT_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_MS: u64 = 100;

pub async fn extract(run: &mut Runner, step: &Step, Extract { value, into, attribute }: &Extract) -> Result<Applied> {
    run.tabs.until_idle().await;
    let (around, began) = (value.as_ref().map(|value| run.values.pattern(value)), Instant::now());
    loop {
        let (frame, element) = find(run, step, &step.target, Purpose::to(Use::Look)).await?;
        let whole = match attribute {
            Some(name) => frame.read_attribute(name).await?,
            None => element.value,
        };
        let text = match around.as_deref() {
            Some([before, after]) => whole.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)),
            _ => Some(whole.as_str()),
        };
        if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
            run.values.capture(into, text);
            return Ok(run.about_to_act(&frame));
        }
        if began.elapsed() > TEXT_TIMEOUT {
            return Err(Cause::NothingToCopy { around, element: run.values.describe(&step.target), text: whole }.into());
        }
        pause(&frame, POLL_MS).await;
    }
}
