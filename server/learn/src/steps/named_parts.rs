//! The part of a longer text that the narration names, as "Toner" in "Toner (2 left)" or "Ada" in "Ada asked for leave".

use std::{ops::Range, sync::LazyLock};

use mynah_model::{
    Cell,
    template::{self, WILDCARD},
};
use regex_lite::Regex;

use crate::{
    narration::Narration,
    text::{MIN_VALUE_LETTERS, letters},
};

pub fn is_named(part: &str, narration: &Narration) -> bool {
    letters(part).len() >= MIN_VALUE_LETTERS && narration.names_thing(part)
}

/// A part of a text, between the templates for what stands before it and after it.
pub type Part<'t> = (String, &'t str, String);

/// The one part of a text that the narration names.
pub fn named_part<'t>(text: &'t str, narration: &Narration) -> Option<Part<'t>> {
    // What stands around a quoted name says what is done with it, as in "Edit 'News'".
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:^| )['"“‘](.+)['"”’](?:$| )"#).expect("the pattern is fixed"));
    let quoted = QUOTED.captures(text).and_then(|found| found.get(1));
    if let Some(quoted) = quoted.filter(|quoted| is_named(quoted.as_str(), narration)) {
        return Some(with_fixed_rest(text, quoted.range()));
    }
    match split_part(text, |part| is_named(part, narration)) {
        Some((before, part, after)) => {
            let value = without_unsaid_sign(part, narration);
            Some((before + &part[..part.len() - value.len()], value, after))
        }
        None => named_number(text, narration).or_else(|| named_stem(text, narration)),
    }
}

/// The part that punctuation sets off and that `is_meant`. The others may be anything.
pub fn split_part(text: &str, is_meant: impl Fn(&str) -> bool) -> Option<Part<'_>> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" [-–—/] |: | ?[(\[<]|[)\]>] ?|^#\d+:? |^\d+\. | #\d+$").expect("the pattern is fixed")
    });
    // A kind or a state beside the name may be a word of the narration by chance.
    let value =
        BREAK.split(text).filter(|part| is_meant(part)).max_by_key(|part| part.len()).filter(|part| *part != text)?;
    let (before, after) = text.split_once(value)?;
    let open = |rest: &str| {
        let parts = rest.split(char::is_alphanumeric).map(template::escape).collect::<Vec<_>>();
        match &parts[..] {
            [first, .., last] => format!("{first}{WILDCARD}{last}"),
            _ => parts.concat(),
        }
    };
    // A sign that ends a sentence is that row's own.
    Some((open(before), value, open(after.trim_end_matches(['.', '?', '!', '…']))))
}

/// A part of a text whose other words must stay, while its counts may move on.
pub fn with_open_numbers<'t>(text: &'t str, part: &'t str) -> Option<Part<'t>> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d[\d.,]*\d|\d").expect("the pattern is fixed"));
    let open = |rest: &str| NUMBER.split(rest).map(template::escape).collect::<Vec<_>>().join(WILDCARD);
    let (before, after) = text.split_once(part)?;
    Some((open(before), part, open(after)))
}

fn with_fixed_rest(text: &str, part: Range<usize>) -> Part<'_> {
    (template::escape(&text[..part.start]), &text[part.clone()], template::escape(&text[part.end..]))
}

fn without_unsaid_sign<'t>(part: &'t str, narration: &Narration) -> &'t str {
    part.strip_prefix('#').filter(|_| !narration.has_verbatim(part)).unwrap_or(part)
}

/// The number by which a text begins, as in "#1042 Marc Oduya" or "WEB-411 Slow login".
pub fn named_number<'t>(text: &'t str, narration: &Narration) -> Option<Part<'t>> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(#\d+|[A-Z]+-\d+) \S").expect("the pattern is fixed"));
    let number = NUMBER.captures(text)?.get(1).filter(|number| is_named(number.as_str(), narration))?;
    let value = without_unsaid_sign(number.as_str(), narration);
    Some((text[..number.end() - value.len()].into(), value, format!(" {WILDCARD}")))
}

/// The name in a path, as in `west/orders` or `Team photo.jpg`. Its folder and its type must stay the same.
fn named_stem<'t>(text: &'t str, narration: &Narration) -> Option<Part<'t>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\S*/)?([^/]+?)(\.[a-z][a-z\d]{1,3})?$").expect("the pattern is fixed"));
    let stem = PATH.captures(text)?.get(2).filter(|stem| stem.len() < text.len() && !stem.as_str().contains('@'))?;
    let is_said = is_named(stem.as_str(), narration) && narration.has_verbatim(stem.as_str()) && !narration.names(text);
    is_said.then(|| with_fixed_rest(text, stem.range()))
}

/// A template for a sentence that each row fills in with its own words. Those that the narration names become what
/// `variable_for` gives. The word or sign on each side of them stays, so that "Jon Berg" does not find "Jon Berg Lund".
pub fn named_in_sentence(
    cell: &Cell,
    narration: &Narration,
    mut variable_for: impl FnMut(&str) -> String,
) -> Option<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[^\s,;:]+|[,;:]").expect("the pattern is fixed"));
    let text = cell.text.as_str();
    let named = || cell.parts.iter().filter(|part| is_named(&part.text, narration));
    // A word in lower case, such as a state, may be in the narration by chance.
    let is_name = |text: &str| text.contains(|c: char| c.is_uppercase() || c.is_ascii_digit());
    if !named().any(|part| part.unique && is_name(&part.text)) {
        return None;
    }
    let place = |part: &str| template::find_whole(text, part).map(|at| at..at + part.len());
    let places: Vec<_> = named().map(|part| place(&part.text)).collect::<Option<_>>()?;
    let mut tokens: Vec<(Range<usize>, bool)> = Vec::new();
    for word in WORD.find_iter(text) {
        match places.iter().find(|place| place.start < word.end() && word.start() < place.end) {
            Some(place) if tokens.last().is_some_and(|(last, _)| last == place) => {}
            Some(place) if place.start == word.start() => tokens.push((place.clone(), true)),
            Some(_) => return None,
            None => tokens.push((word.range(), false)),
        }
    }
    let (mut pattern, mut end) = (String::new(), 0);
    for (index, (place, is_value)) in tokens.iter().enumerate() {
        let is_kept =
            tokens[index.saturating_sub(1)..tokens.len().min(index + 2)].iter().any(|(_, is_value)| *is_value);
        if is_kept || !pattern.ends_with(WILDCARD) {
            pattern += &template::escape(text.get(end..place.start)?);
            pattern += &match () {
                () if *is_value => variable_for(&text[place.clone()]),
                () if is_kept => template::escape(&text[place.clone()]),
                () => WILDCARD.into(),
            };
        }
        end = place.end;
    }
    Some(pattern + &template::escape(&text[end..]))
}
