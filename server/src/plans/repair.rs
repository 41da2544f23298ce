//! Changing a plan in a live browser: getting to a step, pointing at its element, and recording it anew.
//!
//! Nothing here is saved, and getting to a step is not kept as a run.

use async_trait::async_trait;
use mynah_app::api::RepairApi;
use mynah_model::{Plan, Pointing, ProblemKind, Step, Vars};
use mynah_replay::{Codes, Replay};
use mynah_store::Store;

use super::values::values_for;
use crate::{
    error::{Result, failed},
    recording::Sessions,
    shutdown::Shutdown,
};

#[derive(Clone)]
pub struct Repairer {
    store: Store,
    sessions: Sessions,
    shutdown: Shutdown,
}

impl Repairer {
    pub(crate) fn new(store: Store, sessions: Sessions, shutdown: Shutdown) -> Self {
        Self { store, sessions, shutdown }
    }
}

#[async_trait]
impl RepairApi for Repairer {
    async fn advance_browser(&self, browser: String, plan: Plan, given: Vars) -> Result<()> {
        let session = self.sessions.get(&browser)?;
        let viewport = session.viewport()?;
        let now = crate::zone::now_for(&plan, None)?;
        let (plan, mut vars) = values_for(&plan, &given, &now)?;
        let codes = Codes::take_from(&mut vars, &plan).map_err(|error| ProblemKind::Invalid.because(error))?;
        viewport.set_person(false);
        let plain = Replay::plain(viewport.browser.clone(), plan, self.store.home());
        let replay = Replay { vars, codes, now, abort: session.ended.child_token(), ..plain };
        let outcome = self.shutdown.spawn(replay.run()).await.map_err(failed)?;
        viewport.set_person(true);
        outcome.failure.map_or(Ok(()), |failure| Err(ProblemKind::Invalid.because(failure)))
    }

    async fn point_for_step(&self, browser: String, step: Box<Step>, values: Vars) -> Result<Option<Step>> {
        let session = self.sessions.get(&browser)?;
        let Some(Some(pointed)) =
            session.ended.run_until_cancelled(session.viewport()?.point(Some(Pointing::Target))).await
        else {
            return Ok(None);
        };
        let aimed = mynah_learn::retarget(&step, &pointed.target, &pointed.frame, &values);
        Ok(Some(aimed.map_err(|error| ProblemKind::Invalid.because(error))?))
    }

    async fn splice_plan(&self, plan: Plan, from: usize, to: usize, recording: String) -> Result<Plan> {
        let recording = self.store.recording(&recording).await?;
        Ok(mynah_learn::splice(&plan, from..to, &self.store.events_of(&recording)?, &recording.said, &recording.id))
    }
}
