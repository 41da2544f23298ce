//! The library of saved plans. Each save is validated, and adds a revision.

use async_trait::async_trait;
use mynah_app::api::{PlansApi, RecordingsApi, Saved, Ties};
use mynah_model::{
    Exported, Imported, Plan, PlanFormat, PlanSummary, ProblemKind, Revision, Setting, StoredPlan, validate_name,
};
use mynah_store::{Overwrite, Store};

use super::{import_export, ties};
use crate::{
    error::Result,
    recording::{Recordings, learned, on_clock},
};

/// A name that is taken is cut to this, to leave room for a number.
const LONGEST_STEM: usize = 72;

#[derive(Clone)]
pub struct Plans {
    store: Store,
    recordings: Recordings,
}

impl Plans {
    pub(crate) fn new(store: Store, recordings: Recordings) -> Self {
        Self { store, recordings }
    }

    /// Gives the number of the new revision.
    pub async fn save(&self, plan: &Plan, overwrite: Overwrite, note: &str) -> Result<u32> {
        validate_name(&plan.name)?;
        plan.validate()?;
        let old = self.store.plan(&plan.name).await.map(|stored| stored.plan).unwrap_or_default();
        let (known, revision) = (old.shown_keys(), self.store.save_plan(plan, overwrite, note).await?);
        ties::follow_variables(&self.store, &old, plan).await?;
        // What was done while teaching is done. An entry that was forgotten since stays so.
        for key in plan.shown_keys().iter().filter(|key| !known.contains(key)) {
            self.store.remember(&plan.name, key, "").await?;
        }
        Ok(revision)
    }

    /// Saves a plan with one setting changed, and gives it.
    pub async fn set(&self, name: &str, setting: Setting) -> Result<Plan> {
        let StoredPlan { mut plan, revision } = self.store.plan(name).await?;
        plan.set(setting)?;
        self.save(&plan, Overwrite::Revision(revision), "Edited").await.map(|_| plan)
    }

    /// Saves a plan or a Recorder flow. `name` comes before the one in the text, and that before `file_name`.
    pub async fn import(
        &self,
        text: &str,
        name: Option<&str>,
        file_name: &str,
        overwrite: Overwrite,
    ) -> Result<Imported> {
        let imported = import_export::import(text, name, file_name)?;
        self.save(&imported.plan, overwrite, "Imported").await?;
        Ok(imported)
    }

    /// Saves a plan from a file, since a batch outlives its command. It replaces only what an earlier batch saved.
    pub async fn keep_for_batch(&self, plan: &Plan) -> Result<()> {
        const NOTE: &str = "Read from a file for a batch";
        let overwrite = match self.store.plan(&plan.name).await {
            Ok(stored) if stored.plan == *plan => return Ok(()),
            Ok(stored) => {
                let revisions = self.list_revisions(plan.name.clone()).await?;
                if !revisions.iter().any(|it| it.revision == stored.revision && it.note == NOTE) {
                    return Err(ProblemKind::Conflict.because(format!(
                        "Another plan is saved as “{}”. Give that name in place of the file, or change the name in the file.",
                        plan.name
                    )));
                }
                Overwrite::Revision(stored.revision)
            }
            Err(_) => Overwrite::Nothing,
        };
        self.save(plan, overwrite, NOTE).await.map(drop)
    }

    pub(crate) async fn all(&self) -> Result<Vec<Plan>> {
        let mut plans = Vec::new();
        for summary in self.store.plans().await? {
            plans.push(self.store.plan(&summary.name).await?.plan);
        }
        Ok(plans)
    }
}

#[async_trait]
impl PlansApi for Plans {
    async fn save_plan(&self, plan: Plan, revision: Option<u32>, note: Option<String>) -> Result<Saved> {
        let overwrite = revision.map_or(Overwrite::Nothing, Overwrite::Revision);
        Ok(Saved { revision: self.save(&plan, overwrite, note.as_deref().unwrap_or("Saved")).await? })
    }

    async fn learn_recording(&self, recording: String) -> Result<String> {
        let mut plan = self.recordings.synthesize_plan(recording).await?;
        let stem: String = plan.name.chars().take(LONGEST_STEM).collect();
        for number in 2.. {
            match self.save(&plan, Overwrite::Nothing, "Taught").await {
                Err(problem) if problem.kind == ProblemKind::Conflict => plan.name = format!("{stem} {number}"),
                saved => return saved.map(|_| plan.name),
            }
        }
        Ok(plan.name)
    }

    async fn list_plans(&self) -> Result<Vec<PlanSummary>> {
        let mut plans = self.store.plans().await?;
        for summary in plans.iter_mut().filter(|summary| summary.goal.contains('{')) {
            let plan = self.store.plan(&summary.name).await?.plan;
            summary.example = Some(mynah_model::template::render(&plan.goal, &plan.shown_values(&plan.vars)));
        }
        Ok(plans)
    }

    async fn get_plan(&self, name: String) -> Result<StoredPlan> {
        Ok(self.store.plan(&name).await?)
    }

    async fn rename_plan(&self, name: String, to: String) -> Result<()> {
        ties::rename(&self.store, &name, &to).await
    }

    async fn copy_plan(&self, name: String, to: String) -> Result<()> {
        let copy = Plan { name: to, ..self.store.plan(&name).await?.plan };
        self.save(&copy, Overwrite::Nothing, &format!("Copied from {name}")).await.map(drop)
    }

    async fn plan_ties(&self, name: String) -> Result<Ties> {
        ties::ties_of(&self.store, &name).await
    }

    async fn delete_plan(&self, name: String) -> Result<()> {
        Ok(self.store.delete_plan(&name).await?)
    }

    async fn purge_plan(&self, name: String) -> Result<()> {
        Ok(self.store.delete_with_history(&name).await?)
    }

    async fn list_revisions(&self, name: String) -> Result<Vec<Revision>> {
        Ok(self.store.revisions(&name).await?)
    }

    async fn get_revision(&self, name: String, revision: u32) -> Result<Plan> {
        Ok(self.store.revision(&name, revision).await?)
    }

    async fn restore_revision(&self, name: String, revision: u32, newest: Option<u32>) -> Result<u32> {
        let plan = self.store.revision(&name, revision).await?;
        let overwrite = newest.map_or(Overwrite::Anything, Overwrite::Revision);
        self.save(&plan, overwrite, &format!("Restored revision {revision}")).await
    }

    async fn import_plan(&self, text: String, name: Option<String>, file: Option<String>) -> Result<Imported> {
        self.import(&text, name.as_deref(), file.as_deref().unwrap_or("Imported"), Overwrite::Nothing).await
    }

    async fn export_plan(&self, name: String, format: PlanFormat) -> Result<Exported> {
        let plan = self.store.plan(&name).await?.plan;
        let recording = self.store.recording(plan.recording.as_deref().unwrap_or_default()).await;
        let events = recording.and_then(|recording| self.store.events_of(&recording)).unwrap_or_default();
        Ok(import_export::export(&plan, &mynah_formats::Shown::of(&events), format))
    }

    async fn offered_loop(&self, name: String) -> Result<Option<Plan>> {
        let plan = self.store.plan(&name).await?.plan;
        let Ok(recording) = self.store.recording(plan.recording.as_deref().unwrap_or_default()).await else {
            return Ok(None);
        };
        let (events, words) = (self.store.events_of(&recording)?, self.store.words_of(&recording)?.unwrap_or_default());
        let looped = mynah_learn::learn_as_loop(&name, &events, &recording.said, &on_clock(&events, &words));
        let actions =
            |plan: &Plan| plan.steps.iter().map(|step| (step.at, step.kind(), step.disabled)).collect::<Vec<_>>();
        let is_unedited = |looped: &Plan| {
            looped.secrets.len() == plan.secrets.len()
                && actions(&learned(&recording, &events, &words)) == actions(&plan)
        };
        Ok(looped.filter(is_unedited).map(|looped| Plan { recording: plan.recording.clone(), ..looped }))
    }
}
