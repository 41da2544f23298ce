//! Runs of gestures that stand for one choice: a calendar's day, or a counter's number.

use mynah_model::{Family, Probe, date::Date};

use crate::deeds::{Deed, Kind};

/// Offers each deed in turn to `join`, which may rewrite the end of the list that it has just been added to.
pub fn rewriting(deeds: Vec<Deed>, join: fn(&mut Vec<Deed>) -> Option<()>) -> Vec<Deed> {
    let mut joined = Vec::new();
    for deed in deeds {
        joined.push(deed);
        join(&mut joined);
    }
    joined
}

/// Replaces the deeds from `start` on by the first of them, as `kind`. Only the last one's states are kept.
pub fn collapse(deeds: &mut Vec<Deed>, start: usize, kind: Kind) {
    for later in deeds.split_off(start + 1) {
        deeds[start].effects.states.clear();
        deeds[start].absorb(later);
    }
    deeds[start].kind = kind;
}

pub fn is_arrow(deed: &Deed) -> bool {
    deed.key().is_some_and(|key| key.starts_with("Arrow") || matches!(key, "Home" | "End" | "PageUp" | "PageDown"))
}

pub fn join_calendars(deeds: Vec<Deed>) -> Vec<Deed> {
    rewriting(deeds, join_calendar)
}

fn join_calendar(deeds: &mut Vec<Deed>) -> Option<()> {
    let (last, earlier) = deeds.split_last()?;
    let day = last.clicked().filter(|day| !last.effects.last_seen(day).is_some_and(|seen| seen.unpicked))?;
    let date = Date::parse(day.date.as_ref()?, "")?;
    let changed = last.effects.fields().map(|change| (&change.target, &change.value));
    let touched = earlier.iter().rev().take(40).filter_map(|deed| {
        let probe = deed.clicked()?;
        Some((probe, &last.effects.last_seen(probe)?.value))
    });
    let shown = changed
        .chain(touched)
        .find_map(|(field, value)| Some((field.clone(), value.clone(), format_in(field, value, date, earlier)?)));

    let outside = shown.as_ref().map(|(field, ..)| &field.ancestors);
    let calendar: Vec<_> = day
        .ancestors
        .iter()
        .take(if outside.is_some() { 12 } else { 6 })
        .filter(|at| outside.is_none_or(|outside| !outside.contains(at)))
        .collect();
    let is_inside = |deed: &&Deed| {
        let is_turning = deed.effects.urls.is_empty()
            && !matches!(deed.kind, Kind::Date { .. })
            && (outside.is_some() || deed.effects.are_visible());
        is_turning
            && deed.target.as_ref().is_some_and(|probe| {
                probe.document == day.document
                    && probe.ancestors.iter().any(|at| calendar.contains(&at))
                    && (outside.is_some() || probe.shown_turn > 0 || !day.floating)
            })
    };
    let mut start = earlier.len() - earlier.iter().rev().take_while(is_inside).count();
    let first_inside = deeds[start].target.as_ref()?;
    let opener = earlier[..start]
        .last()
        .and_then(Deed::clicked)
        .filter(|opener| first_inside.was_revealed_since(opener) && (first_inside.floating || outside.is_some()))
        .cloned();
    start -= usize::from(opener.is_some());

    let (field, value, format) = match shown {
        Some((field, value, format)) => (Some(field), value, format),
        None => (None, date.to_string(), "YYYY-MM-DD"),
    };
    deeds[start].target = opener.or_else(|| field.clone());
    collapse(deeds, start, Kind::Date { value, format, field: field.map(Box::new) });
    Some(())
}

/// When day and month are equal, the date that the field held before may show which comes first.
fn format_in(field: &Probe, value: &str, date: Date, earlier: &[Deed]) -> Option<&'static str> {
    let format = date.format_of(value)?;
    let before = earlier.iter().rev().filter_map(Deed::clicked).find(|clicked| clicked.is_same(field));
    let is_day_first = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit())
            .next()
            .and_then(|day| day.parse().ok())
            .is_some_and(|day| (13..=31).contains(&day))
    };
    let is_other =
        format == "MM/DD/YYYY" && date.day == date.month && before.is_some_and(|before| is_day_first(&before.value));
    Some(if is_other { "DD/MM/YYYY" } else { format })
}

pub fn join_counts(deeds: Vec<Deed>) -> Vec<Deed> {
    rewriting(deeds, |deeds| join_slide(deeds).or_else(|| join_count(deeds)))
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// The one number nearby that a deed changed.
fn readout_of(deed: &Deed) -> Option<(Probe, String)> {
    let change = deed.effects.fields().find(|change| is_number(&change.value))?;
    let field =
        deed.effects.fields().find(|other| is_number(&other.value) && other.target.fingerprint.family == Family::Text);
    let change = field.unwrap_or(change);
    Some((change.target.clone(), change.value.trim().into()))
}

/// Takes in an adjustment just before this one that set the same number.
fn adjust(deeds: &mut Vec<Deed>, value: String, readout: Option<Probe>, by_keys: bool) {
    let last = deeds.len() - 1;
    let is_same_number = |deed: &Deed| match (&deed.kind, &readout) {
        (Kind::Adjust { readout: Some(earlier), .. }, Some(readout)) => earlier.is_same(readout),
        (Kind::Adjust { .. }, _) => deed.shares_target(&deeds[last]),
        _ => deed.shares_target(&deeds[last]) && deed.clicked().is_some() && !deed.effects.reach_out(),
    };
    let start = last - deeds[..last].iter().rev().take_while(|deed| is_same_number(deed)).count();
    collapse(deeds, start, Kind::Adjust { value, readout: readout.map(Box::new), by_keys });
}

fn join_slide(deeds: &mut Vec<Deed>) -> Option<()> {
    let last = deeds.last().filter(|deed| is_arrow(deed) || matches!(deed.kind, Kind::Drag { .. } | Kind::Click(_)))?;
    let handle = last.target.as_ref()?;
    let is_track = last.family() == Family::Plain && !handle.fingerprint.name.contains(char::is_alphabetic);
    let slider = last.effects.fields().find(|change| change.target.fingerprint.family == Family::Slider && is_track);
    if let Some(change) = slider.filter(|change| is_number(&change.value)).cloned() {
        deeds.last_mut()?.target = Some(change.target);
        adjust(deeds, change.value, None, true);
    } else if last.family() == Family::Slider {
        let value = last.effects.last_seen(handle).map(|seen| seen.value.clone()).filter(|value| is_number(value))?;
        adjust(deeds, value, None, true);
    } else {
        let is_handle =
            handle.clickable && handle.fingerprint.name.is_empty() && handle.r#box[2].max(handle.r#box[3]) < 50.0;
        let (readout, value) = readout_of(last).filter(|_| is_handle && last.clicked().is_none())?;
        adjust(deeds, value, Some(readout), true);
    }
    Some(())
}

fn join_count(deeds: &mut Vec<Deed>) -> Option<()> {
    let (last, earlier) = deeds.split_last()?;
    // A run clicks as often as it takes, so a click that sends anything must never become a count.
    let button =
        last.clicked().filter(|button| !button.command && !last.effects.reach_out() && button.pages_over.is_none())?;
    let (readout, value) = readout_of(last)?;
    let name = button.fingerprint.name.to_lowercase();
    let is_stepper = matches!(name.as_str(), "+" | "-" | "−" | "–" | "▲" | "▼" | "up" | "down")
        || name.starts_with("incre")
        || name.starts_with("decre");
    let is_repeated = matches!(&last.kind, Kind::Click(pointer) if pointer.double)
        || earlier.last().is_some_and(|deed| deed.is_on(button) && readout_of(deed).is_some());
    let is_wordless = name.is_empty() && readout.fingerprint.family == Family::Text;
    (is_stepper || is_wordless || is_repeated && !is_number(&name)).then(|| adjust(deeds, value, Some(readout), false))
}
