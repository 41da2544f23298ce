//! Going through a plan's steps, and reporting on each.

use std::time::Instant;

use mynah_model::{Action, RunEvent, Step, shorten};

use crate::{runner::Runner, steering::Help, stop::Result};

impl Runner {
    pub async fn all_steps(&mut self) -> Result<()> {
        for index in 0..self.run.plan.steps.len() {
            self.current = index;
            let step = self.run.plan.steps[index].clone();
            if step.disabled {
                self.skip(&step, "It is turned off.");
                continue;
            }
            self.heed_pause(&step).await?;
            self.step_with_help(step).await?;
        }
        Ok(())
    }

    fn skip(&self, step: &Step, why: &str) {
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
        let entered = self.enter_tab(step).await;
        let (screenshot, url) = (self.pictures.current(&self.tab), self.redact(&self.tab.url()));
        self.emit(RunEvent::StepStarted { step_id: step.id.clone(), screenshot, url });
        entered?;
        if step.optional && !self.is_there(step).await? {
            self.skip(step, "It is optional, and its element is not there.");
            return Ok(());
        }
        let applied = self.attempt(step).await?;
        *has_acted = !matches!(step.action, Action::Expect | Action::Navigate | Action::Extract);
        self.emit(RunEvent::ActionApplied { step_id: step.id.clone(), action: step.action });
        let mut later = self.run.plan.steps[self.current + 1..].iter();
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
        if self.run.pictures {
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
