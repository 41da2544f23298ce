//! Whether heard words may be a text on the page. A speech model spells a name that it does not know by its sound.
//!
//! Both are reduced to their consonants. The fewer of those there are to agree, the closer the spellings must be.

use crate::{
    text::{is_stop_word, letters, trim_punctuation, words},
    vocabulary::english::sounds,
};

// How alike two spellings must be, from 0 to 1, when the consonants are…
/// …the same, and at least four.
const MIN_LIKENESS_LONG: f64 = 0.3;
/// …the same three, in a word that is longer than a short one.
const MIN_LIKENESS_MEDIUM: f64 = 0.4;
/// …the same three in a short word, or at least five with one that differs.
const MIN_LIKENESS_SHORT: f64 = 0.5;
/// …fewer than that.
const MIN_LIKENESS_FEW: f64 = 0.7;
/// Words of up to this length are easily taken for one another.
const SHORT_WORD_LETTERS: usize = 5;

/// The consonants of a text, with those that are easily confused made one.
fn consonants_of(letters: &str) -> String {
    let letters =
        sounds::SPELLINGS.iter().fold(letters.to_owned(), |text, (written, said)| text.replace(written, said));
    let as_heard = |c: char| sounds::CONFUSED.iter().find(|(said, _)| *said == c).map_or(c, |(_, heard)| *heard);
    let mut consonants: Vec<_> = letters.chars().filter(|c| !sounds::VOWELS.contains(*c)).map(as_heard).collect();
    consonants.dedup();
    consonants.into_iter().collect()
}

/// Both are lower-case letters and digits. Numbers must be the same.
pub fn sounds_like(heard: &str, text: &str) -> bool {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    if heard == text || digits(heard) != digits(text) {
        return heard == text;
    }
    let consonants = consonants_of(text);
    let differences = strsim::levenshtein(&consonants_of(heard), &consonants);
    let likeness = strsim::normalized_levenshtein(heard, text);
    match (consonants.chars().count(), differences) {
        (4.., 0) => likeness >= MIN_LIKENESS_LONG,
        (3, 0) if text.len() > SHORT_WORD_LETTERS => likeness >= MIN_LIKENESS_MEDIUM,
        (3, 0) | (5.., 1) => likeness >= MIN_LIKENESS_SHORT,
        (_, 0 | 1) => likeness >= MIN_LIKENESS_FEW && text.len() >= SHORT_WORD_LETTERS,
        _ => false,
    }
}

/// The part of a page's `text` that sounds like `heard`, as the page spells it.
pub fn spelling_in(text: &str, heard: &str) -> Option<String> {
    let parts: Vec<_> = text.split(' ').collect();
    let runs = (1..=words(heard).len() + 1).flat_map(|count| parts.windows(count)).map(|run| run.join(" "));
    let found = runs
        .filter(|run| !words(run).iter().all(|word| is_stop_word(word)))
        .find(|run| sounds_like(&letters(heard), &letters(run)))?;
    Some(if found == text { found } else { trim_punctuation(&found).into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_by_its_sound_and_a_number_only_exactly() {
        for (heard, text) in
            [("innatek", "initech"), ("roybus", "rooibos"), ("fenwic", "fenwick"), ("so1030", "so1030")]
        {
            assert!(sounds_like(heard, text), "{heard} is {text}");
        }
        for (heard, text) in [("so1031", "so1030"), ("paid", "pat"), ("invoice", "initech"), ("then", "tea"), ("", "a")]
        {
            assert!(!sounds_like(heard, text), "{heard} is not {text}");
        }
    }
}
