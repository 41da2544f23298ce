//! When a schedule is due: by a cron line, or at an interval that is counted from when it was made, in its time zone.

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule},
};
use jiff::{Span, SpanRelativeTo, Timestamp, Unit, ZonedDateTime};
use mynah_model::{ProblemKind, Schedule};

use crate::error::Result;

/// Months differ in length by a tenth, and a day by the hour of a change of the clocks. With these margins, a guess at
/// how many intervals have passed may be short and is never long.
const MONTH_MARGIN: f64 = 1.2;
const DAY_MARGIN_SECONDS: f64 = 3600.0;

enum Rule {
    Cron(Box<Cron>),
    /// Days and longer keep their time of day when the clocks change.
    Every(Span),
}

pub struct Recurrence {
    rule: Rule,
    start: ZonedDateTime,
}

impl Recurrence {
    pub fn of(schedule: &Schedule) -> Result<Self> {
        let (text, zone) = (schedule.when.trim(), crate::zone::named(&schedule.zone)?);
        let start = Timestamp::from_millisecond(schedule.created_at).unwrap_or_default().to_zoned_datetime(zone);
        let lower = text.to_lowercase();
        let length = lower.trim_start_matches("every").trim();
        let span = length.parse::<Span>().or_else(|_| format!("1 {length}").parse()).ok();
        let rule = match span.filter(|span| span.total((Unit::Second, SpanRelativeTo::from(&start))).is_ok_and(|seconds| seconds >= 1.0)) {
            Some(span) => Rule::Every(span),
            None => Rule::Cron(Box::new(CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).build().parse(text).map_err(|_| {
                ProblemKind::Invalid.because(format!("“{text}” is neither an interval nor a cron line. Write it like “every 15 minutes”, or “0 9 * * MON-FRI”."))
            })?)),
        };
        Ok(Self { rule, start })
    }

    /// The first time after `time`, which is in milliseconds since 1970.
    pub fn after(&self, time: i64) -> Option<ZonedDateTime> {
        let time = Timestamp::from_millisecond(time).ok()?.to_zoned_datetime(self.start.time_zone().clone());
        match &self.rule {
            Rule::Cron(cron) => cron.find_next_occurrence(&time.with().subsec_nanosecond(0).build().ok()?, false).ok(),
            Rule::Every(span) => {
                let nth = |count: i64| self.start.checked_add(span.checked_mul(count).ok()?).ok();
                let stretch = if span.get_years() + i16::from(span.get_months() > 0) > 0 { MONTH_MARGIN } else { 1.0 };
                let length = stretch * span.total((Unit::Second, SpanRelativeTo::from(&self.start))).ok()?
                    + if span.get_days() + span.get_weeks() > 0 { DAY_MARGIN_SECONDS } else { 0.0 };
                let guess = (time.duration_since(&self.start).as_secs_f64() / length) as i64;
                (guess.max(1)..).map_while(nth).find(|candidate| *candidate > time)
            }
        }
    }

    pub fn next_ms(&self, time: i64) -> Option<i64> {
        self.after(time).map(|next| next.timestamp().as_millisecond())
    }

    pub fn written(&self, time: i64, count: usize) -> Vec<String> {
        let times = std::iter::successors(self.after(time), |last| self.after(last.timestamp().as_millisecond()));
        times
            .take(count)
            .map(|time| time.strftime(if time.second() == 0 { "%a %F %R %Z" } else { "%a %F %T %Z" }).to_string())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(when: &str, from: &str) -> Result<Vec<String>> {
        let created_at = from.parse::<Timestamp>().unwrap().as_millisecond();
        let schedule = Schedule { when: when.into(), zone: "Europe/Berlin".into(), created_at, ..Schedule::default() };
        Ok(Recurrence::of(&schedule)?.written(created_at, 3).iter().map(|time| time[9..].to_owned()).collect())
    }

    #[test]
    fn a_change_of_the_clocks_neither_skips_nor_repeats_a_day() {
        assert_eq!(
            times("30 2 * * *", "2031-03-29T00:00Z").unwrap(),
            ["03-29 02:30 CET", "03-30 03:00 CEST", "03-31 02:30 CEST"]
        );
        assert_eq!(
            times("30 2 * * *", "2031-10-25T00:00Z").unwrap(),
            ["10-25 02:30 CEST", "10-26 02:30 CEST", "10-27 02:30 CET"]
        );
        assert_eq!(
            times("Every day", "2031-03-28T08:00Z").unwrap(),
            ["03-29 09:00 CET", "03-30 09:00 CEST", "03-31 09:00 CEST"]
        );
        assert_eq!(
            times("every 1h", "2031-10-25T23:00Z").unwrap(),
            ["10-26 02:00 CEST", "10-26 02:00 CET", "10-26 03:00 CET"]
        );
    }

    #[test]
    fn nonsense_is_refused() {
        for when in ["", "often", "every 0 minutes", "every -5m", "61 * * * *"] {
            assert!(times(when, "2031-01-01T00:00Z").is_err(), "{when}");
        }
    }
}
