//! Steps that pick a value: from a list, a calendar, a counter, or the disk.

use std::time::{Duration, Instant};

use mynah_browser::{Chord, Frame};
use mynah_model::{Aim, CheckKind, Family, Locator, Picker, Point, Step, TypingMode, date::Date};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    find::{FieldKind, Purpose, Use},
    query,
    runner::{Applied, Runner},
    stop::{CHECK_VALUES, Result, Stop, TEACH_AGAIN, unless_replaced},
};

const OPTIONS_PATIENCE: Duration = Duration::from_secs(5);
const SEARCH_PATIENCE: Duration = Duration::from_millis(2500);
const MOST_MOVES: usize = 2000;

#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Move {
    Refused { problem: String },
    Picked { picked: String },
    Click { point: Point, is_day: bool, was_picked: bool },
}

impl Runner {
    pub async fn select(&mut self, step: &Step, label: &str) -> Result<Applied> {
        let began = Instant::now();
        // Such a list is covered by its own options.
        let is_open =
            step.aim.fingerprint.as_ref().is_some_and(|print| print.role == "listbox" && print.tag != "select");
        loop {
            let (frame, list) =
                self.find(step, &step.aim, Purpose::to(if is_open { Use::Look } else { Use::Keys })).await?;
            if list.kind != FieldKind::Select {
                return self.pick_from_list(step, &frame, label).await;
            }
            let applied = self.about_to_act(&frame);
            match unless_replaced(frame.call("pickOptions", json!([label])).await)? {
                Some(Move::Refused { problem }) if began.elapsed() > OPTIONS_PATIENCE && !self.tab.is_busy() => {
                    return Err(Stop::new(
                        format!("“{label}” in {}", self.words(&step.aim.describe())),
                        problem,
                        CHECK_VALUES,
                    ));
                }
                Some(Move::Refused { .. }) => self.pause(&frame, 100).await,
                Some(Move::Picked { .. }) if step.pointer.double => return self.activate(step, applied).await,
                Some(Move::Picked { picked }) => {
                    return Ok(Applied { is_needless: picked == list.value, value: Some(picked), ..applied });
                }
                _ => return Ok(applied),
            }
        }
    }

    /// Double-clicks the option that has just been picked.
    async fn activate(&self, step: &Step, applied: Applied) -> Result<Applied> {
        let frame = &applied.frame;
        if let Some(point) = frame.call("pickedOption", json!([])).await?
            && let Some(point) = frame.to_tab(point).await?
            && self.land(frame, self.tab.click(point, &step.pointer)).await?
        {
            return Ok(applied);
        }
        Err(Stop::new(self.words(&step.aim.describe()), "its option cannot be clicked", TEACH_AGAIN))
    }

    async fn pick_from_list(&mut self, step: &Step, frame: &Frame, label: &str) -> Result<Applied> {
        let picker = step.picker.clone().unwrap_or_else(|| {
            let name = step.value.clone().unwrap_or_default();
            let (target, alternatives) = (
                Some(Locator::Role { role: "option".into(), name: Some(name.clone()) }),
                vec![Locator::Text { value: name }],
            );
            Picker {
                option: Aim { target, alternatives, frame: step.aim.frame.clone(), ..Aim::default() },
                ..Picker::default()
            }
        });
        frame.call::<Value>("noteShown", json!([query::of_aim(&picker.option, &self.run.vars)])).await?;
        // In many a list, a second click on the chosen option takes it back.
        let is_shown = step.checks().any(|check| check.kind == CheckKind::Value);
        if is_shown && frame.call("showsChoice", json!([label])).await? {
            return Ok(Applied { is_needless: true, ..self.about_to_act(frame) });
        }
        let option = Purpose { must_be_fresh: true, ..Purpose::to(Use::Click).kept_as("option") };
        if picker.typed.is_none() && frame.call("showsOptions", json!([])).await? {
            return Ok(self.click_on(step, &picker.option, option, |_| false).await?.0);
        }
        let (_, opener) = self.click_on(step, &step.aim, Purpose::to(Use::Click), |_| false).await?;

        let takes_typing =
            picker.typed.is_some() || step.picker.is_none() && opener.kind == FieldKind::Text && !opener.readonly;
        if takes_typing {
            // A label may hold more than the site searches in, so shorter beginnings of it are tried too.
            let demonstrated = picker.typed.as_ref().map_or(3, |typed| typed.chars().count());
            let mut searches = vec![
                label.into(),
                label.split([' ', ',']).next().unwrap_or(label).into(),
                label.chars().take(demonstrated).collect::<String>(),
            ];
            searches.extend(picker.typed.clone());
            searches.dedup();
            for text in searches {
                let field = Purpose { caret: Some(TypingMode::Replace), ..Purpose::to(Use::Keys).kept_as("search") };
                let (frame, _) = self.focus(step, picker.search.as_ref().unwrap_or(&step.aim), field).await?;
                self.land(&frame, self.tab.type_text(&text)).await?;
                let glance = Purpose { r#use: Use::Look, patience: Some(SEARCH_PATIENCE), ..option.clone() };
                let Err(missing) = self.find(step, &picker.option, glance).await else { break };
                if let Some(key) = &picker.key {
                    return self.enter_unlisted(&frame, label, key).await?.ok_or(missing);
                }
            }
            self.until_idle().await;
        }
        Ok(self.click_on(step, &picker.option, option, |_| false).await?.0)
    }

    /// Offers the typed text as a new entry. `None` if the widget leaves it in its search field.
    async fn enter_unlisted(&self, frame: &Frame, label: &str, key: &str) -> Result<Option<Applied>> {
        let applied = self.about_to_act(frame);
        let is_taken = frame.call("expectEntry", json!([label])).await?
            && self.land(frame, self.tab.press(&Chord::parse(key)?)).await?
            && frame.call("valueChange", json!(["search", label, 1000])).await?;
        Ok(is_taken.then_some(applied))
    }

    pub async fn pick_date(&mut self, step: &Step, text: &str) -> Result<Applied> {
        let format = step.date_format.as_deref().unwrap_or("YYYY-MM-DD");
        let date = Date::parse(text, format)
            .ok_or_else(|| Stop::because(format!("“{text}” is not a date. Write it as {format}")))?;
        let stop = |found: String| Stop::new(format!("the date {date}"), found, CHECK_VALUES);
        let mut frame = query::frame_of(&step.aim, &self.tab, true).unwrap_or_else(|| self.tab.main_frame());
        // The first click closes a calendar that was open already.
        for _ in 0..if step.aim.target.is_some() { 2 } else { 0 } {
            let (applied, opener) = self
                .click_on(step, &step.aim, Purpose::to(Use::Click), |opener| opener.kind == FieldKind::Picked)
                .await?;
            frame = applied.frame.clone();
            if opener.kind == FieldKind::Picked {
                frame.call::<Value>("setValue", json!([date.to_string()])).await?;
                return Ok(Applied { value: Some(date.to_string()), is_needless: false, ..applied });
            }
            if frame.call("calendarOpens", json!([2500])).await? {
                break;
            }
        }
        frame.call::<bool>("calendarOpens", json!([2500])).await?;
        let mut applied = self.about_to_act(&frame);
        let mut may_repeat = true;
        for _ in 0..MOST_MOVES {
            applied = self.about_to_act(&frame);
            match frame.call("calendarMove", json!([date])).await? {
                Move::Click { point, is_day, was_picked } if self.click_at(&frame, Some(point)).await? && is_day => {
                    // In some calendars, a click on the picked day takes it back.
                    if !was_picked || unless_replaced(frame.call("dayIsUnpicked", json!([date])).await)? != Some(true) {
                        break;
                    }
                    if !std::mem::take(&mut may_repeat) {
                        return Err(stop("the calendar does not keep that day".into()));
                    }
                }
                Move::Refused { problem } => return Err(stop(problem)),
                _ => {}
            }
        }
        if !step.checks().any(|check| check.kind == CheckKind::Value) {
            return Ok(applied);
        }
        let slot = self.keep_readout(step).await?;
        loop {
            let shown = frame.call::<Vec<String>>("read", json!([slot])).await?.into_iter().next().unwrap_or_default();
            if Date::parse(&shown, format) == Some(date) {
                return Ok(Applied { is_read_back: true, ..applied });
            }
            if applied.at.elapsed() > OPTIONS_PATIENCE {
                return Err(stop(format!("the field shows “{shown}”")));
            }
            self.pause(&frame, 50).await;
        }
    }

    /// The slot of the element that shows a step's result.
    async fn keep_readout(&mut self, step: &Step) -> Result<&'static str> {
        let Some(readout) = &step.readout else { return Ok("target") };
        self.find(step, readout, Purpose { may_be_hidden: true, ..Purpose::to(Use::Look).kept_as("readout") })
            .await
            .map(|_| "readout")
    }

    pub async fn adjust(&mut self, step: &Step, text: &str) -> Result<Applied> {
        let wanted: f64 = text
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| Stop::because(format!("“{text}” is not a number")))?;
        let caret = step.by_keys.then_some(TypingMode::Insert);
        let (frame, _) = self
            .find(step, &step.aim, Purpose { caret, ..Purpose::to(if step.by_keys { Use::Keys } else { Use::Look }) })
            .await?;
        let (applied, slot) = (self.about_to_act(&frame), self.keep_readout(step).await?);
        let read = async || {
            Ok::<_, Stop>(
                frame.call::<Vec<String>>("read", json!([slot])).await?.into_iter().next().unwrap_or_default(),
            )
        };
        let gap = |shown: &str| shown.trim().parse::<f64>().map_or(f64::NAN, |number| wanted - number);
        let mut shown = read().await?;
        // Which way a control counts is found out by trying it.
        let (mut is_reversed, mut turns) = (step.by_keys && gap(&shown) < 0.0, 0);
        for _ in 0..MOST_MOVES {
            if gap(&shown) == 0.0 {
                return Ok(Applied { is_read_back: true, ..applied });
            }
            let has_acted = if step.by_keys {
                self.tab.press(&Chord::parse(if is_reversed { "ArrowLeft" } else { "ArrowRight" })?).await.is_ok()
            } else {
                self.click_at(&frame, frame.call("stepper", json!([is_reversed])).await?).await?
            };
            frame.call::<bool>("valueChange", json!([slot, shown, if has_acted { 1000 } else { 0 }])).await?;
            let before = std::mem::replace(&mut shown, read().await?);
            if gap(&shown).abs().partial_cmp(&gap(&before).abs()) != Some(std::cmp::Ordering::Less) {
                (is_reversed, turns) = (!is_reversed, turns + 1);
            }
            if turns > 2 {
                break;
            }
        }
        Err(Stop::new(format!("the number {wanted}"), format!("it goes no nearer than “{shown}”"), CHECK_VALUES))
    }

    pub async fn upload(&mut self, step: &Step, paths: &str) -> Result<Applied> {
        let absolute = |path: &str| {
            std::path::absolute(path).ok().filter(|path| path.is_file()).map(|path| path.to_string_lossy().into_owned())
        };
        let missing = |path| Stop::because(format!("There is no file “{path}”. Check the path"));
        let paths: Vec<_> =
            paths.split('\n').map(|path| absolute(path).ok_or_else(|| missing(path))).collect::<Result<_>>()?;
        let may_be_hidden = step.aim.fingerprint.as_ref().is_none_or(|print| print.family == Family::File);
        let (mut frame, element) =
            self.find(step, &step.aim, Purpose { may_be_hidden, ..Purpose::to(Use::Look) }).await?;
        let errors = Some(frame.call("errors", json!([])).await?);
        let applied = Applied { errors, ..self.about_to_act(&frame) };
        let node;
        if element.kind == FieldKind::File {
            node = frame.node_from("elementIn", json!(["target"])).await?;
        } else {
            self.signals.heard.lock().chooser = None;
            self.click_on(step, &step.aim, Purpose::to(Use::Click), |_| false).await?;
            let chooser =
                self.run.browser.wait_for(OPTIONS_PATIENCE, || self.signals.heard.lock().chooser.take()).await;
            (frame, node) = chooser.ok_or_else(|| Stop::new("a file chooser", "none opened", TEACH_AGAIN))?;
        }
        frame.set_files(node, &paths).await?;
        Ok(applied)
    }
}
