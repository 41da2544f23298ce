//! Writing a date or a number as a site wants it, however it was given.
//!
//! The demonstrated value shows how the site wants it. A text that is no date or number is never changed.

use serde::{Deserialize, Serialize};

use crate::{
    date::Date,
    number::{MARKS, Number},
};

/// How the values of a column are written, where they do not show that themselves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "commands", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Spelling {
    DayFirst,
    MonthFirst,
    /// A point stands before the decimals.
    Point,
    Comma,
    /// It is typed as it stands.
    AsIs,
}

/// What a site takes for a variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// There is no `format` if the example's day and month could be swapped.
    Date { example: String, format: Option<String> },
    /// There is no `mark` if the demonstration showed no decimals.
    Number { mark: Option<char> },
}

impl Spelling {
    pub const ALL: [(Self, &'static str); 5] = [
        (Self::DayFirst, "Day first, as 31/12/2026"),
        (Self::MonthFirst, "Month first, as 12/31/2026"),
        (Self::Point, "With a point, as 1,234.50"),
        (Self::Comma, "With a comma, as 1.234,50"),
        (Self::AsIs, "Type it as it stands"),
    ];
}

/// What is left of a date without its digits, after the length of a year that leads it.
fn shape(text: &str) -> (bool, String) {
    (text.bytes().take_while(u8::is_ascii_digit).count() == 4, text.replace(|c: char| c.is_ascii_digit(), ""))
}

impl Wanted {
    /// The spelling that a value shows by itself.
    pub fn spelling_of(&self, text: &str) -> Option<Spelling> {
        match self {
            Self::Number { .. } => {
                Number::mark_of(text).map(|mark| if mark == '.' { Spelling::Point } else { Spelling::Comma })
            }
            Self::Date { .. } if shape(text).0 || text.contains(char::is_alphabetic) || text.contains('.') => None,
            Self::Date { .. } => match Date::readings(text)[..] {
                [day] if day.day > 12 && Date::parse(text, "DD/MM/YYYY").is_some() => Some(Spelling::DayFirst),
                [day] if day.day > 12 => Some(Spelling::MonthFirst),
                _ => None,
            },
        }
    }

    /// Whether a value can be read in two ways.
    pub fn is_ambiguous(&self, text: &str) -> bool {
        match self {
            Self::Date { .. } => Date::readings(text).len() > 1,
            Self::Number { .. } => {
                matches!(MARKS.map(|mark| Number::read(text, mark)), [Some(one), Some(other)] if one != other)
            }
        }
    }

    /// Whether a value is written in the site's own way, and so means there what it says.
    pub fn is_sites_own(&self, text: &str) -> bool {
        match self {
            Self::Date { example, .. } => shape(text) == shape(example),
            Self::Number { mark } => mark.is_none_or(|mark| text.contains(mark)),
        }
    }

    /// `text` as the site wants it. `Err` says why that is not known, and follows the value's name.
    pub fn write(&self, text: &str, spelling: Option<Spelling>) -> Result<String, String> {
        let spelling =
            if spelling == Some(Spelling::AsIs) { return Ok(text.into()) } else { self.spelling_of(text).or(spelling) };
        match self {
            Self::Number { mark } => {
                let own = spelling.map(|spelling| if spelling == Spelling::Comma { ',' } else { '.' });
                let number = own.filter(|own| Some(*own) != *mark).and_then(|own| Number::read(text, own));
                Ok(number.zip(*mark).map_or_else(|| text.into(), |(number, mark)| number.write(mark)))
            }
            Self::Date { example, format } => {
                let day = match (&Date::readings(text)[..], spelling) {
                    ([day], _) | ([day, _], Some(Spelling::DayFirst)) | ([_, day], Some(Spelling::MonthFirst)) => *day,
                    ([_, _], _) if !self.is_sites_own(text) => {
                        return Err(format!(
                            "is “{text}”, which may have the day or the month first. Write it like 2026-12-31"
                        ));
                    }
                    _ => return Ok(text.into()),
                };
                match format {
                    Some(format)
                        if self.is_sites_own(text) && Date::parse(text, &Self::order_in(format)) == Some(day) =>
                    {
                        Ok(text.into())
                    }
                    Some(format) => Ok(day.write(format)),
                    None if self.is_sites_own(text) => Ok(text.into()),
                    None => Err(format!(
                        "is a date, and the plan's “{example}” does not show whether the day comes first. Give the variable a default with a day over 12"
                    )),
                }
            }
        }
    }

    /// `format` as `Date::parse` takes it.
    fn order_in(format: &str) -> String {
        match format.chars().next() {
            Some('D') => "DD/MM/YYYY",
            Some('M') => "MM/DD/YYYY",
            _ => "YYYY-MM-DD",
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn date(example: &str) -> Wanted {
        Wanted::Date { example: example.into(), format: Date::format_like(example) }
    }

    #[test]
    fn a_date_is_written_like_the_shown_one_or_refused() {
        let cases = [
            ("2026-03-02", "31.12.2026", Some("2026-12-31")),
            ("2026-03-02", "3.4.26", Some("2026-04-03")),
            ("2026-03-02", "03/04/2026", None),
            ("2026-03-02", "soon", Some("soon")),
            ("01/25/2026", "31/12/2026", Some("12/31/2026")),
            ("01/25/2026", "3/4/2026", Some("3/4/2026")),
            ("25.01.2026", "Dec 3, 2026", Some("03.12.2026")),
            ("01/02/2026", "2026-12-31", None),
        ];
        for (example, given, written) in cases {
            assert_eq!(date(example).write(given, None).ok().as_deref(), written, "{given} like {example}");
        }
        assert_eq!(date("01/25/2026").write("03/04/2026", Some(Spelling::DayFirst)).unwrap(), "04/03/2026");
    }

    #[test]
    fn a_number_gets_the_sites_mark_and_keeps_its_digits() {
        let write = |mark, text, spelling| Wanted::Number { mark }.write(text, spelling).unwrap();
        assert_eq!([write(Some('.'), "1.234,50", None), write(Some(','), "1,234.50", None)], ["1234.50", "1234,50"]);
        assert_eq!(
            [write(Some('.'), "1.234", Some(Spelling::Comma)), write(Some('.'), "1.234", None)],
            ["1234", "1.234"]
        );
        assert_eq!(
            [write(None, "12,5", None), write(Some('.'), "01067", None), write(Some('.'), "1,2,3", None)],
            ["12,5", "01067", "1,2,3"]
        );
    }
}
