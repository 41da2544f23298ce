//! What a plan has done, kept for good so that no later run does it again.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remembered {
    /// What the row is known by, such as the number of an order.
    pub key: String,
    /// False if its change was about to leave, and the run did not see it through.
    pub is_done: bool,
    /// Empty for the row that was done while teaching.
    pub run_id: String,
    /// Milliseconds since 1970.
    pub at: i64,
}

impl Remembered {
    /// Why its row is not done now.
    pub fn reason(&self) -> &'static str {
        match self.is_done {
            true => "It was done before.",
            false => "An earlier run may have done it. Look at the site, and then settle it in the plan's memory.",
        }
    }
}
