//! One try at one check. The browser answers those about addresses, tabs, downloads and requests; the page the rest.

use std::time::Duration;

use mynah_browser::injected_api::{Fit, Verdict};
use mynah_model::{Action, ActionKind, Check, CheckKind, Step, template};
use percent_encoding::percent_decode_str;

use crate::{
    audio::AudioCapture,
    locate::query,
    runner::{Applied, Runner},
    stop::{Result, unless_replaced},
};

/// How long one try waits. The page is searched for an error between tries.
pub const ROUND: Duration = Duration::from_millis(150);

fn verdict(ok: bool, found: impl Into<String>) -> Verdict {
    Verdict { ok, found: found.into(), ..Verdict::default() }
}

/// The plan's checks, or the least that a step without any must meet.
pub fn checks_of(step: &Step) -> Vec<Check> {
    let value = step.value().unwrap_or_default();
    let least = match &step.action {
        Action::Navigate { .. } | Action::Back | Action::Forward | Action::Reload => {
            Some(Check::new(CheckKind::Loaded, ""))
        }
        Action::Check(_) => Some(Check::new(CheckKind::Checked, value)),
        _ if step.assert.is_some() => None,
        Action::Fill(fill) if !fill.typing.transient => Some(Check::new(CheckKind::Value, value)),
        Action::Select(_) => Some(Check::new(CheckKind::Value, value)),
        _ => Some(Check::new(CheckKind::NoError, "")),
    };
    let least = least.filter(|least| step.checks().all(|check| check.kind != least.kind));
    least.into_iter().chain(step.checks().cloned()).collect()
}

pub async fn try_check(run: &Runner, step: &Step, check: &Check, applied: &Applied) -> Result<Verdict> {
    if check.kind == CheckKind::Loaded {
        run.tabs.until_idle().await;
    }
    let Some(mut last) = ask_browser(run, check, applied) else { return ask_page(run, step, check, applied).await };
    let ask = || {
        last = ask_browser(run, check, applied)?;
        last.ok.then_some(())
    };
    run.tabs.browser().wait_for(ROUND, ask).await;
    Ok(last)
}

/// `None` for a check that only the page can answer.
fn ask_browser(run: &Runner, check: &Check, applied: &Applied) -> Option<Verdict> {
    let pattern = run.values.pattern(&check.expect);
    let fits = |url: &str| {
        // A path is the same with and without a slash at its end.
        let (path, rest) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        [url, &percent_decode_str(url).decode_utf8_lossy(), &format!("{path}/{rest}")]
            .iter()
            .any(|url| template::contains_in_order(url, &pattern))
    };
    let (tab, url) = (run.tab(), run.tab().url());
    Some(match check.kind {
        CheckKind::Loaded => verdict(!tab.is_loading(), "it is still loading"),
        CheckKind::Url => verdict(fits(&url), format!("it is {url}")),
        CheckKind::Sound => verdict(run.audio.as_ref().is_some_and(AudioCapture::has_heard), "none was heard"),
        CheckKind::TabOpened => verdict(run.tabs.browser().tabs().len() > applied.tabs, "none opened"),
        CheckKind::TabClosed => verdict(tab.is_closed(), "it is still open"),
        CheckKind::Download => {
            verdict(run.signals.downloads_after(applied.downloads).iter().any(|file| fits(&file.name)), "none was")
        }
        CheckKind::Request => {
            let is_accepted =
                run.signals.has_change_since(applied.at, |change| !change.has_failed() && fits(&change.url));
            // A box that was ticked already had nothing to send.
            verdict(is_accepted || applied.is_needless, "no such change was sent")
        }
        _ => return None,
    })
}

async fn ask_page(run: &Runner, step: &Step, check: &Check, applied: &Applied) -> Result<Verdict> {
    let is_own = check.target.locator.is_none();
    let is_of_value = is_own && check.kind.reads_back() && check.expect == step.value().unwrap_or_default();
    let is_page_gone = run.tab().documents() != applied.documents || !applied.frame.exists() || run.tab().is_closed();
    // A choice that sends the page elsewhere is not there to be read back.
    let goes_with_page =
        is_of_value || is_own && matches!(check.kind, CheckKind::Changed | CheckKind::Hidden | CheckKind::NoError);
    let has_no_effect_to_see = applied.is_needless && is_own && !is_of_value && check.kind != CheckKind::Attribute;
    let has_moved = check.kind == CheckKind::Changed && run.tab().url() != applied.url;
    if is_of_value && applied.is_read_back || goes_with_page && is_page_gone || has_no_effect_to_see || has_moved {
        return Ok(verdict(true, ""));
    }
    if !run.tabs.until(ROUND, || !run.tab().is_loading()).await {
        return Ok(verdict(false, "the page is still loading"));
    }
    let frame = if is_own { frame_now(run, applied) } else { run.tabs.frame_for(&check.target) };
    let known = applied.value.as_ref().filter(|_| is_of_value);
    let known = known.map(|value| Check { expect: template::escape(value), ..check.clone() });
    let fit = if step.kind() == ActionKind::Select && applied.value.is_none() { Fit::Chosen } else { Fit::Exact };
    let query = query::of_check(known.as_ref().unwrap_or(check), fit, &run.values);
    let is_kept = matches!(&step.action, Action::Fill(fill) if fill.typing.kept);
    let answer = frame.check(&query, ROUND.as_millis() as u64, is_of_value.then_some(&step.id), is_kept).await;
    Ok(unless_replaced(answer)?.unwrap_or_else(|| verdict(false, "the page was replaced")))
}

/// The frame that was acted in, or the page if that has gone.
pub fn frame_now(run: &Runner, applied: &Applied) -> mynah_browser::Frame {
    if applied.frame.exists() { applied.frame.clone() } else { run.tab().main_frame() }
}
