//! The recording so far, on one clock, in memory and on disk.

use std::{collections::HashSet, time::Instant};

use mynah_changes::{Logger, Redactor};
use mynah_model::{Event, EventKind, FrameRef, NARRATION_RATE, Plan, Pointing, ProblemKind, Remark, Word};
use mynah_store::RecordingFiles;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, watch};

use super::secrets::{Secrets, without_passwords};
use crate::error::Result;

pub struct Journal {
    began: Instant,
    state: Mutex<State>,
    /// The tab in which something last happened. It is sent anew with each such event.
    pub activity: watch::Sender<usize>,
}

struct State {
    /// `None` once the recording has ended.
    files: Option<RecordingFiles>,
    sound: Option<mpsc::UnboundedSender<Vec<i16>>>,
    held_sound: Option<Vec<i16>>,
    events: Vec<Event>,
    secrets: Secrets,
    /// They hold secrets and tokens, so they stay in memory until the end.
    requests: Logger,
    media: HashSet<&'static str>,
    /// The first write that failed.
    write_error: Option<String>,
}

impl State {
    fn write<T>(&mut self, write: impl FnOnce(&mut RecordingFiles) -> mynah_store::Result<T>) -> Option<T> {
        write(self.files.as_mut()?).map_err(|error| self.write_error.get_or_insert(error.to_string())).ok()
    }

    fn push(&mut self, event: Event) {
        let event = self.secrets.scrub(event);
        self.write(|files| files.add_event(&event));
        self.events.push(event);
    }
}

impl Journal {
    pub fn new(files: RecordingFiles, sound: mpsc::UnboundedSender<Vec<i16>>) -> Self {
        let state = State {
            files: Some(files),
            sound: Some(sound),
            held_sound: None,
            events: Vec::new(),
            secrets: Secrets::default(),
            requests: Logger::default(),
            media: HashSet::new(),
            write_error: None,
        };
        Self { began: Instant::now(), state: Mutex::new(state), activity: watch::Sender::new(0) }
    }

    pub fn is_full(&self) -> bool {
        self.began.elapsed().as_secs() > mynah_model::LONGEST_RECORDING_HOURS * 3600
    }

    fn now(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }

    pub fn add(&self, tab: usize, frame: Option<FrameRef>, what: EventKind) {
        let is_background = matches!(what, EventKind::Request { .. } | EventKind::TabClosed | EventKind::Browser(_));
        self.state.lock().push(Event { at: self.now(), tab, frame, what });
        if !is_background {
            self.activity.send_replace(tab);
        }
    }

    /// `note` also gets the time.
    pub fn log_requests(&self, note: impl FnOnce(&mut Logger, u64)) {
        note(&mut self.state.lock().requests, self.now());
    }

    /// The number that stands for a password in the recording. `field` tells the fields apart.
    pub fn number_secret(&self, field: String, value: &str) -> usize {
        self.state.lock().secrets.number(field, value)
    }

    pub fn secrets(&self) -> Vec<String> {
        self.state.lock().secrets.values().cloned().collect()
    }

    pub fn add_keyframe(&self, tab: usize, jpeg: &[u8]) {
        let mut state = self.state.lock();
        if let Some(file) = state.write(|files| files.add_keyframe(jpeg)) {
            state.push(Event { at: self.now(), tab, frame: None, what: EventKind::Keyframe { file } });
        }
    }

    pub fn add_page(&self, tab: usize, frame: Option<FrameRef>, json: &str) {
        let mut copy: Value = serde_json::from_str(json).unwrap_or_default();
        let mut state = self.state.lock();
        state.secrets.scrub_json(&mut copy);
        let file = if copy.is_null() { None } else { state.write(|files| files.add_page(&copy)) };
        state.push(Event { at: self.now(), tab, frame, what: EventKind::Page { file } });
    }

    /// Notes that a medium began `ago_ms` ago, unless that is known.
    pub fn begin_medium(&self, kind: &'static str, ago_ms: u64) {
        let mut state = self.state.lock();
        if state.media.insert(kind) {
            let what = EventKind::MediaStarted { kind: kind.into() };
            state.push(Event { at: self.now().saturating_sub(ago_ms), tab: 0, frame: None, what });
        }
    }

    pub fn add_audio(&self, samples: Vec<i16>) {
        self.begin_medium("audio", samples.len() as u64 * 1000 / u64::from(NARRATION_RATE));
        let mut state = self.state.lock();
        state.write(|files| files.add_audio(&samples));
        state.sound.as_ref().map(|sound| sound.send(samples));
    }

    /// Sound that began with the recording. It is transcribed at the end, when all that was clicked and typed can serve as hints.
    pub fn add_audio_file(&self, samples: Vec<i16>) {
        self.begin_medium("audio", u64::MAX);
        let mut state = self.state.lock();
        state.write(|files| files.add_audio(&samples));
        state.held_sound = Some(samples);
    }

    /// An empty chunk marks the moment at which the video starts.
    pub fn add_video(&self, chunk: &[u8]) {
        self.begin_medium("video", 0);
        if !chunk.is_empty() {
            self.state.lock().write(|files| files.add_video(chunk));
        }
    }

    pub fn scrub_words(&self, words: Vec<Word>) -> Vec<Word> {
        without_passwords(words, &self.secrets())
    }

    pub fn hints(&self) -> Vec<String> {
        let state = self.state.lock();
        let is_safe = |hint: &String| state.secrets.values().all(|secret| !hint.contains(secret));
        crate::recording::hints::hints_in(&state.events).into_iter().filter(is_safe).collect()
    }

    pub fn mark(&self) -> usize {
        self.state.lock().events.len()
    }

    pub fn forget_since(&self, mark: usize) {
        let state = &mut *self.state.lock();
        state.events.get(mark).map(|first| first.at).into_iter().for_each(|at| state.requests.forget_after(at));
        state.events.truncate(mark);
    }

    pub fn write_error(&self) -> Option<String> {
        self.state.lock().write_error.clone()
    }

    /// Those that were begun by pointing, and not ended.
    pub fn open_loops(&self) -> usize {
        self.state.lock().events.iter().fold(0, |open, event| match &event.what {
            EventKind::Pointed { pointing: Pointing::Each, listing: Some(_), .. } => open + 1,
            EventKind::Remark(Remark::EndLoop) => open.saturating_sub(1),
            _ => open,
        })
    }

    /// The plan as far as it goes.
    pub fn draft(&self) -> Plan {
        let events = self.state.lock().events.clone();
        mynah_learn::learn("", &events, "", &[])
    }

    /// A page may show a password before it is typed, so all is scrubbed once more at the end.
    pub fn finish(&self, said: &str) -> Result<String> {
        let mut state = self.state.lock();
        let mut files =
            state.files.take().ok_or_else(|| ProblemKind::Conflict.because("This recording has ended already."))?;
        if let (Some(sound), Some(samples)) = (state.sound.take(), state.held_sound.take()) {
            sound.send(samples).ok();
        }
        let mut events: Vec<_> =
            std::mem::take(&mut state.events).into_iter().map(|event| state.secrets.scrub(event)).collect();
        let redactor =
            Redactor::new(state.secrets.values().cloned().collect(), events.iter().flat_map(entered_in).collect());
        let log = std::mem::take(&mut state.requests).finish(&redactor, std::iter::empty());
        // The last of the sound is transcribed after this, with its hints.
        state.events.clone_from(&events);
        let at = events.last().map_or(0, |last| last.at);
        events.push(Event { at, tab: 0, frame: None, what: EventKind::Requests(Box::new(log)) });
        if state.secrets.values().next().is_some() {
            files.rewrite_pages(|copy| state.secrets.scrub_json(copy))?;
        }
        files.finish(&events)?;
        Ok(state.secrets.scrub_speech(said))
    }
}

/// What the person typed, chose or attached, passwords aside.
fn entered_in(event: &Event) -> Vec<String> {
    match &event.what {
        EventKind::Input(input) => vec![input.value.clone()],
        EventKind::Choose { labels: texts, .. } | EventKind::Upload { paths: texts, .. } => texts.clone(),
        EventKind::Dialog(dialog) => dialog.text.iter().cloned().collect(),
        _ => Vec::new(),
    }
}
