//! Trusted mouse events, HTML5 drags among them.

use futures::future::try_join_all;
use mynah_model::{Button, Modifiers, MousePhase, Point, Pointer};
use serde_json::{Value, json};

use crate::{Chord, Result, Tab};

impl Tab {
    /// `button` is the one that is pressed, released or, during a move, held.
    pub fn mouse(
        &self,
        phase: MousePhase,
        Point { x, y }: Point,
        button: Option<Button>,
        clicks: u8,
        modifiers: Modifiers,
    ) -> impl Future<Output = Result<Value>> + use<> {
        // Once the page starts a drag of its own, the browser hands it over and expects drag events.
        let drag = self.with(|tab| if phase == MousePhase::Move { tab.drag.clone() } else { tab.drag.take() });
        if let Some(data) = drag.filter(|_| phase != MousePhase::Down) {
            let event = |kind| json!({"type": kind, "x": x, "y": y, "data": data, "modifiers": modifiers});
            drop(self.call("Input.dispatchDragEvent", event("dragEnter")));
            return self
                .call("Input.dispatchDragEvent", event(if phase == MousePhase::Up { "drop" } else { "dragOver" }));
        }
        let kind = match phase {
            MousePhase::Move => "mouseMoved",
            MousePhase::Down => "mousePressed",
            MousePhase::Up => "mouseReleased",
        };
        let (name, bit) = match button {
            None => ("none", 0),
            Some(Button::Left) => ("left", 1),
            Some(Button::Right) => ("right", 2),
            Some(Button::Middle) => ("middle", 4),
        };
        let held = if phase == MousePhase::Up { 0 } else { bit };
        let force = if held == 0 { 0.0 } else { 0.5 };
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": x, "y": y, "button": name, "buttons": held, "clickCount": clicks, "modifiers": modifiers, "force": force}),
        )
    }

    pub async fn hover(&self, point: Point) -> Result<()> {
        self.mouse(MousePhase::Move, point, None, 0, 0).await.map(drop)
    }

    pub async fn click(&self, point: Point, pointer: &Pointer) -> Result<()> {
        let modifiers = Chord::modifier_bits(&pointer.modifiers);
        let mut sent = vec![self.mouse(MousePhase::Move, point, None, 0, modifiers)];
        for clicks in 1..=1 + u8::from(pointer.double) {
            sent.extend(
                [MousePhase::Down, MousePhase::Up]
                    .map(|phase| self.mouse(phase, point, Some(pointer.button), clicks, modifiers)),
            );
        }
        try_join_all(sent).await.map(drop)
    }

    pub fn wheel(
        &self,
        Point { x, y }: Point,
        delta: Point,
        modifiers: Modifiers,
    ) -> impl Future<Output = Result<Value>> + use<> {
        let event =
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": delta.x, "deltaY": delta.y, "modifiers": modifiers});
        self.call("Input.dispatchMouseEvent", event)
    }
}
