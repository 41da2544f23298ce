//! Stored recordings, and the plan that each shows. Learning is `mynah_learn`'s, over the events and the words.

use async_trait::async_trait;
use mynah_app::api::RecordingsApi;
use mynah_model::{Event, EventKind, Plan, ProblemKind, RecordingSummary, Timeline, Word};
use mynah_store::Store;

use super::{clock::on_clock, timeline::timeline_of, transcription::Transcription};
use crate::{error::Result, plans::Auditor};

pub const NOT_YET_TRANSCRIBED: &str = "The narration is not in this plan yet.";

pub fn learned(recording: &RecordingSummary, events: &[Event], words: &[Word]) -> Plan {
    Plan {
        recording: Some(recording.id.clone()),
        profile: events
            .iter()
            .find_map(|event| if let EventKind::Profile { name } = &event.what { Some(name.clone()) } else { None }),
        ..mynah_learn::learn(&recording.name, events, &recording.said, &on_clock(events, words))
    }
}

#[derive(Clone)]
pub struct Recordings {
    store: Store,
    transcription: Transcription,
    auditor: Auditor,
}

impl Recordings {
    pub(crate) fn new(store: Store, transcription: Transcription, auditor: Auditor) -> Self {
        Self { store, transcription, auditor }
    }
}

#[async_trait]
impl RecordingsApi for Recordings {
    async fn get_recording(&self, recording: String) -> Result<RecordingSummary> {
        Ok(self.store.recording(&recording).await?)
    }

    async fn list_recordings(&self) -> Result<Vec<RecordingSummary>> {
        Ok(self.store.recordings().await?)
    }

    async fn get_timeline(&self, recording: String) -> Result<Timeline> {
        timeline_of(&self.store, &recording).await
    }

    async fn synthesize_plan(&self, recording: String) -> Result<Plan> {
        let recording = self.store.recording(&recording).await?;
        let events = self.store.events_of(&recording)?;
        let words = self.store.words_of(&recording)?;
        let mut plan = learned(&recording, &events, words.as_deref().unwrap_or_default());
        if words.is_none() && recording.audio.is_some() && self.transcription.is_on() {
            plan.notes.push(NOT_YET_TRANSCRIBED.into());
        }
        if plan.steps.is_empty() {
            return Err(
                ProblemKind::Invalid.because("Nothing was recorded. Open a site and do the task while Mynah records.")
            );
        }
        plan.notes.extend(self.auditor.notes_on(&plan).await);
        Ok(plan)
    }

    async fn delete_recording(&self, recording: String) -> Result<()> {
        Ok(self.store.delete_recording(&recording).await?)
    }
}
