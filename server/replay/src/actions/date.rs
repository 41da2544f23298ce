//! Setting a date: opening its calendar, turning to the month, clicking the day, and reading the field back.

use std::time::Duration;

use mynah_browser::{
    Frame,
    injected_api::{CalendarMove, Element, FieldKind, Use},
};
use mynah_model::{CheckKind, PickDate, Step, date::Date};

use super::{
    adjust::{MOST_MOVES, keep_readout, shown_in},
    click::click_on,
};
use crate::{
    locate::{Purpose, click_at},
    runner::{Applied, Runner, pause},
    stop::{Cause, Result, Stop, Wanted, unless_replaced},
};

const OPENING_MS: u64 = 2500;
/// The first click closes a calendar that was open already.
const OPENING_CLICKS: usize = 2;
const READ_BACK_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_MS: u64 = 50;

pub async fn pick_date(run: &mut Runner, step: &Step, action: &PickDate, text: &str) -> Result<Applied> {
    let format = action.date_format.as_deref().unwrap_or("YYYY-MM-DD");
    let date = Date::parse(text, format);
    let date =
        date.ok_or_else(|| Cause::BadValue { value: text.into(), wanted: Wanted::Date { format: format.into() } })?;
    let mut frame = run.tabs.frame_for(&step.target);
    for _ in (0..OPENING_CLICKS).filter(|_| step.target.locator.is_some()) {
        let is_native = |opener: &Element| opener.kind == FieldKind::Picked;
        let (applied, opener) = click_on(run, step, &step.target, Purpose::to(Use::Click), is_native).await?;
        frame = applied.frame.clone();
        if is_native(&opener) {
            frame.set_value(&date.to_string()).await?;
            return Ok(Applied { value: Some(date.to_string()), is_needless: false, ..applied });
        }
        if frame.calendar_opens(OPENING_MS).await? {
            break;
        }
    }
    frame.calendar_opens(OPENING_MS).await?;
    let applied = click_day(run, &frame, date).await?;
    if !step.checks().any(|check| check.kind == CheckKind::Value) {
        return Ok(applied);
    }
    let slot = keep_readout(run, step, action.readout.as_ref()).await?;
    loop {
        let shown = shown_in(&frame, slot).await?;
        if Date::parse(&shown, format) == Some(date) {
            return Ok(Applied { is_read_back: true, ..applied });
        }
        if applied.at.elapsed() > READ_BACK_TIMEOUT {
            return Err(not_set(date, format!("the field shows “{shown}”")));
        }
        pause(&frame, POLL_MS).await;
    }
}

async fn click_day(run: &Runner, frame: &Frame, date: Date) -> Result<Applied> {
    let mut may_repeat = true;
    for _ in 0..MOST_MOVES {
        let applied = run.about_to_act(frame);
        match frame.calendar_move(date).await? {
            CalendarMove::Click { point, is_day, was_picked } if click_at(frame, Some(point)).await? && is_day => {
                // In some calendars, a click on the picked day takes it back.
                if !was_picked || unless_replaced(frame.day_is_unpicked(date).await)? != Some(true) {
                    return Ok(applied);
                }
                if !std::mem::take(&mut may_repeat) {
                    return Err(not_set(date, "the calendar does not keep that day".into()));
                }
            }
            CalendarMove::Click { .. } => {}
            CalendarMove::Refused { problem } => return Err(not_set(date, problem)),
        }
    }
    Err(not_set(date, "the calendar does not go to that month".into()))
}

fn not_set(date: Date, seen: String) -> Stop {
    Cause::DateNotSet { date: date.to_string(), seen }.into()
}
