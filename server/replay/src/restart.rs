//! Beginning again, once, after a stop that a second try can get past. The run then does anew all that it has done since
//! it last stored something, so no change is made twice.

use mynah_changes::{Objection, Role};
use mynah_model::Step;

use crate::{
    runner::Runner,
    sign_in,
    stop::{Cause, Restart, Stop},
};

/// The step after the last one that stored something, with the address that it began at.
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub index: usize,
    pub url: String,
}

/// Why the run should go back to `since` after this stop of the step in hand, if it should and safely can.
pub async fn reason_for(run: &Runner, stop: &Stop, since: &Checkpoint) -> Option<Restart> {
    let is_seen_whole = |step: &Step| step.disabled || step.traffic.is_some() || Role::of(step) == Role::Passive;
    let done = run.steps().get(since.index..=run.reporter.index())?;
    // Rows would be collected again, and what a person did by hand might be done again.
    if run.files.rows() > 0
        || run.changes.had_person()
        || !run.revisions.plan().can_hold_changes()
        || !done.iter().all(is_seen_whole)
    {
        return None;
    }
    let stop = run.changes.judge().err().unwrap_or_else(|| stop.clone());
    match &*stop.cause {
        Cause::ChangeHeld(Objection::Differs(difference)) if difference.is_behind => {
            run.changes.has_sent_nothing_new().then_some(Restart::TooFast)
        }
        Cause::Aborted | Cause::Rehearsed | Cause::NotApproved | Cause::ChangeHeld(_) => None,
        _ => sign_in::has_run_out(run).await.then_some(Restart::SignedOut),
    }
}
