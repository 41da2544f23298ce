//! Capturing what the page plays: `capture` gets the sound from the browser, and `mixer` cuts it into files.

mod capture;
mod mixer;

pub use capture::{AudioCapture, SOUND_TIMEOUT};
