//! Trying a step's locators and checks on still copies of the page, for a dry run.

use mynah_browser::{Frame, Result};
use mynah_model::{Aim, Check, Vars};
use serde_json::{Value, json};

use crate::{query, verify::Verdict};

/// A blank page of a browser that has the replay script.
pub struct Rehearsal(pub Frame);

impl Rehearsal {
    pub async fn show(&self, copy: &Value) -> Result<()> {
        self.0.call::<Value>("showCopy", json!([copy])).await.map(drop)
    }

    /// How many elements each locator finds on its own. `None` for one that a run passes over.
    pub async fn count(&self, aim: &Aim, vars: &Vars) -> Result<Vec<Option<usize>>> {
        let mut counts = Vec::new();
        for locator in aim.locators() {
            let is_tried = query::tried_locators(aim).any(|tried| tried == locator);
            let alone = Aim { target: Some(locator.clone()), alternatives: Vec::new(), ..aim.clone() };
            counts.push(match is_tried {
                true => Some(self.0.call("countHits", json!([query::of_aim(&alone, vars)])).await?),
                false => None,
            });
        }
        Ok(counts)
    }

    /// `Err` holds what is there instead.
    pub async fn check(&self, check: &Check, own: &Aim, vars: &Vars) -> Result<std::result::Result<(), String>> {
        let arguments = json!([query::of_check(check, "exact", vars), query::of_aim(own, vars)]);
        let verdict: Verdict = self.0.call("checkCopy", arguments).await?;
        Ok(if verdict.ok { Ok(()) } else { Err(verdict.found) })
    }
}
