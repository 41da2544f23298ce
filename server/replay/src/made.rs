//! Keeping what a step has made, for the steps after it: a downloaded file, or a number that the site gave out.

use std::time::{Duration, Instant};

use mynah_model::{Made, MadeIn, Step};

use crate::{
    runner::{Applied, Runner, pause},
    stop::{Cause, Result, unless_replaced},
};

const TIMEOUT: Duration = Duration::from_secs(8);
const POLL_MS: u64 = 50;

pub async fn keep(run: &mut Runner, step: &Step, applied: &Applied) -> Result<()> {
    for made in &step.makes {
        if made.from == MadeIn::Download {
            let download = run.signals.downloads_after(applied.downloads).pop();
            let path = download.and_then(|download| run.files.path_of(download));
            run.values.set(&made.into, &path.ok_or_else(|| missing(run, made, "no file was downloaded".into()))?);
        } else {
            let code = read(run, step, made).await?;
            run.values.capture(&made.into, &code);
        }
    }
    Ok(())
}

async fn read(run: &Runner, step: &Step, made: &Made) -> Result<String> {
    let (began, [before, after]) = (Instant::now(), [&made.before, &made.after].map(|text| run.values.pattern(text)));
    loop {
        let in_address = made.from == MadeIn::Address;
        let frame = if in_address { run.tab().main_frame() } else { run.tabs.frame_for(&step.target) };
        let found = unless_replaced(frame.texts_between(&before, &after, in_address).await)?.unwrap_or_default();
        match &found[..] {
            [only] => return Ok(only.clone()),
            [] if began.elapsed() > TIMEOUT => return Err(missing(run, made, "the page does not say it".into()).into()),
            _ if began.elapsed() > TIMEOUT => {
                return Err(missing(run, made, format!("it could be any of {}", found.join(", "))).into());
            }
            _ => pause(&frame, POLL_MS).await,
        }
    }
}

fn missing(run: &Runner, made: &Made, seen: String) -> Cause {
    let check = run.values.words(&format!("the site gives out {}", made.into));
    Cause::CheckFailed { check, seen, commits: true }
}
