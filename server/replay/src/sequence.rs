//! Going through a plan's steps, and reporting on each.

use std::{ops::Range, time::Instant};

use mynah_model::{Action, RunEvent, Step, shorten};

use crate::{runner::Runner, steering::Help, stop::Result};

const PICTURED_ITEMS: usize = 20;

impl Runner {
    pub async fn all_steps(&mut self) -> Result<()> {
        self.steps_in(0..self.run.plan.steps.len()).await
    }

    pub async fn steps_in(&mut self, range: Range<usize>) -> Result<()> {
        let mut index = range.start;
        while index < range.end {
            self.current = index;
            let (step, end) = (self.run.plan.steps[index].clone(), self.run.plan.end_of(index));
            let reason =
                if step.disabled { Some("It is turned off.".into()) } else { self.reason_to_skip(&step).await? };
            match reason {
                Some(reason) => self.run.plan.steps[index..end].iter().for_each(|inner| self.skip(inner, &reason)),
                None if step.action == Action::Each => {
                    self.begin(&step).await?;
                    self.each(&step, index + 1..end).await?;
                }
                None => self.step_with_help(step).await?,
            }
            index = end;
        }
        Ok(())
    }

    async fn reason_to_skip(&mut self, step: &Step) -> Result<Option<String>> {
        self.heed_pause(step).await?;
        let Some((check, wanted)) = step.condition() else { return Ok(None) };
        self.enter_tab(step).await?;
        let holds = self.holds_now(step, check).await?;
        Ok((holds != wanted).then(|| {
            format!("It is done only {} {}.", if wanted { "if" } else { "unless" }, self.words(&check.describe()))
                .replace("only unless", "unless")
        }))
    }

    async fn begin(&mut self, step: &Step) -> Result<()> {
        let entered = self.enter_tab(step).await;
        // A picture of each page of each item would take much of a long loop's time.
        let screenshot = if self.turns <= PICTURED_ITEMS { self.pictures.current(&self.tab) } else { None };
        self.emit(RunEvent::StepStarted { step_id: step.id.clone(), screenshot, url: self.redact(&self.tab.url()) });
        entered
    }

    pub fn skip(&self, step: &Step, why: &str) {
        self.emit(RunEvent::StepSkipped { step_id: step.id.clone(), details: why.into() });
    }

    async fn step_with_help(&mut self, written: Step) -> Result<()> {
        let mut step = written.clone();
        loop {
            let (began, page, mut has_acted) = (Instant::now(), (self.tab.number, self.tab.documents()), false);
            let result = self.one_step(&step, &mut has_acted).await;
            self.report(&step, began, page).await;
            let Err(stop) = result else { break };
            match self.ask_for_help(&step, stop, has_acted).await? {
                Help::TryAgain(new) => step = *new,
                Help::DoneByHand => {
                    self.skip(&step, "You did this step yourself, so it was not checked.");
                    return Ok(());
                }
            }
        }
        if step != written {
            self.run.plan.steps[self.current] = step.clone();
            self.proposal.iter_mut().for_each(|proposal| proposal.steps[self.current] = step.clone());
            self.repairs.push((written, step));
        }
        Ok(())
    }

    async fn one_step(&mut self, step: &Step, has_acted: &mut bool) -> Result<()> {
        self.begin(step).await?;
        if step.optional && !self.is_there(step).await? {
            self.skip(step, "It is optional, and its element is not there.");
            return Ok(());
        }
        // Outside a capture, a step's check for sound is about that step alone.
        let is_gesture = !matches!(step.action, Action::Expect | Action::StopListening);
        self.ears
            .iter_mut()
            .filter(|ears| is_gesture && !ears.mixer.lock().is_asked_for())
            .for_each(|ears| ears.since = Instant::now());
        let applied = self.attempt(step).await?;
        *has_acted = !matches!(step.action, Action::Expect | Action::Navigate | Action::Extract);
        self.emit(RunEvent::ActionApplied { step_id: step.id.clone(), action: step.action });
        let mut later = self.run.plan.steps[self.current + 1..].iter().take_while(|later| later.depth >= step.depth);
        let is_last = later.all(|later| later.disabled || later.action == Action::Expect);
        let checking = Instant::now();
        let details = self.verify(step, &applied, is_last).await;
        self.measures.check_ms = checking.elapsed().as_millis() as u64;
        self.emit(RunEvent::AssertPassed { step_id: step.id.clone(), details: details? });
        Ok(())
    }

    /// `page` is the tab and the document in which the step `began`.
    async fn report(&mut self, step: &Step, began: Instant, page: (usize, u64)) {
        let mut measures = std::mem::take(&mut self.measures);
        measures.ms = began.elapsed().as_millis() as u64;
        let has_loaded = page != (self.tab.number, self.tab.documents()) && !self.tab.is_loading();
        measures.navigation_ms = has_loaded.then(|| self.tab.load_time().as_millis() as u64);
        if !matches!(step.action, Action::Expect | Action::Extract | Action::Hover | Action::Scroll | Action::Listen)
            && (!step.optional || has_loaded)
        {
            self.has_just_arrived =
                page != (self.tab.number, self.tab.documents()) && !self.signals.heard.lock().is_page_an_answer;
        }
        if self.run.pictures && self.turns <= PICTURED_ITEMS {
            let taking = Instant::now();
            measures.screenshot = self.picture().await;
            measures.screenshot_ms = Some(taking.elapsed().as_millis() as u64);
        }
        for trouble in std::mem::take(&mut self.signals.heard.lock().troubles) {
            self.emit(RunEvent::PageProblem {
                step_id: step.id.clone(),
                details: shorten(&self.redact(&trouble), 500),
            });
        }
        self.emit(RunEvent::StepMeasured { step_id: step.id.clone(), measures });
    }
}
