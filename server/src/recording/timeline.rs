//! A recording in time, as a person reviews it: its keyframes, its words and a mark for each gesture, on one clock.

use mynah_model::{
    Cause, ElementSnapshot, Event, EventKind, Mark, NARRATION_RATE, Point, Timeline, VIEWPORT_HEIGHT, VIEWPORT_WIDTH,
    Word, shorten,
};
use mynah_store::Store;

use super::clock::start_of;
use crate::error::Result;

const LONGEST_LABEL: usize = 60;
const BYTES_PER_SAMPLE: u64 = 2;

fn mark_of(event: &Event) -> Option<Mark> {
    let target = event.what.target();
    let verb = match &event.what {
        EventKind::Navigate { cause: Cause::Page, .. } => return None,
        EventKind::Navigate { .. } => "Page",
        EventKind::Input(_) => "Typing",
        EventKind::Key { key, .. } => key,
        EventKind::Choose { .. } => "Choice",
        EventKind::Drag { .. } => "Drag",
        EventKind::Click { .. } => "Click",
        _ => target.map(|_| "Gesture")?,
    };
    let outline = |element: &ElementSnapshot| {
        let view = element.view.unwrap_or(Point { x: VIEWPORT_WIDTH.into(), y: VIEWPORT_HEIGHT.into() });
        let [left, top, width, height] = element.r#box;
        [left / view.x.max(1.0), top / view.y.max(1.0), width / view.x.max(1.0), height / view.y.max(1.0)]
    };
    let label = shorten(&format!("{verb} {}", target.map_or("", |target| &target.fingerprint.name)), LONGEST_LABEL);
    // Where a frame was in the picture is not recorded.
    Some(Mark { at: event.at, label, outline: target.filter(|_| event.frame.is_none()).map(outline) })
}

pub async fn timeline_of(store: &Store, recording: &str) -> Result<Timeline> {
    let recording = store.recording(recording).await?;
    let events = store.events_of(&recording)?;
    let (audio_at, home) = (start_of("audio", &events), store.home());
    let keyframes = events.iter().filter_map(|event| match &event.what {
        EventKind::Keyframe { file } if home.join(file).exists() => Some((event.at, file.clone())),
        _ => None,
    });
    let words = store.words_of(&recording)?.unwrap_or_default().into_iter();
    let bytes = recording.audio.as_ref().and_then(|path| home.join(path).metadata().ok()).map_or(0, |file| file.len());
    let audio_ms = bytes * 1000 / (BYTES_PER_SAMPLE * u64::from(NARRATION_RATE));
    Ok(Timeline {
        duration: events.iter().map(|event| event.at).fold(audio_at + audio_ms, u64::max),
        audio_at,
        video_at: start_of("video", &events),
        keyframes: keyframes.collect(),
        words: words.map(|word| Word { start: audio_at + word.start, end: audio_at + word.end, ..word }).collect(),
        marks: events.iter().filter_map(mark_of).collect(),
        recording,
    })
}
