//! Whether a step had its effect, and whether the site refused it.

use std::time::{Duration, Instant};

use mynah_browser::{Error, Exchange};
use mynah_model::{Action, Check, CheckKind, Step, address, template};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    query,
    runner::{Applied, Runner, SITE_PATIENCE},
    stop::{CHECK_VALUES, NOT_REPEATED, Result, Stop, unless_replaced},
};

const PATIENCE_MS: u64 = 8000;
const CONDITION_MS: u64 = 600;
/// Between looks for an error on the page.
const ROUND: Duration = Duration::from_millis(150);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub ok: bool,
    pub found: String,
    /// The element has left the page.
    pub gone: bool,
    evidence: Option<String>,
}

/// Text on the page that may report an error. It is `sure` if its words and its place both say so.
#[derive(Deserialize)]
struct Complaint {
    text: String,
    sure: bool,
    placed: bool,
}

fn verdict(ok: bool, found: impl Into<String>) -> Verdict {
    Verdict { ok, found: found.into(), ..Verdict::default() }
}

/// The plan's checks, or the least that a step without any must meet.
fn checks_of(step: &Step) -> Vec<Check> {
    let value = step.value.clone().unwrap_or_default();
    let least = match step.action {
        Action::Navigate | Action::Back | Action::Forward | Action::Reload => Some(Check::new(CheckKind::Loaded, "")),
        Action::Check => Some(Check::new(CheckKind::Checked, value)),
        Action::Fill | Action::Select if step.assert.is_none() && !step.typing.transient => {
            Some(Check::new(CheckKind::Value, value))
        }
        _ => step.assert.is_none().then(|| Check::new(CheckKind::NoError, "")),
    };
    least
        .filter(|least| step.checks().all(|check| check.kind != least.kind))
        .into_iter()
        .chain(step.checks().cloned())
        .collect()
}

impl Runner {
    /// Waits for every check of a step, and says what was checked.
    pub async fn verify(&mut self, step: &Step, applied: &Applied, is_last: bool) -> Result<String> {
        let checks = checks_of(step);
        let has = |kinds: &[CheckKind]| checks.iter().any(|check| kinds.contains(&check.kind));
        let heard = self.signals.heard.clone();
        let is_answered = || {
            Some(heard.lock()).is_some_and(|heard| heard.dialogs.is_empty() || heard.problem.is_some()).then_some(())
        };
        if self.run.browser.wait_for(Duration::from_millis(PATIENCE_MS), is_answered).await.is_none() {
            return Err(Stop::new("a dialog", "none opened", NOT_REPEATED));
        }
        if applied.stale {
            self.await_check(step, &Check::new(CheckKind::Changed, ""), applied).await?;
            self.settle(applied, 150).await?;
        }
        for check in &checks {
            self.await_check(step, check, applied).await?;
        }
        if let Some(ms) = step.reacts_ms {
            self.await_reaction(applied, Duration::from_millis(ms.min(60_000))).await;
        }

        let is_proven = has(&[CheckKind::VisibleText, CheckKind::Url, CheckKind::Download, CheckKind::TabOpened]);
        let is_sent = has(&[CheckKind::Request]);
        if applied.errors.is_some() || is_last {
            // With no proof of success, a refusal gets a moment to show.
            let is_unproven_end = is_last && !is_proven && !is_sent && applied.errors.is_some();
            self.settle(applied, if is_unproven_end { 150 } else { 20 * u64::from(is_sent && !is_proven) }).await?;
            self.look_for_refusal(step, applied, !is_proven && (is_sent || is_last)).await?;
        }
        if is_last {
            self.run.browser.wait_for(SITE_PATIENCE, || (heard.lock().downloading == 0).then_some(())).await;
        }
        self.judge_signals(step)?;
        Ok(checks.iter().map(|check| self.words(&check.describe())).collect::<Vec<_>>().join(", and "))
    }

    /// Whether a condition holds once the page has settled. It gets a moment to come true.
    pub async fn holds_now(&self, step: &Step, check: &Check) -> Result<bool> {
        self.until_idle().await;
        let frame = query::frame_of(&step.aim, &self.tab, true).unwrap_or_else(|| self.tab.main_frame());
        let (applied, patience) =
            (self.about_to_act(&frame), Duration::from_millis(check.timeout_ms.unwrap_or(CONDITION_MS).min(3_600_000)));
        while !self.try_check(step, check, &applied).await?.ok {
            if applied.at.elapsed() > patience || self.run.browser.is_closed() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether every check passes now. `None` if they are of kinds that many a wrong action would pass too.
    pub async fn is_proven(&self, step: &Step, applied: &Applied) -> Result<Option<bool>> {
        let checks = checks_of(step);
        let is_weak = |check: &Check| matches!(check.kind, CheckKind::Changed | CheckKind::NoError | CheckKind::Loaded);
        if checks.iter().all(is_weak) {
            return Ok(None);
        }
        for check in &checks {
            if !self.try_check(step, check, applied).await?.ok {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }

    /// Waits for the site's answers to the action, then until the page has rested for `rest_ms`.
    async fn settle(&self, applied: &Applied, rest_ms: u64) -> Result<()> {
        self.finish_saving(applied.at).await?;
        if self.tab.is_loading() || self.tab.documents() != applied.documents {
            self.until_idle().await;
        }
        if rest_ms > 0 {
            applied.frame.call::<Value>("rest", json!([rest_ms, 4 * rest_ms])).await.ok();
            self.finish_saving(applied.at).await?;
        }
        Ok(())
    }

    async fn await_reaction(&self, applied: &Applied, longest: Duration) {
        let (done, frame) = (Instant::now(), &applied.frame);
        while done.elapsed() < longest && !self.tab.has_sent_since(applied.at) {
            let has_changed = frame.call("changes", json!([50])).await.unwrap_or(true);
            // What changes at once is a spinner; the results take about as long as they did in the demonstration.
            if has_changed && done.elapsed() > longest / 4 {
                break;
            }
        }
        self.until_idle().await;
        frame.call::<Value>("rest", json!([40, 300])).await.ok();
    }

    async fn await_check(&mut self, step: &Step, check: &Check, applied: &Applied) -> Result<()> {
        let patience = Duration::from_millis(check.timeout_ms.unwrap_or(PATIENCE_MS).min(3_600_000));
        let (began, mut since) = (Instant::now(), Instant::now());
        loop {
            self.judge_signals(step)?;
            self.measures.check_tries += 1;
            let verdict = self.try_check(step, check, applied).await?;
            if verdict.ok {
                verdict.evidence.inspect(|evidence| self.note_heal(evidence));
                return Ok(());
            }
            self.look_for_refusal(step, applied, false).await?;
            let is_awaited = self.tab.is_loading()
                || self.tab.awaits(applied.at..began + ROUND, false)
                || self.signals.heard.lock().downloading > 0;
            if is_awaited && began.elapsed() < SITE_PATIENCE && check.timeout_ms.is_none() {
                since = Instant::now();
            }
            if since.elapsed() > patience || self.run.browser.is_closed() {
                self.look_for_refusal(step, applied, true).await?;
                let advice = if applied.errors.is_some() { NOT_REPEATED } else { CHECK_VALUES };
                return Err(Stop::new(format!("that {}", self.words(&check.describe())), verdict.found, advice));
            }
        }
    }

    async fn try_check(&self, step: &Step, check: &Check, applied: &Applied) -> Result<Verdict> {
        if check.kind == CheckKind::Loaded {
            self.until_idle().await;
        }
        let Some(mut last) = self.ask_browser(check, applied) else { return self.ask_page(step, check, applied).await };
        let ask = || {
            last = self.ask_browser(check, applied)?;
            last.ok.then_some(())
        };
        self.run.browser.wait_for(ROUND, ask).await;
        Ok(last)
    }

    /// `None` for a check that only the page can answer.
    fn ask_browser(&self, check: &Check, applied: &Applied) -> Option<Verdict> {
        let segments = template::segments(&check.expect, &self.run.vars);
        let fits = |url: &str| {
            [url, &percent_decode_str(url).decode_utf8_lossy()]
                .iter()
                .any(|url| template::contains_in_order(url, &segments))
        };
        let url = self.tab.url();
        Some(match check.kind {
            CheckKind::Loaded => verdict(!self.tab.is_loading(), "it is still loading"),
            CheckKind::Url => verdict(fits(&url), format!("it is {url}")),
            CheckKind::Sound => {
                let was_heard = self
                    .ears
                    .as_ref()
                    .is_some_and(|ears| ears.mixer.lock().last_loud.is_some_and(|at| at >= ears.since));
                verdict(was_heard, "none was heard")
            }
            CheckKind::TabOpened => verdict(self.run.browser.tabs().len() > applied.tabs, "none opened"),
            CheckKind::TabClosed => verdict(self.tab.is_closed(), "it is still open"),
            CheckKind::Download => verdict(
                self.signals.heard.lock().downloads[applied.downloads..].iter().any(|(name, _)| fits(name)),
                "none was",
            ),
            CheckKind::Request => {
                let is_accepted = |exchange: &&Exchange| {
                    exchange.is_change && exchange.sent >= applied.at && (200..400).contains(&exchange.status)
                };
                let is_it = self
                    .signals
                    .heard
                    .lock()
                    .exchanges
                    .iter()
                    .rev()
                    .take(200)
                    .filter(is_accepted)
                    .any(|exchange| fits(&exchange.url));
                // A box that was ticked already had nothing to send.
                verdict(is_it || applied.is_needless, "no such change was sent")
            }
            _ => return None,
        })
    }

    async fn ask_page(&self, step: &Step, check: &Check, applied: &Applied) -> Result<Verdict> {
        let is_own = check.aim.target.is_none();
        let is_of_value = is_own
            && matches!(check.kind, CheckKind::Value | CheckKind::Checked)
            && check.expect == step.value.clone().unwrap_or_default();
        let is_replaced = self.tab.documents() != applied.documents || !applied.frame.exists();
        // A choice that sends the page elsewhere is not there to be read back.
        let goes_with_page =
            is_own && matches!(check.kind, CheckKind::Changed | CheckKind::Hidden | CheckKind::NoError) || is_of_value;
        if is_of_value && applied.is_read_back
            || goes_with_page && (is_replaced || self.tab.is_closed())
            || applied.is_needless && !is_of_value && is_own && check.kind != CheckKind::Attribute
        {
            return Ok(verdict(true, ""));
        }
        if check.kind == CheckKind::Changed && self.tab.url() != applied.url {
            return Ok(verdict(true, ""));
        }
        if self.run.browser.wait_for(ROUND, || (!self.tab.is_loading()).then_some(())).await.is_none() {
            return Ok(verdict(false, "the page is still loading"));
        }
        let frame = match is_own {
            true => Some(applied.frame.clone()).filter(|frame| frame.exists()),
            false => query::frame_of(&check.aim, &self.tab, true),
        };
        let known = applied
            .value
            .as_ref()
            .filter(|_| is_of_value)
            .map(|value| Check { expect: template::escape(value), ..check.clone() });
        let fit = if step.action == Action::Select && applied.value.is_none() { "chosen" } else { "exact" };
        let check = query::of_check(known.as_ref().unwrap_or(check), fit, &self.run.vars);
        let arguments = json!([check, ROUND.as_millis() as u64, is_of_value.then_some(&step.id), step.typing.kept]);
        let answer = unless_replaced(frame.unwrap_or_else(|| self.tab.main_frame()).call("check", arguments).await)?;
        Ok(answer.unwrap_or_else(|| verdict(false, "the page was replaced")))
    }

    /// Stops if the action brought an error to the page. When `is_wary`, one sign of an error is enough.
    async fn look_for_refusal(&self, step: &Step, applied: &Applied, is_wary: bool) -> Result<()> {
        let Some(before) = applied.errors.as_ref().filter(|_| !self.tab.is_loading()) else { return Ok(()) };
        let frame = Some(applied.frame.clone()).filter(|frame| frame.exists()).unwrap_or_else(|| self.tab.main_frame());
        let complaints: Vec<Complaint> = match frame.call("aftermath", json!([])).await {
            Err(Error::Navigated | Error::TabClosed) => return Ok(()),
            answer => answer?,
        };
        let is_same_page = self.tab.documents() == applied.documents && self.tab.url() == applied.url;
        let mut new = complaints
            .iter()
            .filter(|complaint| !before.contains(&complaint.text) && !self.is_tolerated(step, &complaint.text));
        match new.find(|complaint| complaint.sure || is_wary && (complaint.placed || is_same_page)) {
            Some(complaint) => {
                Err(Stop::new("that the site takes it", format!("the page says “{}”", complaint.text), NOT_REPEATED))
            }
            None => Ok(()),
        }
    }

    fn is_tolerated(&self, step: &Step, text: &str) -> bool {
        step.tolerate
            .iter()
            .any(|pattern| template::contains_in_order(text, &template::segments(pattern, &self.run.vars)))
    }

    /// Stops on a dialog that the plan does not know, and on a page or a change that the site refused.
    pub fn judge_signals(&self, step: &Step) -> Result<()> {
        let page = self.tab.url();
        let mut heard = self.signals.heard.lock();
        let is_refused = |exchange: &&Exchange| {
            let is_known = self.run.plan.steps.iter().chain([step]).any(|step| self.is_tolerated(step, &exchange.url));
            // Some sites answer with their sign-in page under these codes.
            let is_sign_in = !exchange.is_change && matches!(exchange.status, 401 | 403);
            let is_bad = exchange.status >= 400 || exchange.status == 0 && exchange.is_change;
            is_bad && !is_sign_in && !is_known && (exchange.is_page || address::is_same_site(&exchange.url, &page))
        };
        if let Some(exchange) = heard.exchanges[heard.judged..].iter().find(is_refused) {
            let (host, path, _) = address::split(&exchange.url);
            let found = if exchange.status == 0 {
                format!("{host}{path} did not answer")
            } else {
                format!("{host}{path} answered with error {}", exchange.status)
            };
            let advice = if exchange.is_change { NOT_REPEATED } else { "Check the address and that the site is up." };
            heard.problem.get_or_insert(Stop::new("that the site takes it", found, advice));
        }
        // A check looks only at the latest, and a long loop would otherwise keep them all.
        let old = heard.exchanges.len().saturating_sub(200);
        heard.exchanges.drain(..old);
        heard.judged = heard.exchanges.len();
        heard.problem.clone().map_or(Ok(()), Err)
    }
}
