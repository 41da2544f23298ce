//! Signing in only when the site asks: at the start, and when the session runs out during a run.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use mynah_browser::WayIn;
use mynah_model::{ActionKind, Branch, Check, Failure, Sent, Step, When, template};

use crate::{
    actions, branches, locate,
    runner::{Runner, pause},
    stop::{Cause, Result, Stop},
    verify,
};

/// How long a page gets to show either its sign-in or the step after that.
const TIMEOUT: Duration = Duration::from_secs(3);
/// An app may draw its frame first, and ask for a sign-in a moment later.
const REST_MS: u64 = 300;
const POLL_MS: u64 = 50;
const ASKS: &str = "The page asks for a sign-in, so the login may have run out. Sign in again on the Profiles page, or with \
    “mynah profiles login”, and run with that profile.";
const REFUSED: &str = "The site did not take the sign-in. Check the plan's secrets.";

fn steps_of<'a>(run: &'a Runner, branch: &'a Branch) -> impl Iterator<Item = &'a Step> {
    let own = run.steps().iter().filter(|step| step.branch.as_ref() == Some(&branch.id));
    own.filter(|step| !step.disabled && !step.optional && step.target.locator.is_some())
}

fn types_secret(run: &Runner, step: &Step) -> bool {
    template::names(step.value().unwrap_or_default()).any(|name| run.values.is_secret(name))
}

async fn asks_for_secret(run: &Runner, branch: &Branch) -> bool {
    match steps_of(run, branch).find(|step| types_secret(run, step)) {
        Some(step) => locate::is_shown(run, &step.target).await,
        None => false,
    }
}

/// Stops if the site does not ask, and may have someone else signed in than the run is for.
pub async fn is_asked_for(run: &Runner, branch: &Branch, account: Option<&Check>, next: Option<&Step>) -> Result<bool> {
    let Some(first) = steps_of(run, branch).next() else { return Ok(true) };
    let (began, mut has_rested) = (Instant::now(), false);
    loop {
        if locate::is_shown(run, &first.target).await || asks_for_secret(run, branch).await {
            return Ok(!goes_past(run, next).await?);
        }
        let is_in = branches::can_go_on(run, next).await;
        if is_in && run.tabs.browser().earlier_way_in().is_some() {
            return Ok(false);
        } else if is_in && std::mem::replace(&mut has_rested, true) {
            break;
        } else if is_in {
            run.tab().main_frame().rest(REST_MS, 4 * REST_MS).await.ok();
            run.tabs.until_idle().await;
        } else if began.elapsed() > TIMEOUT && !run.tab().is_busy() {
            // With no sign of an account either, the sign-in has changed its looks, and its steps may yet be healed.
            match account {
                Some(account) if verify::holds(run, first, account).await? => break,
                _ => return Ok(true),
            }
        } else {
            pause(&run.tab().main_frame(), POLL_MS).await;
        }
    }
    let user = steps_of(run, branch).find(|step| step.kind() == ActionKind::Fill && !types_secret(run, step));
    let name = user.and_then(Step::value).map(|value| run.values.render(value)).unwrap_or_default();
    let is_theirs = match account {
        Some(account) => verify::holds(run, first, account).await?,
        None => user.and_then(|user| user.traffic.as_ref()?.entered.as_ref()).is_none_or(|shown| *shown == name),
    };
    if is_theirs { Ok(false) } else { Err(Cause::OtherAccount { name }.into()) }
}

/// Lets the later rows of a batch use the sign-in that was asked for at `from`. If that fails, each signs in for itself.
pub async fn note(run: &Runner, from: String) {
    let to = Some(run.tab().url()).filter(|to| *to != from && !run.signals.is_page_an_answer());
    run.tabs.browser().note_login(run.tab(), WayIn { from, to }).await.ok();
}

/// Some sites show their form to those who are signed in too. So a later row tries the page to which the sign-in led.
async fn goes_past(run: &Runner, next: Option<&Step>) -> Result<bool> {
    let known = run.tabs.browser().earlier_way_in().filter(|way| way.from == run.tab().url());
    let Some((WayIn { from, to: Some(to) }, next)) = known.zip(next) else { return Ok(false) };
    actions::open(run, &to).await?;
    if locate::is_there_exactly(run, next).await {
        return Ok(true);
    }
    actions::open(run, &from).await?;
    run.tabs.until_idle().await;
    Ok(false)
}

/// The steps from the start of the plan to the end of its sign-in.
pub fn way_in(run: &Runner) -> Option<(Range<usize>, &Branch)> {
    let plan = run.revisions.plan();
    let branch = plan.branches.iter().find(|branch| matches!(branch.when, When::SignIn { .. }))?;
    let end = plan.steps.iter().rposition(|step| step.branch.as_ref() == Some(&branch.id))?;
    Some((0..end + 1, branch))
}

/// Whether the site wants a sign-in, and has turned down for that reason whatever was sent since the last checkpoint.
pub async fn has_run_out(run: &Runner) -> bool {
    let Some((_, branch)) = way_in(run).filter(|(way, _)| way.end <= run.reporter.index()) else { return false };
    // A form's answer is judged before the page that it leads to has loaded.
    run.tab().main_frame().rest(REST_MS, 4 * REST_MS).await.ok();
    run.tabs.until_idle().await;
    run.changes.withdraw_if_signed_out(asks_for_secret(run, branch).await, &run.tab().url())
}

/// Says so if a run has stopped for want of a sign-in, which trying again would not mend.
pub async fn explain(run: &Runner, stop: &Stop, failure: &mut Failure) {
    let is_at_sign_in = async || {
        let asking = async { run.tab().main_frame().asks_to_sign_in().await };
        run.changes.sent() == Sent::No && matches!(tokio::time::timeout(TIMEOUT, asking).await, Ok(Ok(true)))
    };
    let way_in = way_in(run).map_or(0..0, |(steps, _)| steps);
    // Such a field may be the task's own business, as when it makes an account or is still to be filled in.
    let is_own = run.steps()[way_in.end..].iter().any(|step| types_secret(run, step));
    let has_tried = run
        .changes
        .receipts()
        .iter()
        .any(|receipt| receipt.is_sign_in && receipt.http_status.is_some_and(|status| status < 500));
    failure.is_signed_out = match *stop.cause {
        Cause::NoCode { .. } | Cause::NoSignIn { is_proxy: false, .. } => true,
        Cause::NotFound { .. }
        | Cause::CheckFailed { .. }
        | Cause::ChangeRefused { .. }
        | Cause::PageRefused { .. }
        | Cause::RequestFailed { status: 401 | 403, .. }
            if !is_own && (way_in.is_empty() || has_tried) && is_at_sign_in().await =>
        {
            failure.advice = if has_tried { REFUSED } else { ASKS }.into();
            true
        }
        _ => false,
    };
    failure.is_general |= failure.is_signed_out;
}
