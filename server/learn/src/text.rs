//! Comparing texts loosely, and putting placeholders in place of the values in a text.

use std::cmp::Reverse;

use mynah_model::template;

use crate::vocabulary::english;

/// The longest goal, title, intent or piece of narration that a plan keeps, in characters.
pub const MAX_SENTENCE_CHARS: usize = 300;
/// A value with fewer letters and digits turns up in other texts by chance.
pub const MIN_VALUE_LETTERS: usize = 3;

/// The runs of letters and digits, in lower case.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// As `words`, but a script without spaces gives a word for each character, and so does Korean, whose names take endings.
pub fn spoken_words(text: &str) -> Vec<String> {
    let is_syllable = |c: char| ('가'..='힣').contains(&c);
    let spaced: String = text.chars().flat_map(|c| if is_syllable(c) { vec![' ', c, ' '] } else { vec![c] }).collect();
    mynah_model::split_words(&spaced).into_iter().flat_map(words).collect()
}

/// Text with case, spaces and punctuation taken out.
pub fn letters(text: &str) -> String {
    words(text).concat()
}

/// Whether one of the words of `text` is in `list`.
pub fn has_word(text: &str, list: &[&str]) -> bool {
    words(text).iter().any(|word| list.contains(&word.as_str()))
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn is_stop_word(word: &str) -> bool {
    english::STOP_WORDS.contains(&word)
}

pub fn trim_punctuation(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

/// `text` as a template, with each value replaced by the placeholder that is paired with it.
pub fn with_values(text: &str, pairs: &[(String, String)]) -> String {
    substitute(text, pairs, &template::escape)
}

/// Replaces each value by what is paired with it, longest first. `rest` treats the remainder.
pub fn substitute(text: &str, pairs: &[(String, String)], rest: &impl Fn(&str) -> String) -> String {
    let found = pairs.iter().filter_map(|(value, by)| Some((template::find_whole(text, value)?, value.len(), by)));
    match found.min_by_key(|(_, length, _)| Reverse(*length)) {
        Some((at, length, by)) => {
            substitute(&text[..at], pairs, rest) + by + &substitute(&text[at + length..], pairs, rest)
        }
        None => rest(text),
    }
}

/// Whether `shown` is what was `typed`, but for case, punctuation or the way in which a number is written.
pub fn is_reformatting(typed: &str, shown: &str) -> bool {
    let number = |text: &str| text.replace(|c: char| !c.is_ascii_digit() && c != '.', "").parse::<f64>().ok();
    let is_same_number = typed.parse::<f64>().is_ok() && number(typed) == number(shown);
    !letters(typed).is_empty() && (letters(typed) == letters(shown) || is_same_number)
}
