//! Forgetting the requests that a page sends on a clock of its own, to save drafts or count visits.
//!
//! Such a page gives itself away by sending as it loads, or while one types. Its requests to the same endpoint prove
//! nothing about a step, unless the task may be left there.

use std::collections::HashSet;

use mynah_model::{Family, address::Address};

use crate::events::RecordedAction;

/// A refusal is kept in any case, so that a run tolerates it.
const FIRST_ERROR_STATUS: u16 = 400;

pub fn forget(mut actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    let unasked = actions.iter().filter(|action| is_passive(action)).flat_map(|action| &action.effects.requests);
    let background: HashSet<_> = unasked.map(|(url, _)| endpoint(url)).collect();
    let counts = |(url, status): &(String, u16)| *status >= FIRST_ERROR_STATUS || !background.contains(&endpoint(url));
    for index in 1..actions.len() {
        let [action, next] = &mut actions[index - 1..=index] else { continue };
        let Some((own, following)) = action.target.as_ref().zip(next.target.as_ref()) else { continue };
        let is_commit = own.command && !following.was_revealed_since(own);
        let stays_on_page = action.tab == next.tab && action.effects.urls.is_empty();
        if stays_on_page && !is_commit {
            action.effects.requests.retain(counts);
        }
    }
    actions
}

/// Loading a page and typing ask the site for no change.
fn is_passive(action: &RecordedAction) -> bool {
    action.target.is_none() || action.family() == Family::Text && action.key().is_none()
}

/// The path without its last segment, which may be an id.
fn endpoint(url: &str) -> String {
    let path = Address::parse(url).path;
    let parts = path.rsplit_once('/').filter(|(folder, last)| folder.len() > 1 && !last.is_empty());
    parts.map_or(path.as_str(), |(folder, _)| folder).to_owned()
}
