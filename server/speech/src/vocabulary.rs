//! Whisper's tokens: pieces of UTF-8, numbered in the order in which byte-pair encoding merges them.

use std::collections::HashMap;

pub struct Vocabulary {
    spellings: HashMap<usize, Vec<u8>>,
    tokens: HashMap<Vec<u8>, usize>,
}

/// The model's file writes each byte that is not printable as a letter from U+0100 on.
fn bytes_of(spelling: &str) -> Vec<u8> {
    let unprintable = || (0..=32).chain(127..=160).chain([173]);
    spelling.chars().filter_map(|c| u8::try_from(c).ok().or_else(|| unprintable().nth(c as usize - 256))).collect()
}

impl Vocabulary {
    pub fn new(listed: HashMap<String, usize>) -> Self {
        let tokens: HashMap<_, _> = listed.into_iter().map(|(spelling, token)| (bytes_of(&spelling), token)).collect();
        Self { spellings: tokens.iter().map(|(bytes, token)| (*token, bytes.clone())).collect(), tokens }
    }

    pub fn spelling(&self, token: usize) -> &[u8] {
        self.spellings.get(&token).map_or(&[], Vec::as_slice)
    }

    /// The tokens of a text that follows a space.
    pub fn encode(&self, text: &str) -> Vec<usize> {
        text.split_whitespace().flat_map(|word| self.encode_word(format!(" {word}").as_bytes())).collect()
    }

    fn encode_word(&self, bytes: &[u8]) -> Vec<usize> {
        let mut cuts: Vec<_> = (0..=bytes.len()).collect();
        let merged = |cuts: &[usize], at: usize| Some((self.tokens.get(&bytes[cuts[at - 1]..cuts[at + 1]])?, at));
        while let Some((_, at)) = (1..cuts.len() - 1).filter_map(|at| merged(&cuts, at)).min() {
            cuts.remove(at);
        }
        cuts.windows(2).filter_map(|ends| self.tokens.get(&bytes[ends[0]..ends[1]]).copied()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_merge_is_made_first() {
        let listed = ["Ġ", "a", "b", "c", "bc", "ab", "Ġa"].into_iter().map(String::from).zip(0..).collect();
        assert_eq!(Vocabulary::new(listed).encode("abc ab"), [6, 4, 0, 5]);
    }
}
