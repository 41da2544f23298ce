//! One step, from finding its element to passing its checks. Rules try first, and a model where they find nothing.

use std::time::Instant;

use mynah_browser::{Tab, injected_api::Use};
use mynah_model::{ActionKind, Failure, Locator, RunEvent, Step};

use crate::{
    actions::apply,
    computer_use, in_between,
    locate::{self, Purpose},
    made, off_page,
    options::Replay,
    runner::{Applied, Runner},
    stop::{Cause, Result, Stop},
    verify::{verify, verify_refill},
};

/// How often fields that the page has emptied are filled in again.
const MOST_REFILLS: usize = 2;

pub async fn run_step(run: &mut Runner, step: &Step) -> Result<()> {
    use ActionKind::*;
    if step.action.is_off_page() {
        return off_page::run_step(run, step).await;
    }
    if step.optional && !locate::is_there(run, step).await? {
        run.changes.skip();
        run.note_skip(step, "It is optional, and its element is not there.");
        run.expect_late(step);
        return Ok(());
    }
    if in_between::is_behind(run, step).await {
        run.changes.skip();
        run.note_skip(step, "Its page did not come this time.");
        return Ok(());
    }
    if let Some(audio) = run.audio.as_mut().filter(|_| !matches!(step.kind(), Expect | StopListening)) {
        audio.begin_step();
    }
    let mut applied = attempt(run, step).await?;
    run.is_field_unchanged &= step.kind() == Fill;
    if applied.is_needless {
        run.changes.excuse();
    }
    if !step.changes().is_empty() && applied.errors.is_none() {
        // A field that saves by itself can be refused like a button.
        applied.errors = run.changes.errors_before();
    }
    run.reporter.emit(RunEvent::ActionApplied { step_id: step.id.clone(), action: step.kind() });
    let mut later = run.steps()[run.reporter.index() + 1..].iter().take_while(|later| later.depth >= step.depth);
    let is_last = later.all(|later| {
        later.disabled
            || later.action.is_off_page()
            || later.kind() == Expect
            || later.branch.is_some() && later.branch != step.branch
    });
    let checking = Instant::now();
    let checked = verify(run, step, &applied, is_last).await;
    run.reporter.measures().check_ms = checking.elapsed().as_millis() as u64;
    let has_acted = !matches!(step.kind(), Expect | Navigate | Extract);
    let details = checked.map_err(|stop| if has_acted { stop.after_acting() } else { stop })?;
    if step.depth > 0 && step.warnings.is_some() {
        run.left_over = run.tabs.frame_for(&step.target).warnings().await.unwrap_or_default();
    }
    made::keep(run, step, &applied).await.map_err(Stop::after_acting)?;
    off_page::save_download(run, step, &applied).await.map_err(Stop::after_acting)?;
    run.reporter.emit(RunEvent::AssertPassed { step_id: step.id.clone(), details });
    Ok(())
}

async fn attempt(run: &mut Runner, step: &Step) -> Result<Applied> {
    let vision = run.vision.as_ref().filter(|_| computer_use::suits(step));
    match vision.map(|vision| vision.is_first_choice) {
        _ if step.kind() == ActionKind::Instruct => by_model(run, step).await,
        None => by_rules(run, step).await,
        Some(true) => {
            // Whether the user's value is there, and only once, is never the model's to say.
            let target = &step.target;
            let has_values =
                target.item.is_some() || !target.scope.is_empty() || target.locators().any(Locator::has_variable);
            if has_values && let Err(stop) = locate::find(run, step, target, Purpose::to(Use::Look)).await {
                return fall_back(run, step, stop).await;
            }
            by_model(run, step).await
        }
        Some(false) => match by_rules(run, step).await {
            Err(stop) => fall_back(run, step, stop).await,
            applied => applied,
        },
    }
}

async fn fall_back(run: &mut Runner, step: &Step, stop: Stop) -> Result<Applied> {
    if !matches!(*stop.cause, Cause::NotFound { is_open: true, .. }) {
        return Err(stop);
    }
    by_model(run, step).await.map_err(|also| Cause::FallbackFailed { rules: stop.cause, model: also.cause }.into())
}

async fn by_model(run: &mut Runner, step: &Step) -> Result<Applied> {
    match Box::pin(computer_use::attempt(run, step)).await? {
        Some(applied) => Ok(applied),
        None => by_rules(run, step).await,
    }
}

/// Applies the action. If the page has undone earlier steps, those are done again first.
async fn by_rules(run: &mut Runner, step: &Step) -> Result<Applied> {
    let mut refills = 0..MOST_REFILLS;
    loop {
        let stop = match Box::pin(apply(run, step)).await {
            Err(stop) => stop,
            applied => return applied,
        };
        let (Cause::Wiped { steps }, Some(_)) = (&*stop.cause, refills.next()) else { return Err(stop) };
        for wiped in run.steps().iter().filter(|step| steps.contains(&step.id)).cloned().collect::<Vec<_>>() {
            run.note_heal(&format!("The page undid “{}”, so it was done again.", run.values.words(&wiped.heading())));
            let applied = Box::pin(apply(run, &wiped)).await?;
            verify_refill(run, &wiped, &applied).await?;
        }
    }
}

impl Replay {
    /// Does the plan's first step in `tab`, and waits for the page that it leads to.
    pub async fn act_in(self, tab: Tab) -> std::result::Result<(), Box<Failure>> {
        let step = self.plan.steps.first().cloned().unwrap_or_default();
        let run = &mut Runner::in_tab(self, tab);
        let done: Result<()> = async {
            let applied = by_rules(run, &step).await?;
            // A dialog is allowed, and need not come.
            run.signals.expect_dialogs([]);
            verify(run, &step, &applied, false).await?;
            run.tabs.until_idle().await;
            run.judge_signals(&step)
        }
        .await;
        done.map_err(|stop| Box::new(run.failure(&stop)))
    }
}
