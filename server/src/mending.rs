//! Changing a plan in a live browser: getting to a step, pointing at its element, and recording it anew.

use std::ops::Range;

use mynah_model::{Plan, Pointing, ProblemKind, Step, Vars};
use mynah_replay::Replay;

use crate::{Mynah, Result, failed, running::values_for};

impl Mynah {
    /// Does the steps of `plan` in a browser that is open for teaching. It is not kept as a run.
    pub async fn advance(&self, browser: &str, plan: Plan, given: &Vars) -> Result<()> {
        let lesson = self.lesson(browser)?;
        let stage = lesson.stage()?;
        let now = jiff::ZonedDateTime::now();
        let vars = values_for(&plan, given, &now)?;
        stage.set_person(false);
        let plain = Replay::plain(stage.browser.clone(), plan, self.store.home());
        let replay = Replay { vars, now, abort: lesson.ended.child_token(), ..plain };
        let outcome = self.tasks.spawn(replay.run()).await.map_err(failed)?;
        stage.set_person(true);
        outcome.failure.map_or(Ok(()), |failure| Err(ProblemKind::Invalid.because(failure)))
    }

    /// Waits until the person points at an element, and gives `step` aimed at it. `None` if they call it off.
    pub async fn point_for(&self, browser: &str, step: &Step, values: &Vars) -> Result<Option<Step>> {
        let lesson = self.lesson(browser)?;
        let Some(Some(pointed)) = lesson.ended.run_until_cancelled(lesson.stage()?.point(Some(Pointing::Target))).await
        else {
            return Ok(None);
        };
        let aimed = mynah_learn::retarget(step, &pointed.target, &pointed.frame, values);
        Ok(Some(aimed.map_err(|error| ProblemKind::Invalid.because(error))?))
    }

    /// `plan` with the steps of a recording in place of those in `replaced`. It is not saved.
    pub async fn splice(&self, plan: &Plan, replaced: Range<usize>, recording: &str) -> Result<Plan> {
        let recording = self.store.recording(recording).await?;
        Ok(mynah_learn::splice(plan, replaced, &self.store.events_of(&recording)?, &recording.said, &recording.id))
    }
}
