//! Chromium over CDP: tabs, frames, input, pictures and the injected scripts.

mod address;
mod browser;
mod connection;
mod error;
mod frame;
mod hearing;
mod keyboard;
mod launch;
mod mouse;
mod network;
mod state;
mod tab;

pub use address::web_address;
pub use browser::{Browser, BrowserEvent, Picture, Script};
pub use error::{Error, Result};
pub use frame::Frame;
pub use hearing::{Chunk, hearing_flags, microphone_flags};
pub use keyboard::Chord;
pub use launch::{find_chrome, sandbox_flag};
pub use network::Exchange;
pub use tab::Tab;
