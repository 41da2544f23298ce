//! Trusted input, which a page cannot tell from a person's. It is sent at once and in order.

mod keyboard;
mod mouse;

pub use keyboard::Chord;
