//! Comparing a text with another: a loop's filter, or the condition of a step.

use std::cmp::Ordering;

use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::{date::Date, is_default, number::Number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "commands", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Test {
    #[default]
    Equals,
    Differs,
    Contains,
    Lacks,
    Today,
    Over,
    Under,
    AtLeast,
    AtMost,
}

/// Both texts are templates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    pub value: String,
    pub test: Test,
    #[serde(default, skip_serializing_if = "is_default")]
    pub with: String,
}

impl Comparison {
    /// As a template.
    pub fn describe(&self) -> String {
        self.test.describe(&self.value, &self.with)
    }
}

impl Test {
    pub const ALL: [(Self, &'static str); 9] = [
        (Self::Equals, "is"),
        (Self::Differs, "is not"),
        (Self::Contains, "contains"),
        (Self::Lacks, "does not contain"),
        (Self::Today, "is today"),
        (Self::Over, "is over"),
        (Self::Under, "is under"),
        (Self::AtLeast, "is at least"),
        (Self::AtMost, "is at most"),
    ];

    pub fn describe(self, subject: &str, other: &str) -> String {
        let words = Self::ALL.iter().find(|(test, _)| *test == self).map_or("", |(_, words)| words);
        if self == Self::Today { format!("{subject} {words}") } else { format!("{subject} {words} “{other}”") }
    }

    /// `Err` says why the text cannot be judged.
    pub fn passes(self, text: &str, other: &str, now: &ZonedDateTime) -> Result<bool, String> {
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        Ok(match self {
            Self::Equals => plain(text) == plain(other),
            Self::Differs => plain(text) != plain(other),
            Self::Contains => plain(text).contains(&plain(other)),
            Self::Lacks => !plain(text).contains(&plain(other)),
            Self::Today => is_today(text, &other.to_uppercase(), now)?,
            Self::Over => order_of(text, other)?.is_gt(),
            Self::Under => order_of(text, other)?.is_lt(),
            Self::AtLeast => order_of(text, other)?.is_ge(),
            Self::AtMost => order_of(text, other)?.is_le(),
        })
    }
}

/// Of two dates, or else of two numbers.
fn order_of(text: &str, other: &str) -> Result<Ordering, String> {
    if !Date::readings(other).is_empty() {
        return Ok(Date::sure(text)?.cmp(&Date::sure(other)?));
    }
    let (limit, mark) = Number::within(other, Number::mark_of(text))?;
    Ok(Number::within(text, mark)?.0.partial_cmp(&limit).unwrap_or(Ordering::Equal))
}

fn is_today(text: &str, format: &str, now: &ZonedDateTime) -> Result<bool, String> {
    if let Ok(moment) = text.trim().parse::<Timestamp>() {
        return Ok(moment.to_zoned_datetime(now.time_zone().clone()).date() == now.date());
    }
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    if has(&["today", "now", "yesterday", "tomorrow"]) {
        return Ok(has(&["today", "now"]));
    } else if let Some(end) = words.iter().position(|word| *word == "ago") {
        let span = words[end.saturating_sub(2)..end].concat();
        let (count, unit) = span.split_at(span.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1));
        let count: i32 = count.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1).min(100_000);
        let is = |names: &[&str]| names.contains(&unit) || unit.contains(names[0]);
        let back = match () {
            () if is(&["second", "s", "sec", "secs"]) => count.seconds(),
            () if is(&["minute", "m", "min", "mins"]) => count.minutes(),
            () if is(&["hour", "h", "hr", "hrs"]) => count.hours(),
            () => return Ok(false),
        };
        return Ok(now.checked_sub(back).is_ok_and(|then| then.date() == now.date()));
    }
    let today = Date::from(now.date());
    let formats = if format.is_empty() { vec!["DD/MM/YYYY", "MM/DD/YYYY"] } else { vec![format] };
    let has_year =
        words.iter().any(|word| word.len() == 4 && word.parse::<u32>().is_ok()) || !lower.contains(char::is_alphabetic);
    let whole = if has_year { text.to_owned() } else { with_year(&words, today.year) };
    let readings: Vec<_> = formats.iter().filter_map(|format| Date::parse(&whole, format)).collect();
    match readings.iter().filter(|date| **date == today).count() {
        _ if readings.is_empty() => Err(format!("“{text}” is not a date")),
        0 => Ok(false),
        all if all == readings.len() => Ok(true),
        _ => Err(format!("“{text}” may have the day or the month first. Give the filter a format, such as DD/MM/YYYY")),
    }
}

/// "Dec 25, 14:30" is of this year.
fn with_year(words: &[&str], year: u32) -> String {
    let day = words.iter().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let names: Vec<_> = words.iter().copied().filter(|word| word.chars().all(char::is_alphabetic)).collect();
    format!("{} {} {year}", names.join(" "), day.unwrap_or(&""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_and_dates_are_ordered_by_what_they_mean() {
        let over = |text, limit| order_of(text, limit).ok().map(Ordering::is_gt);
        assert_eq!(
            [over("€1,204.00", "500"), over("80", "500"), over("500,00", "500")],
            [Some(true), Some(false), Some(false)]
        );
        assert_eq!([over("1,204", "500"), over("n/a", "500"), over("03/04/2031", "2031-03-20")], [None; 3]);
        assert_eq!([over("1,204", "500.00"), over("01.02.2031", "2031-01-20")], [Some(true); 2]);
    }

    #[test]
    fn today_is_known_however_it_is_written_and_doubt_is_an_error() {
        let now: ZonedDateTime = jiff::civil::datetime(2031, 3, 4, 2, 0, 0, 0)
            .to_zoned_datetime(jiff::tz::TimeZone::fixed(jiff::tz::offset(-5)))
            .unwrap();
        let judged = |text, format| is_today(text, format, &now).ok();
        for text in [
            "Today, 9:00",
            "2031-03-04",
            "March 4, 2031",
            "4 Mar",
            "Mar 4, 14:30",
            "5 minutes ago",
            "an hour ago",
            "2031-03-05T03:00:00Z",
        ] {
            assert_eq!(judged(text, ""), Some(true), "{text}");
        }
        for text in
            ["Yesterday", "3h ago", "2 days ago", "a month ago", "March 4, 2030", "05/06/2031", "2031-03-04T03:00:00Z"]
        {
            assert_eq!(judged(text, ""), Some(false), "{text}");
        }
        assert_eq!([judged("04/03/2031", ""), judged("soon", ""), judged("", "")], [None; 3]);
        assert_eq!([judged("04/03/2031", "DD/MM/YYYY"), judged("04/03/2031", "MM/DD/YYYY")], [Some(true), Some(false)]);
    }
}
