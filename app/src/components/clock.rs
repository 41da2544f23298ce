//! The time on the user's own clock.

use jiff::{
    Timestamp, ZonedDateTime,
    tz::{Offset, TimeZone},
};

/// Only the browser knows it, so a page that the server draws has none.
pub fn own_now() -> Option<ZonedDateTime> {
    let now = cfg!(target_family = "wasm").then(js_sys::Date::new_0)?;
    let offset = Offset::from_seconds(-60 * now.get_timezone_offset() as i32).ok()?;
    Some(Timestamp::from_millisecond(now.get_time() as i64).ok()?.to_zoned_datetime(TimeZone::fixed(offset)))
}
