//! Following a plan in a browser: finding, acting, checking and healing.
//!
//! `sequence` goes through the steps, and `step` does one: `locate` finds its element, `actions` acts on it, and
//! `verify` checks the effect. All of them work on a `Runner`, which holds the parts of a run. `changes` keeps
//! each request in the browser until it is known to agree with the demonstration.
//!
//! `loops` goes through lists, `memory` spares what was done before, and `off_page` does the steps that need no page.
//! `branches` decides which way a run takes, `sign_in` whether it signs in, and `restart` whether it begins again.
//!
//! An action is repeated only when the page is known not to have received it. Every other doubt is a `Stop`.

mod actions;
mod audio;
mod branches;
mod changes;
mod codes;
mod computer_use;
mod host;
mod in_between;
mod locate;
mod loops;
mod made;
mod memory;
mod off_page;
mod options;
mod page_copy;
mod restart;
mod runner;
mod sequence;
mod sign_in;
mod steering;
mod step;
mod stop;
mod verify;

pub use crate::codes::{BadSeed, Codes};
pub use crate::{
    audio::AudioCapture,
    changes::{answer_of, request_of},
    host::Host,
    options::*,
    page_copy::PageCopy,
};
