//! The requests of a tab: which it waits for, and holding those that can change something.

mod intercept;
mod pending;

pub use self::{
    intercept::{Holding, Interception, Outgoing, Reply},
    pending::{Exchange, Network},
};
