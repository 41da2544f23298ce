//! A date that is counted from the day of the run.

use serde::{Deserialize, Serialize};

use crate::{date::Date, is_default};

/// A variable whose default is a date, counted from the day of the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Day {
    /// Days from today, or with `month` from the first of that month.
    #[serde(default)]
    pub offset: i32,
    /// Months from this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub month: Option<i32>,
    /// Made of `YYYY`, `YY`, `MMMM`, `MMM`, `MM`, `M`, `DD` and `D`, in capitals or not.
    pub format: String,
}

impl Day {
    /// The usual ones, each with its `month` and its `offset`.
    pub const NAMED: [(&'static str, Option<i32>, i32); 8] = [
        ("Today", None, 0),
        ("Yesterday", None, -1),
        ("Tomorrow", None, 1),
        ("Start of last month", Some(-1), 0),
        ("End of last month", Some(0), -1),
        ("Start of this month", Some(0), 0),
        ("End of this month", Some(1), -1),
        ("Start of next month", Some(1), 0),
    ];

    /// `None` beyond the calendar.
    pub fn from(&self, today: Date) -> Option<String> {
        let start = if self.month.is_some() { Date { day: 1, ..today } } else { today };
        start.plus(self.month.unwrap_or(0), self.offset).map(|date| date.write(&self.format))
    }

    pub fn name(&self) -> String {
        match (Self::NAMED.iter().find(|(_, month, offset)| (*month, *offset) == (self.month, self.offset)), self.month)
        {
            (Some(_), Some(-1)) if !self.format.contains(['D', 'd']) => "Last month".into(),
            (Some((name, ..)), _) => (*name).into(),
            (None, None) => format!("Today {:+} days", self.offset),
            (None, Some(month)) => format!("Start of this month {month:+} months {:+} days", self.offset),
        }
    }

    pub fn describe(&self) -> String {
        format!("{}, as {}", self.name(), self.format)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_have_their_own_ends_and_a_format_may_be_in_small_letters() {
        let on = |month, offset, format: &str| {
            Day { offset, month, format: format.into() }.from(Date { year: 2028, month: 3, day: 31 })
        };
        assert_eq!(on(Some(0), -1, "yyyy-mm-dd").unwrap(), "2028-02-29");
        assert_eq!(on(Some(-1), 0, "mmmm yyyy").unwrap(), "February 2028");
        assert_eq!(on(None, 1, "d de mm").unwrap(), "1 de 04");
        assert_eq!(on(None, i32::MAX, "YYYY"), None);
    }
}
