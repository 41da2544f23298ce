//! The browser in which an agent works: one process keeps it, and each command is a call to that process.

mod client;
mod commands;
mod daemon;
mod pages;
mod session;

pub use self::{
    client::BrowserChoice,
    commands::{BrowserCommand, words_for},
    pages::evaluate_recipe,
};
