//! A model's moves, as trusted input.

use std::time::Duration;

use mynah_browser::Chord;
use mynah_gemini::Move;
use mynah_model::{ActionKind, Button, Modifiers, MousePhase, Point, Step, address::Address, template};

use crate::{
    audio::SOUND_TIMEOUT,
    runner::{Runner, TRAVEL_TIMEOUT},
    stop::{Cause, ModelFailure, Result},
};

const DRAG_MOVES: u32 = 10;

/// The keys and the button that the model holds down.
#[derive(Default)]
pub struct Hands {
    held: Modifiers,
    is_dragging: bool,
}

impl Hands {
    pub fn is_dragging(&self) -> bool {
        self.is_dragging
    }

    /// Gives what to tell the model if the move was not made.
    pub async fn make(&mut self, run: &mut Runner, step: &Step, wanted: &Move) -> Result<Option<String>> {
        let (tab, held) = (&run.tab().clone(), self.held);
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
            Move::Hover { at } => _ = mouse(MousePhase::Move, *at, left.filter(|_| self.is_dragging), 0).await?,
            Move::Down { at } | Move::Up { at } => {
                mouse(MousePhase::Move, *at, left.filter(|_| self.is_dragging), 0).await?;
                self.is_dragging = matches!(wanted, Move::Down { .. });
                mouse(if self.is_dragging { MousePhase::Down } else { MousePhase::Up }, *at, left, 1).await?;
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
            Move::Type { text } => return type_text(run, step, text).await,
            Move::Press { keys } | Move::Hold { key: keys, .. } => {
                let Ok(mut chord) = Chord::parse(keys) else { return Ok(Some(format!("There is no key {keys}."))) };
                if chord.key == "Enter" && step.kind() == ActionKind::Fill {
                    return Ok(Some("Enter was not pressed: it may send the form, which is not this step.".into()));
                }
                chord.modifiers |= held;
                // Models write Control+A for the key, not for the capital.
                if chord.modifiers & Chord::modifier_bits(&["Control", "Meta", "Alt"]) != 0 && chord.key.len() == 1 {
                    chord.key.make_ascii_lowercase();
                }
                if let Move::Hold { down, .. } = wanted {
                    let bit = Chord::modifier_bits(&[&chord.key]);
                    self.held = if *down { held | bit } else { held & !bit };
                    tab.key(&Chord { modifiers: self.held, ..chord }, *down).await?;
                } else {
                    tab.press(&chord).await?;
                }
            }
            Move::Wait { seconds } => tokio::time::sleep(Duration::from_secs_f64(*seconds)).await,
            Move::Navigate { url } => {
                let Some(url) = run
                    .tabs
                    .browser()
                    .web_address(url)
                    .ok()
                    .filter(|url| Address::parse(url).host == Address::parse(&tab.url()).host)
                else {
                    return Ok(Some("That address was not opened: stay on this site.".into()));
                };
                return Ok(tab.navigate(&url).await.err().map(|error| error.to_string()));
            }
            Move::Travel { by } => {
                let before = run.tabs.place();
                if !tab.travel(*by).await? {
                    return Ok(Some("The history ends here.".into()));
                }
                run.tabs.until(TRAVEL_TIMEOUT, || run.tabs.place() != before).await;
            }
            Move::Listen { on: true } => run.audio()?.start(),
            Move::Listen { on: false } => run.audio()?.stop(SOUND_TIMEOUT).await?,
            Move::GiveUp { reason } => return Err(Cause::Model(ModelFailure::GaveUp { reason: reason.clone() }).into()),
        }
        Ok(None)
    }
}

/// The model knows a secret by its placeholder. It goes in only for its own step, and only into a password field.
async fn type_text(run: &Runner, step: &Step, text: &str) -> Result<Option<String>> {
    let mut text = text.to_owned();
    let secret = run.values.secrets().find(|(name, _)| text.contains(&template::placeholder(name)));
    if let Some((name, secret)) = secret {
        let is_its_step = template::names(step.value().unwrap_or_default()).any(|used| used == name);
        if !is_its_step
            || !run.tabs.in_frames(|frame| async move { frame.is_in_password().await }).await.contains(&true)
        {
            return Ok(Some("The secret was not typed: click its password field first.".into()));
        }
        text = text.replace(&template::placeholder(name), secret);
    }
    Ok(run.tab().type_text(&text).await.map(|()| None)?)
}
