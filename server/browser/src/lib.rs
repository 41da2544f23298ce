//! Chromium over CDP: tabs, frames, input, pictures and the injected scripts.
//!
//! `Browser` owns the connection and the state that CDP's events keep up to date. `Tab` and `Frame` are cheap handles
//! into that state. `injected_api` has a typed function for each call into the script in `injected/`.

mod address;
mod audio;
mod browser;
mod cdp;
mod desktop;
mod error;
pub mod injected_api;
mod input;
mod launch;
mod network;
mod page;
mod renewal;
mod settings;

pub use address::web_address;
pub use audio::{Chunk, capture_flags, microphone_flags};
pub use browser::{Browser, BrowserEvent, Picture, Script};
pub use cdp::OWN_CHROME;
pub use error::{Error, Result};
pub use input::Chord;
pub use launch::{PlainWindow, Profile, find_chrome, sandbox_flag};
pub use network::{Exchange, Holding, Outgoing, Reply};
pub use page::{Frame, Tab};
pub use renewal::WayIn;
pub use settings::{Proxy, Settings, Setup};
