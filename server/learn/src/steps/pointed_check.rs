//! The check for an element that the person pointed at: that the page shows what it showed then. A field is checked for
//! its value, a cell for its text in its own row, and any other text for being anywhere on the page.

use mynah_model::{Check, CheckKind, ElementSnapshot, Family, FrameRef, Locator, Target, template};

use super::{patterns, target_builder::TargetBuilder, text_role::TextRole, variables::Variable};
use crate::text::with_values;

pub fn pointed_check(
    element: &ElementSnapshot,
    text: &str,
    frame: &Option<FrameRef>,
    row_texts: &[&str],
    targets: &mut TargetBuilder,
) -> Check {
    let values: Vec<_> = targets.variables.iter().map(Variable::substitution).collect();
    let exact = with_values(text, &values);
    let target = targets.build(element, frame, TextRole::Hint);
    let is_in_named_row =
        target.item.is_some() || target.scope.iter().any(|key| template::names(&key.text).next().is_some());
    match element.fingerprint.family {
        Family::Toggle | Family::Radio => Check::new(CheckKind::Checked, text).on(target),
        _ if text.trim().is_empty() => Check::new(CheckKind::Visible, "").on(target),
        Family::Text | Family::Choice | Family::Slider => Check::new(CheckKind::Value, exact).on(target),
        // Other rows may say the same.
        _ if is_in_named_row => {
            let locator = Some(Locator::Text { value: exact });
            Check::new(CheckKind::Visible, "").on(Target {
                locator,
                alternatives: Vec::new(),
                fingerprint: None,
                ..target
            })
        }
        _ => {
            let pattern = patterns::message(text, targets.variables, row_texts);
            Check::new(CheckKind::VisibleText, if patterns::is_distinctive(&pattern) { pattern } else { exact })
        }
    }
}
