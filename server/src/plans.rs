//! Learning and saving plans.

use mynah_model::{Event, Happening, Plan, ProblemKind, RecordingSummary, Word, validate_name};

use crate::{Mynah, Overwrite, Result, hearing::Ears};

pub const NOT_YET_HEARD: &str = "The narration is not in this plan yet.";

/// When the `audio` or the `video` began, on the recording's clock.
pub fn start_of(medium: &str, events: &[Event]) -> u64 {
    let is_start = |event: &&Event| matches!(&event.what, Happening::MediaStarted { kind } if kind == medium);
    events.iter().find(is_start).map_or(0, |event| event.at)
}

/// `words` are on the clock of the sound file.
pub fn learned(recording: &RecordingSummary, events: &[Event], words: &[Word]) -> Plan {
    let began = start_of("audio", events);
    let words: Vec<_> = words
        .iter()
        .map(|word| Word { text: word.text.clone(), start: began + word.start, end: began + word.end })
        .collect();
    Plan {
        recording: Some(recording.id.clone()),
        ..mynah_learn::learn(&recording.name, events, &recording.said, &words)
    }
}

impl Mynah {
    /// The plan that a stored recording shows, with its narration if that is ready. It is not saved.
    pub async fn synthesize(&self, recording: &str) -> Result<Plan> {
        let recording = self.store.recording(recording).await?;
        let events = self.store.events_of(&recording)?;
        let words = self.store.words_of(&recording)?;
        let mut plan = learned(&recording, &events, words.as_deref().unwrap_or_default());
        if words.is_none() && recording.audio.is_some() && self.ears != Ears::Off {
            plan.notes.push(NOT_YET_HEARD.into());
        }
        if plan.steps.is_empty() {
            return Err(
                ProblemKind::Invalid.because("Nothing was recorded. Open a site and do the task while Mynah records.")
            );
        }
        Ok(plan)
    }

    /// Saves what a run healed as a new revision of its plan.
    pub async fn accept_proposal(&self, run: &str) -> Result<u32> {
        let run = self.store.run(run).await?;
        // Only the checks of a whole run show that its heals were right.
        let proposal = run.proposal.filter(|_| run.summary.ok);
        let proposal = proposal.ok_or_else(|| {
            ProblemKind::Invalid.because("This run proposes no change. Only one that healed a step and passed does.")
        })?;
        let stored = self.store.plan(&proposal.name).await?;
        match stored.plan {
            plan if plan == proposal => Ok(stored.revision),
            plan if plan == run.followed => {
                self.save_plan(&proposal, Overwrite::Revision(stored.revision), "Healed").await
            }
            _ => {
                Err(ProblemKind::Conflict
                    .because("The plan has changed since this run. Run it again for a new proposal."))
            }
        }
    }

    /// Gives the number of the new revision.
    pub async fn save_plan(&self, plan: &Plan, overwrite: Overwrite, note: &str) -> Result<u32> {
        validate_name(&plan.name)?;
        plan.validate()?;
        Ok(self.store.save_plan(plan, overwrite, note).await?)
    }
}
