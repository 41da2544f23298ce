//! Recordings: a row, and a folder that fills as the demonstration goes on.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use hound::{SampleFormat, WavSpec, WavWriter};
use mynah_model::{Event, NARRATION_RATE, RecordingSummary, Word};
use serde_json::Value;

use crate::{
    Error, Result, Store,
    files::{self, Log},
    new_id, now,
};

const EVENTS: &str = "events.jsonl";
const AUDIO: &str = "narration.wav";
const WORDS: &str = "words.json";
const MODEL_CALLS: &str = "gemini.jsonl";
const VIDEO: &str = "video.webm";

pub(crate) fn folder_of(id: &str) -> String {
    format!("recordings/{id}")
}

/// Each file is whole after each write, so a recording that is cut off can still be read.
pub struct RecordingFiles {
    pub id: String,
    folder: PathBuf,
    events: Log,
    audio: Option<WavWriter<BufWriter<File>>>,
    video: Option<File>,
    keyframes: usize,
    pages: Vec<PathBuf>,
}

impl RecordingFiles {
    pub fn add_event(&mut self, event: &Event) -> Result<()> {
        self.events.append(event)
    }

    /// Gives the picture's path in the data folder.
    pub fn add_keyframe(&mut self, jpeg: &[u8]) -> Result<String> {
        self.keyframes += 1;
        let name = format!("keyframe-{}.jpg", self.keyframes);
        fs::write(self.folder.join(&name), jpeg).map_err(files::at(&self.folder))?;
        Ok(format!("{}/{name}", folder_of(&self.id)))
    }

    /// Gives the copy's path in the data folder.
    pub fn add_page(&mut self, copy: &Value) -> Result<String> {
        let name = format!("page-{}.json", self.pages.len() + 1);
        self.pages.push(self.folder.join(&name));
        Log::create(self.folder.join(&name))?.append(copy)?;
        Ok(format!("{}/{name}", folder_of(&self.id)))
    }

    pub fn rewrite_pages(&mut self, change: impl Fn(&mut Value)) -> Result<()> {
        for path in &self.pages {
            let mut copies = Log::read(path)?;
            copies.iter_mut().for_each(&change);
            Log::create(path.clone())?.replace(&copies)?;
        }
        Ok(())
    }

    pub fn add_audio(&mut self, samples: &[i16]) -> Result<()> {
        let path = self.folder.join(AUDIO);
        let mut write = || {
            let spec = WavSpec {
                channels: 1,
                sample_rate: NARRATION_RATE,
                bits_per_sample: 16,
                sample_format: SampleFormat::Int,
            };
            let wav = match &mut self.audio {
                Some(wav) => wav,
                none => none.insert(WavWriter::create(&path, spec)?),
            };
            samples.iter().try_for_each(|sample| wav.write_sample(*sample))?;
            wav.flush()
        };
        write().map_err(|error| files::at(&path)(io::Error::other(error)))
    }

    pub fn add_video(&mut self, chunk: &[u8]) -> Result<()> {
        let path = self.folder.join(VIDEO);
        let video = match &mut self.video {
            Some(video) => video,
            none => none.insert(files::open_to_append(&path)?),
        };
        video.write_all(chunk).map_err(files::at(&path))
    }

    /// Ends the recording, with `events` in place of those that were written.
    pub fn finish(self, events: &[Event]) -> Result<()> {
        self.events.replace(events)
    }
}

impl Store {
    pub async fn begin_recording(&self, name: &str) -> Result<RecordingFiles> {
        let id = new_id();
        let folder = self.home.join(folder_of(&id));
        files::make_private_folder(&folder)?;
        let events = Log::create(folder.join(EVENTS))?;
        let insert = sqlx::query("INSERT INTO recordings (id, name, said, started_at) VALUES ($1, $2, '', $3)");
        insert.bind(&id).bind(name).bind(now()).execute(&self.pool).await?;
        Ok(RecordingFiles { id, folder, events, audio: None, video: None, keyframes: 0, pages: Vec::new() })
    }

    pub async fn set_said(&self, id: &str, said: &str) -> Result<()> {
        sqlx::query("UPDATE recordings SET said = $2 WHERE id = $1").bind(id).bind(said).execute(&self.pool).await?;
        self.share(&folder_of(id), &mut Default::default()).await
    }

    /// Its files are in the data folder afterwards.
    pub async fn recording(&self, id: &str) -> Result<RecordingSummary> {
        self.listed_recording(id).await?;
        self.fetch_folder(&folder_of(id), "").await?;
        self.listed_recording(id).await
    }

    async fn listed_recording(&self, id: &str) -> Result<RecordingSummary> {
        let query = sqlx::query_as("SELECT name, said, started_at FROM recordings WHERE id = $1");
        let row: Option<(String, String, i64)> = query.bind(id).fetch_optional(&self.pool).await?;
        let (name, said, started_at) = row.ok_or_else(|| Error::NoRecording(id.into()))?;
        let existing =
            |file: &str| Some(format!("{}/{file}", folder_of(id))).filter(|path| self.home.join(path).exists());
        Ok(RecordingSummary { id: id.into(), name, said, started_at, audio: existing(AUDIO), video: existing(VIDEO) })
    }

    /// The newest first.
    pub async fn recordings(&self) -> Result<Vec<RecordingSummary>> {
        let ids: Vec<String> =
            sqlx::query_scalar("SELECT id FROM recordings ORDER BY started_at DESC").fetch_all(&self.pool).await?;
        let mut recordings = Vec::new();
        for id in ids {
            recordings.push(self.listed_recording(&id).await?);
        }
        Ok(recordings)
    }

    /// `file` is from a recording's events.
    pub fn page_copy(&self, file: &str) -> Option<Value> {
        Log::read(&self.home.join(file)).ok()?.pop()
    }

    pub fn events_of(&self, recording: &RecordingSummary) -> Result<Vec<Event>> {
        Log::read(&self.file_of(recording, EVENTS))
    }

    fn file_of(&self, recording: &RecordingSummary, name: &str) -> PathBuf {
        self.home.join(folder_of(&recording.id)).join(name)
    }

    pub fn sound_of(&self, recording: &RecordingSummary) -> Result<Vec<i16>> {
        let path = self.file_of(recording, AUDIO);
        let samples = hound::WavReader::open(&path).and_then(|wav| wav.into_samples().collect());
        samples.map_err(|error| files::at(&path)(io::Error::other(error)))
    }

    /// On the clock of the sound file. `None` until it has been transcribed.
    pub fn words_of(&self, recording: &RecordingSummary) -> Result<Option<Vec<Word>>> {
        Ok(Log::read(&self.file_of(recording, WORDS))?.pop())
    }

    pub async fn set_words(&self, recording: &RecordingSummary, words: &[Word]) -> Result<()> {
        Log::create(self.file_of(recording, WORDS))?.replace(&[words])?;
        self.share(&format!("{}/{WORDS}", folder_of(&recording.id)), &mut Default::default()).await
    }

    pub fn log_model_call(&self, recording: &RecordingSummary, call: &Value) -> Result<()> {
        Log::create(self.file_of(recording, MODEL_CALLS))?.append(call)
    }

    pub async fn delete_recording(&self, id: &str) -> Result<()> {
        let recording = self.listed_recording(id).await?;
        if Log::has_writer(&self.file_of(&recording, EVENTS)) {
            return Err(Error::InUse);
        }
        self.unshare(&folder_of(id)).await?;
        files::remove_folder(&self.home.join(folder_of(id)))?;
        sqlx::query("DELETE FROM recordings WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}
