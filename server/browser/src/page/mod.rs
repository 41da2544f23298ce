//! Tabs and frames: handles to them, what is known of them, and the events that keep that up to date.

mod cover;
mod events;
mod frame;
mod state;
mod tab;
mod targets;

pub use self::{
    frame::{Frame, Manner},
    state::{FrameState, State, WORLD, text},
    tab::Tab,
};
