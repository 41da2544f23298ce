//! Numbers as people write them: with a point or a comma before the decimals, and perhaps with their thousands marked.

pub const MARKS: [char; 2] = ['.', ','];
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// It keeps its digits, so that writing it anew rounds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    is_negative: bool,
    whole: String,
    fraction: String,
}

impl Number {
    /// Reads all of `text`, where `mark` stands before the decimals. A code such as 01067 is no number.
    pub fn read(text: &str, mark: char) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix(['-', '−']).unwrap_or(text);
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<_> = whole.split(|c| MARKS.contains(&c) || SPACERS.contains(&c)).collect();
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
        let is_whole =
            !whole.is_empty() && (groups.len() == 1 || is_grouped) && (whole == "0" || !whole.starts_with('0'));
        let number = Self { is_negative: digits.len() < text.len(), whole: groups.concat(), fraction: fraction.into() };
        (is_whole && is_digits(&number.whole) && is_digits(fraction) && !digits.ends_with(mark)).then_some(number)
    }

    /// The mark before the decimals, if `text` is a number that shows which it is.
    pub fn mark_of(text: &str) -> Option<char> {
        match MARKS.map(|mark| Self::read(text, mark).is_some()) {
            [true, false] => Some(MARKS[0]),
            [false, true] => Some(MARKS[1]),
            _ => None,
        }
    }

    /// The one number in a text such as "€ 1,204.50", with its mark. `hint` is the mark to assume where it has two readings.
    /// `Err` says why there is none.
    pub fn within(text: &str, hint: Option<char>) -> Result<(f64, Option<char>), String> {
        let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
        let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(start, |last| last + 1);
        let (before, digits) =
            (text[..start].trim_end_matches(|c: char| c == ' ' || CURRENCIES.contains(&c)), &text[start..end]);
        let own = Self::mark_of(digits);
        let mut readings: Vec<_> =
            MARKS.into_iter().filter_map(|mark| Some((Self::read(digits, mark)?, mark))).collect();
        readings.dedup_by(|a, b| a.0 == b.0);
        // An amount of money does not have three decimals.
        let is_meant = |(number, mark): &(Self, char)| {
            hint.map_or(text.contains(CURRENCIES) && number.fraction.is_empty(), |hint| hint == *mark)
        };
        if readings.len() > 1 && !readings.iter().any(is_meant) {
            return Err(format!(
                "“{text}” may have thousands or decimals. Write the other number with decimals, as the page would"
            ));
        }
        let reading = readings
            .iter()
            .find(|it| is_meant(it))
            .or(readings.first())
            .filter(|_| !before.ends_with(MARKS) || text[..start].ends_with(' '));
        let value = reading
            .and_then(|(number, _)| number.write('.').parse::<f64>().ok())
            .ok_or_else(|| format!("“{text}” is not a number"))?;
        let is_negative = before.ends_with(['-', '−']) || text.starts_with('(') && text.ends_with(')');
        Ok((if is_negative { -value } else { value }, own))
    }

    /// Without marks for its thousands.
    pub fn write(&self, mark: char) -> String {
        let sign = if self.is_negative { "-" } else { "" };
        format!("{sign}{}{mark}{}", self.whole, self.fraction).trim_end_matches(mark).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_found_in_its_text_or_the_doubt_is_named() {
        let figure = |text, hint| Number::within(text, hint).ok().map(|(value, _)| value);
        let cases = [
            ("€ 1.204,50", 1204.5),
            ("$1,204", 1204.0),
            ("-$12.5", -12.5),
            ("(80.00)", -80.0),
            ("1 204 kr", 1204.0),
            ("Rs. 500", 500.0),
        ];
        for (text, value) in cases {
            assert_eq!(figure(text, None), Some(value), "{text}");
        }
        assert_eq!(
            [figure("1,204", None), figure("3 of 12", None), figure("none", None), figure(".5", None)],
            [None; 4]
        );
        assert_eq!([figure("1,204", Some('.')), figure("1,204", Some(','))], [Some(1204.0), Some(1.204)]);
    }
}
