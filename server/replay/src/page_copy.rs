//! Trying a step's locators and checks on still copies of the page, for a dry run.

use mynah_browser::{Frame, Result, injected_api::Fit};
use mynah_model::{Check, Target, Vars};
use serde_json::Value;

use crate::{locate::query, runner::Values};

/// A blank page of a browser that has the replay script.
pub struct PageCopy(pub Frame);

impl PageCopy {
    pub async fn show(&self, copy: &Value) -> Result<()> {
        self.0.show_copy(copy).await
    }

    /// How many elements each locator finds on its own. `None` for one that a run passes over.
    pub async fn count(&self, target: &Target, vars: &Vars) -> Result<Vec<Option<usize>>> {
        let (values, mut counts) = (Values::new(vars.clone(), Vec::new()), Vec::new());
        for locator in target.locators() {
            let is_tried = query::tried_locators(target).any(|tried| tried == locator);
            let alone = Target { locator: Some(locator.clone()), alternatives: Vec::new(), ..target.clone() };
            counts.push(if is_tried {
                Some(self.0.count_hits(&query::of_target(&alone, &values)).await?)
            } else {
                None
            });
        }
        Ok(counts)
    }

    /// For each element that a run would have to choose from: its XPath, and those of others that do the same.
    pub async fn hits(&self, target: &Target, vars: &Vars) -> Result<Vec<Vec<String>>> {
        self.0.paths_of_hits(&query::of_target(target, &Values::new(vars.clone(), Vec::new()))).await
    }

    /// Each text by which an option of the element can be chosen. `None` if it is no list of the browser's own.
    pub async fn options(&self, target: &Target, vars: &Vars) -> Result<Option<Vec<String>>> {
        self.0.options_of_hit(&query::of_target(target, &Values::new(vars.clone(), Vec::new()))).await
    }

    /// `Err` holds what is there instead.
    pub async fn check(&self, check: &Check, own: &Target, vars: &Vars) -> Result<std::result::Result<(), String>> {
        let values = Values::new(vars.clone(), Vec::new());
        let (check, own) = (query::of_check(check, Fit::Exact, &values), query::of_target(own, &values));
        let verdict = self.0.check_copy(&check, &own).await?;
        Ok(if verdict.ok { Ok(()) } else { Err(verdict.found) })
    }
}
