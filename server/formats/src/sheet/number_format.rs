//! A workbook's number formats: what each makes of a number, and whether that is an amount, a day or a time.

use ssfmt::{
    FormatOptions,
    ast::{DatePart, FormatPart},
};

use super::CellKind;

/// How much later a workbook that counts from 1904 begins.
const DAYS_TO_1904: f64 = 1462.0;
/// The day after 31 December 9999.
const END_OF_DAYS: f64 = 2_958_466.0;
const GENERAL: &str = "General";

pub struct NumberFormat {
    code: String,
    parsed: Option<ssfmt::NumberFormat>,
    kind: CellKind,
    counts_from_1904: bool,
}

/// A spreadsheet shows 15 digits, and keeps the dust of its arithmetic beyond them.
pub fn without_dust(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn kind_of(format: &ssfmt::NumberFormat) -> CellKind {
    use DatePart::*;
    let is_of_calendar = |part: &FormatPart| match part {
        FormatPart::DatePart(part) => {
            !matches!(part, Hour | Hour2 | Minute | Minute2 | Second | Second2 | SubSecond(_))
        }
        _ => false,
    };
    match () {
        () if format.sections().iter().flat_map(|section| &section.parts).any(is_of_calendar) => CellKind::Date,
        () if format.is_date_format() => CellKind::Time,
        () if format.is_percentage() => CellKind::Percent,
        () => CellKind::Number,
    }
}

/// The code of a format that a workbook names only by its number. Most of these follow the computer's region.
fn built_in(id: u32) -> &'static str {
    match id {
        5 | 6 | 41 | 42 => "#,##0",
        7 | 8 | 43 | 44 => "#,##0.00",
        14 | 27..=31 | 36 | 50..=58 => "yyyy-mm-dd",
        22 => "yyyy-mm-dd h:mm",
        32..=35 => "h:mm:ss",
        _ => ssfmt::format_code_from_id(id).unwrap_or(GENERAL),
    }
}

impl NumberFormat {
    /// `code` is what the workbook says for `id`, if anything.
    pub fn new(id: u32, code: Option<&str>, counts_from_1904: bool) -> Self {
        let code = code.unwrap_or(built_in(id));
        let is_plain = code.eq_ignore_ascii_case(GENERAL) || code == "@";
        let parsed = ssfmt::NumberFormat::parse(code).ok().filter(|_| !is_plain);
        let kind = parsed.as_ref().map_or(CellKind::Number, kind_of);
        Self { code: if parsed.is_some() { code.into() } else { String::new() }, parsed, kind, counts_from_1904 }
    }

    pub fn general() -> Self {
        Self::new(0, None, false)
    }

    /// Empty for a number that is shown as it is.
    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn is_for_moments(&self) -> bool {
        matches!(self.kind, CellKind::Date | CellKind::Time)
    }

    /// The text, its kind, and the number with days counted from 1900.
    pub fn show(&self, number: f64) -> (String, CellKind, f64) {
        let is_shifted = self.kind == CellKind::Date && self.counts_from_1904;
        let number = without_dust(number) + if is_shifted { DAYS_TO_1904 } else { 0.0 };
        if !number.is_finite() || self.is_for_moments() && !(0.0..END_OF_DAYS).contains(&number) {
            return ("#####".into(), CellKind::Error, 0.0);
        }
        let shown = self.parsed.as_ref().map(|format| format.format(number, &FormatOptions::default()));
        match shown.as_deref().map(str::trim) {
            // A format may hide its zeros, and a blank would clear the field.
            None | Some("") => (number.to_string(), CellKind::Number, number),
            Some(text) => (text.into(), self.kind, number),
        }
    }
}
