//! The words that a narration is likely to have: what the person clicked and typed. Whisper spells them as it is shown.

use indexmap::IndexSet;
use mynah_model::{ElementSnapshot, Event, EventKind, MASK};

/// A longer text is no name.
const LONGEST_HINT: usize = 40;
/// Of a row's cells, the first few say which row it is.
const CELLS_OF_ROW: usize = 2;

fn of_element(target: &ElementSnapshot) -> impl Iterator<Item = &String> {
    let cells = target.rows.first().into_iter().flat_map(|row| &row.cells);
    let names = cells.filter(|cell| cell.unique && !cell.control).take(CELLS_OF_ROW).map(|cell| &cell.text);
    [&target.fingerprint.name].into_iter().chain(names)
}

/// The newest last. A recording holds no password, and a text in which one was masked is left out.
pub fn hints_in(events: &[Event]) -> Vec<String> {
    let mut hints = IndexSet::<&String>::new();
    for event in events {
        let entered = match &event.what {
            // Each key is an event, and only the whole text is a word.
            EventKind::Input(input) if input.secret.is_none() => {
                hints.retain(|earlier| !input.value.starts_with(*earlier));
                std::slice::from_ref(&input.value)
            }
            EventKind::Choose { labels, .. } => labels,
            _ => &[],
        };
        hints.extend(event.what.target().into_iter().flat_map(of_element).chain(entered));
    }
    let is_name = |text: &&String| {
        text.chars().count() <= LONGEST_HINT && text.contains(char::is_alphabetic) && !text.contains(MASK)
    };
    hints.into_iter().filter(is_name).cloned().collect()
}
