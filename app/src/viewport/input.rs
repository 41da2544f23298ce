//! Forwards the mouse, the wheel, keys, composed text and the clipboard.

use leptos::{ev, html::Textarea, prelude::*};
use mynah_model::{Button, Modifiers, MousePhase, VIEWPORT_WIDTH, ViewerInput};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent, MouseEvent, WheelEvent};

use crate::socket::Socket;

/// Every other key goes to the page, Tab too, so one must lead back to the app.
const LEAVE_KEY: &str = "F6";
const LINE_PX: f64 = 40.0;

fn modifiers(held: [bool; 4]) -> Modifiers {
    held.iter().rev().fold(0, |bits, held| bits << 1 | u8::from(*held))
}

/// The place in the backend's page, and the keys that are held.
fn pointed(event: &MouseEvent) -> (f64, f64, Modifiers) {
    let width = window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or(1.0);
    let scale = f64::from(VIEWPORT_WIDTH) / width;
    let held = modifiers([event.alt_key(), event.ctrl_key(), event.meta_key(), event.shift_key()]);
    (f64::from(event.client_x()) * scale, f64::from(event.client_y()) * scale, held)
}

fn mouse(phase: MousePhase, event: &MouseEvent) -> ViewerInput {
    let button = match (phase, event.buttons(), event.button()) {
        (MousePhase::Move, 0, _) => None,
        (MousePhase::Move, 2, _) | (MousePhase::Down | MousePhase::Up, _, 2) => Some(Button::Right),
        (MousePhase::Move, 4, _) | (MousePhase::Down | MousePhase::Up, _, 1) => Some(Button::Middle),
        _ => Some(Button::Left),
    };
    let (x, y, modifiers) = pointed(event);
    ViewerInput::Mouse { phase, x, y, button, clicks: event.detail().clamp(0, 3) as u8, modifiers }
}

/// `None` for a key whose result arrives as composed or pasted text.
fn key(down: bool, event: &KeyboardEvent) -> Option<ViewerInput> {
    let (key, is_shortcut) = (event.key(), event.ctrl_key() || event.meta_key());
    let is_paste = is_shortcut && key.eq_ignore_ascii_case("v") || event.shift_key() && key == "Insert";
    if is_paste || event.is_composing() || ["Dead", "Process", "Unidentified"].contains(&key.as_str()) {
        return None;
    }
    // AltGr, and Option on a Mac, choose a character and are no shortcut.
    let is_option = event.alt_key()
        && !is_shortcut
        && key.chars().count() == 1
        && !key.starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_plain = is_option || event.get_modifier_state("AltGraph");
    let modifiers =
        modifiers([event.alt_key() && !is_plain, event.ctrl_key() && !is_plain, event.meta_key(), event.shift_key()]);
    Some(ViewerInput::Key { down, key, code: event.code(), modifiers })
}

fn leave() -> Option<()> {
    let address = window().parent().ok()??.document()?.get_element_by_id("address")?;
    address.unchecked_into::<HtmlElement>().focus().ok()
}

/// An unseen text field covers the picture, because only a field gets composed text and pastes.
#[component]
pub fn InputLayer(socket: Socket, is_blocked: Signal<bool>) -> impl IntoView {
    let field = NodeRef::<Textarea>::new();
    let is_pressed = StoredValue::new(false);
    let focus = move || field.get_untracked().map(|field| field.focus());
    Effect::new(move |was_blocked: Option<bool>| {
        if was_blocked == Some(true) && !is_blocked.get() {
            focus();
        }
        is_blocked.get()
    });
    // A drag goes on outside the picture.
    Effect::new(move || {
        window_event_listener(ev::mousemove, move |event| {
            if !is_blocked.get_untracked() {
                socket.send(mouse(MousePhase::Move, &event));
            }
        });
        window_event_listener(ev::mouseup, move |event| {
            if std::mem::take(&mut *is_pressed.write_value()) {
                socket.send(mouse(MousePhase::Up, &event));
            }
        });
    });
    let on_key = move |down, event: KeyboardEvent| {
        if event.key() == LEAVE_KEY {
            event.prevent_default();
            leave();
        } else if let Some(input) = key(down, &event) {
            event.prevent_default();
            socket.send(input);
        }
    };
    let commit = move |text: Option<String>| {
        socket.send(ViewerInput::Text { text: text.unwrap_or_default() });
        field.get_untracked().inspect(|field| field.set_value(""));
    };
    view! {
        <textarea
            node_ref=field
            class="input-layer"
            aria-label="The site. Keys go to it; F6 leaves it."
            autocapitalize="off"
            autocomplete="off"
            spellcheck="false"
            on:mousedown=move |event| {
                event.prevent_default();
                focus();
                is_pressed.set_value(true);
                socket.send(mouse(MousePhase::Down, &event));
            }
            on:contextmenu=|event| event.prevent_default()
            on:wheel=move |event: WheelEvent| {
                event.prevent_default();
                let (x, y, modifiers) = pointed(&event);
                let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { LINE_PX };
                socket.send(ViewerInput::Wheel { x, y, dx: event.delta_x() * unit, dy: event.delta_y() * unit, modifiers });
            }
            on:keydown=move |event| on_key(true, event)
            on:keyup=move |event| on_key(false, event)
            on:compositionupdate=move |event| socket.send(ViewerInput::Compose { text: event.data().unwrap_or_default() })
            on:compositionend=move |event| commit(event.data())
            on:beforeinput=move |event| {
                if event.input_type() == "insertText" {
                    event.prevent_default();
                    commit(event.data());
                }
            }
            on:paste=move |event| {
                event.prevent_default();
                let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
                socket.send(ViewerInput::Paste { text: text.unwrap_or_default() });
            }
        />
    }
}
