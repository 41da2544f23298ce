//! Going through a plan's steps: conditions, loops, a person's help, and the report on each step.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use jiff::ZonedDateTime;
use mynah_model::{ActionKind, Failure, List, RunEvent, Sent, Step, shorten};
use tracing::Instrument;

use crate::{
    audio::SOUND_TIMEOUT,
    loops::Loop,
    options::{Outcome, Replay},
    runner::Runner,
    steering::{self, Help},
    step::run_step,
    stop::{Cause, Result},
    verify::holds_now,
};

const LONGEST_PAGE_PROBLEM: usize = 500;

impl Replay {
    pub async fn run(self) -> Outcome {
        let (abort, now, pictures_each_step) = (self.abort.clone(), self.now.clone(), self.pictures);
        let run = match Runner::start(self).await {
            Ok(run) => run,
            Err(error) => {
                return Outcome {
                    failure: Some(Failure { found: error.to_string(), sent: Some(Sent::No), ..Failure::default() }),
                    ..Outcome::default()
                };
            }
        };
        let all = 0..run.steps().len();
        let mut sequence = Sequence { run, now, pictures_each_step, has_just_arrived: false };
        let mut result = abort.run_until_cancelled(sequence.follow(all)).await.unwrap_or(Err(Cause::Aborted.into()));
        if let Some(audio) = sequence.run.audio.as_ref().filter(|audio| audio.is_keeping()) {
            if result.is_ok() {
                result = abort.run_until_cancelled(audio.stop(SOUND_TIMEOUT)).await.unwrap_or(Ok(()));
            }
            result = result.and(audio.stop(Duration::ZERO).await);
        }
        sequence.run.finish(result).await
    }
}

struct Sequence {
    run: Runner,
    now: ZonedDateTime,
    pictures_each_step: bool,
    /// The page is as its address gives it: no step has acted on it since it loaded.
    has_just_arrived: bool,
}

impl Sequence {
    async fn follow(&mut self, steps: Range<usize>) -> Result<()> {
        let mut index = steps.start;
        while index < steps.end {
            self.run.reporter.turn_to(index);
            let (step, end) = (self.run.step().clone(), self.run.revisions.plan().end_of(index));
            let span = tracing::info_span!("step", id = step.id, action = ?step.kind());
            match (self.reason_to_skip(&step).await?, step.action.list()) {
                (Some(reason), _) => {
                    self.run.steps()[index..end].iter().for_each(|inner| self.run.note_skip(inner, &reason))
                }
                (None, Some(list)) => Box::pin(self.each(&step, list, index..end)).instrument(span).await?,
                (None, None) => Box::pin(self.step_with_help(step)).instrument(span).await?,
            }
            index = end;
        }
        Ok(())
    }

    async fn reason_to_skip(&mut self, step: &Step) -> Result<Option<String>> {
        if step.disabled {
            return Ok(Some("It is turned off.".into()));
        }
        steering::heed_pause(&mut self.run, step).await?;
        let Some((check, wanted)) = step.condition() else { return Ok(None) };
        self.run.enter_tab(step).await?;
        let reason = format!(
            "It is done {} {}.",
            if wanted { "only if" } else { "unless" },
            self.run.values.words(&check.describe())
        );
        Ok((holds_now(&self.run, step, check).await? != wanted).then_some(reason))
    }

    async fn begin(&mut self, step: &Step) -> Result<()> {
        let run = &mut self.run;
        let entered = run.enter_tab(step).await;
        run.changes.begin(step, run.values.inputs_of(step));
        let screenshot = if run.reporter.wants_pictures() { run.pictures.current(run.tabs.current()) } else { None };
        run.reporter.emit(RunEvent::StepStarted {
            step_id: step.id.clone(),
            screenshot,
            url: run.values.redact(&run.tab().url()),
        });
        entered
    }

    /// `steps` are the indexes of the loop's own step and of those inside it.
    async fn each(&mut self, step: &Step, list: &List, steps: Range<usize>) -> Result<()> {
        self.begin(step).await?;
        let body = steps.start + 1..steps.end;
        let mut rows = Loop::new(&self.run, step, list, body.clone(), self.has_just_arrived, self.now.clone());
        if !rows.find_list(&self.run).await? {
            self.run.note_skip(step, "It is optional, and its list is not there.");
            return Ok(());
        }
        while let Some(visit) = rows.next_item(&mut self.run).await? {
            Box::pin(self.follow(body.clone())).await?;
            self.run.reporter.turn_to(steps.start);
            rows.finish_item(&mut self.run, visit).await?;
        }
        self.run.is_confirmed |= body.is_empty();
        rows.report_end(&self.run);
        Ok(())
    }

    async fn step_with_help(&mut self, written: Step) -> Result<()> {
        let mut step = written.clone();
        loop {
            let (began, page) = (Instant::now(), self.page());
            let result = async {
                self.begin(&step).await?;
                run_step(&mut self.run, &step).await
            }
            .await;
            self.report(&step, began, page != self.page()).await;
            let Err(stop) = result else { break };
            tracing::debug!(sent = ?stop.sent, "stopped");
            match steering::ask_for_help(&mut self.run, &step, stop).await? {
                Help::TryAgain(new) => step = *new,
                Help::DoneByHand => {
                    self.run.changes.skip();
                    self.run.is_confirmed = false;
                    self.run.note_skip(&step, "You did this step yourself, so it was not checked.");
                    return Ok(());
                }
            }
        }
        if step != written {
            self.run.revisions.repair(self.run.reporter.index(), step);
        }
        Ok(())
    }

    /// The tab and the document that are worked in.
    fn page(&self) -> (usize, u64) {
        (self.run.tab().number, self.run.tab().documents())
    }

    async fn report(&mut self, step: &Step, began: Instant, is_other_page: bool) {
        use ActionKind::*;
        let run = &mut self.run;
        let mut measures = std::mem::take(run.reporter.measures());
        measures.ms = began.elapsed().as_millis() as u64;
        let has_loaded = is_other_page && !run.tab().is_loading();
        measures.navigation_ms = has_loaded.then(|| run.tab().load_time().as_millis() as u64);
        if !matches!(step.kind(), Expect | Extract | Hover | Scroll | Listen) && (!step.optional || has_loaded) {
            self.has_just_arrived = is_other_page && !run.signals.is_page_an_answer();
        }
        if self.pictures_each_step && run.reporter.wants_pictures() {
            let taking = Instant::now();
            measures.screenshot = run.picture().await;
            measures.screenshot_ms = Some(taking.elapsed().as_millis() as u64);
        }
        for problem in run.signals.take_page_problems() {
            let details = shorten(&run.values.redact(&problem), LONGEST_PAGE_PROBLEM);
            run.reporter.emit(RunEvent::PageProblem { step_id: step.id.clone(), details });
        }
        tracing::debug!(ms = measures.ms, "ended");
        run.reporter.emit(RunEvent::StepMeasured { step_id: step.id.clone(), measures });
    }
}
