//! What the exports to other tools have in common.

use mynah_model::{Step, template};
use serde_json::Value;

/// Why a step cannot be written.
pub type Unwritable = &'static str;

/// Without the title, a row of the other list would do.
pub const TWIN_LIST: Unwritable = "its row must be in the list with a certain title";

/// `text` as a string in JavaScript.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

pub fn loss(step: &Step, what: &str) -> String {
    format!("Step “{}”: {what}.", template::render(&step.heading(), &Default::default()))
}

/// A function in JavaScript: whether a text has all the parts, in order, whatever their case and spacing.
pub const HAS_IN_ORDER: &str = "(text, parts) => parts.reduce((at, part) => { const tidy = words => words.replace(/\\s+/g, ' ').toLowerCase(); \
    const found = at < 0 ? -1 : tidy(text).indexOf(tidy(part), at); return found < 0 ? -1 : found + tidy(part).length; }, 0) >= 0";

/// A test id is any of these attributes.
pub const TEST_IDS: [&str; 5] = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
