//! From one piece of sound to its words, by always taking the likeliest token.

use std::{collections::HashMap, fs, ops::Range, path::Path};

use mynah_model::is_word_break;
use safetensors::SafeTensors;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Error, Result,
    mel::spectrogram,
    network::{Network, Shape},
    ops::{Loaded, Tensors},
    timing,
    vocabulary::Vocabulary,
    voice::FRAME,
};

/// As in Whisper itself, a piece is silence if its chance of no speech is above the first, and its words' mean
/// log-likelihood is also below the second.
const NO_SPEECH: f32 = 0.6;
const UNLIKELY: f32 = -1.0;
/// Bengali takes about 30 tokens a second. A model that gives more is repeating itself.
const MOST_TOKENS_A_SECOND: usize = 40;
/// Each takes as long as a token that is heard.
const MOST_HINT_TOKENS: usize = 64;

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
    model: Listed,
}

#[derive(Deserialize)]
struct Listed {
    vocab: HashMap<String, usize>,
}

pub struct Heard {
    /// Each with the frames in which it was said.
    pub words: Vec<(String, Range<usize>)>,
    /// The model had no room for more.
    pub is_cut_off: bool,
}

pub struct Whisper {
    network: Network,
    shape: Shape,
    habits: Habits,
    vocabulary: Vocabulary,
    language: Option<usize>,
}

fn read<T: DeserializeOwned>(path: &Path) -> Loaded<T> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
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
            let vocabulary = Vocabulary::new(read::<Tokenizer>(&folder.join("tokenizer.json"))?.model.vocab);
            Ok(Self {
                network,
                shape,
                habits: read(&folder.join("generation_config.json"))?,
                vocabulary,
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

    /// The tokens that go before a piece, as if the names had just been said.
    fn prompt(&self, hints: &[String]) -> Vec<usize> {
        let mut tokens = Vec::new();
        for (hint, index) in hints.iter().rev().zip(0..) {
            let own = self.vocabulary.encode(&format!("{hint}{}", if index == 0 { '.' } else { ',' }));
            if tokens.len() + own.len() <= MOST_HINT_TOKENS {
                tokens.splice(..0, own);
            }
        }
        let start_of_prompt = self.habits.no_timestamps_token_id - 2;
        (!tokens.is_empty()).then_some(start_of_prompt).into_iter().chain(tokens).collect()
    }

    pub fn transcribe(&mut self, samples: &[f32], hints: &[String]) -> Result<Heard> {
        let (habits, bands, frames) = (&self.habits, self.shape.num_mel_bins, samples.len() / FRAME);
        let mut decoding = self.network.listen(&spectrogram(samples, bands));
        // Whether anyone speaks, and in which language, is told from the sound alone.
        let (scores, _) = self.network.step(&mut decoding, habits.decoder_start_token_id)?;
        let no_speech = log_chance(&scores, habits.no_timestamps_token_id - 1).exp();
        let language = self.language.or_else(|| likeliest(&scores, habits.lang_to_id.values().copied()));
        // A model that hears nobody would read its prompt back.
        let mut opening = if no_speech > NO_SPEECH { Vec::new() } else { self.prompt(hints) };
        opening.extend(
            [&habits.decoder_start_token_id].into_iter().chain(&language).chain(habits.task_to_id.get("transcribe")),
        );
        decoding.rewind();
        opening.iter().try_for_each(|token| self.network.feed(&mut decoding, *token).map(drop))?;

        let room = self.shape.max_target_positions.saturating_sub(opening.len() + 1);
        let most = room.min(8 + frames * MOST_TOKENS_A_SECOND / 50);
        let (mut tokens, mut attention, mut likelihoods) = (Vec::new(), Vec::new(), Vec::new());
        let mut token = habits.no_timestamps_token_id;
        while token != habits.eos_token_id && tokens.len() < most {
            let (mut scores, looks) = self.network.step(&mut decoding, token)?;
            habits.suppress_tokens.iter().for_each(|banned| _ = scores.get_mut(*banned).map(|score| *score = f32::MIN));
            token = likeliest(&scores, 0..=habits.eos_token_id).unwrap_or(habits.eos_token_id);
            likelihoods.push(log_chance(&scores, token));
            let heads =
                habits.alignment_heads.iter().filter_map(|(layer, head)| looks.get(*layer)?.get(*head)?.get(..frames));
            attention.push(heads.map(<[f32]>::to_vec).collect());
            tokens.push(token);
            // One more turn of a loop, and all after its first turn is dropped.
            if let Some(length) = looping_part(&tokens) {
                tokens.truncate(tokens.len() - length);
                attention.truncate(tokens.len());
                likelihoods.truncate(tokens.len());
                break;
            }
        }
        if no_speech > NO_SPEECH && likelihoods.iter().sum::<f32>() / (tokens.len() as f32) < UNLIKELY {
            return Ok(Heard { words: Vec::new(), is_cut_off: false });
        }
        let words = self.words(&tokens, &timing::starts(&attention, frames), frames);
        // A short piece is too little to fix the language on.
        self.language = self.language.or(language.filter(|_| words.len() > 8));
        Ok(Heard { words, is_cut_off: tokens.len() == room })
    }

    fn words(&self, tokens: &[usize], starts: &[usize], frames: usize) -> Vec<(String, Range<usize>)> {
        let mut words: Vec<(Vec<u8>, Range<usize>)> = Vec::new();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| **token < self.habits.eos_token_id) {
            let bytes = self.vocabulary.spelling(*token).to_vec();
            let rest = tokens[index..].iter().flat_map(|token| self.vocabulary.spelling(*token)).take(4);
            // A character may be spread over several tokens, so the next one is read ahead.
            let next = String::from_utf8_lossy(&rest.copied().collect::<Vec<_>>()).chars().next().unwrap_or(' ');
            let is_break =
                |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.ends_with(|last| is_word_break(last, next)));
            let end = starts.get(index + 1).copied().unwrap_or(frames);
            match words.last_mut().filter(|(word, _)| !bytes.starts_with(b" ") && !is_break(word)) {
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
