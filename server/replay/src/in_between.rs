//! A page that the demonstration only clicked through, and that the site leaves out on some visits.
//!
//! Its click must have sent nothing, and picked nothing. The run is past it if it is where that click led.

use mynah_model::{ActionKind, CheckKind, Step, template};

use crate::{locate, runner::Runner};

/// Whether the run is at the address to which `step` only leads on.
fn has_arrived(run: &Runner, step: &Step) -> bool {
    let only_leads_on = step.kind() == ActionKind::Click
        && step.traffic.is_some()
        && step.changes().is_empty()
        && step.dialogs.is_empty()
        && !step.picks()
        && step
            .target
            .fingerprint
            .as_ref()
            .is_some_and(|print| print.attrs.get("href").is_none_or(|to| !to.contains('?')));
    let arrival = step.assert.as_ref().filter(|check| check.kind == CheckKind::Url && only_leads_on);
    let path = mynah_model::address::Address::parse(&run.tab().url()).path;
    arrival.is_some_and(|check| template::matches_whole(&path, &run.values.pattern(&check.expect)))
}

/// Whether the step at `index` is such a click, its element is not there, and that of the step after it is.
async fn is_past(run: &Runner, index: usize) -> bool {
    let Some([step, next]) = run.steps().get(index..).and_then(<[Step]>::first_chunk) else { return false };
    has_arrived(run, step)
        && next.target.locator.is_some()
        && !locate::is_shown(run, &step.target).await
        && locate::is_shown(run, &next.target).await
}

/// For the step in hand.
pub async fn is_behind(run: &Runner, step: &Step) -> bool {
    step.id == run.step().id && is_past(run, run.reporter.index()).await
}

/// For the step after the one in hand, whose checks were to find that page.
pub async fn is_left_out(run: &Runner) -> bool {
    is_past(run, run.reporter.index() + 1).await
}
