//! What an AI agent works with: a lasting browser, plans and recipes as tools, sentences and topics.
//!
//! One process, the `Daemon`, keeps the browser. Each command is a call to it by the `BrowserClient`.

mod client;
mod commands;
mod daemon;
mod dispatch;
mod pages;
mod protocol;
mod session;
mod tools;
mod topics;

pub use self::{
    client::BrowserClient,
    commands::{BrowserCommand, words_for},
    daemon::Daemon,
    dispatch::Dispatcher,
    protocol::BrowserChoice,
    tools::{REHEARSE, RecipeOptions, Tools},
    topics::TopicHistory,
};
