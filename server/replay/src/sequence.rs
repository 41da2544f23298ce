//! Going through a plan's steps: conditions, loops, a person's help, and the report on each step.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use mynah_model::{ActionKind, Blank, Branch, Failure, List, RunEvent, Sent, Step, Tally, Then, When, shorten};
use tracing::Instrument;

use crate::{
    actions,
    audio::SOUND_TIMEOUT,
    branches, codes, locate,
    loops::{Ending, Items, Loop},
    memory::{self, Recall},
    off_page,
    options::{Outcome, Picturing, Replay},
    restart::{self, Checkpoint},
    runner::Runner,
    sign_in,
    steering::{self, Help},
    step::run_step,
    stop::{Cause, Restart, Result, Stop},
    verify::holds_now,
};

const LONGEST_PAGE_PROBLEM: usize = 500;
/// Longer than pages wait for more keys before they take a text in.
const SLOW_PAUSE: Duration = Duration::from_millis(1200);

impl Replay {
    pub async fn run(self) -> Outcome {
        let (abort, picturing) = (self.abort.clone(), self.pictures);
        let run = match Runner::start(self).await {
            Ok(run) => run,
            Err(error) => {
                return Outcome {
                    failure: Some(Failure { found: error.to_string(), sent: Some(Sent::No), ..Failure::default() }),
                    ..Outcome::default()
                };
            }
        };

        let mut sequence = Sequence {
            run,
            picturing,
            has_just_arrived: false,
            is_slow: false,
            checkpoint: Some(Checkpoint::default()),
        };
        let mut result =
            abort.run_until_cancelled(sequence.follow_unless_done()).await.unwrap_or(Err(Cause::Aborted.into()));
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
    picturing: Picturing,
    /// The page is as its address gives it: no step has acted on it since it loaded.
    has_just_arrived: bool,
    /// `None` if the run cannot begin again: it has done so already, or has stored part of a loop.
    checkpoint: Option<Checkpoint>,
    /// It waits after typing, as a person would.
    is_slow: bool,
}

/// How a run goes on after a step.
#[derive(PartialEq)]
enum Flow {
    Next,
    /// The rest of the task is not needed, or in a loop the rest of the item.
    Finished,
    /// The steps do not apply to the item.
    NotApplicable,
}

impl Sequence {
    async fn follow_unless_done(&mut self) -> Result<()> {
        match memory::recall(&self.run, None).await? {
            Recall::New(claim) => {
                let result = self.follow_plan().await;
                result.clone().and(memory::settle(&self.run, claim, result.is_ok()).await)
            }
            Recall::Known(known) if known.is_done => {
                (self.run.tally.done_before, self.run.is_confirmed) = (1, true);
                self.skip(0..self.run.steps().len(), known.reason());
                Ok(())
            }
            Recall::Known(known) => Err(Cause::Host(known.reason().into()).into()),
        }
    }

    async fn follow_plan(&mut self) -> Result<()> {
        let end = self.run.steps().len();
        let result = self.follow(0..end, None).await;
        let Err(Cause::Restart(reason)) = result.as_ref().map_err(|stop| &*stop.cause) else { return result.map(drop) };
        self.is_slow = *reason == Restart::TooFast;
        let Checkpoint { index, url } = self.checkpoint.take().unwrap_or_default();
        let way_in = sign_in::way_in(&self.run).map_or(0..0, |(steps, _)| steps);
        let run = &mut self.run;
        run.note_heal(&format!("{}, so the run did again what was not stored.", Cause::Restart(*reason).prose().found));
        run.leave_pages().await;
        run.tally = Tally::default();
        run.signals.take_back();
        run.changes.take_back();
        run.enter_tab(&run.steps()[0].clone()).await?;
        run.tabs.close_after(1).await;
        self.follow(way_in.clone(), None).await?;
        if index > way_in.end {
            actions::open(&self.run, &url).await?;
        }
        self.follow(index.max(way_in.end)..end, None).await.map(drop)
    }

    /// `taken` is the branch that was chosen for these steps. Those of its alternatives are passed over.
    async fn follow(&mut self, steps: Range<usize>, taken: Option<(&Branch, Option<&str>)>) -> Result<Flow> {
        let mut index = steps.start;
        while index < steps.end {
            self.run.reporter.turn_to(index);
            let plan = self.run.revisions.plan();
            let (step, mut end) = (self.run.step().clone(), plan.end_of(index));
            let is_decided = |own: &Branch| taken.is_some_and(|(fork, _)| plan.alternatives(fork).any(|it| it == own));
            let flow = match plan.branch_of(&step).cloned() {
                Some(own) if !is_decided(&own) && !plan.is_exception(&step) => {
                    end = plan.fork_at(index).end.min(steps.end);
                    Box::pin(self.fork(&step, &own, index..end)).await?
                }
                Some(own) if taken.and_then(|(_, id)| id) != Some(&own.id) => self
                    .skip(index..end, &self.run.values.words(&format!("It is done only if {}.", own.when.describe()))),
                _ => self.step_or_loop(step, index..end).await?,
            };
            if flow != Flow::Next {
                let reason = if flow == Flow::Finished {
                    "The steps before it have finished the task."
                } else {
                    "It does not apply to this row."
                };
                self.skip(end..steps.end, reason);
                return Ok(flow);
            }
            index = end;
        }
        Ok(Flow::Next)
    }

    fn skip(&self, steps: Range<usize>, reason: &str) -> Flow {
        // The steps for a stop are reported when they are done, and not when the run passes them afterwards.
        let own = self.run.steps()[steps].iter().filter(|step| !self.run.revisions.plan().is_exception(step));
        own.for_each(|step| self.run.note_skip(step, reason));
        Flow::Next
    }

    /// `steps` are those of `own`, which begins with `first`, and of its alternatives.
    async fn fork(&mut self, first: &Step, own: &Branch, steps: Range<usize>) -> Result<Flow> {
        let plan = self.run.revisions.plan();
        let is_sure = |step: &&Step| !step.disabled && !step.optional && !plan.is_exception(step);
        let next = self.run.steps()[steps.end..].iter().find(is_sure).cloned();
        let taken = loop {
            let stop = match branches::choose(&mut self.run, first, own, next.as_ref()).await {
                Ok(taken) => break taken,
                Err(stop) => stop,
            };
            self.restart_after(&stop).await?;
            match steering::ask_for_help(&mut self.run, first, stop).await? {
                Help::TryAgain(_) => {}
                Help::DoneByHand => return Ok(self.skip(steps, "You did this part yourself, so it was not checked.")),
                Help::Finished => return Ok(Flow::Finished),
            }
        };
        if taken.is_none() && steps.len() == 1 && matches!(own.when, When::Page { .. }) {
            self.run.expect_late(first);
        }
        let from = self.run.tab().url();
        let flow = self.follow(steps, Some((own, taken.as_deref()))).await?;
        if taken.is_some() && matches!(own.when, When::SignIn { .. }) {
            sign_in::note(&self.run, from).await;
        }
        Ok(flow)
    }

    async fn step_or_loop(&mut self, step: Step, steps: Range<usize>) -> Result<Flow> {
        let span = tracing::info_span!("step", id = step.id, action = ?step.kind());
        let (end, is_resumable) = (steps.end, step.depth == 0 && step.tab == 0);
        let flow = match (self.reason_to_skip(&step).await?, step.action.list()) {
            (Some(reason), _) => self.skip(steps, &reason),
            (None, None) if self.is_item_without(&step).await? => {
                self.skip(steps, "Its element is not there, so the row is skipped.");
                Flow::NotApplicable
            }
            (None, Some(list)) => {
                Box::pin(self.each(&step, list, steps)).instrument(span).await.map(|()| Flow::Next)?
            }
            (None, None) => Box::pin(self.step_with_help(step)).instrument(span).await?,
        };
        if self.run.changes.take_stored() {
            let is_resumable = is_resumable && self.checkpoint.is_some();
            self.checkpoint = is_resumable.then(|| Checkpoint { index: end, url: self.run.tab().url() });
        }
        Ok(flow)
    }

    /// Whether the row in hand lacks the element on which it depends whether the steps apply.
    async fn is_item_without(&mut self, step: &Step) -> Result<bool> {
        if !step.or_skip_item || step.depth == 0 {
            return Ok(false);
        }
        self.run.enter_tab(step).await?;
        Ok(!locate::is_there_exactly(&self.run, step).await)
    }

    async fn restart_after(&self, stop: &Stop) -> Result<()> {
        let Some(since) = &self.checkpoint else { return Ok(()) };
        restart::reason_for(&self.run, stop, since).await.map_or(Ok(()), |reason| Err(Cause::Restart(reason).into()))
    }

    /// Does the steps that a person has shown for this stop, if any, and gives where the run goes on.
    async fn take_exception(&mut self, stop: &Stop, used: &mut Vec<String>) -> Result<Option<Then>> {
        let (index, stop) =
            (self.run.reporter.index(), &self.run.changes.judge().err().unwrap_or_else(|| stop.clone()));
        let Some(branch) = branches::for_stop(&self.run, index, stop, used).await? else { return Ok(None) };
        let When::Stopped { then, .. } = branch.when else { return Ok(None) };
        used.push(branch.id.clone());
        self.run.changes.take_back();
        self.run.changes.skip();
        let steps = self.run.revisions.plan().exceptions_to(index);
        Box::pin(self.follow(steps, Some((&branch, Some(&branch.id))))).await?;
        self.run.reporter.turn_to(index);
        Ok(Some(then))
    }

    async fn reason_to_skip(&mut self, step: &Step) -> Result<Option<String>> {
        if step.disabled {
            return Ok(Some("It is turned off.".into()));
        }
        steering::heed_pause(&mut self.run, step).await?;
        let is_left_alone = |name: &&str| {
            self.run.revisions.plan().rule(name).blank == Some(Blank::Leave)
                && self.run.values.get(name).is_some_and(|value| value.trim().is_empty())
        };
        if let Some(name) = step.entered_variable().filter(is_left_alone) {
            return Ok(Some(format!("There is no value for {name}, so the field is left alone.")));
        } else if let Some(comparison) = &step.only_if
            && !off_page::holds(&self.run, comparison)?
        {
            return Ok(Some(format!("It is done only if {}.", self.run.values.words(&comparison.describe()))));
        }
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
        let mut entered = run.enter_tab(step).await;
        let wants_picture = self.picturing != Picturing::Never && run.reporter.wants_pictures();
        let screenshot = if wants_picture { run.pictures.current(run.tabs.current(), &run.values) } else { None };
        run.reporter.emit(RunEvent::StepStarted {
            step_id: step.id.clone(),
            screenshot,
            url: run.values.redact(&run.tab().url()),
        });
        if entered.is_ok() {
            entered = codes::provide(run, step).await;
        }
        run.changes.begin(step, run.values.inputs_of(step));
        entered
    }

    /// `steps` are the indexes of the loop's own step and of those inside it.
    async fn each(&mut self, step: &Step, list: &List, steps: Range<usize>) -> Result<()> {
        self.begin(step).await?;
        let body = steps.start + 1..steps.end;
        let mut rows = Loop::new(&self.run, step, list, body.clone(), self.has_just_arrived);
        if !rows.find_list(&self.run).await? {
            self.run.note_skip(step, "It is optional, and its list is not there.");
            return Ok(());
        }
        let mut items = Items::new(&mut self.run, step, list, body.clone());
        while let Some(visit) = rows.next_item(&mut self.run).await? {
            let ending = match items.begin(&mut self.run, &visit).await? {
                Some(item) => {
                    let result =
                        Box::pin(self.follow(body.clone(), None)).await.map(|flow| flow != Flow::NotApplicable);
                    items.end(&mut self.run, &visit, item, result).await?
                }
                None => Ending::Untouched,
            };
            self.run.reporter.turn_to(steps.start);
            rows.finish_item(&mut self.run, visit, ending).await?;
        }
        items.conclude(&self.run).and(rows.check_whole())?;
        self.run.is_confirmed |= body.is_empty() || self.run.tally.done == 0 && self.run.tally.done_before > 0;
        rows.report_end(&self.run);
        Ok(())
    }

    async fn step_with_help(&mut self, written: Step) -> Result<Flow> {
        let mut step = written.clone();
        let mut used = Vec::new();
        loop {
            let (began, page) = (Instant::now(), self.page());
            let result = async {
                self.begin(&step).await?;
                // What was shown for a missing element need not wait until the search for that has given up.
                if branches::is_stop_foreseen(&self.run, &step, &used).await? {
                    return Err(locate::missing(&self.run, &step));
                }
                run_step(&mut self.run, &step).await
            }
            .await;
            self.report(&step, began, page != self.page()).await;
            if self.is_slow && result.is_ok() && step.kind() == ActionKind::Fill {
                tokio::time::sleep(SLOW_PAUSE).await;
            }
            let Err(stop) = result else { break };
            tracing::debug!(sent = ?stop.sent, "stopped");
            self.restart_after(&stop).await?;
            if let Some(then) = self.take_exception(&stop, &mut used).await? {
                if then == Then::Retry {
                    continue;
                }
                self.run.note_skip(&step, "It stopped, and the steps that were shown for that were done.");
                return Ok(if then == Then::Finish { Flow::Finished } else { Flow::Next });
            }
            match steering::ask_for_help(&mut self.run, &step, stop).await? {
                Help::TryAgain(new) => step = *new,
                help => {
                    self.run.changes.skip();
                    self.run.is_confirmed = false;
                    self.run.note_skip(&step, "You did this step yourself, so it was not checked.");
                    return Ok(if let Help::Finished = help { Flow::Finished } else { Flow::Next });
                }
            }
        }
        if step != written {
            self.run.revisions.repair(self.run.reporter.index(), step);
        }
        Ok(Flow::Next)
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
        if !matches!(step.kind(), Expect | Extract | Hover | Scroll | Listen)
            && !step.action.is_off_page()
            && (!step.optional || has_loaded)
        {
            self.has_just_arrived = is_other_page && !run.signals.is_page_an_answer();
        }
        if self.picturing == Picturing::EachStep && run.reporter.wants_pictures() {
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
