//! The demonstration is the permission: a run may send what was shown, with its own values, and nothing else.
//!
//! | Module | Job |
//! |---|---|
//! | `parse` | A request's bytes to fields, and an answer's to its shape |
//! | `log`, `redact` | Gather a demonstration's requests, and take secrets and tokens out of them |
//! | `learn` | Tells changes from chatter, and finds where each field's value came from |
//! | `blend` | Widens what was learned by a second demonstration |
//! | `gate` | Decides, for each request of a run, whether it leaves |
//! | `form`, `summary` | Compare the whole form, and what the page says of it, before the step that sends it |
//! | `answer` | Judges the site's answer by the demonstrated one |
//!
//! Nothing here has a browser or a clock.

mod answer;
mod blend;
mod endpoint;
mod form;
mod gate;
mod inputs;
mod learn;
mod log;
mod meaning;
pub mod parse;
mod redact;
mod summary;
mod words;

pub use crate::{
    answer::Judgement,
    blend::blend,
    form::FormDifference,
    gate::{Decision, Difference, Gate, Objection, Ticket},
    inputs::Inputs,
    learn::{Role, ShownStep, learn},
    log::Logger,
    redact::Redactor,
};
