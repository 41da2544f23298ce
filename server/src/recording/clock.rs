//! A recording's clock. Its sound and its video each begin at some time on it, which an event tells.

use mynah_model::{Event, EventKind, Word};

/// When the `audio` or the `video` began, on the recording's clock.
pub fn start_of(medium: &str, events: &[Event]) -> u64 {
    let is_start = |event: &&Event| matches!(&event.what, EventKind::MediaStarted { kind } if kind == medium);
    events.iter().find(is_start).map_or(0, |event| event.at)
}

/// `words` are on the clock of the sound file.
pub fn on_clock(events: &[Event], words: &[Word]) -> Vec<Word> {
    let began = start_of("audio", events);
    words
        .iter()
        .map(|word| Word { text: word.text.clone(), start: began + word.start, end: began + word.end })
        .collect()
}
