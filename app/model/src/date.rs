//! Dates as pages write them.
//!
//! A format is made of `YYYY`, `YY`, `MMMM` (a month's name), `MM` and `DD`. Only their order matters for reading.

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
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
    let month = |word: &str| MONTHS.iter().position(|month| word.starts_with(month));
    text.to_lowercase().split(|c: char| !c.is_alphabetic()).find_map(month).map(|index| index as u32 + 1)
}

impl Date {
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
        let date = Self { year: if year < 100 { 2000 + year } else { year }, month, day };
        (date.year <= 9999 && (1..=12).contains(&month) && (1..=date.days_in_month()).contains(&day)).then_some(date)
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

    fn days_in_month(self) -> u32 {
        let leap = self.year.is_multiple_of(4) && (!self.year.is_multiple_of(100) || self.year.is_multiple_of(400));
        match self.month {
            2 => 28 + u32::from(leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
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
