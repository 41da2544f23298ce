//! Skipping what a plan's memory has, and adding to it what a run does.
//!
//! A key is written just before its first change leaves, and confirmed when its steps have passed. A crash in between
//! leaves it in doubt, and no run does it until a person has looked.

use mynah_model::{Remembered, Sent, Step};

use crate::{
    changes::Mark,
    runner::Runner,
    stop::{Cause, Result},
};

/// Something that is being done, and is to be remembered.
pub struct Claim {
    key: String,
    since: Mark,
}

pub enum Recall {
    /// With no claim if the plan remembers nothing here.
    New(Option<Claim>),
    Known(Remembered),
}

/// For the row that the loop `step` is at, or with none for the whole run.
pub async fn recall(run: &Runner, step: Option<&Step>) -> Result<Recall> {
    let key = run.revisions.plan().memory_key(step.map(|step| step.id.as_str()), run.values.all());
    let Some((key, host)) = key.zip(run.host.as_ref()) else { return Ok(Recall::New(None)) };
    if key.is_empty() {
        let why = "the value by which it is known is blank".into();
        return Err(Cause::BadValues { sought: "whether it was done before".into(), why }.into());
    }
    Ok(match host.recall(&key).await.map_err(Cause::Host)? {
        Some(known) => Recall::Known(known),
        None => {
            run.changes.open_claim(&key);
            Recall::New(Some(Claim { key, since: run.changes.mark() }))
        }
    })
}

pub async fn settle(run: &Runner, claim: Option<Claim>, is_done: bool) -> Result<()> {
    let Some(Claim { key, since }) = claim else { return Ok(()) };
    run.changes.close_claim();
    if run.changes.is_rehearsal() || !is_done && run.changes.sent_since(since) != Sent::No {
        return Ok(());
    }
    let settled = run.host()?.settle(&key, is_done).await;
    settled.map_err(|error| Cause::NotSaved { what: "The note of what is done", error }.into())
}
