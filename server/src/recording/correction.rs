//! A narration as a person corrects it. Words that stay keep their times, and new ones share the times of those they replace.

use mynah_model::{ProblemKind, RecordingSummary, Word, join_words, split_words};
use mynah_store::Store;

use super::recorder::{without_announced_passwords, without_passwords};
use crate::error::Result;

/// Four hours of speech.
const MOST_WORDS: usize = 40_000;
/// How far ahead a word is sought among the old ones. Further off, it is another saying of the same word.
const REACH: usize = 8;

/// What was heard, or else what was written.
pub fn text_of(recording: &RecordingSummary, words: &[Word]) -> String {
    if words.is_empty() { recording.said.clone() } else { join_words(words.iter().map(|word| word.text.as_str())) }
}

/// Stores `text` in the place of what `text_of` gives.
pub async fn correct(store: &Store, recording: RecordingSummary, text: &str) -> Result<(RecordingSummary, Vec<Word>)> {
    let (heard, new) = (store.words_of(&recording)?.unwrap_or_default(), split_words(text));
    if new.len() > MOST_WORDS {
        return Err(ProblemKind::Invalid.because(format!("A narration may have {MOST_WORDS} words. Shorten it.")));
    } else if heard.is_empty() {
        let said = without_announced_passwords(text);
        store.set_said(&recording.id, &said).await?;
        return Ok((RecordingSummary { said, ..recording }, heard));
    }
    let words = without_passwords(retimed(&heard, &new), &[]);
    store.set_words(&recording, &words).await?;
    Ok((recording, words))
}

fn retimed(old: &[Word], new: &[&str]) -> Vec<Word> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (mut words, mut old_at, mut new_at) = (Vec::<Word>::new(), 0, 0);
    while new_at < new.len() {
        let is_same = |(skipped, added): &(usize, usize)| {
            old.get(old_at + skipped)
                .zip(new.get(new_at + added))
                .is_some_and(|(old, new)| letters(&old.text) == letters(new))
        };
        let mut nearest = (0..=2 * REACH).flat_map(|sum| (0..=sum).map(move |skipped| (skipped, sum - skipped)));
        let (skipped, added) = match nearest.find(is_same) {
            Some((0, 0)) => (1, 1),
            Some(gap) => gap,
            None if new.len() - new_at <= REACH => (old.len() - old_at, new.len() - new_at),
            None => (usize::from(old_at < old.len()), 1),
        };
        let replaced = &old[old_at..old_at + skipped];
        let here = old.get(old_at).map_or_else(|| old.last().map_or(0, |last| last.end), |next| next.start);
        let (start, end) = (here, replaced.last().map_or(here, |last| last.end.max(here)));
        let time = |index: usize| start + (end - start) * index as u64 / added as u64;
        let texts = new[new_at..new_at + added].iter().enumerate();
        words.extend(texts.map(|(index, text)| Word {
            text: (*text).into(),
            start: time(index),
            end: time(index + 1),
        }));
        (old_at, new_at) = (old_at + skipped, new_at + added);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrected_words_take_the_times_of_those_that_they_replace() {
        let heard = "add CocoaTap the basket".split(' ').zip(0..);
        let heard: Vec<_> =
            heard.map(|(text, at)| Word { text: text.into(), start: at * 100, end: at * 100 + 100 }).collect();
        let starts = |text| retimed(&heard, &split_words(text)).iter().map(|word| word.start).collect::<Vec<_>>();
        assert_eq!(starts("Add Cocoa to the basket."), [0, 100, 150, 200, 300]);
        assert_eq!(
            [starts("the basket now"), starts("wholly new"), starts("")],
            [vec![200, 300, 400], vec![0, 200], vec![]]
        );
    }
}
