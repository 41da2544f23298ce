//! The narration in clauses, and what each of them asks for.
//!
//! A clause ends at punctuation, at a pause, or before "and" or "then". Its cue is the first pattern that it fits.

use std::{ops::Range, sync::LazyLock};

use mynah_model::{Word, join_words, split_words};
use regex_lite::Regex;

use crate::{
    text::trim_punctuation,
    vocabulary::english::{self, cues},
};

/// A longer silence ends a clause, whatever its punctuation.
const PAUSE_MS: u64 = 700;

#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    /// It only says what is being done.
    None,
    Goal,
    /// What was just acted on differs from run to run.
    Varies,
    /// A name for the variable.
    Name(String),
    /// Words that the page must show.
    Expect(String),
    Optional,
    Mistake,
    /// What is done for one row is for all.
    Each,
    /// It is done for each line of a record.
    Lines,
    /// A row that lacks what is clicked is skipped.
    SkipItem,
}

#[derive(Debug)]
pub struct Clause {
    pub text: String,
    /// `None` for narration that was written.
    pub time: Option<Range<u64>>,
    pub cue: Cue,
}

impl Clause {
    /// A note for the plan's reader, since nothing that was asked for is dropped in silence.
    pub fn ignored_because(&self, reason: &str) -> String {
        format!("“{}” changed nothing: {reason}.", self.text.trim_end_matches([',', '.']))
    }
}

/// Makes a cue of what its pattern captured.
type CueReader = fn(String) -> Cue;

static CUES: LazyLock<Vec<(Regex, CueReader)>> = LazyLock::new(|| {
    let cues: [(&str, CueReader); _] = [
        (cues::EACH_PATTERN, |_| Cue::Each),
        (cues::SKIP_ITEM_PATTERN, |_| Cue::SkipItem),
        (cues::MISTAKE_PATTERN, |_| Cue::Mistake),
        (cues::EXPECT_TEXT_PATTERN, Cue::Expect),
        (cues::EXPECT_PATTERN, Cue::Expect),
        (cues::NAME_PATTERN, Cue::Name),
        (cues::VARIES_PATTERN, |_| Cue::Varies),
        (cues::ALTERNATIVE_PATTERN, |_| Cue::None),
        (cues::OPTIONAL_PATTERN, |_| Cue::Optional),
        (cues::GOAL_PATTERN, |_| Cue::Goal),
    ];
    cues.into_iter()
        .map(|(pattern, read)| (Regex::new(&format!("(?i){pattern}")).expect("the patterns are fixed"), read))
        .collect()
});

fn cue_of(text: &str) -> Cue {
    let text = text.replace('’', "'");
    let read = |(pattern, read): &(Regex, CueReader)| {
        let rest = pattern.captures(&text)?.get(1).map_or("", |rest| rest.as_str());
        Some(read(trim_punctuation(rest).into()))
    };
    CUES.iter().find_map(read).unwrap_or(Cue::None)
}

/// A word, with its time if it was heard.
type Token<'a> = (&'a str, Option<Range<u64>>);

pub fn of_writing(said: &str) -> Vec<Clause> {
    said.lines().flat_map(|line| split(split_words(line).into_iter().map(|word| (word, None)))).collect()
}

pub fn of_speech(words: &[Word]) -> Vec<Clause> {
    split(words.iter().map(|word| (word.text.as_str(), Some(word.start..word.end))))
}

fn split<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<Clause> {
    let mut runs: Vec<Vec<Token>> = Vec::new();
    for token in tokens {
        match runs.last_mut().filter(|run| goes_on(run, &token)) {
            Some(run) => run.push(token),
            None => runs.push(vec![token]),
        }
    }
    let clause = |run: Vec<Token>| {
        let text = join_words(run.iter().map(|(word, _)| *word));
        let ends = run.first().and_then(|(_, time)| time.clone()).zip(run.last().and_then(|(_, time)| time.clone()));
        Clause { cue: cue_of(&text), time: ends.map(|(first, last)| first.start..last.end), text }
    };
    runs.into_iter().map(clause).collect()
}

/// Whether a word belongs to the clause that has the words of `run` so far.
fn goes_on(run: &[Token], (word, time): &Token) -> bool {
    let Some((last, last_time)) = run.last() else { return false };
    let is_one_of = |list: &[&str], word: &str| list.contains(&trim_punctuation(word).to_lowercase().as_str());
    let is_pause = last_time.as_ref().zip(time.as_ref()).is_some_and(|(last, next)| next.start > last.end + PAUSE_MS);
    let has_only_links = run.iter().all(|(word, _)| is_one_of(english::CLAUSE_LINKS, word));
    // "If it appears, close it" is one thought, and so is "it says, Paid".
    let commas = run.iter().filter(|(word, _)| word.ends_with(',')).count();
    let is_in_condition = commas <= 1 && run.iter().any(|(word, _)| is_one_of(&[english::CONDITION], word));
    let is_inner_comma = last.ends_with(',') && is_one_of(english::BEFORE_INNER_COMMA, last);
    let ends_at_comma = last.ends_with([',', ';', '，', '、', '；']) && !is_in_condition && !is_inner_comma;
    let has_ended = ends_at_comma
        || last.ends_with(['.', '!', '?', '。', '！', '？', '।'])
        || is_one_of(english::CLAUSE_STARTS, word);
    !is_pause && (has_only_links || !has_ended)
}
