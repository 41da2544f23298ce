//! The plan's variables: their names, and when two uses are one.
//!
//! Each is named after its field's label, and remembers where and when it was first used. A text on the page is put down
//! to a variable only if it could have come after that.

use std::collections::HashSet;

use mynah_model::{ElementSnapshot, Family, Vars, template};

use super::made::is_saved_as;
use crate::{
    text::{MIN_VALUE_LETTERS, has_digit, has_word, letters, with_values, words},
    vocabulary::english,
};

/// The label of a field that has none.
pub const UNLABELLED: &str = "text";
/// What the recorder gives as the group of an element in a dialog that has no title.
const UNTITLED_DIALOG: &str = "dialog";
/// The types of input that say what a field is for.
const TELLING_TYPES: [&str; 7] = ["date", "time", "month", "email", "url", "search", "color"];
/// A name must be short enough to type, and to head a column of a sheet.
const MAX_NAME_WORDS: usize = 4;
const MAX_NAME_CHARS: usize = 40;
/// Two fields may hold a shorter value by chance.
const MIN_REUSED_LETTERS: usize = 4;
/// Less is needed for a value that was read from the page, since it was read in order to be used.
const MIN_REUSED_CAPTURED_LETTERS: usize = 2;
/// With more words around an entered number, a text is about something else.
const MAX_WORDS_AROUND_NUMBER: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Typed or chosen.
    Entered,
    /// Text on the page that the narration named.
    Named,
    /// A password, by its number in the recording.
    Secret(usize),
    /// Read from the page on each run.
    Captured,
    /// New in each run: a number that the site gave out, or the name of a file that was downloaded.
    Made,
    Downloaded,
}

pub struct Variable {
    pub name: String,
    pub value: String,
    /// The value's `letters`, which every later step is compared with.
    pub letters: String,
    pub source: Source,
    /// Where and when it was first used.
    document: String,
    turn: u64,
}

pub struct Variables {
    /// Values, each with the name that the narration gave its variable.
    given_names: Vec<(String, String)>,
    nouns: Vec<(String, String)>,
    all: Vec<Variable>,
}

pub fn is_field(element: &ElementSnapshot) -> bool {
    !matches!(element.fingerprint.family, Family::Press | Family::Plain)
}

/// What a variable for this field is called.
pub fn label_of(field: &ElementSnapshot) -> String {
    let fingerprint = &field.fingerprint;
    // A hint that other fields have too, such as "All", says less than the field's own name.
    let is_shared_hint = fingerprint.twins.is_some() && fingerprint.name == field.attr("placeholder");
    let name = match () {
        () if is_shared_hint && !field.attr("name").is_empty() => field.attr("name"),
        () if is_field(field) => &fingerprint.name,
        () => "",
    };
    // A sentence, or a list of options, that stands beside a field is a worse name for it than its own hint.
    let is_brief = |text: &&str| words(text).len() <= MAX_NAME_WORDS;
    let mut hints = [field.attr("placeholder"), field.attr("name")].into_iter().filter(|_| !is_brief(&name));
    let hint = hints.find(|hint| !hint.is_empty() && is_brief(hint)).unwrap_or_default();
    let kind = Some(field.attr("type")).filter(|kind| TELLING_TYPES.contains(kind)).unwrap_or_default();
    let group = Some(fingerprint.group.as_str()).filter(|group| *group != UNTITLED_DIALOG).unwrap_or_default();
    let labels = [hint, name, &fingerprint.label, &field.column, field.attr("name"), kind, field.attr("id"), group];
    let label = labels.into_iter().find(|text| !letters(text).is_empty()).unwrap_or(UNLABELLED);
    // A long title would leave no room in the name for the label.
    fingerprint
        .telling_group()
        .filter(|group| words(group).len() < MAX_NAME_WORDS)
        .map_or_else(|| label.into(), |group| format!("{group} {label}"))
}

/// "Your full name" gives `full_name`.
pub fn name_from(label: &str) -> String {
    // A hint may follow the label itself.
    let label = label.split([';', '?']).next().unwrap_or(label);
    let words = words(label).into_iter().filter(|word| !english::LABEL_FILLERS.contains(&word.as_str()));
    let mut words: Vec<_> = words.take(MAX_NAME_WORDS).collect();
    // A heading may go on with a count, as "Title 1-4 of 4" does.
    let count = words.windows(2).skip(1).position(|pair| pair.iter().all(|word| has_digit(word)));
    words.truncate(count.map_or(words.len(), |at| at + 1));
    let name = words.join("_");
    let name: String = name.chars().filter(|c| c.is_alphanumeric() || *c == '_').take(MAX_NAME_CHARS).collect();
    if template::is_var_name(&name) { name } else { format!("value_{name}").trim_end_matches('_').into() }
}

impl Source {
    fn is_of_run(self) -> bool {
        matches!(self, Self::Captured | Self::Made | Self::Downloaded)
    }
}

impl Variable {
    pub fn placeholder(&self) -> String {
        template::placeholder(&self.name)
    }

    /// The value with its placeholder, as `with_values` takes them.
    pub fn substitution(&self) -> (String, String) {
        (self.value.clone(), self.placeholder())
    }

    /// Whether the element may be on the page because of this value.
    pub fn came_before(&self, element: &ElementSnapshot) -> bool {
        self.source == Source::Named || self.document != element.document || element.shown_turn >= self.turn
    }
}

impl Variables {
    /// Begins with the `values` that a plan has already.
    pub fn new(values: &Vars, given_names: &[(String, String)]) -> Self {
        let variable = |(name, value): (&String, &String)| Variable {
            name: name.clone(),
            value: value.clone(),
            letters: letters(value),
            source: Source::Named,
            document: String::new(),
            turn: 0,
        };
        Self { given_names: given_names.to_vec(), nouns: Vec::new(), all: values.iter().map(variable).collect() }
    }

    /// Those that stand for a value, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Variable> {
        self.all.iter().filter(|variable| !variable.value.is_empty())
    }

    /// What the narration called each value, for those whose fields have no label.
    pub fn with_nouns(self, nouns: Vec<(String, String)>) -> Self {
        Self { nouns, ..self }
    }

    /// Adds a variable that is named after `label`, and gives its name.
    pub fn add(&mut self, label: &str, value: &str, source: Source, at: Option<&ElementSnapshot>) -> String {
        let is_nameless = label == UNLABELLED
            || !name_from(label).starts_with(|c: char| c.is_alphabetic())
            || name_from(label).starts_with("value");
        let noun = self.nouns.iter().find(|(known, _)| known == value && is_nameless);
        let label = noun.map_or(label, |(_, noun)| noun);
        let label = self.given_names.iter().rfind(|(known, _)| known == value).map_or(label, |(_, name)| name);
        let stem = name_from(label);
        let candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        let taken: HashSet<_> = self.all.iter().map(|known| &known.name).collect();
        let name = candidates.into_iter().find(|name| !taken.contains(name)).unwrap_or(stem);
        let (document, turn) = at.map(|snapshot| (snapshot.document.clone(), snapshot.turn)).unwrap_or_default();
        self.all.push(Variable {
            name: name.clone(),
            value: value.into(),
            letters: letters(value),
            source,
            document,
            turn,
        });
        name
    }

    fn reuse_or_add(
        &mut self,
        is_it: impl Fn(&Variable) -> bool,
        label: &str,
        value: &str,
        source: Source,
        at: Option<&ElementSnapshot>,
    ) -> String {
        let known = self.all.iter().rfind(|known| is_it(known)).map(|known| known.name.clone());
        template::placeholder(&known.unwrap_or_else(|| self.add(label, value, source, at)))
    }

    /// The placeholder for something typed or chosen. Two fields that hold the same by chance stay apart.
    pub fn entered(&mut self, label: &str, value: &str, at: Option<&ElementSnapshot>) -> String {
        let is_asked_again = has_word(label, english::REPEATED_FIELD);
        let is_it = |known: &Variable| {
            let is_same = known.value == value && !value.is_empty() && !matches!(known.source, Source::Secret(_));
            let needed = if known.source.is_of_run() { MIN_REUSED_CAPTURED_LETTERS } else { MIN_REUSED_LETTERS };
            let is_elsewhere =
                known.source != Source::Entered || at.is_some_and(|field| field.document != known.document);
            is_same && (is_asked_again || is_elsewhere && known.letters.chars().count() >= needed)
        };
        self.reuse_or_add(is_it, label, value, Source::Entered, at)
    }

    /// The placeholder for a text that filtered the page. What is left is there because of it, however long it has been
    /// shown.
    pub fn searched(&mut self, label: &str, value: &str, at: &ElementSnapshot) -> String {
        self.entered(label, value, Some(&ElementSnapshot { turn: 0, ..at.clone() }))
    }

    /// The placeholder for text on the page that says which element is meant.
    pub fn named(&mut self, label: &str, value: &str, at: &ElementSnapshot) -> String {
        self.reuse_or_add(|known| known.value == value, label, value, Source::Named, Some(at))
    }

    pub fn secret(&mut self, label: &str, number: usize) -> String {
        self.reuse_or_add(|known| known.source == Source::Secret(number), label, "", Source::Secret(number), None)
    }

    /// The variable that is the likely reason for `text` being at `element`.
    pub fn cause_of(&self, text: &str, element: &ElementSnapshot) -> Option<&Variable> {
        self.iter().rfind(|known| {
            known.value == text
                && known.came_before(element)
                && (matches!(known.source, Source::Named | Source::Made) || letters(text).len() >= MIN_VALUE_LETTERS)
        })
    }

    /// The entered value of which the site has made `text`, by changing its case and its punctuation.
    pub fn respelled_as(&self, text: &str, element: &ElementSnapshot) -> Option<&Variable> {
        self.iter().rfind(|known| {
            let is_words = known.letters.len() >= MIN_REUSED_LETTERS && known.letters.contains(char::is_alphabetic);
            known.source == Source::Entered && is_words && known.letters == letters(text) && known.came_before(element)
        })
    }

    /// A template for a text that is an entered number with words around it, as "Order #1042" after a search for 1042.
    pub fn around_number(&self, text: &str, element: &ElementSnapshot) -> Option<String> {
        let known = self.iter().rfind(|known| {
            has_digit(&known.value)
                && (known.letters.len() >= MIN_VALUE_LETTERS || known.source == Source::Made)
                && known.came_before(element)
                && template::find_whole(text, &known.value).is_some()
        })?;
        let rest = text.replacen(&known.value, "", 1);
        (!has_digit(&rest) && words(&rest).len() <= MAX_WORDS_AROUND_NUMBER)
            .then(|| with_values(text, &[known.substitution()]))
    }

    /// They keep their names, and no longer stand for a value.
    pub fn forget(&mut self, names: &[String]) {
        self.all.iter_mut().filter(|known| names.contains(&known.name)).for_each(|known| known.value.clear());
    }

    pub fn captured(&self, text: &str) -> Option<&Variable> {
        self.iter().rfind(|known| known.source == Source::Captured && known.value.trim() == text.trim())
    }

    /// The numbers that the site has given out so far, each with its placeholder.
    pub fn made(&self) -> Vec<(String, String)> {
        self.iter().filter(|known| known.source == Source::Made).map(Variable::substitution).collect()
    }

    /// The placeholder for the download that was saved at this path.
    pub fn download_at(&self, path: &str) -> Option<String> {
        let is_it = |known: &&Variable| known.source == Source::Downloaded && is_saved_as(&known.value, path);
        self.iter().rfind(is_it).map(Variable::placeholder)
    }

    pub fn demonstrated(&self) -> Vars {
        self.iter().map(|known| (known.name.clone(), known.value.clone())).collect()
    }

    /// A template as it read in the demonstration.
    pub fn render(&self, text: &str) -> String {
        let used = template::names(text).filter_map(|name| self.iter().find(|known| known.name == name));
        template::render(text, &used.map(|known| (known.name.clone(), known.value.clone())).collect())
    }

    /// The plan's `vars` and `secrets`.
    pub fn finish(self) -> (Vars, Vec<String>) {
        let (secrets, others): (Vec<_>, Vec<_>) =
            self.all.into_iter().partition(|known| matches!(known.source, Source::Secret(_)));
        let vars = others.into_iter().filter(|known| !known.source.is_of_run()).map(|known| (known.name, known.value));
        (vars.collect(), secrets.into_iter().map(|known| known.name).collect())
    }
}
