//! The time zone that a user names.

use jiff::tz::TimeZone;
use mynah_model::ProblemKind;

use crate::error::Result;

/// This machine's, if `name` is empty.
pub fn named(name: &str) -> Result<TimeZone> {
    let (name, advice) = (name.trim(), "Write it like Europe/Lisbon.");
    let unknown = |_| ProblemKind::Invalid.because(format!("“{name}” is not a time zone. {advice}"));
    if name.is_empty() { Ok(TimeZone::system()) } else { TimeZone::get(name).map_err(unknown) }
}
