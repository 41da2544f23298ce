//! Which of the page's texts the narration mentions. Written words must match but for case and punctuation, and words
//! that were heard may also match by their sound.

use std::ops::Range;

use mynah_model::{Word, join_words, shorten};

use super::phonetics::sounds_like;
use crate::{
    text::{MAX_SENTENCE_CHARS, is_stop_word, spoken_words as words},
    vocabulary::english,
};

const QUOTATION_MARKS: [(char, char); 4] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];
/// A speech model may break an unknown name into this many more words.
const MAX_EXTRA_HEARD_WORDS: usize = 2;
/// A value follows what it is called within this many words, as in "the phone is now 555-0142".
const NAME_DISTANCE: usize = 3;
/// A longer text is no name, and is not sought by its sound.
const MAX_NAME_LETTERS: usize = 40;

pub struct Narration {
    text: String,
    words: Vec<String>,
    /// The words from here on were heard, and may be spelled by their sound.
    heard_from: usize,
    /// Texts that count as named, though they were only referred to, as by "this changes every time".
    pub implied: Vec<String>,
}

impl Narration {
    pub fn new(said: &str, heard: &[Word]) -> Self {
        let text = format!("{} {}", said.trim(), join_words(heard.iter().map(|word| word.text.as_str())));
        Self { words: words(&text), text: text.trim().into(), heard_from: words(said).len(), implied: Vec::new() }
    }

    pub fn goal(&self) -> String {
        shorten(&self.text, MAX_SENTENCE_CHARS)
    }

    /// Whether `text` is singled out, which says more than that its words occur.
    pub fn quotes(&self, text: &str) -> bool {
        let is_between = |(open, close): &(char, char)| self.text.contains(&format!("{open}{text}{close}"));
        self.implied.iter().any(|named| named == text) || !text.is_empty() && QUOTATION_MARKS.iter().any(is_between)
    }

    pub fn names(&self, text: &str) -> bool {
        self.quotes(text) || self.find(text).is_some()
    }

    /// Whether it has these words, in any case.
    pub fn says(&self, phrase: &str) -> bool {
        let wanted = words(phrase);
        self.words.windows(wanted.len().max(1)).any(|run| run == wanted)
    }

    pub fn has_verbatim(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    /// Whether it names `text` as one thing among others. A word of the page that it writes in lower case, as in "the
    /// issues of" or "and deploy", is a common noun or a verb.
    pub fn names_thing(&self, text: &str) -> bool {
        let is_common = |place: Range<usize>| {
            let shows_case = place.start < self.heard_from && self.text != self.text.to_lowercase();
            let before = place.start.checked_sub(1).map_or("", |at| self.words[at].as_str());
            let is_lone_word = place.len() == 1 && !self.has_verbatim(text) && self.noun_for(text).is_none();
            shows_case
                && is_lone_word
                && (english::BEFORE_VERB.contains(&before) || before == english::DEFINITE_ARTICLE)
        };
        self.quotes(text) || self.names(text) && !self.find(text).is_some_and(is_common)
    }

    /// Whether it writes a title in lower case after "the", as people do for a part of a site: "the user accounts".
    pub fn has_as_heading(&self, text: &str) -> bool {
        let phrase = format!("{} {}", english::DEFINITE_ARTICLE, text.to_lowercase());
        let shows_case = self.heard_from == self.words.len() && self.text != self.text.to_lowercase();
        shows_case && !self.has_verbatim(text) && self.text.contains(&phrase) && self.noun_for(text).is_none()
    }

    /// Whether it speaks of a thing by its place at the head of a list, as "the top one" does.
    pub fn means_first(&self) -> bool {
        self.means(english::FIRST)
    }

    pub fn means_last(&self) -> bool {
        self.means(english::LAST)
    }

    fn means(&self, places: &[&str]) -> bool {
        self.words.windows(3).any(|run| {
            run[0] == english::DEFINITE_ARTICLE
                && places.contains(&run[1].as_str())
                && !english::NOT_LIST_ITEMS.contains(&run[2].as_str())
        })
    }

    /// What sort of thing `text` was said to be: "order" in "approve order SO-12", "folder" in "the budget folder".
    pub fn noun_for(&self, text: &str) -> Option<&str> {
        let place = self.find(text)?;
        // The very first word is a verb.
        let is_linked = place.start > 3
            && english::NOUN_LINKS.contains(&self.words[place.start - 1].as_str())
            && self.words[place.start - 3] == english::DEFINITE_ARTICLE;
        let link = usize::from(is_linked);
        let before = (place.start > 1).then(|| &self.words[place.start - 1 - link]);
        let is_in_phrase =
            |word: &&String| self.text.to_lowercase().contains(&format!("{} {word}", self.words[place.end - 1]));
        let after = self
            .words
            .get(place.end)
            .filter(is_in_phrase)
            .filter(|_| before.is_some_and(|word| word == english::DEFINITE_ARTICLE));
        // A word that never occurs in lower case is a name.
        // So is the first word of a later clause.
        let starts_clause = |word: &&String| {
            let joined =
                english::CLAUSE_STARTS.iter().map(|start| format!(" {start} {word} ")).chain([format!(", {word} ")]);
            joined.into_iter().any(|phrase| self.text.contains(&phrase))
        };
        let before = before.filter(|word| !starts_clause(word));
        let is_noun = |word: &&str| self.may_be_noun(word);
        [before, after].into_iter().flatten().map(String::as_str).find(is_noun)
    }

    /// What a value that was typed is called, as "phone" in "her phone is 555-0142".
    pub fn name_for(&self, value: &str) -> Option<&str> {
        let before = self.words[..self.find(value)?.start].iter().skip(1).rev().take(NAME_DISTANCE);
        let is_noun = |word: &&String| self.may_be_noun(word);
        before.into_iter().find(is_noun).map(String::as_str).or_else(|| self.noun_for(value))
    }

    fn may_be_noun(&self, word: &str) -> bool {
        let is_whole = word.is_ascii() || word.chars().count() > 1;
        is_whole && !is_stop_word(word) && word.chars().all(char::is_alphabetic) && self.text.contains(word)
    }

    /// The place of `text` among the words.
    fn find(&self, text: &str) -> Option<Range<usize>> {
        let wanted = words(text);
        // One character of a script without spaces is in many a word.
        let is_lone_character =
            text.chars().count() == 1 && !text.is_ascii() && text.to_uppercase() == text.to_lowercase();
        if is_lone_character || wanted.iter().all(|word| is_stop_word(word)) {
            return None;
        }
        let start = self.words.windows(wanted.len()).position(|window| window == wanted);
        let start = start.or_else(|| self.find_counted(&wanted));
        start.map(|start| start..start + wanted.len()).or_else(|| self.find_by_sound(&wanted))
    }

    /// Where the words stand in the plural after a number, as in "order 12 ring binders".
    fn find_counted(&self, wanted: &[String]) -> Option<usize> {
        let is_it = |run: &[String]| {
            let said = run[1..].join(" ");
            let ending = said.strip_prefix(&wanted.join(" "));
            run[0].parse::<u32>().is_ok() && ending.is_some_and(|ending| english::PLURAL_ENDINGS.contains(&ending))
        };
        self.words.windows(wanted.len() + 1).position(is_it).map(|number| number + 1)
    }

    fn find_by_sound(&self, wanted: &[String]) -> Option<Range<usize>> {
        let name = Some(wanted.concat()).filter(|name| name.len() <= MAX_NAME_LETTERS)?;
        let runs_of = |count| {
            (self.heard_from..(self.words.len() + 1).saturating_sub(count)).map(move |start| start..start + count)
        };
        (1..=wanted.len() + MAX_EXTRA_HEARD_WORDS).flat_map(runs_of).find(|run| {
            let heard = &self.words[run.clone()];
            !heard.iter().all(|word| is_stop_word(word)) && sounds_like(&heard.concat(), &name)
        })
    }
}
