//! The requests of a tab: which it waits for, and holding those that can change something.

mod connections;
mod intercept;
mod pending;

pub use self::{
    connections::NETWORK_PAGE,
    intercept::{Holding, Interception, Outgoing, Reply},
    pending::{Exchange, Network},
};
