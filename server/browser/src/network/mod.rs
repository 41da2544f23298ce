//! The requests of a tab.

mod pending;

pub use pending::{Exchange, Network};
