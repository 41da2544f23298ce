//! A sentence in words, each with the stem that it is compared by. Text in double quotation marks is one token.

use crate::{
    text::{has_digit, is_stop_word, letters},
    vocabulary::english::sentences::{JOINING, PLURAL_SUFFIX, POLITE_ENDINGS, POLITE_VERBS, YOU},
};

/// Lining a sentence up with a phrase takes time and memory for each pair of their words.
pub const MAX_WORDS: usize = 200;
/// "Is" and "has" are no plurals.
const MIN_STEM_LETTERS: usize = 3;

/// A word of the sentence, or several in quotation marks.
pub struct Token<'a> {
    /// Without the punctuation that follows it.
    pub text: &'a str,
    /// That punctuation.
    pub after: &'a str,
    /// Empty if it was quoted, which makes it a value.
    pub stem: String,
    pub is_quoted: bool,
}

impl Token<'_> {
    pub fn is_one_of(&self, stems: &[&str]) -> bool {
        stems.contains(&self.stem.as_str())
    }
}

pub fn stem(word: &str) -> String {
    let word = letters(word);
    word.strip_suffix(PLURAL_SUFFIX).filter(|rest| rest.len() >= MIN_STEM_LETTERS).map_or(word.clone(), String::from)
}

pub fn is_filler(stem: &str) -> bool {
    !JOINING.contains(&stem) && (is_stop_word(stem) || is_stop_word(&format!("{stem}{PLURAL_SUFFIX}")))
}

pub fn is_number(text: &str) -> bool {
    has_digit(text) && !text.contains(char::is_alphabetic)
}

/// Without the courtesies at its ends.
pub fn tokens(sentence: &str) -> Vec<Token<'_>> {
    let mut all = Vec::new();
    for (index, piece) in sentence.split(['"', '“', '”']).enumerate() {
        if index % 2 == 1 {
            all.push(Token { text: piece, after: "", stem: String::new(), is_quoted: true });
            continue;
        }
        for word in piece.split_whitespace() {
            let (text, after) = word.split_at(word.trim_end_matches([',', '.', ';', ':', '!', '?']).len());
            match all.last_mut() {
                Some(last) if text.is_empty() => last.after = after,
                _ => all.push(Token { text, after, stem: stem(text), is_quoted: false }),
            }
        }
    }
    let ends_politely =
        matches!(all.as_slice(), [.., before, last] if before.after == "," && last.is_one_of(POLITE_ENDINGS));
    if ends_politely {
        all.pop();
    }
    let starts_politely =
        matches!(all.as_slice(), [first, second, ..] if first.is_one_of(POLITE_VERBS) && second.stem == YOU);
    if starts_politely {
        all.drain(..2);
        all.last_mut().into_iter().for_each(|last| last.after = "");
    }
    all
}

/// A value as it was written, with nothing left out of it.
pub fn text_of(value: &[Token]) -> String {
    let words = value
        .iter()
        .enumerate()
        .map(|(index, token)| [token.text, if index + 1 < value.len() { token.after } else { "" }].concat());
    words.collect::<Vec<_>>().join(" ")
}
