//! Turning text that the page showed once into a template that holds on other runs.

use std::sync::LazyLock;

use mynah_model::{
    MASK, Vars, address,
    template::{self, Piece, WILDCARD},
};
use percent_encoding::percent_decode_str;
use regex_lite::Regex;

use crate::{narration::letters, variables::Variables};

const LONGEST: usize = 100;

/// Words with a digit in them, names of days and months, masked secrets, and whatever is in quotes.
static DATA: LazyLock<Regex> = LazyLock::new(|| {
    let dates = r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|[AP]M)\b";
    Regex::new(&format!(r#"\S*\d\S*(?: [ap]\.?m\b\.?)?|{dates}|{MASK}|“[^”]*”|"[^"]*""#)).expect("the pattern is fixed")
});

/// `text` as a template, with each value replaced by what is paired with it, longest first. `rest` treats the remainder.
fn substitute(text: &str, pairs: &[(String, String)], rest: &impl Fn(&str) -> String) -> String {
    let found = pairs.iter().filter_map(|(value, by)| Some((template::find_whole(text, value)?, value.len(), by)));
    match found.min_by_key(|(_, length, _)| std::cmp::Reverse(*length)) {
        Some((at, length, by)) => {
            substitute(&text[..at], pairs, rest) + by + &substitute(&text[at + length..], pairs, rest)
        }
        None => rest(text),
    }
}

pub fn with_values(text: &str, pairs: &[(String, String)]) -> String {
    substitute(text, pairs, &template::escape)
}

/// A message with variables for the user's values, and wildcards for other `data`.
pub fn message(text: &str, variables: &Variables, data: &[&str]) -> String {
    pattern_of(text, &variables.demonstrated(), data)
}

pub fn message_with(text: &str, values: &Vars) -> String {
    pattern_of(text, values, &[])
}

fn pattern_of(text: &str, values: &Vars, data: &[&str]) -> String {
    let end = text.char_indices().filter(|(at, c)| *at > LONGEST && c.is_whitespace()).map(|(at, _)| at).next();
    // A site may round a number or cut a long text short.
    let is_echoed = |value: &str| value.len() < 40 && !value.starts_with(|c: char| c.is_ascii_digit());
    let values = values.iter().filter(|(_, value)| letters(value).len() > 2);
    let values = values.map(|(name, value)| {
        (value.clone(), if is_echoed(value) { template::placeholder(name) } else { WILDCARD.into() })
    });
    let pairs: Vec<_> = values
        .chain(data.iter().filter(|text| text.len() > 2).map(|text| (text.to_string(), WILDCARD.into())))
        .collect();
    let rest = |part: &str| DATA.split(part).map(template::escape).collect::<Vec<_>>().join(WILDCARD);
    let mut pattern = substitute(&text[..end.unwrap_or(text.len())], &pairs, &rest);
    for twice in ["{*} {*}", "{*}, {*}", "{*}{*}"] {
        while pattern.contains(twice) {
            pattern = pattern.replace(twice, WILDCARD);
        }
    }
    pattern
}

/// Whether a pattern has enough words of its own to prove anything.
pub fn is_telling(pattern: &str) -> bool {
    let own = |piece: &Piece| if let Piece::Text(text) = piece { letters(text).len() } else { 0 };
    template::pieces(pattern).iter().map(own).sum::<usize>() >= 4
}

/// The path of an address, and its route after `#`, without what may differ on another run.
pub fn address(url: &str, variables: &Variables, data: &[&str]) -> String {
    let data: Vec<_> = data.iter().copied().map(letters).collect();
    let values: Vec<_> =
        variables.iter().map(|known| &known.letters).chain(&data).filter(|value| !value.is_empty()).collect();
    let is_data = |segment: &str| {
        if segment.contains(MASK) {
            return true;
        }
        let segment = letters(&percent_decode_str(segment).decode_utf8_lossy());
        values.iter().any(|value| {
            segment == **value
                || value.len() > 2 && segment.contains(*value)
                || segment.len() > 5 && value.starts_with(&segment)
        })
    };
    let (_, path, tail) = address::split(url);
    let route = tail
        .split_once('#')
        .map(|(_, route)| route.split('?').next().unwrap_or_default())
        .filter(|route| route.contains('/'));
    let route = route.map(|route| format!("{WILDCARD}#{}", address::path_pattern(route, is_data)));
    address::path_pattern(path, is_data) + &route.unwrap_or_default()
}
