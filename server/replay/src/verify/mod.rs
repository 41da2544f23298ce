//! Whether a step had its effect, and whether the site refused it.
//!
//! Each check is tried until it passes or its time is up, and the time does not run while the site is still answering.

mod change;
mod check;

use std::time::{Duration, Instant};

use mynah_browser::Error;
use mynah_changes::Role;
use mynah_model::{Check, CheckKind, Step};

use self::{
    change::await_changes,
    check::{ROUND, checks_of, frame_now, try_check},
};
use crate::{
    in_between,
    runner::{Applied, Runner, SITE_TIMEOUT},
    stop::{Cause, Result},
};

const CHECK_TIMEOUT: Duration = Duration::from_secs(8);
/// A condition gets only a moment to come true, since it is often false.
const CONDITION_TIMEOUT: Duration = Duration::from_millis(600);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
const LONGEST_REACTION: Duration = Duration::from_secs(60);
/// How long the page must rest before it is searched for a refusal: with no sign of success, and with the site's answer.
const UNPROVEN_REST_MS: u64 = 150;
const ANSWERED_REST_MS: u64 = 20;
/// How long results that have come get to be drawn: the rest that is waited for, and the longest wait.
const DRAWING_MS: (u64, u64) = (40, 300);
const POLL_MS: u64 = 50;

fn timeout_of(check: &Check, default: Duration) -> Duration {
    check.timeout_ms.map_or(default, Duration::from_millis).min(LONGEST_TIMEOUT)
}

/// Waits for every check of a step, and says what was checked.
pub async fn verify(run: &mut Runner, step: &Step, applied: &Applied, is_last: bool) -> Result<String> {
    let checks = checks_of(step);
    let has = |kinds: &[CheckKind]| checks.iter().any(|check| kinds.contains(&check.kind));
    if !run.tabs.until(CHECK_TIMEOUT, || run.signals.are_dialogs_over() || run.changes.is_deciding()).await {
        return Err(Cause::NoDialog.into());
    }
    await_changes(run, step, applied).await?;
    match run.changes.take_doubt() {
        Some((ticket, cause)) => {
            let is_told = has(&[CheckKind::VisibleText]) && await_checks(run, step, &checks, applied).await.is_ok();
            is_told.then(|| run.changes.accept_by_page(&ticket)).ok_or(cause)?;
        }
        None => await_checks(run, step, &checks, applied).await?,
    }
    if let Some(ms) = step.reacts_ms {
        await_reaction(run, applied, Duration::from_millis(ms).min(LONGEST_REACTION)).await;
    }

    let is_proven = has(&[CheckKind::VisibleText, CheckKind::Url, CheckKind::Download, CheckKind::TabOpened]);
    let is_sent = has(&[CheckKind::Request]) || !step.changes().is_empty();
    if applied.errors.is_some() || is_last {
        let rest_ms = match () {
            () if is_proven => 0,
            () if is_sent => ANSWERED_REST_MS,
            () if !is_last || applied.errors.is_none() => 0,
            // A page checks its fields before it asks the site, so a refusal can only come with the answer.
            () if run.tab().has_asked_since(applied.at) => {
                run.tabs.until_idle().await;
                ANSWERED_REST_MS
            }
            () => UNPROVEN_REST_MS,
        };
        let is_end = run.reporter.index() + 1 == run.steps().len() && step.depth == 0;
        settle(run, applied, rest_ms, is_end).await?;
        look_for_refusal(run, step, applied, !is_proven && (is_sent || is_last)).await?;
    }
    if is_last {
        run.tabs.until(SITE_TIMEOUT, || !run.signals.is_downloading()).await;
    }
    await_changes(run, step, applied).await?;
    run.judge_signals(step)?;
    let is_telling = checks.iter().any(|check| !is_weak(check));
    run.is_confirmed = is_telling || run.is_confirmed && Role::of(step) == Role::Passive;
    let accepted =
        step.changes().iter().any(|change| !change.optional && change.answer.is_some()) && !applied.is_needless;
    let of_change = accepted.then(|| "the site accepted its change".to_owned());
    Ok(of_change
        .into_iter()
        .chain(checks.iter().map(|check| run.values.words(&check.describe())))
        .collect::<Vec<_>>()
        .join(", and "))
}

/// For a step that is done again on the way to another. The changes that are due are that other step's.
pub async fn verify_refill(run: &mut Runner, step: &Step, applied: &Applied) -> Result<()> {
    await_checks(run, step, &checks_of(step), applied).await
}

/// Many a wrong action would pass it too.
fn is_weak(check: &Check) -> bool {
    matches!(check.kind, CheckKind::Changed | CheckKind::NoError | CheckKind::Loaded)
}

async fn await_checks(run: &mut Runner, step: &Step, checks: &[Check], applied: &Applied) -> Result<()> {
    if applied.stale {
        await_check(run, step, &Check::new(CheckKind::Changed, ""), applied).await?;
        settle(run, applied, UNPROVEN_REST_MS, false).await?;
    }
    for check in checks {
        await_check(run, step, check, applied).await?;
    }
    Ok(())
}

/// Whether a condition holds once the page has settled.
pub async fn holds_now(run: &Runner, step: &Step, check: &Check) -> Result<bool> {
    run.tabs.until_idle().await;
    let applied = run.about_to_act(&run.tabs.frame_for(&step.target));
    while !try_check(run, step, check, &applied).await?.ok {
        if applied.at.elapsed() > timeout_of(check, CONDITION_TIMEOUT) || run.tabs.browser().is_closed() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a check passes at one look. An element must be there by an exact match.
pub async fn holds(run: &Runner, step: &Step, check: &Check) -> Result<bool> {
    if check.target.locator.is_some() {
        let is_shown = crate::locate::is_shown(run, &check.target).await;
        if check.kind == CheckKind::Visible || check.kind != CheckKind::Hidden && !is_shown {
            return Ok(is_shown);
        }
    }
    let applied = run.about_to_act(&run.tabs.frame_for(&check.target));
    Ok(try_check(run, step, check, &applied).await?.ok)
}

/// Whether every check passes now. `None` if they are of kinds that many a wrong action would pass too.
pub async fn is_proven(run: &Runner, step: &Step, applied: &Applied) -> Result<Option<bool>> {
    let checks = checks_of(step);
    if checks.iter().all(is_weak) {
        return Ok(None);
    }
    for check in &checks {
        if !try_check(run, step, check, applied).await?.ok {
            return Ok(Some(false));
        }
    }
    Ok(Some(true))
}

/// Waits for the site's answers to the action, then until the page has rested for `rest_ms`.
/// At the plan's end, the run's last picture is taken meanwhile.
async fn settle(run: &mut Runner, applied: &Applied, rest_ms: u64, is_end: bool) -> Result<()> {
    run.tabs.finish_saving(applied.at).await?;
    if run.tab().is_loading() || run.tab().documents() != applied.documents {
        run.tabs.until_idle().await;
    }
    if rest_ms > 0 {
        let picture = is_end.then(|| run.pictures.early(run.tabs.current(), &run.values));
        let is_unchanged = applied.frame.rest(rest_ms, 4 * rest_ms).await.unwrap_or(false);
        run.pictures.keep_for_last(picture.filter(|_| is_unchanged));
        run.tabs.finish_saving(applied.at).await?;
    }
    Ok(())
}

async fn await_reaction(run: &Runner, applied: &Applied, longest: Duration) {
    let (done, frame) = (Instant::now(), &applied.frame);
    while done.elapsed() < longest && !run.tab().has_sent_since(applied.at) {
        let has_changed = frame.changes_within(POLL_MS).await.unwrap_or(true);
        // What changes at once is a spinner; the results take about as long as they did in the demonstration.
        if has_changed && done.elapsed() > longest / 4 {
            break;
        }
    }
    run.tabs.until_idle().await;
    frame.rest(DRAWING_MS.0, DRAWING_MS.1).await.ok();
}

async fn await_check(run: &mut Runner, step: &Step, check: &Check, applied: &Applied) -> Result<()> {
    let (began, mut since) = (Instant::now(), Instant::now());
    loop {
        run.judge_signals(step)?;
        run.reporter.measures().check_tries += 1;
        let verdict = try_check(run, step, check, applied).await?;
        if verdict.ok {
            verdict.evidence.inspect(|evidence| run.note_heal(evidence));
            return Ok(());
        }
        if matches!(check.kind, CheckKind::Url | CheckKind::Visible) && in_between::is_left_out(run).await {
            return Ok(());
        }
        look_for_refusal(run, step, applied, false).await?;
        let is_awaited = run.tab().is_loading()
            || run.tab().awaits(applied.at..began + ROUND, false)
            || run.signals.is_downloading();
        if is_awaited && began.elapsed() < SITE_TIMEOUT && check.timeout_ms.is_none() {
            since = Instant::now();
        }
        if run.tabs.browser().is_closed() {
            return Err(Error::Closed.into());
        }
        if since.elapsed() > timeout_of(check, CHECK_TIMEOUT) {
            look_for_refusal(run, step, applied, true).await?;
            let check = run.values.words(&check.describe());
            return Err(Cause::CheckFailed { check, seen: verdict.found, commits: applied.errors.is_some() }.into());
        }
    }
}

/// Stops if the action brought an error to the page. When `is_wary`, one sign of an error is enough.
async fn look_for_refusal(run: &Runner, step: &Step, applied: &Applied, is_wary: bool) -> Result<()> {
    let Some(before) = applied.errors.as_ref().filter(|_| !run.tab().is_loading()) else { return Ok(()) };
    let complaints = match frame_now(run, applied).aftermath().await {
        Err(Error::Navigated | Error::TabClosed) => return Ok(()),
        answer => answer?,
    };
    let is_same_page = run.tabs.place() == (applied.documents, applied.url.clone());
    let mut new = complaints
        .into_iter()
        .filter(|complaint| !before.contains(&complaint.text) && !run.tolerates(step, &complaint.text));
    match new.find(|complaint| complaint.sure || is_wary && (complaint.placed || is_same_page)) {
        Some(complaint) => Err(Cause::PageRefused { text: complaint.text }.into()),
        None => Ok(()),
    }
}
