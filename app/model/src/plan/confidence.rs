//! How far a step can be relied on, and why not further.

use crate::{ActionKind, CheckKind, Locator, Step, ToldBy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Weak,
    Fair,
    Strong,
}

impl Step {
    /// The reasons for doubt in plain words, the gravest first.
    pub fn doubts(&self) -> Vec<(Confidence, &'static str)> {
        use Confidence::{Fair, Weak};
        let is_path = |locator: &Locator| matches!(locator, Locator::Css { .. } | Locator::Xpath { .. });
        let print = self.target.fingerprint.as_deref();
        let has_only_paths = self.target.locator.is_some() && self.target.locators().all(is_path);
        let is_by_order =
            print.and_then(|print| print.twins.as_ref()).is_some_and(|twins| twins.told_by == ToldBy::Order);
        let is_gesture =
            matches!(self.kind(), ActionKind::Click | ActionKind::Press | ActionKind::Drag | ActionKind::Instruct);
        let is_unproven =
            is_gesture && self.checks().all(|check| matches!(check.kind, CheckKind::NoError | CheckKind::Changed));
        let doubts = [
            (
                has_only_paths && print.is_none(),
                Weak,
                "It is found only by its place in the page, which a redesign can change.",
            ),
            (is_by_order, Weak, "Other elements look the same, and only their order tells them apart."),
            (
                self.kind() == ActionKind::Instruct,
                Weak,
                "A model decides what to do, so it may differ from run to run.",
            ),
            (has_only_paths && print.is_some(), Fair, "It has no label, so it is known by its looks and its place."),
            (
                self.action.pointer().position.is_some(),
                Fair,
                "It aims at a spot inside the element, whatever is there.",
            ),
            (
                is_unproven && !self.optional && self.changes().iter().all(|change| change.answer.is_none()),
                Fair,
                "Nothing proves that it worked. Add a check for what the page should show.",
            ),
        ];
        doubts.into_iter().filter(|(applies, ..)| *applies).map(|(_, level, why)| (level, why)).collect()
    }

    pub fn confidence(&self) -> Confidence {
        self.doubts().first().map_or(Confidence::Strong, |(level, _)| *level)
    }
}
