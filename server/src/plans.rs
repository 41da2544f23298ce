//! Learning and saving plans.

use mynah_model::{Plan, ProblemKind, validate_name};

use crate::{Mynah, Overwrite, Result};

impl Mynah {
    /// The plan that a stored recording shows. It is not saved.
    pub async fn synthesize(&self, recording: &str) -> Result<Plan> {
        let recording = self.store.recording(recording).await?;
        let events = self.store.events_of(&recording)?;
        let plan = mynah_learn::learn(&recording.name, &events, &recording.said);
        if plan.steps.is_empty() {
            return Err(
                ProblemKind::Invalid.because("Nothing was recorded. Open a site and do the task while Mynah records.")
            );
        }
        Ok(Plan { recording: Some(recording.id), ..plan })
    }

    /// Gives the number of the new revision.
    pub async fn save_plan(&self, plan: &Plan, overwrite: Overwrite, note: &str) -> Result<u32> {
        validate_name(&plan.name)?;
        plan.validate()?;
        Ok(self.store.save_plan(plan, overwrite, note).await?)
    }
}
