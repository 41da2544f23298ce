//! One cell, and the value that it gives a variable.
//!
//! The variable's default is what was entered in the demonstration, so it shows how the site wants a date, a time or an
//! amount. The cell gives what it shows, in that form.

use mynah_model::{
    date::Date,
    number::{MARKS, Number},
};

use super::write::could_be_formula;

/// What spreadsheet programs show in place of a formula's result, in English, German, French and Spanish.
const ERRORS: &str = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! #ZAHL! \
    #VALEUR! #NOM? #NOMBRE! #N/D #¡DIV/0! #¡VALOR! #¡REF! #¿NOMBRE? #¡NUM!";
/// Day 0 of a workbook, as it is reckoned from March 1900 on.
const EPOCH: Date = Date { year: 1899, month: 12, day: 30 };
pub(super) const SECONDS_A_DAY: f64 = 86_400.0;
const KEPT_DIGITS: usize = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell<'s> {
    /// As it is shown.
    pub text: &'s str,
    pub kind: CellKind,
    /// What is behind the text of a number, a date or a time.
    pub number: f64,
    /// The code of the number format that shows it so.
    pub format: &'s str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CellKind {
    #[default]
    Text,
    Number,
    Percent,
    /// A day, perhaps with a time.
    Date,
    /// A time of day, or a duration.
    Time,
    Error,
    /// A formula whose result is not in the file.
    Uncalculated,
}

impl<'s> From<&'s str> for Cell<'s> {
    fn from(text: &'s str) -> Self {
        Self { text, ..Self::default() }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_number(text: &str) -> bool {
    is_digits(text) || MARKS.iter().any(|mark| Number::read(text, *mark).is_some())
}

fn is_error(text: &str) -> bool {
    let is_too_wide = text.starts_with("####") && text.bytes().all(|byte| byte == b'#');
    let is_listed = text.starts_with('#') && ERRORS.split(' ').any(|error| error == text);
    is_listed || is_too_wide || text.strip_prefix("Err:").is_some_and(is_digits)
}

/// The text before a time such as `9:30 PM`, and that time.
fn split_at_clock(text: &str) -> (&str, &str) {
    let hours = |colon: usize| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    text.split_at(text.find(':').map_or(text.len(), hours))
}

/// Hours, minutes and seconds.
fn read_clock(text: &str) -> Option<[u64; 3]> {
    let lower = text.to_lowercase();
    let (digits, half) = lower.split_at(lower.find(['a', 'p']).unwrap_or(lower.len()));
    let parts: Vec<u64> = digits.trim().split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let ([hours, minutes] | [hours, minutes, _]) = parts[..] else { return None };
    let hours = match half {
        "" => hours,
        "am" => hours % 12,
        "pm" => hours % 12 + 12,
        _ => return None,
    };
    Some([hours, minutes, parts.get(2).copied().unwrap_or(0)])
}

fn clock_like([hours, minutes, seconds]: [u64; 3], example: &str) -> String {
    let has_halves = example.ends_with(['m', 'M']) && hours < 24;
    let width = if example.find(':') == Some(1) || has_halves && !example.starts_with('0') { 1 } else { 2 };
    let mut text = format!("{:0width$}:{minutes:02}", if has_halves { (hours + 11) % 12 + 1 } else { hours });
    if seconds > 0 || example.matches(':').count() > 1 {
        text += &format!(":{seconds:02}");
    }
    if has_halves {
        let half = if hours < 12 { "am" } else { "pm" };
        text += if example.contains(' ') { " " } else { "" };
        text += &if example.ends_with('M') { half.to_uppercase() } else { half.into() };
    }
    text
}

/// The digits that `shown` has of `number`, with its sign and a point. `None` if they are not that number, rounded.
pub(super) fn figure_in(shown: &str, number: f64) -> Option<String> {
    let digits: String = shown.chars().filter(char::is_ascii_digit).collect();
    let after_mark = shown.rmatch_indices(MARKS).map(|(at, _)| shown[at..].bytes().filter(u8::is_ascii_digit).count());
    let reading = |decimals: usize| {
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        let figure = format!("{whole:0>1}.{fraction}").trim_end_matches('.').to_owned();
        let value = figure.parse::<f64>().ok().filter(|_| !digits.is_empty())?;
        let is_rounded = (value - number.abs()).abs() <= 0.500_001 / 10f64.powi(decimals as i32);
        is_rounded.then(|| if number < 0.0 && value > 0.0 { format!("-{figure}") } else { figure })
    };
    after_mark.filter(|decimals| *decimals > 0).take(1).chain([0]).find_map(reading)
}

impl Cell<'_> {
    /// Its day, and the seconds since midnight.
    fn moment(&self) -> (Date, u64) {
        let (seconds, a_day) = ((self.number * SECONDS_A_DAY).round() as u64, SECONDS_A_DAY as u64);
        // A workbook takes 1900 for a leap year.
        let days = seconds / a_day + u64::from(self.number < 60.0);
        (EPOCH.plus(0, days as i32).unwrap_or(EPOCH), seconds % a_day)
    }

    /// The day, if it shows one and no time but midnight.
    pub fn day(&self) -> Option<Date> {
        let has_time = read_clock(split_at_clock(self.text).1).is_some_and(|clock| clock != [0; 3]);
        (self.kind == CellKind::Date && !has_time).then(|| self.moment().0)
    }

    /// What it holds, whatever its format. Batches know a row by these, so they must stay the same between releases.
    pub fn content(&self) -> String {
        match self.kind {
            CellKind::Number | CellKind::Percent => self.number.to_string(),
            CellKind::Date | CellKind::Time => {
                let (day, seconds) = self.moment();
                let clock = clock_like([seconds / 3600, seconds / 60 % 60, seconds % 60], "");
                match () {
                    () if self.number < 1.0 => clock,
                    () if self.number.fract() == 0.0 => day.to_string(),
                    () => format!("{day} {clock}"),
                }
            }
            _ => self.text.trim().into(),
        }
    }

    /// The cell as the value of a variable whose default is `example`. `Err` says why it cannot be trusted.
    pub fn value_like(&self, example: &str) -> Result<String, String> {
        let text = self.text.trim();
        match self.kind {
            CellKind::Uncalculated => {
                Err("is a formula whose result is not in the file. Open the file in a spreadsheet program, and save it"
                    .into())
            }
            kind if kind == CellKind::Error || is_error(text) => Err(format!("has the error {text}. Correct it")),
            CellKind::Number => self.number_like(example),
            CellKind::Percent if is_number(example) => Err(format!(
                "is {text}, and the plan has “{example}”, which is no percentage. Enter the number as the site wants it"
            )),
            CellKind::Percent if example.contains(',') => Ok(text.replace('.', ",")),
            CellKind::Date => self.date_like(example),
            CellKind::Time => {
                Ok(read_clock(text).map_or(text.into(), |clock| clock_like(clock, split_at_clock(example).1)))
            }
            _ => text_value(text),
        }
    }

    fn number_like(&self, example: &str) -> Result<String, String> {
        let (text, whole) = (self.text.trim(), self.number.to_string());
        let shown = figure_in(text, self.number);
        // A prefix or a dash makes a code of it, as in INV-0042.
        let is_code = text.contains(char::is_alphabetic) || text.trim_start_matches('-').contains('-');
        let is_adorned = text.contains(|c: char| !c.is_ascii_digit() && !"-.,".contains(c));
        let is_adornment_wanted = is_code || is_adorned && example.contains(|c: char| c.is_ascii_digit());
        if shown.is_some() && is_adornment_wanted && !is_number(example) {
            return Ok(text.into());
        }
        let figure = shown.unwrap_or(whole.clone());
        let has_lost_zeros = is_digits(example) && example.starts_with('0') && figure.len() < example.len();
        match () {
            () if is_digits(&whole) && whole.len() > KEPT_DIGITS => {
                Err("has more digits than a spreadsheet keeps. Format the column as text, and enter it again".into())
            }
            () if is_digits(&figure) && has_lost_zeros => Err(format!(
                "is the number {figure}, and may have lost leading zeros, since the plan has “{example}”. Format the column as text"
            )),
            () => Ok(figure),
        }
    }

    fn date_like(&self, example: &str) -> Result<String, String> {
        let ((shown_day, shown_clock), (before, clock)) = (split_at_clock(self.text), split_at_clock(example));
        let day_example = if clock.is_empty() { before } else { before.trim_end_matches([' ', 'T', ',']) };
        let parts = shown_day.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).count();
        // A month or a weekday stands for itself, unless the site took a whole date.
        if parts < 3
            && !example.is_empty()
            && Date::parse(day_example, "DD").or(Date::parse(day_example, "MM/")).is_none()
        {
            return Ok(self.text.into());
        }
        let day = self.moment().0.written_like(day_example).ok_or_else(|| {
            format!("is a date, and the plan's “{example}” does not show whether the day comes first. Format the column as text, or give the variable a default with a day over 12")
        })?;
        let joint = Some(&before[day_example.len()..]).filter(|joint| !joint.is_empty()).unwrap_or(" ");
        Ok(match read_clock(shown_clock).filter(|time| *time != [0; 3] || !clock.is_empty()) {
            Some(time) => format!("{day}{joint}{}", clock_like(time, clock)),
            None => day,
        })
    }
}

fn text_value(text: &str) -> Result<String, String> {
    let is_rounded = |(start, power): (&str, &str)| is_digits(power) && is_digits(&start.replace(MARKS, ""));
    if text.split_once("E+").is_some_and(is_rounded) {
        return Err(format!(
            "is “{text}”, a long number that a spreadsheet has rounded. Format the column as text, and enter it again"
        ));
    }
    // Exports write ="01067" and '=text so that a spreadsheet leaves them as they are.
    let in_formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|it| !it.contains('"'));
    Ok(in_formula.or(text.strip_prefix('\'').filter(|rest| could_be_formula(rest))).unwrap_or(text).into())
}
