//! From a demonstration to a stored recording, and to the plan that it shows.
//!
//! `Sessions` opens a browser to teach in, which the app shows through a `Viewport`. A `Recorder` writes down what
//! happens there while `Transcription` turns the narration into words. `Recordings` reads both back.

mod clock;
pub mod correction;
mod hints;
mod recorder;
mod service;
mod session;
mod sessions;
mod timeline;
mod transcription;
mod viewport;

pub use self::{
    clock::on_clock,
    recorder::{Recorder, STRUCTURAL, reference_to, without_passwords},
    service::{NOT_YET_TRANSCRIBED, Recordings, learned},
    session::RecordingSession,
    sessions::{Opening, Sessions},
    transcription::{Transcription, samples_of},
    viewport::Viewport,
};
