//! Steps that are done with the keyboard, and reading text off the page.

use std::time::{Duration, Instant};

use mynah_browser::{Chord, Frame};
use mynah_model::{Aim, Check, CheckKind, Step, TypingMode, Vars, template};
use serde_json::{Value, json};

use crate::{
    find::{Element, FieldKind, Purpose, Use},
    query,
    runner::{Applied, Runner},
    stop::{CHECK_VALUES, Result, Stop, TEACH_AGAIN, unless_replaced},
    verify::Verdict,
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

impl Runner {
    /// Finds a field and puts the caret in it.
    pub async fn focus(&mut self, step: &Step, aim: &Aim, purpose: Purpose) -> Result<(Frame, Element)> {
        let (frame, element) = self.find(step, aim, purpose.clone()).await?;
        if element.focused || element.kind != FieldKind::Text {
            return Ok((frame, element));
        }
        self.click_on(step, aim, Purpose::to(Use::Click).kept_as("field"), |_| false).await?;
        let (frame, element) = self.find(step, aim, purpose).await?;
        if element.focused {
            Ok((frame, element))
        } else {
            Err(Stop::new(self.words(&aim.describe()), "it does not take the focus", TEACH_AGAIN))
        }
    }

    async fn enter(&self, frame: &Frame, text: &str, pace: Pace) -> Result<()> {
        if pace == Pace::Burst {
            let cut = text.char_indices().rev().nth(2).filter(|(at, _)| *at > LONG_TEXT).map_or(0, |(at, _)| at);
            if cut > 0 {
                self.tab.insert(&text[..cut]).await?;
            }
            return Ok(self.tab.type_text(&text[cut..]).await?);
        }
        for c in text.chars().filter(|c| pace != Pace::Bare || c.is_alphanumeric()) {
            self.tab.type_text(&c.to_string()).await?;
            unless_replaced(frame.call::<Value>("nextFrame", json!([])).await)?;
        }
        Ok(())
    }

    pub async fn fill(&mut self, step: &Step, text: &str) -> Result<Applied> {
        let text = text.replace("\r\n", "\n");
        let (mut mode, mut text) = (step.typing.mode, text);
        let mut pace = if mode == TypingMode::Spread { Pace::Steady } else { Pace::Burst };
        loop {
            let (frame, field) =
                self.focus(step, &step.aim, Purpose { caret: Some(mode), ..Purpose::to(Use::Keys) }).await?;
            let applied = self.about_to_act(&frame);
            match field.kind {
                FieldKind::Select => return self.select(step, &text).await,
                FieldKind::Picked => {
                    return frame.call::<Value>("setValue", json!([text])).await.map(|_| applied).map_err(Into::into);
                }
                FieldKind::Text if !field.readonly => {}
                _ => {
                    return Err(Stop::new(
                        self.words(&step.aim.describe()),
                        "it is there, but takes no typing",
                        TEACH_AGAIN,
                    ));
                }
            }
            if mode == TypingMode::Replace && (text.is_empty() || pace != Pace::Burst) {
                self.tab.press(&Chord::parse("Backspace")?).await?;
            }
            if mode == TypingMode::Spread {
                text.retain(char::is_alphanumeric);
            }
            if step.typing.transient {
                let has_landed = self.land(&frame, self.tab.type_text(&text)).await? || text.is_empty();
                return if has_landed {
                    Ok(applied)
                } else {
                    Err(Stop::new("the focus in the field", "the page moved it away", TEACH_AGAIN))
                };
            }
            // A line break that goes in alone is doubled by some editors.
            if field.rich && text.contains('\n') && pace == Pace::Burst {
                self.tab.insert(&text).await?;
            } else {
                self.enter(&frame, &text, pace).await?;
            }

            let (whole, fit) = match mode {
                TypingMode::Spread => (text.clone(), "spread"),
                TypingMode::Replace => (text.clone(), if step.typing.masked { "masked" } else { "exact" }),
                TypingMode::Append if !field.rich => (field.value.clone() + &text, "exact"),
                TypingMode::Prepend if !field.rich => (text.clone() + &field.value, "exact"),
                _ => (text.clone(), "within"),
            };
            let check = query::of_check(&Check::new(CheckKind::Value, template::escape(&whole)), fit, &Vars::new());
            let verdict: Option<Verdict> =
                unless_replaced(frame.call("check", json!([check, READ_BACK_MS, step.id, step.typing.kept])).await)?;
            // The last digit of a code may send the page on by itself.
            let Some(verdict) = verdict.filter(|verdict| !(verdict.ok || fit == "spread" && verdict.gone)) else {
                return Ok(Applied { is_read_back: true, ..applied });
            };
            pace = match pace {
                Pace::Burst if fit != "within" => Pace::Steady,
                Pace::Steady if fit == "masked" => Pace::Bare,
                _ => {
                    let sought = format!(
                        "“{}” in {}",
                        self.words(step.value.as_deref().unwrap_or_default()),
                        self.words(&step.aim.describe())
                    );
                    return Err(Stop::new(sought, verdict.found, CHECK_VALUES));
                }
            };
            (mode, text) = (TypingMode::Replace, whole);
        }
    }

    pub async fn press(&mut self, step: &Step, key: &str) -> Result<Applied> {
        let chord = Chord::parse(key)?;
        if step.aim.target.is_none() {
            self.until_idle().await;
            let frame = query::frame_of(&step.aim, &self.tab, true).unwrap_or_else(|| self.tab.main_frame());
            let applied =
                Applied { errors: Some(frame.call("expectKeys", json!([])).await?), ..self.about_to_act(&frame) };
            return self.land(&frame, self.tab.press(&chord)).await.map(|_| applied);
        }
        for _ in 0..3 {
            let purpose = Purpose { caret: Some(TypingMode::Insert), ..self.committing(step, Use::Keys) };
            let (frame, element) = self.focus(step, &step.aim, purpose).await?;
            let applied = Applied { errors: Some(element.errors), stale: element.already, ..self.about_to_act(&frame) };
            if self.land(&frame, self.tab.press(&chord)).await? {
                return Ok(applied);
            }
        }
        Err(Stop::new(
            format!("the focus in {}", self.words(&step.aim.describe())),
            "the page keeps moving it away",
            TEACH_AGAIN,
        ))
    }

    pub async fn extract(&mut self, step: &Step) -> Result<Applied> {
        self.until_idle().await;
        let around = step.value.as_ref().map(|value| template::segments(value, &self.run.vars));
        let began = Instant::now();
        loop {
            let (frame, mut element) = self.find(step, &step.aim, Purpose::to(Use::Look)).await?;
            if let Some(name) = &step.attribute {
                element.value = frame.call("readAttribute", json!([name])).await?;
            }
            let text = match around.as_deref() {
                Some([before, after]) => element.value.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)),
                _ => Some(element.value.as_str()),
            };
            if let Some((name, text)) = step.into.as_ref().zip(text.filter(|text| !text.trim().is_empty())) {
                self.run.vars.insert(name.clone(), text.into());
                self.captured.insert(name.clone(), text.into());
                return Ok(self.about_to_act(&frame));
            }
            if began.elapsed() > Duration::from_secs(5) {
                let sought = around.map_or_else(|| "text".into(), |around| format!("“{}”", around.join("…")));
                return Err(Stop::new(
                    format!("{sought} in {}", self.words(&step.aim.describe())),
                    format!("it says “{}”", mynah_model::shorten(&element.value, 90)),
                    TEACH_AGAIN,
                ));
            }
            self.pause(&frame, 100).await;
        }
    }
}
