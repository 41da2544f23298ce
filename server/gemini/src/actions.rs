//! Both sets of Computer Use actions, as a few moves in pixels. The sets do not clash, so one reader takes both.

use mynah_model::{Button, Point};
use serde::Serialize;
use serde_json::Value;

use crate::Call;

pub(crate) const GIVE_UP: &str = "give_up";
pub(crate) const START_CAPTURE: &str = "start_audio_capture";
pub(crate) const STOP_CAPTURE: &str = "stop_audio_capture";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "move", rename_all = "camelCase")]
pub enum Move {
    Click {
        at: Point,
        button: Button,
        count: u8,
    },
    Hover {
        at: Point,
    },
    Down {
        at: Point,
    },
    Up {
        at: Point,
    },
    Drag {
        at: Point,
        to: Point,
    },
    Scroll {
        at: Point,
        by: Point,
    },
    /// Selects what the focused field holds, and deletes it.
    Clear,
    Type {
        text: String,
    },
    /// A chord such as `Control+a`.
    Press {
        keys: String,
    },
    Hold {
        key: String,
        down: bool,
    },
    Wait {
        seconds: f64,
    },
    Navigate {
        url: String,
    },
    Travel {
        by: isize,
    },
    /// Starts or stops capturing what the page plays.
    Listen {
        on: bool,
    },
    GiveUp {
        reason: String,
    },
}

/// The model's grid runs from 0 to 999 on each axis, whatever the size of the page.
pub fn to_pixels(grid: f64, size: f64) -> f64 {
    (grid.clamp(0.0, 999.0) / 1000.0 * size).floor()
}

impl Call {
    /// What to do on a page of this `size`, or what to tell the model.
    pub fn moves(&self, size: Point) -> Result<Vec<Move>, String> {
        let args = &self.args;
        let missing = |name: &str| format!("The argument {name} is missing.");
        let number = |name: &str| {
            args[name].as_f64().or_else(|| args[name].as_str()?.parse().ok().filter(|number: &f64| number.is_finite()))
        };
        let text = |name: &str| args[name].as_str().map(str::to_owned).ok_or_else(|| missing(name));
        let point = |x: &str, y: &str| {
            number(x)
                .zip(number(y))
                .map(|(x, y)| Point { x: to_pixels(x, size.x), y: to_pixels(y, size.y) })
                .ok_or_else(|| missing(x))
        };
        let click = |button, count| point("x", "y").map(|at| Move::Click { at, button, count });
        let enter = (args["press_enter"] == true).then(|| Move::Press { keys: "Enter".into() });
        let scroll = |at: Point, default: f64| {
            let distance = |size| {
                number("magnitude_in_pixels")
                    .unwrap_or_else(|| number("magnitude").map_or(default, |grid| to_pixels(grid, size)))
            };
            let (x, y) = match text("direction")?.as_str() {
                "up" => (0.0, -distance(size.y)),
                "down" => (0.0, distance(size.y)),
                "left" => (-distance(size.x), 0.0),
                "right" => (distance(size.x), 0.0),
                _ => return Err("The direction must be up, down, left or right.".to_owned()),
            };
            Ok(Move::Scroll { at, by: Point { x, y } })
        };
        Ok(match self.name.as_str() {
            "click" | "click_at" => vec![click(Button::Left, 1)?],
            "double_click" => vec![click(Button::Left, 2)?],
            "triple_click" => vec![click(Button::Left, 3)?],
            "middle_click" => vec![click(Button::Middle, 1)?],
            "right_click" => vec![click(Button::Right, 1)?],
            "mouse_down" => vec![Move::Down { at: point("x", "y")? }],
            "mouse_up" => vec![Move::Up { at: point("x", "y")? }],
            "move" | "move_to" | "hover_at" => vec![Move::Hover { at: point("x", "y")? }],
            "type" => [Move::Type { text: text("text")? }].into_iter().chain(enter).collect(),
            // Sources disagree on whether Enter is the default here. Not pressing it sends nothing unasked.
            "type_text_at" => {
                let clear = (args["clear_before_typing"] != false).then_some(Move::Clear);
                [click(Button::Left, 1)?]
                    .into_iter()
                    .chain(clear)
                    .chain([Move::Type { text: text("text")? }])
                    .chain(enter)
                    .collect()
            }
            "press_key" => vec![Move::Press { keys: text("key")? }],
            "key_down" | "key_up" => vec![Move::Hold { key: text("key")?, down: self.name == "key_down" }],
            "hotkey" | "key_combination" => {
                let listed = args["keys"]
                    .as_array()
                    .map(|keys| keys.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("+"));
                vec![Move::Press { keys: listed.map_or_else(|| text("keys"), Ok)? }]
            }
            "scroll" => vec![scroll(point("x", "y")?, 300.0)?],
            "scroll_at" => vec![scroll(point("x", "y")?, 0.8 * size.y)?],
            "scroll_document" => vec![scroll(Point { x: size.x / 2.0, y: size.y / 2.0 }, 0.8 * size.y)?],
            "drag_and_drop" => {
                let at = point("start_x", "start_y").or_else(|_| point("x", "y"))?;
                vec![Move::Drag {
                    at,
                    to: point("end_x", "end_y").or_else(|_| point("destination_x", "destination_y"))?,
                }]
            }
            "wait" => vec![Move::Wait { seconds: number("seconds").unwrap_or(1.0).clamp(0.0, 30.0) }],
            "wait_5_seconds" => vec![Move::Wait { seconds: 5.0 }],
            "navigate" => vec![Move::Navigate { url: text("url")? }],
            "go_back" => vec![Move::Travel { by: -1 }],
            "go_forward" => vec![Move::Travel { by: 1 }],
            "take_screenshot" | "open_web_browser" => Vec::new(),
            START_CAPTURE => vec![Move::Listen { on: true }],
            STOP_CAPTURE => vec![Move::Listen { on: false }],
            GIVE_UP => vec![Move::GiveUp { reason: text("reason").unwrap_or_default() }],
            "search" => return Err("A search engine is no part of this step. Stay on this site.".into()),
            name => return Err(format!("There is no action {name}.")),
        })
    }
}
