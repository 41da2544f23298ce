//! A small shop to try Mynah on, offline, and a plan for it. The shop has an origin of its own, like any other site.

mod shop;

use mynah_model::Plan;

pub use self::shop::{browser_flag, serve};
use crate::error::Result;

/// The plan that a new library starts with.
pub fn example_plan() -> Result<Plan> {
    Ok(Plan::from_json(include_str!("../../demo/order-tea.json"))?)
}
