//! Waiting for a person: when they pause the run, and when it has stopped and they can help.

use mynah_model::{Failure, Mode, RunEvent, Steer, Step};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::{
    runner::Runner,
    stop::{NOT_REPEATED, Result, Stop},
};

/// A person's hand on one run.
pub struct Steering {
    pub orders: mpsc::UnboundedReceiver<Steer>,
    /// The run waits before its next step.
    pub is_paused: bool,
    /// A stop waits for the person too.
    pub holds_stops: bool,
}

/// How a run goes on after a stop.
pub enum Help {
    TryAgain(Box<Step>),
    DoneByHand,
}

impl Runner {
    /// Waits here if the person has asked for a pause.
    pub async fn heed_pause(&mut self, step: &Step) -> Result<()> {
        let Some(steering) = &mut self.run.steering else { return Ok(()) };
        while let Ok(order) = steering.orders.try_recv() {
            steering.is_paused |= order == Steer::Pause;
        }
        if !steering.is_paused {
            return Ok(());
        }
        match self.hand_over(step, None, |order| matches!(order, Steer::Resume | Steer::Step)).await {
            Some(_) => Ok(()),
            None => Err(Stop::new("", "The run was ended while it was paused", "The steps before this one were done.")),
        }
    }

    /// Gives the stop back unless the person gets the run past it.
    pub async fn ask_for_help(&mut self, step: &Step, stop: Stop, has_acted: bool) -> Result<Help> {
        if self.run.browser.is_closed() || self.run.steering.as_ref().is_none_or(|steering| !steering.holds_stops) {
            return Err(stop);
        }
        let can_retry = !has_acted && stop.advice != NOT_REPEATED;
        let failure = Some((self.failure(&stop, None), can_retry));
        let is_answer = |order: &Steer| match order {
            Steer::Resume | Steer::Step | Steer::Repair { .. } => can_retry,
            order => *order == Steer::Skip,
        };
        match self.hand_over(step, failure, is_answer).await.ok_or(stop)? {
            Steer::Skip => Ok(Help::DoneByHand),
            Steer::Repair { step: new } => Ok(Help::TryAgain(Box::new(Step { id: step.id.clone(), ..*new }))),
            _ => Ok(Help::TryAgain(Box::new(step.clone()))),
        }
    }

    /// The browser is the person's until they give an order that `is_answer`. `None` if they end the run.
    async fn hand_over(
        &mut self,
        step: &Step,
        failure: Option<(Failure, bool)>,
        is_answer: impl Fn(&Steer) -> bool,
    ) -> Option<Steer> {
        self.in_frames::<Value>("inputOutcome", json!([])).await;
        self.note_new_tabs();
        self.signals.heard.lock().is_person_there = true;
        self.run.browser.set_mode(&Mode { person: true, pointing: None });
        let (failure, can_retry) = failure.map_or((None, true), |(failure, can_retry)| (Some(failure), can_retry));
        self.emit(RunEvent::RunPaused { step_id: step.id.clone(), failure, can_retry });

        let steering = self.run.steering.as_mut()?;
        let order = loop {
            match steering.orders.recv().await? {
                Steer::End => return None,
                order if is_answer(&order) => break order,
                _ => {}
            }
        };
        steering.is_paused = order == Steer::Step;

        self.run.browser.set_mode(&Mode::default());
        self.emit(RunEvent::RunResumed);
        // What the person emptied, opened or was refused is their own business.
        self.in_frames::<Value>("aftermath", json!([])).await;
        if step.tab < self.known_tabs.len() {
            self.tabs_seen = self.run.browser.tabs().len();
        }
        self.signals.heard.lock().start_afresh();
        self.tab.bring_to_front().await.ok();
        Some(order)
    }
}
