//! Which branch a run takes: at a fork, before steps that only some visits need, and after a stop.

use std::time::{Duration, Instant};

use mynah_changes::Objection;
use mynah_model::{Branch, Check, Step, Stuck, When};

use crate::{
    locate,
    runner::{Runner, pause},
    sign_in,
    stop::{Cause, Result, Stop},
    verify,
};

/// How long a page gets to show one of the states that a fork knows.
const FORK_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a page gets to show a branch's element, when it does not show the next step's either.
const DETOUR_TIMEOUT: Duration = Duration::from_secs(3);
/// A notice may come a moment after the page that it covers.
const REST_MS: u64 = 250;
const POLL_MS: u64 = 50;

/// The id of the branch to take among `own` and its alternatives. `next` is the step that follows them all.
pub async fn choose(run: &mut Runner, step: &Step, own: &Branch, next: Option<&Step>) -> Result<Option<String>> {
    let all: Vec<_> = run.revisions.plan().alternatives(own).cloned().collect();
    let by_page = !matches!(own.when, When::Value { .. });
    if by_page {
        run.enter_tab(step).await?;
        run.tabs.until_idle().await;
    }
    if let When::SignIn { account } = &own.when {
        return Ok(sign_in::is_asked_for(run, own, account.as_ref(), next).await?.then(|| own.id.clone()));
    }
    let (began, mut has_rested) = (Instant::now(), false);
    loop {
        run.judge_signals(step)?;
        let mut applying = Vec::new();
        for branch in &all {
            applying.extend(applies(run, step, &branch.when).await?.then_some(branch));
        }
        // A state may be a placeholder until the page has what it asked for.
        let is_ready = !by_page || has_rested;
        match (&applying[..], &own.fork) {
            ([only], None) => return Ok(Some(only.id.clone())),
            ([only], _) if is_ready => return Ok(Some(only.id.clone())),
            (_, None) if is_ready && (!by_page || began.elapsed() > DETOUR_TIMEOUT || can_go_on(run, next).await) => {
                return Ok(None);
            }
            (_, Some(_)) if !by_page || began.elapsed() > FORK_TIMEOUT => {
                return Err(unknown_state(run, &all, applying.len()).await.into());
            }
            _ if !std::mem::replace(&mut has_rested, true) => {
                _ = run.tab().main_frame().rest(REST_MS, 4 * REST_MS).await
            }
            _ => pause(&run.tab().main_frame(), POLL_MS).await,
        }
    }
}

pub async fn can_go_on(run: &Runner, next: Option<&Step>) -> bool {
    match next.filter(|next| next.target.locator.is_some()) {
        Some(next) => locate::is_shown(run, &next.target).await,
        None => false,
    }
}

async fn applies(run: &Runner, step: &Step, when: &When) -> Result<bool> {
    if let When::Value { value, is } = when {
        let value = run.values.render(value).trim().to_lowercase();
        return Ok(is.as_ref().map_or(!value.is_empty(), |is| is.to_lowercase() == value));
    }
    for check in when.checks() {
        if !verify::holds(run, step, check).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

async fn unknown_state(run: &Runner, all: &[Branch], applying: usize) -> Cause {
    let known = all.iter().map(|branch| run.values.words(&branch.when.describe())).collect();
    let seen = match &all[0].when {
        _ if applying > 1 => "the page shows more than one of these".into(),
        When::Value { value, .. } => run.values.words(&format!("it is “{value}”")),
        when => what_it_shows(run, when.checks().first()).await.unwrap_or("the page shows none of these".into()),
    };
    Cause::UnknownState { known, seen }
}

async fn what_it_shows(run: &Runner, check: Option<&Check>) -> Option<String> {
    let check = check.filter(|check| check.kind.reads_back())?;
    let query = locate::query::of_check(check, mynah_browser::injected_api::Fit::Exact, &run.values);
    let verdict = run.tabs.frame_for(&check.target).check(&query, 0, None, false).await.ok()?;
    (!verdict.ok).then_some(verdict.found)
}

/// The way in which a step has stopped, if it is one for which a person can show what to do.
pub fn stuck(run: &Runner, step: &Step, stop: &Stop) -> Option<Stuck> {
    // The steps after one of these are the rest of its branch, and no answer to its own stop.
    if run.revisions.plan().is_exception(step) {
        return None;
    }
    let has_acted = stop.sent != mynah_model::Sent::No;
    match *stop.cause {
        Cause::UnknownState { .. } => Some(Stuck::UnknownState),
        Cause::NotFound { .. } | Cause::ValueNotTaken { .. } if !has_acted => Some(Stuck::Missing),
        // Another page has a control of the same name, and its change stayed in the browser.
        Cause::ChangeHeld(Objection::Unexpected(_)) if step.depth > 0 => Some(Stuck::OtherPage),
        Cause::CheckFailed { .. } if step.changes().is_empty() && step.traffic.is_some() => Some(Stuck::OtherPage),
        _ => None,
    }
}

/// The branch that a person has shown for this stop of the step at `index`, unless it is among the `used` ones.
pub async fn for_stop(run: &Runner, index: usize, stop: &Stop, used: &[String]) -> Result<Option<Branch>> {
    let (plan, step) = (run.revisions.plan(), &run.steps()[index]);
    for branch in run.steps()[plan.exceptions_to(index)].iter().filter_map(|step| plan.branch_of(step)) {
        let is_for_it =
            matches!(branch.when, When::Stopped { stuck: shown, .. } if Some(shown) == stuck(run, step, stop));
        if is_for_it && !used.contains(&branch.id) && applies(run, step, &branch.when).await? {
            return Ok(Some(branch.clone()));
        }
    }
    Ok(None)
}

/// Whether the page is one for which a person has shown what to do in place of this step.
pub async fn is_stop_foreseen(run: &Runner, step: &Step, used: &[String]) -> Result<bool> {
    let index = run.reporter.index();
    if step.target.locator.is_none() || run.revisions.plan().exceptions_to(index).is_empty() {
        return Ok(false);
    }
    run.tabs.until_idle().await;
    let is_foreseen = for_stop(run, index, &locate::missing(run, step), used).await?.is_some();
    Ok(is_foreseen && !locate::is_there_exactly(run, step).await)
}
