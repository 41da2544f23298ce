//! Typing into a field, and reading it back. A field that does not keep the text is typed into again, more slowly.

use mynah_browser::{
    Chord, Frame,
    injected_api::{CheckQuery, Element, FieldKind, Fit, Use},
};
use mynah_changes::parse::origin_of;
use mynah_model::{Check, CheckKind, Step, Typing, TypingMode, template};

use super::{press::focus, select::select};
use crate::{
    codes,
    locate::{Purpose, land, query},
    runner::{Applied, Runner},
    stop::{Cause, Flaw, Result, unless_replaced},
};

/// Longer text goes in as a paste would, but for its last keys.
const LONG_TEXT: usize = 120;
const READ_BACK_MS: u64 = 400;

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Burst,
    /// A key at a time, for a page that rewrites the field after each.
    Steady,
    /// As `Steady`, leaving the punctuation to the field's mask.
    Bare,
}

pub async fn fill(run: &mut Runner, step: &Step, typing: &Typing, text: &str) -> Result<Applied> {
    let (mut mode, mut text) = (typing.mode, text.replace("\r\n", "\n"));
    let mut pace = if mode == TypingMode::Spread { Pace::Steady } else { Pace::Burst };
    let mut held_it = None;
    loop {
        let (frame, field) = focus(run, step, &step.target, Purpose::to(Use::Keys).with_caret(mode)).await?;
        let is_code = codes::is_typed_by(run, step)?;
        let (shown, now) =
            (step.traffic.as_ref().and_then(|traffic| traffic.secret_origin.as_ref()), origin_of(&frame.url()));
        if let Some(shown) = shown.filter(|shown| **shown != now) {
            return Err(Cause::SecretElsewhere { shown: shown.clone(), now }.into());
        }
        // A page may send nothing for a field that ends as it began.
        let is_needless = *held_it.get_or_insert(mode == TypingMode::Replace && field.value == text);
        run.is_field_unchanged = is_needless;
        let applied = Applied { is_needless: is_needless && !step.changes().is_empty(), ..run.about_to_act(&frame) };
        match field.kind {
            FieldKind::Select => return select(run, step, None, &text).await,
            FieldKind::Picked => return Ok(frame.set_value(&text).await.map(|()| applied)?),
            FieldKind::Text if !field.readonly => {}
            _ => {
                return Err(
                    Cause::Unusable { element: run.values.describe(&step.target), flaw: Flaw::TakesNoTyping }.into()
                );
            }
        }
        if mode == TypingMode::Replace && (text.is_empty() || pace != Pace::Burst) {
            run.tab().press(&Chord::parse("Backspace")?).await?;
        }
        if mode == TypingMode::Spread {
            text.retain(char::is_alphanumeric);
        }
        if typing.transient {
            let has_landed = land(&frame, run.tab().type_text(&text)).await? || text.is_empty();
            return if has_landed { Ok(applied) } else { Err(Cause::FocusLost { element: None }.into()) };
        }
        enter(&frame, &text, pace, field.rich).await?;

        let (whole, fit) = expected(&field, &text, mode, typing.masked);
        let check = query::of_check(&Check::new(CheckKind::Value, template::escape(&whole)), fit, &run.values);
        let verdict = unless_replaced(frame.check(&check, READ_BACK_MS, Some(&step.id), typing.kept).await)?;
        // The last digit of a code may send the page on by itself.
        let Some(verdict) = verdict.filter(|verdict| !(verdict.ok || (is_code || fit == Fit::Spread) && verdict.gone))
        else {
            return Ok(Applied { is_read_back: true, ..applied });
        };
        if fit == Fit::Exact && mode == TypingMode::Replace && pace != Pace::Burst {
            let check = CheckQuery { fit: Fit::Dressed, ..check };
            if unless_replaced(frame.check(&check, 0, Some(&step.id), typing.kept).await)?.is_some_and(|it| it.ok) {
                run.note_heal(&format!("The field writes the value in its own way: {}.", verdict.found));
                return Ok(Applied { is_read_back: true, ..applied });
            }
        }
        pace = match pace {
            Pace::Burst if fit != Fit::Within => Pace::Steady,
            Pace::Steady if fit == Fit::Masked => Pace::Bare,
            _ => {
                let (value, element) =
                    (run.values.words(step.value().unwrap_or_default()), run.values.describe(&step.target));
                return Err(Cause::ValueNotTaken { value, element, seen: verdict.found }.into());
            }
        };
        (mode, text) = (TypingMode::Replace, whole);
    }
}

/// What the field is to hold once `text` is in it, and how that is compared.
fn expected(field: &Element, text: &str, mode: TypingMode, is_masked: bool) -> (String, Fit) {
    match mode {
        TypingMode::Spread => (text.into(), Fit::Spread),
        TypingMode::Replace => (text.into(), if is_masked { Fit::Masked } else { Fit::Exact }),
        TypingMode::Append if !field.rich => (field.value.clone() + text, Fit::Exact),
        TypingMode::Prepend if !field.rich => (text.to_owned() + &field.value, Fit::Exact),
        _ => (text.into(), Fit::Within),
    }
}

async fn enter(frame: &Frame, text: &str, pace: Pace, is_rich: bool) -> Result<()> {
    let tab = &frame.tab;
    if pace == Pace::Burst {
        // A line break that goes in alone is doubled by some editors.
        let pasted = match is_rich && text.contains('\n') {
            true => text.len(),
            false => text.char_indices().rev().nth(2).filter(|(at, _)| *at > LONG_TEXT).map_or(0, |(at, _)| at),
        };
        if pasted > 0 {
            tab.insert(&text[..pasted]).await?;
        }
        return Ok(tab.type_text(&text[pasted..]).await?);
    }
    for c in text.chars().filter(|c| pace != Pace::Bare || c.is_alphanumeric()) {
        tab.type_text(&c.to_string()).await?;
        unless_replaced(frame.next_frame().await)?;
    }
    Ok(())
}
