//! Writing what a run healed into the plan that it proposes.

use mynah_model::{Aim, Fingerprint, Locator, Outline, template};
use serde::Deserialize;

/// An element that was found by similarity, as it is now.
#[derive(Debug, Deserialize)]
pub struct Healed {
    pub evidence: String,
    pub outline: Option<Outline>,
    fingerprint: Fingerprint,
    locators: Vec<Locator>,
}

impl Healed {
    pub fn revise(&self, aim: &mut Aim) {
        let old = aim.fingerprint.take().unwrap_or_default();
        let mut print = Fingerprint {
            content: old.content,
            row_shapes: old.row_shapes,
            page: old.page,
            ..self.fingerprint.clone()
        };
        let mut locators: Vec<_> = self.locators.iter().map(|locator| locator.map_template(template::escape)).collect();
        if print.content {
            locators.retain(|locator| !matches!(locator, Locator::Role { .. } | Locator::Text { .. }));
            locators.splice(
                0..0,
                (!print.label.is_empty()).then(|| Locator::Label { value: template::escape(&print.label) }),
            );
        }
        let is_in_row = !aim.scope.is_empty() || aim.item.is_some();
        if print.content || is_in_row {
            print.twins = old.twins;
        }
        // A path from the top of the page leads to this run's row, and the next run may mean another.
        if is_in_row && locators.len() > 1 {
            locators.pop();
        }
        let mut locators = locators.into_iter();
        (aim.target, aim.alternatives, aim.fingerprint) = (locators.next(), locators.collect(), Some(Box::new(print)));
    }
}
