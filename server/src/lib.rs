//! The services behind the web app, the command line and MCP, and the HTTP server.
//!
//! `Mynah` builds the services from one `Config`, and holds them. Each keeps its state to itself, is given what it
//! needs, and implements its trait of `api`. Imports point one way: `http → mynah → {agent, jobs} → runs → plans →
//! recording`, and from any of those to the single files beside this one.

mod advisor;
mod agent;
mod config;
mod demo;
mod doctor;
mod error;
mod http;
mod jobs;
mod launcher;
mod mynah;
mod network;
mod outbox;
mod plans;
mod profiles;
mod recipes;
mod recording;
mod runs;
mod secrets;
mod shutdown;
mod topic_log;
mod zone;

pub use mynah_app::api;
pub use mynah_browser::sandbox_flag;
pub use mynah_formats::schema;
pub use mynah_recipes::Recipe;
pub use mynah_store::Overwrite;
pub use mynah_topics::{Adapter, ClaudeCode};

pub use crate::{
    agent::{BrowserChoice, BrowserCommand, REHEARSE, RecipeOptions, words_for},
    config::{Config, MAX_SLOTS},
    doctor::Finding,
    error::Result,
    http::{Client, Server},
    jobs::read_sheet,
    mynah::Mynah,
    recording::Opening,
    runs::LiveRun,
};
