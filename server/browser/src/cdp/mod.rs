//! The DevTools protocol. Commands are chromiumoxide's generated types, sent over a connection of our own.
//!
//! Replies and events stay JSON: a newer Chromium adds values that a generated type would refuse whole.

mod connection;
mod transport;

pub use chromiumoxide_cdp::cdp::{
    browser_protocol::{browser, dom, emulation, fetch, input, network, page, storage, target},
    js_protocol::runtime,
};
pub use chromiumoxide_types::Command;

pub use self::{
    connection::{Call, Connection, Incoming},
    transport::{OWN_CHROME, Transport, ask_endpoint},
};

/// Attaches to each new target that `filter` lets through, and keeps it paused until it is resumed.
pub fn auto_attach(filter: Option<target::TargetFilter>) -> target::SetAutoAttachParams {
    target::SetAutoAttachParams { auto_attach: true, wait_for_debugger_on_start: true, flatten: Some(true), filter }
}

pub fn by_value(value: serde_json::Value) -> runtime::CallArgument {
    runtime::CallArgument { value: Some(value), ..Default::default() }
}
