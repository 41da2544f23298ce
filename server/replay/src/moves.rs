//! A model's moves, as trusted input.

use std::time::Duration;

use mynah_browser::{Chord, web_address};
use mynah_gemini::Move;
use mynah_model::{Action, Button, MousePhase, Point, address, template};
use serde_json::json;

use crate::{
    runner::Runner,
    stop::Result,
    vision::{Attempt, gave_up},
};

const DRAG_MOVES: u32 = 10;

impl Runner {
    /// Gives what to tell the model if the move was not made.
    pub async fn make_move(&mut self, wanted: &Move, attempt: &mut Attempt<'_>) -> Result<Option<String>> {
        let (tab, held) = (&self.tab.clone(), attempt.held);
        let mouse = |phase, at, button, count| tab.mouse(phase, at, button, count, held);
        let left = Some(Button::Left);
        match wanted {
            Move::Click { at, button, count } => {
                mouse(MousePhase::Move, *at, None, 0).await?;
                for nth in 1..=*count {
                    mouse(MousePhase::Down, *at, Some(*button), nth).await?;
                    mouse(MousePhase::Up, *at, Some(*button), nth).await?;
                }
            }
            Move::Hover { at } => _ = mouse(MousePhase::Move, *at, left.filter(|_| attempt.is_dragging), 0).await?,
            Move::Down { at } | Move::Up { at } => {
                mouse(MousePhase::Move, *at, left.filter(|_| attempt.is_dragging), 0).await?;
                attempt.is_dragging = matches!(wanted, Move::Down { .. });
                mouse(if attempt.is_dragging { MousePhase::Down } else { MousePhase::Up }, *at, left, 1).await?;
            }
            Move::Drag { at, to } => {
                mouse(MousePhase::Move, *at, None, 0).await?;
                mouse(MousePhase::Down, *at, left, 1).await?;
                for done in (1..=DRAG_MOVES).map(|nth| f64::from(nth) / f64::from(DRAG_MOVES)) {
                    mouse(
                        MousePhase::Move,
                        Point { x: at.x + (to.x - at.x) * done, y: at.y + (to.y - at.y) * done },
                        left,
                        0,
                    )
                    .await?;
                }
                mouse(MousePhase::Up, *to, left, 1).await?;
            }
            Move::Scroll { at, by } => _ = tab.wheel(*at, *by, held).await?,
            Move::Clear => {
                tab.press(&Chord::parse(if cfg!(target_os = "macos") { "Meta+a" } else { "Control+a" })?).await?;
                tab.press(&Chord::parse("Backspace")?).await?;
            }
            Move::Type { text } => return self.type_for_model(text, attempt).await,
            Move::Press { keys } | Move::Hold { key: keys, .. } => {
                let Ok(mut chord) = Chord::parse(keys) else { return Ok(Some(format!("There is no key {keys}."))) };
                if chord.key == "Enter" && attempt.step.action == Action::Fill {
                    return Ok(Some("Enter was not pressed: it may send the form, which is not this step.".into()));
                }
                chord.modifiers |= held;
                // Models write Control+A for the key, not for the capital.
                if chord.modifiers & Chord::modifier_bits(&["Control", "Meta", "Alt"]) != 0 && chord.key.len() == 1 {
                    chord.key.make_ascii_lowercase();
                }
                if let Move::Hold { down, .. } = wanted {
                    let bit = Chord::modifier_bits(&[&chord.key]);
                    attempt.held = if *down { held | bit } else { held & !bit };
                    tab.key(&Chord { modifiers: attempt.held, ..chord }, *down).await?;
                } else {
                    tab.press(&chord).await?;
                }
            }
            Move::Wait { seconds } => tokio::time::sleep(Duration::from_secs_f64(*seconds)).await,
            Move::Navigate { url } => {
                let Some(url) =
                    web_address(url).ok().filter(|url| address::split(url).0 == address::split(&tab.url()).0)
                else {
                    return Ok(Some("That address was not opened: stay on this site.".into()));
                };
                return Ok(tab.navigate(&url).await.err().map(|error| error.to_string()));
            }
            Move::Travel { by } => {
                let before = (tab.documents(), tab.url());
                if !tab.travel(*by).await? {
                    return Ok(Some("The history ends here.".into()));
                }
                self.run
                    .browser
                    .wait_for(Duration::from_secs(5), || ((tab.documents(), tab.url()) != before).then_some(()))
                    .await;
            }
            Move::Listen { on: true } => self.ears()?.start(),
            Move::Listen { on: false } => self.ears()?.stop(crate::listening::LONGEST_WAIT).await?,
            Move::GiveUp { reason } => return Err(gave_up(reason)),
        }
        Ok(None)
    }

    /// The model knows a secret by its placeholder. It goes in only for its own step, and only into a password field.
    async fn type_for_model(&self, text: &str, attempt: &Attempt<'_>) -> Result<Option<String>> {
        let Some(name) = self.run.plan.secrets.iter().find(|name| text.contains(&template::placeholder(name))) else {
            return Ok(self.tab.type_text(text).await.map(|()| None)?);
        };
        let is_its_step = attempt.step.value.iter().any(|value| template::names(value).any(|used| used == name));
        if !is_its_step || !self.in_frames("isInPassword", json!([])).await.contains(&true) {
            return Ok(Some("The secret was not typed: click its password field first.".into()));
        }
        let secret = self.run.vars.get(name).map_or("", String::as_str);
        Ok(self.tab.type_text(&text.replace(&template::placeholder(name), secret)).await.map(|()| None)?)
    }
}
