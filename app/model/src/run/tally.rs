//! What became of the rows of a run's loops.

use serde::{Deserialize, Serialize};

use crate::{Sent, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tally {
    pub done: usize,
    /// The steps do not apply to them.
    pub skipped: usize,
    /// The plan's memory has them.
    pub done_before: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub left: Vec<LeftItem>,
}

/// A row that could not be done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftItem {
    pub label: String,
    /// Where a person can see to it.
    pub link: String,
    pub why: String,
    pub sent: Sent,
}

impl Tally {
    /// As in "9 done, 2 done before, 1 left". `None` if there were no rows.
    pub fn describe(&self) -> Option<String> {
        let counts = [(self.skipped, "skipped"), (self.done_before, "done before"), (self.left.len(), "left")];
        let others = counts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!(", {count} {words}"));
        (!is_default(self)).then(|| format!("{} done{}", self.done, others.collect::<String>()))
    }
}

impl std::fmt::Display for LeftItem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Left: {}. {} {}", self.label, self.why, self.link)
    }
}
