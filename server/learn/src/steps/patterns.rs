//! Turning a message or an address that the page showed once into a template that holds on other runs. The user's values
//! become their variables, and whatever else may differ becomes a wildcard.

use std::sync::LazyLock;

use mynah_model::{
    MASK, Vars,
    address::{Address, path_pattern},
    template::{self, Piece, WILDCARD},
};
use percent_encoding::percent_decode_str;
use regex_lite::Regex;

use super::variables::Variables;
use crate::{
    text::{MIN_VALUE_LETTERS, letters, substitute},
    vocabulary::english::{DATE_WORD_PATTERN, TIME_SUFFIX_PATTERN},
};

/// Where the Chinese and Japanese characters begin.
const FIRST_UNSPACED: char = '\u{2E80}';
/// A message is cut at the first space after this many bytes. Its start proves as much.
const MAX_MESSAGE_BYTES: usize = 100;
/// A site may cut a value of this length short when it shows it.
pub const LONG_VALUE_BYTES: usize = 40;
/// A pattern with fewer letters of its own fits too many texts.
const MIN_PATTERN_LETTERS: usize = 4;
/// A segment of a path with this many letters, with which a value begins, is that value cut short.
const MIN_SLUG_LETTERS: usize = 6;

/// Words with a digit in them, names of days and months, masked secrets, and whatever is in quotes.
static DATA: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r#"\S*\d\S*(?:{TIME_SUFFIX_PATTERN})?|{DATE_WORD_PATTERN}|{MASK}|“[^”]*”|"[^"]*""#);
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// A message with variables for the user's values, and wildcards for `row_texts` and other data.
pub fn message(text: &str, variables: &Variables, row_texts: &[&str]) -> String {
    pattern_of(text, &variables.demonstrated(), row_texts)
}

/// What stands for the end of a text that is too long for its pattern.
pub fn cut_off(text: &str) -> &'static str {
    if text.len() > MAX_MESSAGE_BYTES { WILDCARD } else { "" }
}

/// The same for a plan that exists.
pub fn message_with(text: &str, values: &Vars) -> String {
    pattern_of(text, values, &[])
}

fn pattern_of(text: &str, values: &Vars, row_texts: &[&str]) -> String {
    let end =
        text.char_indices().filter(|(at, c)| *at > MAX_MESSAGE_BYTES && c.is_whitespace()).map(|(at, _)| at).next();
    // A site may round a number or cut a long text short.
    let is_echoed = |value: &str| value.len() < LONG_VALUE_BYTES && !value.starts_with(|c: char| c.is_ascii_digit());
    let values = values.iter().filter(|(_, value)| letters(value).len() >= MIN_VALUE_LETTERS);
    let values = values.map(|(name, value)| {
        (value.clone(), if is_echoed(value) { template::placeholder(name) } else { WILDCARD.into() })
    });
    let pairs: Vec<_> = values
        .chain(
            row_texts
                .iter()
                .filter(|text| text.len() >= MIN_VALUE_LETTERS)
                .map(|text| (text.to_string(), WILDCARD.into())),
        )
        .collect();
    // Chinese and Japanese have no spaces, so a row's text is no whole word there.
    let unspaced = || row_texts.iter().filter(|text| text.chars().filter(|c| *c >= FIRST_UNSPACED).count() > 1);
    let rest = |part: &str| {
        let part = unspaced().fold(part.to_owned(), |part, text| part.replace(text, "\0"));
        DATA.split(&part).flat_map(|words| words.split('\0')).map(template::escape).collect::<Vec<_>>().join(WILDCARD)
    };
    let mut pattern = substitute(&text[..end.unwrap_or(text.len())], &pairs, &rest);
    for twice in ["{*} {*}", "{*}, {*}", "{*}{*}"] {
        while pattern.contains(twice) {
            pattern = pattern.replace(twice, WILDCARD);
        }
    }
    pattern
}

/// Whether a pattern has enough words of its own to prove anything.
pub fn is_distinctive(pattern: &str) -> bool {
    let own = |piece: &Piece| if let Piece::Text(text) = piece { letters(text).len() } else { 0 };
    template::pieces(pattern).iter().map(own).sum::<usize>() >= MIN_PATTERN_LETTERS
}

/// The path of an address, and its route after `#`, without what may differ on another run.
pub fn address(url: &str, variables: &Variables, row_texts: &[&str]) -> String {
    let row_texts: Vec<_> = row_texts.iter().copied().map(letters).collect();
    let values: Vec<_> =
        variables.iter().map(|known| &known.letters).chain(&row_texts).filter(|value| !value.is_empty()).collect();
    let is_data = |segment: &str| {
        if segment.contains(MASK) {
            return true;
        }
        let segment = letters(&percent_decode_str(segment).decode_utf8_lossy());
        values.iter().any(|value| {
            segment == **value
                || value.len() >= MIN_VALUE_LETTERS && segment.contains(*value)
                || segment.len() >= MIN_SLUG_LETTERS && value.starts_with(&segment)
        })
    };
    let Address { path, rest, .. } = Address::parse(url);
    let route = rest
        .split_once('#')
        .map(|(_, route)| route.split('?').next().unwrap_or_default())
        .filter(|route| route.contains('/'));
    let route = route.map(|route| format!("{WILDCARD}#{}", path_pattern(route, is_data)));
    path_pattern(&path, is_data) + &route.unwrap_or_default()
}
