//! Turning a recording's sound into words: while it is being recorded, or later from its file.

use std::{path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use mynah_browser::Script;
use mynah_model::{NARRATION_RATE, ProblemKind, Progress, RecordingSummary, Word};
use mynah_speech::{Transcriber, Weights, has_voice};
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use crate::{
    Mynah, Result, failed,
    recorder::{Journal, without_unknown_passwords},
};

/// A transcription that is under way. It stores its words.
pub type Hearing = Shared<BoxFuture<'static, Result<()>>>;

/// Who transcribes, as `MYNAH_SPEECH_MODEL` says.
#[derive(Clone, PartialEq)]
pub enum Ears {
    Off,
    Local(Weights),
    Gemini,
}

impl Ears {
    pub fn from_environment() -> Self {
        match std::env::var("MYNAH_SPEECH_MODEL").unwrap_or_default().as_str() {
            "off" => Self::Off,
            "gemini" => Self::Gemini,
            "" => Self::Local(Weights::named("base")),
            name => Self::Local(Weights::named(name)),
        }
    }
}

pub fn samples_of(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect()
}

impl Mynah {
    /// Transcribes `sound` as it comes. `journal` knows the passwords that must not be among the words.
    pub(crate) fn start_hearing(
        &self,
        recording: &str,
        sound: mpsc::UnboundedReceiver<Vec<i16>>,
        journal: Option<Arc<Journal>>,
    ) -> Option<Hearing> {
        let Ears::Local(weights) = self.ears.clone() else { return None };
        let (mynah, id) = (self.clone(), recording.to_owned());
        // Held until the entry is made, so that the task cannot remove it any sooner.
        let mut hearings = self.hearings.lock();
        let task = tokio::spawn(async move {
            let stored = async {
                let Some(words) = mynah.transcribe(weights, sound).await? else { return Ok(()) };
                let recording = mynah.store.recording(&id).await?;
                let words = match journal {
                    Some(journal) => journal.scrub_words(words),
                    None => without_unknown_passwords(words, &mynah.store.events_of(&recording)?),
                };
                Ok(mynah.store.set_words(&recording, &words).await?)
            };
            let stored = stored.await;
            mynah.hearings.lock().remove(&id);
            stored
        });
        let hearing = task.map(|joined| joined.map_err(failed)?).boxed().shared();
        hearings.insert(recording.into(), hearing.clone());
        Some(hearing)
    }

    /// `None` if no sound came at all.
    async fn transcribe(
        &self,
        weights: Weights,
        mut sound: mpsc::UnboundedReceiver<Vec<i16>>,
    ) -> Result<Option<Vec<Word>>> {
        // A silent microphone is no reason to fetch or load a model.
        let (mut start, mut recent) = (Vec::new(), 0);
        while !has_voice(&start[recent..]) {
            let Some(chunk) = sound.recv().await else { return Ok((!start.is_empty()).then(Vec::new)) };
            recent = start.len().saturating_sub(3 * NARRATION_RATE as usize);
            start.extend(chunk);
        }
        self.fetch_speech_model(&weights).await?;
        let (done, words) = oneshot::channel();
        // A thread of its own, which the process need not wait for when it ends.
        std::thread::spawn(move || {
            let language = std::env::var("MYNAH_SPEECH_LANGUAGE").ok().filter(|code| !code.is_empty());
            let transcribed = Transcriber::load(&weights.folder, language.as_deref()).and_then(|mut transcriber| {
                [start]
                    .into_iter()
                    .chain(std::iter::from_fn(|| sound.blocking_recv()))
                    .try_for_each(|chunk| transcriber.hear(&chunk))?;
                transcriber.finish()
            });
            done.send(transcribed).ok();
        });
        words.await.map_err(failed)?.map(Some).map_err(failed)
    }

    async fn fetch_speech_model(&self, weights: &Weights) -> Result<()> {
        let _alone = self.download_turn.lock().await;
        let fetched =
            weights.fetch(|done, total| *self.download.lock() = Some(Progress::Downloading { done, total })).await;
        *self.download.lock() = None;
        fetched.map_err(failed)
    }

    /// Returns once a recording's words are stored, if they can be had on this machine.
    pub(crate) async fn finish_hearing(&self, recording: &RecordingSummary) -> Result<()> {
        let mut hearing = self.hearings.lock().get(&recording.id).cloned();
        if hearing.is_none() && self.store.words_of(recording)?.is_none() {
            let (sender, sound) = mpsc::unbounded_channel();
            sender.send(self.store.sound_of(recording)?).ok();
            hearing = self.start_hearing(&recording.id, sound, None);
        }
        match hearing {
            Some(hearing) => hearing.await,
            None => Ok(()),
        }
    }

    /// A sound file as narration. Chromium decodes it, so every format and rate that it plays will do.
    pub async fn read_sound(&self, path: &Path) -> Result<Vec<i16>> {
        let unreadable =
            |why: String| ProblemKind::Invalid.because(format!("{} {why}. Give a WAV or WebM file.", path.display()));
        let file = std::fs::read(path).map_err(|error| unreadable(format!("cannot be read: {error}")))?;
        let browser = self.launch(Script::Replay, None).await?;
        let decoding = async {
            browser
                .front_tab()
                .await?
                .main_frame()
                .call("decodeSound", json!([BASE64_STANDARD.encode(file), NARRATION_RATE]))
                .await
        };
        let decoded: mynah_browser::Result<Option<String>> = decoding.await;
        browser.close().await;
        let bytes = decoded?.and_then(|samples| BASE64_STANDARD.decode(samples).ok());
        Ok(samples_of(&bytes.ok_or_else(|| unreadable("holds no sound that can be read".into()))?))
    }
}
