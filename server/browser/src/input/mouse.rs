//! Trusted mouse events, HTML5 drags among them.

use std::time::Duration;

use futures::future::try_join_all;
use mynah_model::{Button, Modifiers, MousePhase, Point, Pointer};

use crate::{
    Chord, Result, Tab,
    cdp::{
        Call,
        input::{
            DispatchDragEventParams, DispatchDragEventType, DispatchMouseEventParams, DispatchMouseEventType,
            MouseButton,
        },
    },
};

const LONGEST_HOLD: Duration = Duration::from_secs(60);

impl Tab {
    /// `button` is the one that is pressed, released or, during a move, held.
    pub fn mouse(
        &self,
        phase: MousePhase,
        Point { x, y }: Point,
        button: Option<Button>,
        clicks: u8,
        modifiers: Modifiers,
    ) -> Call {
        // Once the page starts a drag of its own, the browser hands it over and expects drag events.
        let drag = self.with(|tab| if phase == MousePhase::Move { tab.drag.clone() } else { tab.drag.take() });
        if let Some(data) = drag.filter(|_| phase != MousePhase::Down) {
            let event = |kind| DispatchDragEventParams {
                r#type: kind,
                x,
                y,
                data: data.clone(),
                modifiers: Some(modifiers.into()),
            };
            drop(self.call(event(DispatchDragEventType::DragEnter)));
            return self.call(event(if phase == MousePhase::Up {
                DispatchDragEventType::Drop
            } else {
                DispatchDragEventType::DragOver
            }));
        }
        let kind = match phase {
            MousePhase::Move => DispatchMouseEventType::MouseMoved,
            MousePhase::Down => DispatchMouseEventType::MousePressed,
            MousePhase::Up => DispatchMouseEventType::MouseReleased,
        };
        let (name, bit) = match button {
            None => (MouseButton::None, 0),
            Some(Button::Left) => (MouseButton::Left, 1),
            Some(Button::Right) => (MouseButton::Right, 2),
            Some(Button::Middle) => (MouseButton::Middle, 4),
        };
        let held = if phase == MousePhase::Up { 0 } else { bit };
        let force = if held == 0 { 0.0 } else { 0.5 };
        self.call(DispatchMouseEventParams {
            button: Some(name),
            buttons: Some(held),
            click_count: Some(clicks.into()),
            modifiers: Some(modifiers.into()),
            force: Some(force),
            ..DispatchMouseEventParams::new(kind, x, y)
        })
    }

    pub async fn hover(&self, point: Point) -> Result<()> {
        self.mouse(MousePhase::Move, point, None, 0, 0).await.map(drop)
    }

    pub async fn click(&self, point: Point, pointer: &Pointer) -> Result<()> {
        let modifiers = Chord::modifier_bits(&pointer.modifiers);
        let mut sent = vec![self.mouse(MousePhase::Move, point, None, 0, modifiers)];
        if pointer.hold_ms > 0 {
            self.mouse(MousePhase::Down, point, Some(pointer.button), 1, modifiers).await?;
            tokio::time::sleep(Duration::from_millis(pointer.hold_ms).min(LONGEST_HOLD)).await;
            sent.push(self.mouse(MousePhase::Up, point, Some(pointer.button), 1, modifiers));
            return try_join_all(sent).await.map(drop);
        }
        for clicks in 1..=1 + u8::from(pointer.double) {
            sent.extend(
                [MousePhase::Down, MousePhase::Up]
                    .map(|phase| self.mouse(phase, point, Some(pointer.button), clicks, modifiers)),
            );
        }
        try_join_all(sent).await.map(drop)
    }

    pub fn wheel(&self, Point { x, y }: Point, delta: Point, modifiers: Modifiers) -> Call {
        self.call(DispatchMouseEventParams {
            delta_x: Some(delta.x),
            delta_y: Some(delta.y),
            modifiers: Some(modifiers.into()),
            ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, x, y)
        })
    }
}
