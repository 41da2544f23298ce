//! Opening the branches of a tree stands for reaching the item that was named, wherever it is next time. The clicks on
//! the branches' handles are dropped, and the click on the item remembers a selector for them.

use crate::{events::RecordedAction, narration::Narration};

pub fn drop_branch_openings(actions: Vec<RecordedAction>, narration: &Narration) -> Vec<RecordedAction> {
    let mut kept: Vec<RecordedAction> = Vec::new();
    for mut action in actions {
        if let Some(last) = kept.last()
            && let Some(selector) = handle_selector(last)
            && only_leads_to(last, &action, narration)
        {
            while kept.pop_if(|earlier| handle_selector(earlier).as_ref() == Some(&selector)).is_some() {}
            action.opener = Some(selector);
        }
        kept.push(action);
    }
    kept
}

/// A handle has no words, and a click on it only shows more of the page.
fn handle_selector(action: &RecordedAction) -> Option<String> {
    let is_opening = !action.effects.are_external() && action.effects.appeared().next().is_some();
    let handle = &action.clicked()?.fingerprint;
    let class = handle.classes.first().filter(|_| is_opening && handle.name.is_empty())?;
    Some(format!("{}.{class}", handle.tag))
}

/// Whether the narration names the item that `opening` brought out, and not its branch.
fn only_leads_to(opening: &RecordedAction, action: &RecordedAction, narration: &Narration) -> bool {
    let (Some(handle), Some(item)) = (opening.clicked(), action.clicked()) else { return false };
    let is_in_branch = item.was_revealed_since(handle)
        && handle.ancestors.first().is_some_and(|branch| item.ancestors.contains(branch));
    let is_item_named = !item.command && !item.floating && narration.names(&item.fingerprint.name);
    let mut branch_cells = handle.rows.iter().take(1).flat_map(|row| &row.cells);
    is_in_branch && is_item_named && !branch_cells.any(|cell| narration.names(&cell.text))
}
