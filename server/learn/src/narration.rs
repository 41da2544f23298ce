//! What the person said, and which of the page's texts they named.

use mynah_model::{Word, shorten};

use crate::sounds::sounds_like;

const SMALL_WORDS: [&str; 44] = [
    "a", "an", "the", "and", "or", "of", "to", "for", "from", "by", "in", "on", "at", "as", "is", "it", "its", "this",
    "that", "with", "then", "i", "we", "my", "our", "now", "so", "be", "into", "called", "named", "click", "select",
    "choose", "pick", "open", "press", "set", "find", "move", "go", "s", "up", "off",
];

pub struct Narration {
    text: String,
    words: Vec<String>,
    /// The words from here on were heard, and may be spelled by their sound.
    heard_from: usize,
    /// Texts that count as named, though they were only pointed out.
    pub pointed_out: Vec<String>,
}

pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Text with case, spaces and punctuation taken out.
pub fn letters(text: &str) -> String {
    words(text).concat()
}

pub fn is_small(word: &str) -> bool {
    SMALL_WORDS.contains(&word)
}

impl Narration {
    pub fn new(said: &str, heard: &[Word]) -> Self {
        let text = heard.iter().fold(said.trim().to_owned(), |text, word| text + " " + &word.text);
        Self { words: words(&text), text: text.trim().into(), heard_from: words(said).len(), pointed_out: Vec::new() }
    }

    /// The part of a page's `text` that sounds like `heard`, as the page spells it.
    pub fn spelling_in(text: &str, heard: &str) -> Option<String> {
        let parts: Vec<_> = text.split(' ').collect();
        let runs = (1..=words(heard).len() + 1).flat_map(|count| parts.windows(count)).map(|run| run.join(" "));
        let found = runs
            .filter(|run| !words(run).iter().all(|word| is_small(word)))
            .find(|run| sounds_like(&letters(heard), &letters(run)))?;
        Some(if found == text { found } else { found.trim_matches(|c: char| !c.is_alphanumeric()).into() })
    }

    pub fn goal(&self) -> String {
        shorten(&self.text, 300)
    }

    pub fn quotes(&self, text: &str) -> bool {
        self.pointed_out.iter().any(|named| named == text)
            || !text.is_empty()
                && [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')]
                    .iter()
                    .any(|(open, close)| self.text.contains(&format!("{open}{text}{close}")))
    }

    /// The place of `text` among the spoken words.
    fn find(&self, text: &str) -> Option<std::ops::Range<usize>> {
        let wanted = words(text);
        if wanted.iter().all(|word| is_small(word)) {
            return None;
        }
        if let Some(start) = self.words.windows(wanted.len()).position(|window| window == wanted) {
            return Some(start..start + wanted.len());
        }
        let (whole, most) = (wanted.concat(), wanted.len() + 2);
        let runs = (1..=most).flat_map(|count| {
            (self.heard_from..(self.words.len() + 1).saturating_sub(count)).map(move |start| start..start + count)
        });
        let is_it = |run: &std::ops::Range<usize>| {
            let heard = &self.words[run.clone()];
            !heard.iter().all(|word| is_small(word)) && sounds_like(&heard.concat(), &whole)
        };
        runs.filter(|_| whole.len() <= 40).find(is_it)
    }

    pub fn names(&self, text: &str) -> bool {
        // Some scripts put no spaces between words.
        let is_unspaced = text.chars().count() > 1 && text.chars().all(|c| c >= '\u{2e80}');
        self.quotes(text) || self.find(text).is_some() || is_unspaced && self.text.contains(text)
    }

    /// Whether it speaks of a thing by its place at the head of a list, as "the top one" does.
    pub fn means_first(&self) -> bool {
        let places = ["first", "1st", "top", "topmost", "latest", "newest", "oldest"];
        let others =
            ["name", "time", "day", "of", "left", "right", "bar", "menu", "tab", "field", "box", "column", "page"];
        self.words.windows(3).any(|run| run[0] == "the" && places.contains(&&*run[1]) && !others.contains(&&*run[2]))
    }

    pub fn has_verbatim(&self, text: &str) -> bool {
        self.text.contains(text)
    }

    /// What sort of thing `text` was said to be: "order" in "approve order SO-12", "folder" in "the budget folder".
    pub fn noun_for(&self, text: &str) -> Option<&str> {
        let place = self.find(text)?;
        let before = self.words.get(place.start.checked_sub(1).filter(|index| *index > 0).unwrap_or(usize::MAX));
        let after = self.words.get(place.end).filter(|_| before.is_some_and(|word| word == "the"));
        [before, after]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .find(|word| !is_small(word) && word.chars().all(char::is_alphabetic) && self.text.contains(word))
    }
}
