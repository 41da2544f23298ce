//! Dates as pages write them.
//!
//! A format is made of `YYYY`, `YY`, `MMMM` (a month's name), `MM` and `DD`. Only their order matters for reading.

use jiff::civil;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

fn named_month(text: &str) -> Option<u32> {
    let month = |word: &str| (1..=12).find(|month| word.starts_with(&month_name(*month)[..3].to_lowercase()));
    text.to_lowercase().split(|c: char| !c.is_alphabetic()).find_map(month)
}

fn month_name(month: u32) -> String {
    civil::date(2000, month.clamp(1, 12) as i8, 1).strftime("%B").to_string()
}

impl From<civil::Date> for Date {
    fn from(date: civil::Date) -> Self {
        Self { year: date.year() as u32, month: date.month() as u32, day: date.day() as u32 }
    }
}

/// `format` in capitals, as far as its words are made of the letters for a year, a month and a day.
pub fn in_capitals(format: &str) -> String {
    let letters: Vec<_> = format.chars().collect();
    let word = |word: &[char]| {
        let text: String = word.iter().collect();
        if word.iter().all(|c| "ymdYMD".contains(*c)) { text.to_uppercase() } else { text }
    };
    letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(word).collect()
}

impl Date {
    /// The days that a text can mean if it is a date and nothing else: with the day first, then with the month first.
    pub fn readings(text: &str) -> Vec<Self> {
        let lower = text.trim().to_lowercase();
        let words: Vec<_> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let is_month =
            |word: &&str| word.len() >= 3 && (1..=12).any(|month| month_name(month).to_lowercase().starts_with(word));
        let lengths: Vec<_> = numbers(text).iter().map(|run| run.len()).collect();
        let is_shaped = match words.len() {
            0 => matches!(lengths[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4]),
            1 => words.iter().all(is_month) && matches!(lengths[..], [4, 1 | 2] | [1 | 2, 2 | 4]),
            _ => false,
        };
        let is_plain = lower.chars().all(|c| c.is_alphanumeric() || "./-, ".contains(c));
        // Nobody writes the month first with dots.
        let formats = if text.contains('.') { &["DD/MM/YYYY"][..] } else { &["DD/MM/YYYY", "MM/DD/YYYY"] };
        let mut days: Vec<_> =
            formats.iter().filter(|_| is_shaped && is_plain).filter_map(|format| Self::parse(text, format)).collect();
        days.dedup();
        days
    }

    /// `Err` says why `text` is not one day.
    pub fn sure(text: &str) -> Result<Self, String> {
        match Self::readings(text)[..] {
            [day] => Ok(day),
            [] => Err(format!("“{text}” is not a date")),
            _ => Err(format!("“{text}” may have the day or the month first")),
        }
    }

    /// `None` beyond the calendar.
    pub fn plus(self, months: i32, days: i32) -> Option<Self> {
        let date = civil::Date::new(self.year.try_into().ok()?, self.month as i8, self.day as i8).ok()?;
        let moved = date.checked_add(jiff::Span::new().try_months(months).ok()?).ok()?;
        moved.checked_add(jiff::Span::new().try_days(days).ok()?).ok().filter(|date| date.year() > 0).map(Self::from)
    }

    /// Reads `text` in `format`. A year-first date and one with a month's name are understood in any format.
    pub fn parse(text: &str, format: &str) -> Option<Self> {
        let runs = numbers(text);
        let year_first = runs.first()?.len() == 4;
        let values: Vec<u32> = runs.iter().map(|run| run.parse().ok()).collect::<Option<_>>()?;
        let (year, month, day) = match (named_month(text), values.as_slice()) {
            (Some(month), [year, day, ..]) if year_first => (*year, month, *day),
            (Some(month), [day, year, ..]) => (*year, month, *day),
            (None, [year, month, day, ..]) if year_first || format.starts_with('Y') => (*year, *month, *day),
            (None, [day, month, year, ..]) if format.starts_with("DD") => (*year, *month, *day),
            (None, [month, day, year, ..]) if format.starts_with("MM/") => (*year, *month, *day),
            _ => return None,
        };
        let year = if year < 100 { 2000 + year } else { year };
        civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok().map(Self::from)
    }

    /// The format in which `text` means this date, if there is one.
    pub fn format_of(self, text: &str) -> Option<&'static str> {
        if named_month(text).is_some() {
            return (Self::parse(text, "") == Some(self)).then_some("MMMM DD, YYYY");
        }
        let year_first = numbers(text).first()?.len() == 4;
        // When day and month are equal, dots are the only hint that the day comes first.
        let formats: &[&str] = match (year_first, text.contains('.')) {
            (true, _) => &["YYYY-MM-DD"],
            (_, true) => &["DD/MM/YYYY", "MM/DD/YYYY", "YY-MM-DD"],
            _ => &["MM/DD/YYYY", "DD/MM/YYYY", "YY-MM-DD"],
        };
        formats.iter().copied().find(|format| Self::parse(text, format) == Some(self))
    }

    /// In `format`, which may also have `MMM`, `M` and `D`. Its other characters stay.
    pub fn write(self, format: &str) -> String {
        let name = month_name(self.month);
        let parts = [
            ("YYYY", format!("{:04}", self.year)),
            ("YY", format!("{:02}", self.year % 100)),
            ("MMMM", name.clone()),
            ("MMM", name[..3].into()),
            ("MM", format!("{:02}", self.month)),
            ("M", self.month.to_string()),
            ("DD", format!("{:02}", self.day)),
            ("D", self.day.to_string()),
        ];
        let format = in_capitals(format);
        let (mut rest, mut written) = (format.as_str(), String::new());
        while let Some(first) = rest.chars().next() {
            let (length, text) = parts
                .iter()
                .find(|(token, _)| rest.starts_with(token))
                .map_or((first.len_utf8(), first.into()), |(token, text)| (token.len(), text.clone()));
            (written, rest) = (written + &text, &rest[length..]);
        }
        written
    }

    /// The format of `example`, or `YYYY-MM-DD` if it is no date. `None` if its day and month could be swapped.
    pub fn format_like(example: &str) -> Option<String> {
        let (runs, has_name) = (numbers(example), named_month(example).is_some());
        let readings = ["DD/MM/YYYY", "MM/DD/YYYY"].map(|format| Self::parse(example, format).is_some());
        let order = match (runs.as_slice(), readings) {
            (_, [false, false]) => return Some("YYYY-MM-DD".into()),
            ([year, _], _) if has_name => {
                if year.len() == 4 {
                    "YD"
                } else {
                    "DY"
                }
            }
            ([year, _, _], _) if year.len() == 4 => "YMD",
            ([_, _, _], [true, false]) => "DMY",
            ([_, _, _], [false, true]) => "MDY",
            ([_, _, _], _) if example.contains('.') => "DMY",
            _ => return None,
        };
        let is_padded =
            runs.iter().any(|run| run.starts_with('0')) || !has_name && runs.iter().all(|run| run.len() > 1);
        let (mut order, letters) = (order.chars(), example.chars().collect::<Vec<_>>());
        let pieces =
            letters.chunk_by(|a, b| (a.is_ascii_digit(), a.is_alphabetic()) == (b.is_ascii_digit(), b.is_alphabetic()));
        let token = |piece: &[char]| match piece[0] {
            '0'..='9' => order.next().map_or(String::new(), |part| {
                part.to_string().repeat(if part == 'Y' { piece.len() } else { 1 + usize::from(is_padded) })
            }),
            letter if !letter.is_alphabetic() => piece.iter().collect(),
            _ if named_month(&piece.iter().collect::<String>()).is_some() => "M".repeat(piece.len().clamp(3, 4)),
            _ => String::new(),
        };
        Some(pieces.map(token).collect::<String>().trim_start_matches([',', ' ']).into())
    }

    pub fn written_like(self, example: &str) -> Option<String> {
        Self::format_like(example).map(|format| self.write(&format))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_demonstrated_format_reads_another_date() {
        let shown = Date { year: 2030, month: 2, day: 15 };
        for (written, other) in [
            ("2030-02-15", "2031-05-03"),
            ("02/15/2030", "05/03/2031"),
            ("15.02.2030", "03.05.2031"),
            ("15/2/30", "3/5/31"),
            ("Fri, Feb 15th, 2030", "3 May 2031"),
            ("02/15/2030 12:00", "2031-05-03"),
        ] {
            let format = shown.format_of(written).unwrap();
            assert_eq!(Date::parse(other, format).unwrap().to_string(), "2031-05-03", "{written}");
        }
    }

    #[test]
    fn impossible_and_ambiguous_dates_are_refused() {
        for (text, format) in [("2030-02-30", "YYYY-MM-DD"), ("soon", "YYYY-MM-DD"), ("03/05/2031", "MMMM DD, YYYY")] {
            assert_eq!(Date::parse(text, format), None, "{text}");
        }
    }
}
