//! What an export needs of the demonstration beyond the plan: how large things were.

use mynah_model::{ElementSnapshot, Event, Plan, Size, Target, template};

/// The elements that were acted on. A plan that was not taught here has none.
#[derive(Default)]
pub struct Shown(Vec<ElementSnapshot>);

impl Shown {
    pub fn of(events: &[Event]) -> Self {
        let targets = events.iter().filter_map(|event| event.what.target());
        Self(targets.flat_map(|target| target.hover.iter().chain([target])).cloned().collect())
    }

    /// The width and height of the smallest element that the target may have been learned from.
    pub(crate) fn size_of(&self, target: &Target, plan: &Plan) -> Option<[f64; 2]> {
        let print = target.fingerprint.as_ref()?;
        let locators: Vec<_> =
            target.locators().map(|it| it.map_template(|text| template::render(text, &plan.vars))).collect();
        let is_it = |shown: &&ElementSnapshot| {
            shown.fingerprint.tag == print.tag && shown.locators.iter().any(|locator| locators.contains(locator))
        };
        let sizes = self.0.iter().filter(is_it).map(|shown| [shown.r#box[2], shown.r#box[3]]);
        sizes.filter(|size| size[0] > 0.0).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])])
    }
}

pub fn viewport_of(plan: &Plan) -> Size {
    plan.browser.viewport.unwrap_or_default()
}
