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
fn on_clock(events: &[Event], words: &[Word]) -> Vec<Word> {
    let began = start_of("audio", events);
    words
        .iter()
        .map(|word| Word { text: word.text.clone(), start: began + word.start, end: began + word.end })
        .collect()
}

pub fn learned(recording: &RecordingSummary, events: &[Event], words: &[Word]) -> Plan {
    Plan {
        recording: Some(recording.id.clone()),
        ..mynah_learn::learn(&recording.name, events, &recording.said, &on_clock(events, words))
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

    /// The plan as a loop, if its recording did the same for several rows and its steps have not been edited.
    pub async fn offered_loop(&self, name: &str) -> Result<Option<Plan>> {
        let plan = self.store.plan(name).await?.plan;
        let Ok(recording) = self.store.recording(plan.recording.as_deref().unwrap_or_default()).await else {
            return Ok(None);
        };
        let (events, words) = (self.store.events_of(&recording)?, self.store.words_of(&recording)?.unwrap_or_default());
        let looped = mynah_learn::learn_as_loop(name, &events, &recording.said, &on_clock(&events, &words));
        let deeds =
            |plan: &Plan| plan.steps.iter().map(|step| (step.at, step.action, step.disabled)).collect::<Vec<_>>();
        let is_unedited = |looped: &Plan| {
            looped.secrets.len() == plan.secrets.len() && deeds(&learned(&recording, &events, &words)) == deeds(&plan)
        };
        Ok(looped.filter(is_unedited).map(|looped| Plan { recording: plan.recording.clone(), ..looped }))
    }

    /// Saves an earlier revision as the newest. `newest` is the one that the user knows of.
    pub async fn restore(&self, name: &str, revision: u32, newest: Option<u32>) -> Result<u32> {
        let (plan, overwrite) =
            (self.store.revision(name, revision).await?, newest.map_or(Overwrite::Anything, Overwrite::Revision));
        self.save_plan(&plan, overwrite, &format!("Restored revision {revision}")).await
    }

    /// Saves the plan that a recording shows, under its name or else the like of it that is free. Gives the name.
    pub async fn learn_recording(&self, recording: &str) -> Result<String> {
        let mut plan = self.synthesize(recording).await?;
        let stem: String = plan.name.chars().take(72).collect();
        for number in 2.. {
            match self.save_plan(&plan, Overwrite::Nothing, "Taught").await {
                Err(problem) if problem.kind == ProblemKind::Conflict => plan.name = format!("{stem} {number}"),
                saved => return saved.map(|_| plan.name),
            }
        }
        Ok(plan.name)
    }

    /// Gives the number of the new revision.
    pub async fn save_plan(&self, plan: &Plan, overwrite: Overwrite, note: &str) -> Result<u32> {
        validate_name(&plan.name)?;
        plan.validate()?;
        Ok(self.store.save_plan(plan, overwrite, note).await?)
    }
}
