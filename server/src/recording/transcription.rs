//! Turning a recording's sound into words: while it is being recorded, or later from its file.
//!
//! Whisper runs on a thread of its own, and is loaded only once a voice is heard. Passwords are masked before the words
//! are stored.

use std::{collections::HashMap, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use mynah_browser::{Script, Setup};
use mynah_model::{NARRATION_RATE, ProblemKind, Progress, RecordingSummary, Word};
use mynah_speech::{Hints, Transcriber, Weights, has_voice};
use mynah_store::Store;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use super::{
    hints::hints_in,
    recorder::{Journal, without_unknown_passwords},
};
use crate::{
    config::{SpeechConfig, SpeechModel},
    error::{Result, failed},
    launcher::Launcher,
};

/// How much of the sound so far is searched for a voice again with each chunk.
const VOICE_WINDOW: usize = 3 * NARRATION_RATE as usize;

/// A transcription that is under way. It stores its words.
type Task = Shared<BoxFuture<'static, Result<()>>>;

pub fn samples_of(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect()
}

#[derive(Clone)]
pub struct Transcription {
    config: SpeechConfig,
    store: Store,
    launcher: Launcher,
    /// By recording.
    tasks: Arc<Mutex<HashMap<String, Task>>>,
    download: Arc<Mutex<Option<Progress>>>,
    download_lock: Arc<tokio::sync::Mutex<()>>,
}

impl Transcription {
    pub(crate) fn new(config: SpeechConfig, store: Store, launcher: Launcher) -> Self {
        Self { config, store, launcher, tasks: Arc::default(), download: Arc::default(), download_lock: Arc::default() }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.config.model != SpeechModel::Off
    }

    pub(crate) fn is_left_to_gemini(&self) -> bool {
        self.config.model == SpeechModel::Gemini
    }

    /// How far the model's download is, while there is one.
    pub(crate) fn download_progress(&self) -> Option<Progress> {
        self.download.lock().clone()
    }

    /// Transcribes `sound` as it comes. `journal` knows the passwords that must not be among the words.
    pub(super) fn start(
        &self,
        recording: &str,
        sound: mpsc::UnboundedReceiver<Vec<i16>>,
        journal: Option<Arc<Journal>>,
    ) -> Option<Task> {
        let SpeechModel::Local(weights) = self.config.model.clone() else { return None };
        let (this, id) = (self.clone(), recording.to_owned());
        // Held until the entry is made, so that the task cannot remove it any sooner.
        let mut tasks = self.tasks.lock();
        let spawned = tokio::spawn(async move {
            let stored = async {
                let hints: Hints = match journal.clone() {
                    Some(journal) => Box::new(move || journal.hints()),
                    None => {
                        let hints = hints_in(&this.store.events_of(&this.store.recording(&id).await?)?);
                        Box::new(move || hints.clone())
                    }
                };
                let Some(words) = this.transcribe(weights, sound, hints).await? else { return Ok(()) };
                let recording = this.store.recording(&id).await?;
                let words = match journal {
                    Some(journal) => journal.scrub_words(words),
                    None => without_unknown_passwords(words, &this.store.events_of(&recording)?),
                };
                Ok(this.store.set_words(&recording, &words).await?)
            };
            let stored = stored.await;
            this.tasks.lock().remove(&id);
            stored
        });
        let task = spawned.map(|joined| joined.map_err(failed)?).boxed().shared();
        tasks.insert(recording.into(), task.clone());
        Some(task)
    }

    /// `None` if no sound came at all.
    async fn transcribe(
        &self,
        weights: Weights,
        mut sound: mpsc::UnboundedReceiver<Vec<i16>>,
        hints: Hints,
    ) -> Result<Option<Vec<Word>>> {
        // A silent microphone is no reason to fetch or load a model.
        let (mut start, mut recent) = (Vec::new(), 0);
        while !has_voice(&start[recent..]) {
            let Some(chunk) = sound.recv().await else { return Ok((!start.is_empty()).then(Vec::new)) };
            recent = start.len().saturating_sub(VOICE_WINDOW);
            start.extend(chunk);
        }
        self.fetch_speech_model(&weights).await?;
        let (done, words) = oneshot::channel();
        let language = self.config.language.clone();
        // A thread of its own, which the process need not wait for when it ends.
        std::thread::spawn(move || {
            let transcribed =
                Transcriber::load(&weights.folder, language.as_deref(), hints).and_then(|mut transcriber| {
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
        let _alone = self.download_lock.lock().await;
        let fetched = weights
            .fetch(
                self.config.hub.as_deref(),
                || self.launcher.network().client(),
                |done, total| *self.download.lock() = Some(Progress::Downloading { done, total }),
            )
            .await;
        *self.download.lock() = None;
        fetched.map_err(failed)
    }

    /// Returns once a recording's words are stored, if they can be had on this machine.
    pub(crate) async fn finish(&self, recording: &RecordingSummary) -> Result<()> {
        let mut task = self.tasks.lock().get(&recording.id).cloned();
        if task.is_none() && self.store.words_of(recording)?.is_none() {
            let (sender, sound) = mpsc::unbounded_channel();
            sender.send(self.store.sound_of(recording)?).ok();
            task = self.start(&recording.id, sound, None);
        }
        match task {
            Some(task) => task.await,
            None => Ok(()),
        }
    }

    /// A sound file as narration. Chromium decodes it, so every format and rate that it plays will do.
    pub async fn read_sound(&self, path: &Path) -> Result<Vec<i16>> {
        let unreadable =
            |why: String| ProblemKind::Invalid.because(format!("{} {why}. Give a WAV or WebM file.", path.display()));
        let file = std::fs::read(path).map_err(|error| unreadable(format!("cannot be read: {error}")))?;
        let browser = self.launcher.launch(Script::Replay, Setup::default()).await?;
        let decoding = async {
            browser.front_tab().await?.main_frame().decode_sound(&BASE64_STANDARD.encode(file), NARRATION_RATE).await
        };
        let decoded: mynah_browser::Result<Option<String>> = decoding.await;
        browser.close().await;
        let bytes = decoded?.and_then(|samples| BASE64_STANDARD.decode(samples).ok());
        Ok(samples_of(&bytes.ok_or_else(|| unreadable("holds no sound that can be read".into()))?))
    }
}
