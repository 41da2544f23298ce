//! Waiting for a person: when they pause the run, and when it has stopped and they can help.

use mynah_model::{Failure, Mode, RunEvent, Sent, Steer, Step, Stuck};

use crate::{
    branches,
    runner::Runner,
    stop::{Cause, Result, Stop},
};

/// How a run goes on after a stop.
pub enum Help {
    TryAgain(Box<Step>),
    DoneByHand,
    /// The person has done the rest too.
    Finished,
}

/// Waits here if the person has asked for a pause.
pub async fn heed_pause(run: &mut Runner, step: &Step) -> Result<()> {
    let Some(steering) = &mut run.steering else { return Ok(()) };
    while let Ok(order) = steering.orders.try_recv() {
        steering.is_paused |= order == Steer::Pause;
    }
    if steering.is_paused {
        hand_over(run, step, None, |order| matches!(order, Steer::Resume | Steer::Step))
            .await
            .ok_or(Cause::EndedWhilePaused)?;
    }
    Ok(())
}

/// Gives the stop back unless the person gets the run past it.
pub async fn ask_for_help(run: &mut Runner, step: &Step, stop: Stop) -> Result<Help> {
    if run.tabs.browser().is_closed()
        || run.changes.is_rehearsal()
        || matches!(*stop.cause, Cause::NotApproved)
        || run.steering.as_ref().is_none_or(|steering| !steering.holds_stops)
    {
        return Err(stop);
    }
    let stop = run.changes.judge().err().map_or(stop, Stop::after_acting);
    if matches!(*stop.cause, Cause::SentAlready) {
        return Err(stop);
    }
    let can_retry = stop.sent == Sent::No;
    let failure = Some((run.failure(&stop), can_retry, branches::stuck(run, step, &stop)));
    let is_answer = |order: &Steer| match order {
        Steer::Resume | Steer::Step | Steer::Repair { .. } => can_retry,
        order => matches!(order, Steer::Skip | Steer::Finish | Steer::Leave),
    };
    match hand_over(run, step, failure, is_answer).await.ok_or_else(|| Stop { is_final: true, ..stop.clone() })? {
        Steer::Leave => Err(stop),
        Steer::Skip => Ok(Help::DoneByHand),
        Steer::Finish => Ok(Help::Finished),
        Steer::Repair { step: new } => Ok(Help::TryAgain(Box::new(Step { id: step.id.clone(), ..*new }))),
        _ => Ok(Help::TryAgain(Box::new(step.clone()))),
    }
}

/// The browser is the person's until they give an order that `is_answer`. `None` if they end the run.
async fn hand_over(
    run: &mut Runner,
    step: &Step,
    failure: Option<(Failure, bool, Option<Stuck>)>,
    is_answer: impl Fn(&Steer) -> bool,
) -> Option<Steer> {
    run.tabs.in_frames(|frame| async move { frame.input_outcome().await }).await;
    run.tabs.number_new();
    run.signals.hand_to_person();
    run.changes.hand_to_person();
    run.tabs.browser().set_mode(&Mode { person: true, pointing: None });
    let (failure, can_retry, stuck) =
        failure.map_or((None, true, None), |(failure, can_retry, stuck)| (Some(failure), can_retry, stuck));
    run.reporter.emit(RunEvent::RunPaused { step_id: step.id.clone(), failure, can_retry, stuck });

    let steering = run.steering.as_mut()?;
    let order = loop {
        match steering.orders.recv().await? {
            Steer::End => return None,
            order if is_answer(&order) => break order,
            _ => {}
        }
    };
    steering.is_paused = order == Steer::Step;

    run.tabs.browser().set_mode(&Mode::default());
    run.reporter.emit(RunEvent::RunResumed);
    // What the person emptied, opened or was refused is their own business.
    run.tabs.in_frames(|frame| async move { frame.aftermath().await }).await;
    run.tabs.ignore_new(step);
    run.signals.take_back();
    run.changes.take_back();
    run.tab().bring_to_front().await.ok();
    Some(order)
}
