//! Adding to a plan what a person shows later: the whole task again, or what to do where a run has stopped.
//!
//! Each is saved as a new revision, so the earlier ones stay.

use async_trait::async_trait;
use mynah_app::api::{AgainApi, Saved};
use mynah_learn::{AgainError, Demonstration, Showing, Stopped};
use mynah_model::{Plan, ProblemKind, RunEvent, Steer, Stuck, Then};
use mynah_store::{Overwrite, Store};

use super::{recorded::Recordings, service::Plans};
use crate::{
    error::Result,
    recording::{Sessions, Transcription, on_clock},
    runs::Runs,
};

#[derive(Clone)]
pub struct Again {
    store: Store,
    plans: Plans,
    sessions: Sessions,
    transcription: Transcription,
    runs: Runs,
}

impl Again {
    pub(crate) fn new(
        store: Store,
        plans: Plans,
        sessions: Sessions,
        transcription: Transcription,
        runs: Runs,
    ) -> Self {
        Self { store, plans, sessions, transcription, runs }
    }

    /// What `learn` makes of a recording. If it makes nothing, the recording stays, so that the work is not lost.
    async fn learn_from(
        &self,
        recording: &str,
        learn: impl FnOnce(&Showing) -> std::result::Result<Plan, AgainError>,
    ) -> Result<Plan> {
        let summary = self.store.recording(recording).await?;
        let unheard = match summary.audio.is_some() && self.transcription.is_on() {
            true => self.transcription.finish(&summary).await.err(),
            false => None,
        };
        let events = self.store.events_of(&summary)?;
        let heard = on_clock(&events, &self.store.words_of(&summary)?.unwrap_or_default());
        let own = Recordings::of(&self.store, &Plan { recording: Some(recording.into()), ..Plan::default() }).await?;
        let shown = Demonstration { events: &events, said: &summary.said, heard: &heard };
        let learned = learn(&Showing { shown, recording, pages: &|step| own.page_before(step) });
        let mut plan = learned.map_err(|error| ProblemKind::Invalid.because(error))?;
        plan.notes.extend(unheard.map(|problem| format!("The new narration is not in this plan. {problem}")));
        Ok(plan)
    }
}

#[async_trait]
impl AgainApi for Again {
    async fn start_again(&self, browser: String, name: String) -> Result<()> {
        self.store.plan(&name).await?;
        let session = self.sessions.get(&browser)?;
        match self.runs.live(&browser) {
            Some(_) => self.sessions.record(&session, &name).await.map(drop),
            None => self.sessions.record_in_app(&session, &name).await.map(drop),
        }
    }

    async fn merge_recording(&self, name: String, recording: String) -> Result<Saved> {
        let stored = self.store.plan(&name).await?;
        let earlier = Recordings::of(&self.store, &stored.plan).await?;
        let merge = |again: &Showing| mynah_learn::merge(&stored.plan, &|step| earlier.page_before(step), again);
        let merged = self.learn_from(&recording, merge).await?;
        Ok(Saved { revision: self.plans.save(&merged, Overwrite::Revision(stored.revision), "Shown again").await? })
    }

    async fn learn_exception(&self, run_id: String, then: Then) -> Result<Saved> {
        let run = self.store.run(&run_id).await?;
        let waiting = self.runs.live(&run_id).and_then(|live| Some((live.stop_in_hand()?, live)));
        let Some((RunEvent::RunPaused { step_id, stuck: Some(stuck), can_retry, .. }, live)) = waiting else {
            return Err(
                ProblemKind::Conflict.because("This run is not waiting to be shown what to do. Reload the page.")
            );
        };
        if then == Then::Retry && (!can_retry || stuck != Stuck::Missing) {
            return Err(ProblemKind::Invalid.because("This step cannot be tried again. Go on with the next one."));
        }
        let stored = self.store.plan(&run.summary.plan).await?;
        let index = stored.plan.steps.iter().position(|step| step.id == step_id);
        let index =
            index.ok_or_else(|| ProblemKind::Conflict.because("The plan no longer has this step. End the run."))?;
        let recording = self.sessions.stop_lent(&*self.sessions.get(&run_id)?).await?;
        let mut values = run.shown_values();
        values.retain(|name, _| stored.plan.vars.contains_key(name));
        let stopped = Stopped { index, stuck, values: &values };
        let grown =
            self.learn_from(&recording, |it| mynah_learn::learn_exception(&stored.plan, &stopped, it, then)).await?;
        let revision =
            self.plans.save(&grown, Overwrite::Revision(stored.revision), "Shown what to do at a stop").await?;
        live.steer(match then {
            Then::Retry => Steer::Resume,
            Then::GoOn => Steer::Skip,
            Then::Finish => Steer::Finish,
        });
        Ok(Saved { revision })
    }
}
