//! What the person said, and which of the page's texts they named.

use mynah_model::shorten;

const SMALL_WORDS: [&str; 44] = [
    "a", "an", "the", "and", "or", "of", "to", "for", "from", "by", "in", "on", "at", "as", "is", "it", "its", "this",
    "that", "with", "then", "i", "we", "my", "our", "now", "so", "be", "into", "called", "named", "click", "select",
    "choose", "pick", "open", "press", "set", "find", "move", "go", "s", "up", "off",
];

pub struct Narration {
    text: String,
    words: Vec<String>,
}

pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Text with case, spaces and punctuation taken out.
pub fn letters(text: &str) -> String {
    words(text).concat()
}

fn is_small(word: &str) -> bool {
    SMALL_WORDS.contains(&word)
}

impl Narration {
    pub fn new(said: &str) -> Self {
        Self { text: said.trim().into(), words: words(said) }
    }

    pub fn goal(&self) -> String {
        shorten(&self.text, 300)
    }

    pub fn quotes(&self, text: &str) -> bool {
        !text.is_empty()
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
        let start = self.words.windows(wanted.len()).position(|window| window == wanted)?;
        Some(start..start + wanted.len())
    }

    pub fn names(&self, text: &str) -> bool {
        // Some scripts put no spaces between words.
        let is_unspaced = text.chars().count() > 1 && text.chars().all(|c| c >= '\u{2e80}');
        self.quotes(text) || self.find(text).is_some() || is_unspaced && self.text.contains(text)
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

    /// The clause that shares the most words with `about`.
    pub fn clause_for(&self, about: &str) -> Option<String> {
        let wanted = words(about);
        let clauses = self
            .text
            .split([',', ';', '\n'])
            .flat_map(|part| part.split(". "))
            .flat_map(|part| part.split(" and "))
            .flat_map(|part| part.split(" then "));
        let shared =
            |clause: &str| words(clause).iter().filter(|word| !is_small(word) && wanted.contains(word)).count();
        let best =
            clauses.filter(|clause| shared(clause) > 0).min_by_key(|clause| std::cmp::Reverse(shared(clause)))?;
        Some(shorten(best.trim_end_matches('.'), 200))
    }
}
