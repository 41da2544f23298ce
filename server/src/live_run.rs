//! A run while it goes on: its events, its viewers, and the person who may steer it.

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
use tokio_util::sync::CancellationToken;

use crate::Mynah;

const TICK: Duration = Duration::from_secs(2);
/// How long a run waits for a person who is not looking: after a stop, and in a pause.
const STOP_PATIENCE: Duration = Duration::from_secs(20);
const PAUSE_PATIENCE: Duration = Duration::from_secs(15 * 60);

/// A run that is going on in this process.
pub struct LiveRun {
    pub id: String,
    pub abort: CancellationToken,
    pub(crate) browser: Browser,
    pub(crate) profile: Option<String>,
    pub(crate) answers: mpsc::UnboundedSender<bool>,
    pub(crate) orders: mpsc::UnboundedSender<Steer>,
    pub(crate) events: watch::Sender<Vec<RunEvent>>,
    pub(crate) summary: watch::Sender<Option<RunSummary>>,
    /// How many viewers want pictures.
    pub(crate) viewers: watch::Sender<usize>,
}

/// Pictures are streamed for as long as one of these is held.
pub struct Seat(Arc<LiveRun>);

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.viewers.send_modify(|count| *count -= 1);
    }
}

impl LiveRun {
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
        self.answers.send(allow).ok();
    }

    pub fn steer(&self, order: Steer) {
        self.orders.send(order).ok();
    }

    /// Whether it has stopped, and is waiting for a person's help.
    pub(crate) fn is_held(&self) -> bool {
        matches!(self.events.borrow().last(), Some(RunEvent::RunPaused { failure: Some(_), .. }))
    }

    pub(crate) fn take_seat(self: &Arc<Self>) -> Seat {
        self.viewers.send_modify(|count| *count += 1);
        Seat(self.clone())
    }

    pub(crate) fn emit(&self, log: &mut RunLog, event: RunEvent) {
        if let Err(error) = log.append(&event) {
            tracing::warn!(%error, "a run's event could not be stored");
        }
        self.events.send_modify(|events| events.push(event));
    }

    /// Drives the replay, passes its events on, and streams its front tab while someone watches.
    pub(crate) async fn follow(
        &self,
        mynah: &Mynah,
        replay: Replay,
        mut events: mpsc::UnboundedReceiver<RunEvent>,
        log: &mut RunLog,
    ) -> Outcome {
        let (mut front, mut viewers) = (replay.front.subscribe(), self.viewers.subscribe());
        let (mut pictures, mut frames, mut ticks) = (self.browser.pictures(), 0, tokio::time::interval(TICK));
        let (mut handed_over, mut seen) = (None, Instant::now());
        let mut running = std::pin::pin!(replay.run());
        let outcome = loop {
            tokio::select! {
                outcome = &mut running => break outcome,
                Some(event) = events.recv() => {
                    match event {
                        RunEvent::RunPaused { .. } => {
                            (handed_over, seen) = (Some(mynah.lend_browser(&self.id, &self.browser, *front.borrow())), Instant::now());
                        }
                        RunEvent::RunResumed => handed_over.take().into_iter().for_each(|lesson| mynah.end_lesson(&lesson)),
                        _ => {}
                    }
                    self.emit(log, event);
                }
                Ok(()) = front.changed() => {}
                Ok(()) = viewers.changed() => {}
                Ok(()) = pictures.changed() => frames += 1,
                _ = ticks.tick() => match (&handed_over, std::mem::take(&mut frames)) {
                    (None, 0) => {}
                    (None, frames) => self.emit(log, RunEvent::FrameRate { per_second: f64::from(frames) / TICK.as_secs_f64() }),
                    (Some(lesson), _) if lesson.viewers.receiver_count() > 0 => seen = Instant::now(),
                    _ if seen.elapsed() > if self.is_held() { STOP_PATIENCE } else { PAUSE_PATIENCE } => self.steer(Steer::End),
                    _ => {}
                },
            }
            if handed_over.is_none() {
                let is_watched = *viewers.borrow() > 0;
                self.browser.cast(is_watched.then(|| *front.borrow()));
            }
        };
        handed_over.inspect(|lesson| mynah.end_lesson(lesson));
        while let Ok(event) = events.try_recv() {
            self.emit(log, event);
        }
        outcome
    }
}
