//! Speech to timed words, with Whisper on this machine. Samples are mono, at `NARRATION_RATE`.

mod decode;
mod mel;
mod network;
mod ops;
mod timing;
mod vocabulary;
mod voice;
mod weights;

use std::path::{Path, PathBuf};

use mynah_model::{NARRATION_RATE, Word};

use crate::{decode::Whisper, voice::FRAME};
pub use crate::{voice::has_voice, weights::Weights};

const SECOND: usize = NARRATION_RATE as usize;
/// Whisper takes as long over a short piece as over 30 seconds, so pieces are made long.
const SHORTEST_PIECE: usize = 14 * SECOND;
const LONGEST_PIECE: usize = 28 * SECOND;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "The speech model could not be downloaded from {url}: {reason}. Try again, or set MYNAH_SPEECH_MODEL to a folder that has it."
    )]
    Download { url: String, reason: String },
    #[error("The speech model in {folder} cannot be read: {reason}. It needs {files}.", files = weights::FILES.join(", "))]
    Unreadable { folder: PathBuf, reason: String },
    #[error("The speech model has no language “{0}”. Set MYNAH_SPEECH_LANGUAGE to a code such as en, or unset it.")]
    Language(String),
    #[error("The speech model cannot take token {token} at place {place}. Check MYNAH_SPEECH_MODEL.")]
    Token { token: usize, place: usize },
}

/// Gives the names that the speech is likely to have, as far as they are known by now. The likeliest come last.
pub type Hints = Box<dyn Fn() -> Vec<String> + Send>;

/// Takes speech as it comes, and transcribes a piece whenever there is one.
pub struct Transcriber {
    whisper: Whisper,
    hints: Hints,
    pending: Vec<f32>,
    /// How many samples came before `pending`.
    done: usize,
    words: Vec<Word>,
}

impl Transcriber {
    /// Without a `language`, it is told from the speech.
    pub fn load(folder: &Path, language: Option<&str>, hints: Hints) -> Result<Self> {
        Ok(Self { whisper: Whisper::load(folder, language)?, hints, pending: Vec::new(), done: 0, words: Vec::new() })
    }

    pub fn hear(&mut self, samples: &[i16]) -> Result<()> {
        self.pending.extend(samples.iter().map(|sample| f32::from(*sample) / 32768.0));
        while self.pending.len() >= SHORTEST_PIECE {
            let window = &self.pending[..self.pending.len().min(LONGEST_PIECE)];
            match voice::last_pause(window).filter(|pause| *pause > SHORTEST_PIECE / 2) {
                Some(pause) => self.transcribe(pause)?,
                None if window.len() == LONGEST_PIECE => self.transcribe(voice::quietest(window, SHORTEST_PIECE))?,
                None => break,
            }
        }
        Ok(())
    }

    /// Every word, with times in milliseconds from the first sample.
    pub fn finish(mut self) -> Result<Vec<Word>> {
        self.transcribe(self.pending.len())?;
        Ok(self.words)
    }

    fn transcribe(&mut self, length: usize) -> Result<()> {
        let piece = &self.pending[..length];
        let spans = voice::spans(piece);
        if let Some((first, last)) = spans.first().zip(spans.last()) {
            // Whisper invents words in long silences, so it hears the voiced spans close together.
            let (mut packed, mut origins) = (Vec::new(), Vec::new());
            for frame in first.start.saturating_sub(voice::MARGIN)..(last.end + voice::MARGIN).min(piece.len() / FRAME)
            {
                if spans.iter().any(|span| frame + voice::MARGIN >= span.start && frame < span.end + voice::MARGIN) {
                    packed.extend_from_slice(&piece[frame * FRAME..][..FRAME]);
                    origins.push(frame);
                }
            }
            let milliseconds = |frame: usize| ((self.done + frame * FRAME) * 1000 / SECOND) as u64;
            let heard = self.whisper.transcribe(&packed, &(self.hints)())?;
            // Some scripts take several tokens a letter, and a long piece of them is more than the model can write.
            if heard.is_cut_off && length > SHORTEST_PIECE / 2 {
                let cut = voice::quietest(&piece[..2 * length / 3], length / 3);
                return self.transcribe(cut).and_then(|()| self.transcribe(length - cut));
            }
            for (text, frames) in heard.words {
                let origin = |frame: usize| origins[frame.min(origins.len() - 1)];
                let frames = timing::within_voice(origin(frames.start)..origin(frames.end), &spans);
                self.words.push(Word { text, start: milliseconds(frames.start), end: milliseconds(frames.end) });
            }
        }
        self.pending.drain(..length);
        self.done += length;
        Ok(())
    }
}
