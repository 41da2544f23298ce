//! Choosing an option: in a native list by its label, and in a list that the page draws by opening and searching it.

use std::time::{Duration, Instant};

use mynah_browser::{
    Chord, Frame,
    injected_api::{FieldKind, OptionPick, Slot, Use},
};
use mynah_model::{Action, CheckKind, Locator, Picker, Step, Target, TypingMode};

use super::{click::click_on, press::focus};
use crate::{
    locate::{Purpose, find, land, query},
    runner::{Applied, Runner, pause},
    stop::{Cause, Flaw, Result, Wanted, unless_replaced},
};

/// How long a list gets to receive its options, and to narrow them after a search.
const OPTIONS_TIMEOUT: Duration = Duration::from_secs(5);
const SEARCH_TIMEOUT: Duration = Duration::from_millis(2500);
const ENTRY_MS: u64 = 1000;
const POLL_MS: u64 = 100;
/// How much of a label is searched for where no demonstration says.
const SHORTEST_SEARCH: usize = 3;

pub async fn select(run: &mut Runner, step: &Step, picker: Option<&Picker>, label: &str) -> Result<Applied> {
    let (began, by_value) = (Instant::now(), matches!(&step.action, Action::Fill(fill) if fill.typing.by_value));
    // Such a list is covered by its own options.
    let is_open =
        step.target.fingerprint.as_ref().is_some_and(|print| print.role == "listbox" && print.tag != "select");
    loop {
        let (frame, list) =
            find(run, step, &step.target, Purpose::to(if is_open { Use::Look } else { Use::Keys })).await?;
        if list.kind != FieldKind::Select {
            return pick_from_list(run, step, picker, &frame, label).await;
        }
        let applied = run.about_to_act(&frame);
        match unless_replaced(frame.pick_options(label, by_value).await)? {
            Some(OptionPick::Refused { problem }) if began.elapsed() > OPTIONS_TIMEOUT && !run.tab().is_busy() => {
                return Err(Cause::ValueNotTaken {
                    value: label.into(),
                    element: run.values.describe(&step.target),
                    seen: problem,
                }
                .into());
            }
            Some(OptionPick::Refused { .. }) => pause(&frame, POLL_MS).await,
            Some(OptionPick::Picked { .. }) if step.action.pointer().double => {
                return activate(run, step, applied).await;
            }
            Some(OptionPick::Picked { picked }) => {
                return Ok(Applied { is_needless: picked == list.value, value: Some(picked), ..applied });
            }
            None => return Ok(applied),
        }
    }
}

/// Double-clicks the option that has just been picked.
async fn activate(run: &Runner, step: &Step, applied: Applied) -> Result<Applied> {
    let frame = &applied.frame;
    if let Some(point) = frame.picked_option().await?
        && let Some(point) = frame.to_tab(point).await?
        && land(frame, run.tab().click(point, &step.action.pointer())).await?
    {
        return Ok(applied);
    }
    Err(Cause::Unusable { element: run.values.describe(&step.target), flaw: Flaw::OptionNotClickable }.into())
}

/// For a step that was written by hand, or whose native list has become a drawn one.
fn likely_picker(step: &Step) -> Picker {
    let name = step.value().unwrap_or_default().to_owned();
    let option = Target {
        alternatives: vec![Locator::Text { value: name.clone() }],
        frame: step.target.frame.clone(),
        ..Target::of(Locator::Role { role: "option".into(), name: Some(name) })
    };
    Picker { option, ..Picker::default() }
}

async fn pick_from_list(
    run: &mut Runner,
    step: &Step,
    shown: Option<&Picker>,
    frame: &Frame,
    label: &str,
) -> Result<Applied> {
    let picker = shown.cloned().unwrap_or_else(|| likely_picker(step));
    frame.note_shown(&query::of_target(&picker.option, &run.values)).await?;
    // In many a list, a second click on the chosen option takes it back.
    if step.checks().any(|check| check.kind == CheckKind::Value) && frame.shows_choice(label).await? {
        return Ok(Applied { is_needless: true, ..run.about_to_act(frame) });
    }
    if !picker.columns.is_empty() {
        return pick_parts(run, step, &picker, label).await;
    }
    if picker.typed.is_some() || !frame.shows_options().await? {
        let (_, opener) = click_on(run, step, &step.target, Purpose::to(Use::Click), |_| false).await?;
        let takes_typing =
            picker.typed.is_some() || shown.is_none() && opener.kind == FieldKind::Text && !opener.readonly;
        if takes_typing && let Some(entered) = search(run, step, &picker, label).await? {
            return Ok(entered);
        }
    }
    Ok(click_on(run, step, &picker.option, option_to(Use::Click), |_| false).await?.0)
}

/// Clicks each part of a value such as 14:30 in a column of its own.
async fn pick_parts(run: &mut Runner, step: &Step, picker: &Picker, value: &str) -> Result<Applied> {
    let parts: Vec<_> = value.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    if parts.len() != picker.columns.len() {
        let like = step.traffic.as_ref().and_then(|traffic| traffic.entered.clone()).unwrap_or("14:30".into());
        return Err(Cause::BadValue { value: value.into(), wanted: Wanted::Time { like } }.into());
    }
    let (mut applied, _) = click_on(run, step, &step.target, Purpose::to(Use::Click), |_| false).await?;
    for (part, column) in parts.into_iter().zip(&picker.columns) {
        // 9 may be listed as 09.
        let spellings =
            part.parse::<u8>().map_or(vec![part.into()], |number| vec![format!("{number:02}"), number.to_string()]);
        let mut option = Target { within: Some(column.clone()), frame: step.target.frame.clone(), ..Target::default() };
        option.set_locators(spellings.into_iter().map(|value| Locator::Text { value }).collect());
        applied = click_on(run, step, &option, Purpose::to(Use::Click).kept_as(Slot::Option), |_| false).await?.0;
    }
    Ok(applied)
}

fn option_to(r#use: Use) -> Purpose {
    Purpose { must_be_fresh: true, ..Purpose::to(r#use).kept_as(Slot::Option) }
}

/// Types until the list shows the option. Gives what was applied if the text was entered as a new one instead.
async fn search(run: &mut Runner, step: &Step, picker: &Picker, label: &str) -> Result<Option<Applied>> {
    // A label may hold more than the site searches in, so shorter beginnings of it are tried too.
    let demonstrated = picker.typed.as_ref().map_or(SHORTEST_SEARCH, |typed| typed.chars().count());
    let first_word = label.split([' ', ',']).next().unwrap_or(label);
    let mut searches = vec![label.into(), first_word.into(), label.chars().take(demonstrated).collect::<String>()];
    searches.extend(picker.typed.clone());
    searches.dedup();
    for text in searches {
        let field = Purpose::to(Use::Keys).kept_as(Slot::Search).with_caret(TypingMode::Replace);
        let (frame, _) = focus(run, step, picker.search.as_ref().unwrap_or(&step.target), field).await?;
        land(&frame, run.tab().type_text(&text)).await?;
        let Err(missing) = find(run, step, &picker.option, option_to(Use::Look).within(SEARCH_TIMEOUT)).await else {
            break;
        };
        if let Some(key) = &picker.key {
            let applied = run.about_to_act(&frame);
            return if enter_unlisted(&frame, label, key).await? { Ok(Some(applied)) } else { Err(missing) };
        }
    }
    run.tabs.until_idle().await;
    Ok(None)
}

/// Offers the typed text as a new entry. False if the widget leaves it in its search field.
async fn enter_unlisted(frame: &Frame, label: &str, key: &str) -> Result<bool> {
    Ok(frame.expect_entry(label).await?
        && land(frame, frame.tab.press(&Chord::parse(key)?)).await?
        && frame.value_changes(Slot::Search, label, ENTRY_MS).await?)
}
