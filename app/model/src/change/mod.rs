//! Changes: the requests by which a task alters a site. `seen` is what the browser showed of one, `expected` what a
//! plan allows, and `receipt` what a run reports.

mod expected;
mod receipt;
mod seen;

pub use self::{expected::*, receipt::*, seen::*};
