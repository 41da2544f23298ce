//! Reading a recording. `read` groups its events into `RecordedAction`s, each with the `Effects` that followed it.
//! Nothing is judged here: a click that did nothing is still an action.

mod effects;
mod reader;
mod recorded_action;
mod recorded_loop;
mod text_edit;

pub use self::{
    effects::Effects,
    reader::read,
    recorded_action::{Dropdown, RecordedAction, RecordedKind},
    recorded_loop::{RecordedLoop, is_same_list},
    text_edit::TextEdit,
};
