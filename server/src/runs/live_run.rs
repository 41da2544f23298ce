//! A run while it goes on: its events, its viewers, and the person who may steer it.
//!
//! Events are kept from the first, so a late viewer misses none. While the run is paused its browser is lent to the
//! person as a recording session, and the run ends if nobody looks for too long.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::Stream;
use mynah_browser::Browser;
use mynah_model::{RunEvent, RunSummary, Steer};
use mynah_replay::{Outcome, Replay};
use mynah_store::RunLog;
use tokio::sync::{mpsc, watch};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::recording::Sessions;

const FRAME_RATE_INTERVAL: Duration = Duration::from_secs(2);
/// How long a run waits for a person who is not looking: after a stop, and in a pause.
const STOP_TIMEOUT: Duration = Duration::from_secs(20);
const PAUSE_TIMEOUT: Duration = Duration::from_secs(15 * 60);

/// A run that is going on in this process.
pub struct LiveRun {
    pub id: String,
    abort: CancellationToken,
    browser: Browser,
    answers: mpsc::UnboundedSender<Option<String>>,
    orders: mpsc::UnboundedSender<Steer>,
    events: watch::Sender<Vec<RunEvent>>,
    summary: watch::Sender<Option<RunSummary>>,
    /// How many viewers want pictures.
    viewers: watch::Sender<usize>,
}

/// Pictures are streamed for as long as one of these is held.
pub struct Viewer(Arc<LiveRun>);

impl Drop for Viewer {
    fn drop(&mut self) {
        self.0.viewers.send_modify(|count| *count -= 1);
    }
}

impl LiveRun {
    pub(super) fn new(
        id: String,
        abort: CancellationToken,
        browser: Browser,
        answers: mpsc::UnboundedSender<Option<String>>,
        orders: mpsc::UnboundedSender<Steer>,
    ) -> Arc<Self> {
        let (events, summary, viewers) = Default::default();
        Arc::new(Self { id, abort, browser, answers, orders, events, summary, viewers })
    }

    pub(crate) fn browser(&self) -> &Browser {
        &self.browser
    }

    pub fn abort(&self) {
        self.abort.cancel();
    }

    /// Aborts the run when it is dropped.
    pub fn abort_guard(&self) -> DropGuard {
        self.abort.clone().drop_guard()
    }

    /// The events so far, from the one at `start` on.
    pub(super) fn events_from(&self, start: usize) -> Vec<RunEvent> {
        self.events.borrow().iter().skip(start).cloned().collect()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.summary.borrow().is_some()
    }

    /// Gives the result to all who wait for it.
    pub(super) fn end(&self, summary: RunSummary) {
        self.summary.send_replace(Some(summary));
    }

    /// Every event, from the first to `RunFinished`.
    pub fn events(&self) -> impl Stream<Item = RunEvent> + use<> {
        futures::stream::unfold((self.events.subscribe(), Some(0)), async |(mut events, next)| {
            let next = next?;
            let event = events.wait_for(|events| events.len() > next).await.ok()?[next].clone();
            let following = (!matches!(event, RunEvent::RunFinished { .. })).then_some(next + 1);
            Some((event, (events, following)))
        })
    }

    pub async fn result(&self) -> RunSummary {
        let mut summary = self.summary.subscribe();
        summary.wait_for(Option::is_some).await.ok().and_then(|summary| summary.clone()).unwrap_or_default()
    }

    /// Answers the safety question that the run is waiting on.
    pub fn confirm(&self, allow: bool) {
        self.answers.send(allow.then(String::new)).ok();
    }

    /// Gives the one-time code that the run is waiting for.
    pub fn give_code(&self, code: String) {
        self.answers.send(Some(code)).ok();
    }

    pub fn steer(&self, order: Steer) {
        self.orders.send(order).ok();
    }

    /// Whether it has stopped, and is waiting for a person's help.
    fn is_held(&self) -> bool {
        self.stop_in_hand().is_some()
    }

    /// Whether it is paused, has stopped, or has asked a question.
    pub(super) fn is_waiting(&self) -> bool {
        let turn = |event: &RunEvent| match event {
            RunEvent::RunPaused { .. }
            | RunEvent::CodeNeeded { .. }
            | RunEvent::ApprovalNeeded { .. }
            | RunEvent::ConfirmationNeeded { .. } => Some(true),
            RunEvent::RunResumed | RunEvent::ConfirmationGiven { .. } | RunEvent::RunFinished { .. } => Some(false),
            _ => None,
        };
        self.events.borrow().iter().rev().find_map(turn).unwrap_or_default()
    }

    /// The `RunPaused` for which it waits.
    pub(crate) fn stop_in_hand(&self) -> Option<RunEvent> {
        let is_turn = |event: &&RunEvent| {
            matches!(event, RunEvent::RunPaused { .. } | RunEvent::RunResumed | RunEvent::RunFinished { .. })
        };
        let events = self.events.borrow();
        events
            .iter()
            .rfind(is_turn)
            .filter(|last| matches!(last, RunEvent::RunPaused { failure: Some(_), .. }))
            .cloned()
    }

    pub(crate) fn add_viewer(self: &Arc<Self>) -> Viewer {
        self.viewers.send_modify(|count| *count += 1);
        Viewer(self.clone())
    }

    pub(super) fn emit(&self, log: &mut RunLog, event: RunEvent) {
        if let Err(error) = log.append(&event) {
            tracing::warn!(%error, "a run's event could not be stored");
        }
        self.events.send_modify(|events| events.push(event));
    }

    /// Drives the replay, passes its events on, and streams its front tab while someone watches.
    pub(super) async fn follow(
        &self,
        sessions: &Sessions,
        replay: Replay,
        mut events: mpsc::UnboundedReceiver<RunEvent>,
        log: &mut RunLog,
    ) -> Outcome {
        let (mut front, mut viewers) = (replay.front.subscribe(), self.viewers.subscribe());
        let (mut pictures, mut frames, mut ticks) =
            (self.browser.pictures(), 0, tokio::time::interval(FRAME_RATE_INTERVAL));
        let (mut lent, mut seen) = (None, Instant::now());
        let mut running = std::pin::pin!(replay.run());
        let outcome = loop {
            tokio::select! {
                outcome = &mut running => break outcome,
                Some(event) = events.recv() => {
                    match event {
                        RunEvent::RunPaused { .. } => {
                            (lent, seen) = (Some(sessions.lend(&self.id, &self.browser, *front.borrow())), Instant::now());
                        }
                        RunEvent::RunResumed => lent.take().into_iter().for_each(|session| sessions.take_back(&session)),
                        _ => {}
                    }
                    self.emit(log, event);
                }
                Ok(()) = front.changed() => {}
                Ok(()) = viewers.changed() => {}
                Ok(()) = pictures.changed() => frames += 1,
                _ = ticks.tick() => match (&lent, std::mem::take(&mut frames)) {
                    (None, 0) => {}
                    (None, frames) => self.emit(log, RunEvent::FrameRate { per_second: f64::from(frames) / FRAME_RATE_INTERVAL.as_secs_f64() }),
                    (Some(session), _) if session.is_watched() => seen = Instant::now(),
                    _ if self.is_held() && seen.elapsed() > STOP_TIMEOUT => self.steer(Steer::Leave),
                    _ if seen.elapsed() > PAUSE_TIMEOUT => self.steer(Steer::End),
                    _ => {}
                },
            }
            if lent.is_none() {
                let is_watched = *viewers.borrow() > 0;
                self.browser.cast(is_watched.then(|| *front.borrow()));
            }
        };
        lent.inspect(|session| sessions.take_back(session));
        while let Ok(event) = events.try_recv() {
            self.emit(log, event);
        }
        outcome
    }
}
