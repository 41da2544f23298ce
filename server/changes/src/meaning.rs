//! Whether a value that is sent means what was entered, and which values mean nothing to a person.

use std::sync::LazyLock;

use mynah_model::{Turn, date::Date, template::find_whole};
use regex_lite::Regex;

/// Stands before the digest that a recording keeps in place of an opaque value.
pub const DIGEST: &str = "opaque~";
/// Fewer letters are in many a text by chance.
pub const MIN_TELLING_LETTERS: usize = 3;
/// Cents, thousandths, and percentages as fractions.
const SCALES: [i32; 3] = [2, 3, -2];
const DATE_FORMATS: [&str; 3] = ["YYYY-MM-DD", "DD/MM/YYYY", "MM/DD/YYYY"];

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $source:literal;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("the pattern is fixed"));
    )*};
}

patterns! {
    /// A number with a point before its decimals, and one with a comma. A code such as 01067 is neither.
    WITH_POINT = r"^[-+]?(0|[1-9]\d*|[1-9]\d{0,2}([, ']\d{3})+)?(\.\d+)?$";
    WITH_COMMA = r"^[-+]?((0|[1-9]\d*),(\d{1,2}|\d{4,})|0,\d+|[1-9]\d{0,2}([. ]\d{3})+(,\d+)?)$";
    MARKUP = r"<[^<>]*>|&#?\w+;";
    RANDOM = r"[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}|[A-Za-z0-9+_=]{16,}";
    /// Seconds or their thousandths and less since 1970, a time of day with or without separators, or the many decimals of a clock or a dice roll.
    TIME = r"^[12]\d{9}(\d{3}){0,3}(\.\d+)?$|\d:\d\d:\d\d|T\d\d:\d\d|^20\d\d[01]\d[0-3]\dT?[0-2]\d[0-5]\d[0-5]\d(\d{3})?Z?$|^\d+\.\d{7,}$";
    DAY = r"^\d{1,4}[-./]\d{1,2}[-./]\d{1,4}\b|^\d{8}$|\b(19|20)\d\d\b";
}

/// Its letters and digits, in lower case.
pub fn fold(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The numbers that a text can be read as: "1.200" is two.
fn numbers(text: &str) -> Vec<f64> {
    let is_unit = |c: char| !(c.is_alphanumeric() || "-+.,".contains(c));
    let text = text.replace(['\u{a0}', '\u{202f}'], " ").replace('−', "-");
    let text = text.trim_matches(is_unit);
    let with_point = WITH_POINT.is_match(text).then(|| text.replace([',', ' ', '\''], ""));
    let with_comma = WITH_COMMA.is_match(text).then(|| text.replace(['.', ' '], "").replace(',', "."));
    with_point.into_iter().chain(with_comma).filter_map(|plain| plain.parse().ok()).collect()
}

pub fn is_number(text: &str) -> bool {
    !numbers(text).is_empty()
}

fn is_scaled(entered: &str, sent: &str, power: i32) -> bool {
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-15_f64.max(a.abs() * 1e-14);
    numbers(entered).iter().any(|own| numbers(sent).iter().any(|other| is_near(own * 10f64.powi(power), *other)))
}

fn days(text: &str) -> impl Iterator<Item = Date> {
    DATE_FORMATS.iter().filter(|_| DAY.is_match(text)).filter_map(|format| Date::parse(text, format))
}

pub fn is_date(text: &str) -> bool {
    days(text).next().is_some()
}

/// What a box or a flag says, if it is one.
pub fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "on" | "yes" => Some(true),
        "false" | "off" | "no" => Some(false),
        _ => None,
    }
}

/// Whether a field that holds this asks for nothing.
pub fn is_nothing(text: &str) -> bool {
    matches!(text.trim(), "" | "0") || flag(text) == Some(false)
}

/// Whether the two have one meaning, however they are written.
pub fn is_same(entered: &str, sent: &str) -> bool {
    let is_same_hour = entered.find(':') == Some(1) && sent.strip_prefix('0') == Some(entered);
    if is_same_hour || entered.split_whitespace().eq(sent.split_whitespace()) {
        return true;
    }
    if is_number(entered) && is_number(sent) {
        // A float cannot tell two long numbers apart.
        return is_scaled(entered, sent, 0)
            && (fold(entered).len() <= f64::DIGITS as usize - 2 || fold(sent).starts_with(&fold(entered)));
    }
    let letters = fold(entered);
    let has_same_letters = !letters.is_empty() && [fold(sent), without_markup(sent)].contains(&letters);
    // Leaving out a point or a sign makes another number.
    let loses_sign = is_number(sent) && entered.contains(['.', ',']) && !is_date(entered) && letters.len() < 8;
    let is_same_day = || days(entered).any(|day| days(sent).eq([day; 3])) && !sent.contains(' ');
    has_same_letters && !loses_sign || flag(entered).is_some() && flag(entered) == flag(sent) || is_same_day()
}

fn without_markup(text: &str) -> String {
    fold(&MARKUP.replace_all(text, ""))
}

fn has_words(text: &str, words: &str) -> bool {
    find_whole(&text.to_lowercase(), words.trim().to_lowercase().as_str()).is_some()
}

/// Whether `sent` is `entered`, turned in this way.
pub fn is_turned(turn: &Turn, entered: &str, sent: &str) -> bool {
    match turn {
        Turn::Same => is_same(entered, sent),
        Turn::Scaled(power) => is_scaled(entered, sent, *power) || entered.is_empty() && is_nothing(sent),
        Turn::Date(from, to) => {
            Date::parse(entered, from).map_or(entered == sent, |day| Date::parse(sent, to) == Some(day))
        }
        Turn::Within => {
            let texts = [fold(sent), without_markup(sent)];
            entered.lines().all(|line| texts.iter().any(|text| text.contains(&fold(line))))
        }
        Turn::Part => has_words(entered, sent) || entered.lines().any(|line| is_same(line, sent)),
    }
}

/// The turn that makes `sent` of `entered` and loses nothing of it.
pub fn whole_turn(entered: &str, sent: &str) -> Option<Turn> {
    if entered.trim().is_empty() {
        return None;
    }
    let date = || {
        let formats = |day: Date| Some(Turn::Date(day.format_of(entered)?.into(), day.format_of(sent)?.into()));
        days(entered).filter(|_| is_date(sent) && entered != sent).find_map(formats)
    };
    // 1 and 100 meet by chance too often.
    let scaled = || SCALES.into_iter().find(|power| !is_nothing(entered) && is_scaled(entered, sent, *power));
    date().or_else(|| is_same(entered, sent).then_some(Turn::Same)).or_else(|| scaled().map(Turn::Scaled))
}

pub fn is_within(entered: &str, sent: &str) -> bool {
    let is_there = |line: &str| {
        has_words(sent, line)
            || has_words(&MARKUP.replace_all(sent, " "), line)
            || fold(line).len() > 4 * MIN_TELLING_LETTERS
    };
    fold(entered).len() >= MIN_TELLING_LETTERS
        && entered.lines().all(is_there)
        && is_turned(&Turn::Within, entered, sent)
}

pub fn is_part(entered: &str, sent: &str) -> bool {
    entered.lines().any(|line| !sent.is_empty() && is_same(line, sent))
        || fold(sent).len() >= MIN_TELLING_LETTERS && has_words(entered, sent)
}

/// Whether it holds a token or a random id.
pub fn is_opaque(text: &str) -> bool {
    let is_random = |run: &str| {
        let changes = run.as_bytes().windows(2).filter(|pair| class_of(pair[0]) != class_of(pair[1])).count();
        // Words in camel case change their kind of character less often.
        changes * 3 > run.len() || run.contains(|c: char| c.is_ascii_digit()) && changes > 3
    };
    text.contains(DIGEST) || RANDOM.find_iter(text).any(|run| is_random(run.as_str()))
}

fn class_of(byte: u8) -> (bool, bool) {
    (byte.is_ascii_digit(), byte.is_ascii_uppercase())
}

/// Whether it is a token, a time or a day, which the next run cannot be expected to share.
pub fn is_passing(text: &str) -> bool {
    is_opaque(text) || TIME.is_match(text) || is_date(text)
}

/// The parts of an attribute or an address that may each be an id.
pub fn tokens(text: &str) -> Vec<&str> {
    let pieces = text.split(|c: char| !(c.is_alphanumeric() || "-_.~@%".contains(c))).filter(|piece| !piece.is_empty());
    // As in `row-12`.
    let with_number = |piece| {
        let stem = str::trim_end_matches(piece, |c: char| c.is_ascii_digit());
        [piece]
            .into_iter()
            .chain((stem.len() < piece.len() && stem.ends_with(['-', '_'])).then(|| &piece[stem.len()..]))
    };
    pieces.flat_map(with_number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_meaning_is_written_in_many_ways() {
        for (entered, sent) in [
            ("1,200", "1200"),
            ("2,5", "2.5"),
            ("19.90", "19.9"),
            ("€ 1.200,50", "1200.5"),
            ("(555) 010-1999", "5550101999"),
            ("ab-12", "AB12"),
            ("Tom & Co", "<p>Tom &amp; Co</p>"),
            ("15.02.2030", "2030-02-15"),
            ("true", "on"),
        ] {
            assert!(is_same(entered, sent), "{entered} {sent}");
        }
    }

    #[test]
    fn a_lost_sign_digit_or_word_is_another_meaning() {
        for (entered, sent) in [
            ("1,200", "1"),
            ("1,200", "1.2"),
            ("2,5", "25"),
            ("1.5", "15"),
            ("1,2,3", "123"),
            ("-10", "10"),
            ("01067", "1067"),
            ("60418825730019247", "60418825730019250"),
            ("Tom & Co", "Tom"),
            ("2030-02-15", "2030-02-14"),
            ("Lyon", ""),
        ] {
            assert!(!is_same(entered, sent), "{entered} {sent}");
        }
    }

    #[test]
    fn a_turn_is_learned_from_one_value_and_holds_for_another() {
        let cents = whole_turn("340", "34000").unwrap();
        assert!(is_turned(&cents, "19.90", "1990") && !is_turned(&cents, "1,200", "100"));
        let iso = whole_turn("03/04/2031", "2031-04-03").unwrap();
        assert!(is_turned(&iso, "05/06/2031", "2031-06-05") && !is_turned(&iso, "05/06/2031", "2031-05-06"));
    }

    #[test]
    fn tokens_and_times_pass_and_words_do_not() {
        for text in ["9f8a7c6b5d4e3f2a1b0c", "3b241101-e2bb-4255-8caf-4136c566a962", "1798539745123", "2031-03-04"] {
            assert!(is_passing(text), "{text}");
        }
        for text in ["draft", "57", "sendInvoiceToCustomer", "international_transfer", "Delete 2 records"] {
            assert!(!is_passing(text), "{text}");
        }
    }
}
