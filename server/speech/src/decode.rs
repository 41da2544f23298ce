//! From one piece of sound to its words, by always taking the likeliest token.

use std::{collections::HashMap, fs, ops::Range, path::Path};

use safetensors::SafeTensors;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Error, Result,
    mel::spectrogram,
    network::{Network, Shape},
    ops::{Loaded, Tensors},
    timing,
    voice::FRAME,
};

/// Above this chance that there is no speech, or below this mean log-likelihood, the words are not believed.
const NO_SPEECH: f32 = 0.5;
const UNLIKELY: f32 = -1.1;
/// Nobody says more tokens a second than this. A model that does is repeating itself.
const MOST_TOKENS_A_SECOND: usize = 9;

#[derive(Deserialize)]
struct Habits {
    alignment_heads: Vec<(usize, usize)>,
    suppress_tokens: Vec<usize>,
    decoder_start_token_id: usize,
    eos_token_id: usize,
    no_timestamps_token_id: usize,
    #[serde(default)]
    lang_to_id: HashMap<String, usize>,
    #[serde(default)]
    task_to_id: HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, usize>,
}

pub struct Whisper {
    network: Network,
    shape: Shape,
    habits: Habits,
    spellings: HashMap<usize, String>,
    language: Option<usize>,
}

fn read<T: DeserializeOwned>(path: &Path) -> Loaded<T> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

/// The vocabulary writes each byte that is not printable as a letter from U+0100 on.
fn bytes_of(spelling: &str) -> impl Iterator<Item = u8> {
    let unprintable = || (0..=32).chain(127..=160).chain([173]);
    spelling.chars().filter_map(move |c| u8::try_from(c).ok().or_else(|| unprintable().nth(c as usize - 256)))
}

fn log_chance(scores: &[f32], token: usize) -> f32 {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.get(token).unwrap_or(&f32::MIN) - top - scores.iter().map(|score| (score - top).exp()).sum::<f32>().ln()
}

fn likeliest(scores: &[f32], among: impl Iterator<Item = usize>) -> Option<usize> {
    among.filter(|token| *token < scores.len()).max_by(|a, b| scores[*a].total_cmp(&scores[*b]))
}

impl Whisper {
    pub fn load(folder: &Path, language: Option<&str>) -> Result<Self> {
        let loading = || -> Loaded<Self> {
            let shape = read(&folder.join("config.json"))?;
            let bytes = fs::read(folder.join("model.safetensors"))?;
            let network = Network::load(&shape, &Tensors::new(&SafeTensors::deserialize(&bytes)?))?;
            let vocabulary = read::<Tokenizer>(&folder.join("tokenizer.json"))?.model.vocab;
            let spellings = vocabulary.into_iter().map(|(spelling, token)| (token, spelling)).collect();
            Ok(Self {
                network,
                shape,
                habits: read(&folder.join("generation_config.json"))?,
                spellings,
                language: None,
            })
        };
        let whisper =
            loading().map_err(|error| Error::Unreadable { folder: folder.into(), reason: error.to_string() })?;
        let token = |code: &str| {
            whisper.habits.lang_to_id.get(&format!("<|{code}|>")).copied().ok_or_else(|| Error::Language(code.into()))
        };
        Ok(Self { language: language.map(token).transpose()?, ..whisper })
    }

    /// Each word, with the frames in which it was said.
    pub fn transcribe(&mut self, samples: &[f32]) -> Result<Vec<(String, Range<usize>)>> {
        let (habits, bands, frames) = (&self.habits, self.shape.num_mel_bins, samples.len() / FRAME);
        let mut decoding = self.network.listen(&spectrogram(samples, bands));
        let (scores, _) = self.network.step(&mut decoding, habits.decoder_start_token_id)?;
        if log_chance(&scores, habits.no_timestamps_token_id - 1).exp() > NO_SPEECH {
            return Ok(Vec::new());
        }
        let language = self.language.or_else(|| likeliest(&scores, habits.lang_to_id.values().copied()));
        for token in language.iter().chain(habits.task_to_id.get("transcribe")) {
            self.network.step(&mut decoding, *token)?;
        }

        let most = (8 + frames * MOST_TOKENS_A_SECOND / 50).min(self.shape.max_target_positions - 4);
        let (mut tokens, mut attention, mut likelihood) = (Vec::new(), Vec::new(), 0.0);
        let mut token = habits.no_timestamps_token_id;
        while token != habits.eos_token_id && tokens.len() < most {
            let (mut scores, looks) = self.network.step(&mut decoding, token)?;
            habits.suppress_tokens.iter().for_each(|banned| _ = scores.get_mut(*banned).map(|score| *score = f32::MIN));
            token = likeliest(&scores, 0..=habits.eos_token_id).unwrap_or(habits.eos_token_id);
            likelihood += log_chance(&scores, token);
            let heads =
                habits.alignment_heads.iter().filter_map(|(layer, head)| looks.get(*layer)?.get(*head)?.get(..frames));
            attention.push(heads.map(<[f32]>::to_vec).collect());
            tokens.push(token);
            // One more turn of a loop, and all after its first turn is dropped.
            if let Some(length) = looping_part(&tokens) {
                tokens.truncate(tokens.len() - length);
                attention.truncate(tokens.len());
                break;
            }
        }
        if likelihood / (tokens.len() as f32) < UNLIKELY {
            return Ok(Vec::new());
        }
        let words = self.words(&tokens, &timing::starts(&attention, frames), frames);
        // A short piece is too little to fix the language on.
        self.language = self.language.or(language.filter(|_| words.len() > 8));
        Ok(words)
    }

    fn words(&self, tokens: &[usize], starts: &[usize], frames: usize) -> Vec<(String, Range<usize>)> {
        let mut words: Vec<(Vec<u8>, Range<usize>)> = Vec::new();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| **token < self.habits.eos_token_id) {
            let bytes: Vec<_> = self.spellings.get(token).into_iter().flat_map(|spelling| bytes_of(spelling)).collect();
            let end = starts.get(index + 1).copied().unwrap_or(frames);
            match words.last_mut().filter(|_| !bytes.starts_with(b" ")) {
                Some((word, span)) => {
                    // A full stop takes up the pause after its word.
                    span.end = if bytes.iter().all(u8::is_ascii_punctuation) { span.end } else { end };
                    word.extend(bytes);
                }
                None => words.push((bytes, starts[index]..end)),
            }
        }
        let words = words.into_iter().map(|(bytes, span)| (String::from_utf8_lossy(&bytes).trim().to_owned(), span));
        words.filter(|(text, _)| text.contains(char::is_alphanumeric)).collect()
    }
}

/// If the tokens end in one run said five times over: the length of all but its first saying.
fn looping_part(tokens: &[usize]) -> Option<usize> {
    let repeats = |period: &usize| {
        let tail = &tokens[tokens.len() - 5 * period..];
        tail[*period..] == tail[..4 * period]
    };
    (2..=tokens.len() / 5).find(repeats).map(|period| 4 * period)
}
