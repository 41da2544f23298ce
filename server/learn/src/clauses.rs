//! The narration in clauses, and what each of them asks for.

use std::{ops::Range, sync::LazyLock};

use mynah_model::Word;
use regex_lite::Regex;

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
    Call(String),
    /// Words that the page must show.
    Expect(String),
    Optional,
    Mistake,
    /// What is done for one row is for all.
    Each,
}

#[derive(Debug)]
pub struct Clause {
    pub text: String,
    /// `None` for narration that was written.
    pub time: Option<Range<u64>>,
    pub cue: Cue,
}

type Reader = fn(String) -> Cue;

static CUES: LazyLock<Vec<(Regex, Reader)>> = LazyLock::new(|| {
    let cues: [(&str, Reader); 8] = [
        (
            r"\b(?:do|repeat) (?:this|that|it|the same|so)(?: thing| again)? (?:for|with|on|to) (?:each|every|all|the (?:rest|others))\b|^(?:\w+ )?for (?:each|every) ",
            |_| Cue::Each,
        ),
        (
            r"\b(?:w?h?oops|(?:ignore|scratch|forget|undo) (?:that|this)\W*$|ignore that|never ?mind|(?:that was|that's) (?:a mistake|wrong))",
            |_| Cue::Mistake,
        ),
        (
            r"\b(?:make sure|check|verify|ensure|should|must)\b.*?\b(?:says?|shows?|reads?|displays?|see)\b (?:that |as )?(.+)",
            Cue::Expect,
        ),
        (r"\b(?:make sure|verify|ensure) (.+)", Cue::Expect),
        (r"\b(?:call|name) (?:this|that)(?: one| value| field| variable)? (?:the |an? |my |our )?(.+)", Cue::Call),
        (
            r"\b(?:changes?|differs?|is different|be different|varies|vary)\b.*\b(?:every|each|from run|next time)|\b(?:this|that|it) (?:varies|is a variable)",
            |_| Cue::Varies,
        ),
        (
            r"^(?:\w+ ){0,2}if\b.*\b(?:appears?|shows? up|pops? up|comes? up|there is|there's|you see|asks)\b|\b(?:is optional|not always there|only sometimes)",
            |_| Cue::Optional,
        ),
        (r"\b(?:going to|want to|need to|let me show|show you|how to|how I|(?:the|this) (?:task|goal))\b", |_| {
            Cue::Goal
        }),
    ];
    cues.into_iter()
        .map(|(pattern, read)| (Regex::new(&format!("(?i){pattern}")).expect("the patterns are fixed"), read))
        .collect()
});

fn cue_of(text: &str) -> Cue {
    let text = text.replace('’', "'");
    let read = |(pattern, read): &(Regex, Reader)| {
        let rest = pattern.captures(&text)?.get(1).map_or("", |rest| rest.as_str());
        Some(read(rest.trim_matches(|c: char| !c.is_alphanumeric()).into()))
    };
    CUES.iter().find_map(read).unwrap_or(Cue::None)
}

type Token<'a> = (&'a str, Option<Range<u64>>);

pub fn of_writing(said: &str) -> Vec<Clause> {
    said.lines().flat_map(|line| split(line.split_whitespace().map(|word| (word, None)))).collect()
}

pub fn of_speech(words: &[Word]) -> Vec<Clause> {
    split(words.iter().map(|word| (word.text.as_str(), Some(word.start..word.end))))
}

fn split<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<Clause> {
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let mut runs: Vec<Vec<Token>> = Vec::new();
    for (word, time) in tokens {
        let goes_on = runs.last().and_then(|run| Some((run, run.last()?))).is_some_and(|(run, (last, before))| {
            let is_pause =
                before.as_ref().zip(time.as_ref()).is_some_and(|(before, now)| now.start > before.end + PAUSE_MS);
            let is_link = |word: &str| ["and", "then", "now", "so", "okay", "next"].contains(&bare(word).as_str());
            // "If it appears, close it" is one thought, and so is "it says, Paid".
            let is_open = run.iter().any(|(word, _)| bare(word) == "if")
                && run.iter().filter(|(word, _)| word.ends_with(',')).count() < 2
                || ["says", "shows", "oops", "this"].contains(&bare(last).as_str()) && last.ends_with(',');
            let is_break = last.ends_with([',', ';']) && !is_open || ["and", "then"].contains(&bare(word).as_str());
            run.iter().all(|(word, _)| is_link(word)) && !is_pause
                || !(is_pause || is_break || last.ends_with(['.', '!', '?']))
        });
        match runs.last_mut().filter(|_| goes_on) {
            Some(run) => run.push((word, time)),
            None => runs.push(vec![(word, time)]),
        }
    }
    let clause = |run: Vec<Token>| {
        let text = run.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" ");
        let ends = run.first().and_then(|(_, time)| time.clone()).zip(run.last().and_then(|(_, time)| time.clone()));
        Clause { cue: cue_of(&text), time: ends.map(|(first, last)| first.start..last.end), text }
    };
    runs.into_iter().map(clause).collect()
}
