//! Flows of Chrome DevTools' Recorder, as `@puppeteer/replay` plays them.
//!
//! A flow has no step for much that a plan does, so an export writes some steps as scripts. Each of those has a field
//! `standsFor`, which players pass over and an import reads in the script's place.

mod export;
mod import;
mod keys;
mod selectors;

pub use self::{export::write, import::read};
