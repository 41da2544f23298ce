//! Turns a recording into a plan. A pure function: no browser, clock or file is involved.
//!
//! `plan` runs the stages, each of which uses only those above it:
//!
//! | Module | Gives |
//! |---|---|
//! | `events` | Recorded actions: what the person did, each with the effects that followed |
//! | `narration` | The texts that the person named, and what they asked of each step |
//! | `passes` | The same actions, rewritten into what the person meant |
//! | `steps` | A step for each action, with its target, variables and checks |
//! | `traffic` | What each step may send to the site |
//! | `sign_in` | One branch for the steps of a sign-in |
//! | `instructions` | What the narration asks for around the clicks, or a note that no step does it |
//! | `account` | A note for each gesture that is in no step |
//!
//! `again`, `retarget`, `splice` and `refine` change a plan that exists, and `sentences` finds the task that a sentence
//! asks for. Every list of words is in `vocabulary`.

mod access;
mod account;
mod again;
mod events;
mod instructions;
mod narration;
mod passes;
mod plan;
pub mod refine;
mod retarget;
mod sentences;
mod sign_in;
mod splice;
mod steps;
mod text;
mod traffic;
mod vocabulary;

pub use crate::{
    again::{AgainError, Pages, Showing, Stopped, learn_exception, merge},
    plan::{Demonstration, learn, learn_as_loop},
    retarget::{OtherValue, retarget},
    sentences::{Description, fits_of},
    splice::splice,
};
