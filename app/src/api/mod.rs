//! The operations that the web app, the command line and MCP share, each declared once with `operations!`.
//!
//! A declaration gives a server function, which is a POST of JSON to a fixed endpoint under `/api/`, and a method of a
//! trait, which one of the server's services implements. To add an operation, declare it here and implement it there.

mod agent;
mod error;
#[allow(clippy::too_many_arguments, reason = "they are the fields of a request")]
mod jobs;
mod operations;
mod plans;
mod recordings;
mod runs;
mod settings;

pub use self::{agent::*, error::ApiError, jobs::*, plans::*, recordings::*, runs::*, settings::*};
