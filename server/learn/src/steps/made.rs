//! What the site made in answer to a step, and a later step uses: a file that was downloaded, or the number of a new
//! record. A run must use its own, and not the demonstration's.

use mynah_model::{
    Made, MadeIn, ShownKind,
    address::Address,
    template::{self, find_whole},
};

use super::{
    patterns,
    variables::{Source, Variables},
};
use crate::{
    events::{RecordedAction, RecordedKind},
    text::{has_digit, is_stop_word, letters, words},
};

/// Whether a download of this name may be the file at `path`. A browser numbers a name that is taken: `stock (2).csv`.
pub fn is_saved_as(name: &str, path: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let added = file.strip_prefix(stem).and_then(|rest| rest.strip_suffix(extension));
    added.is_some_and(|added| !added.contains(char::is_alphabetic) && (added.len() <= 1 || added.contains('(')))
}

/// Adds a variable for each.
pub fn by(actions: &[RecordedAction], index: usize, variables: &mut Variables) -> Vec<Made> {
    let (earlier, [action, later @ ..]) = actions.split_at(index) else { return Vec::new() };
    // A loop's variables end with it.
    if later.iter().any(|it| it.depth < action.depth) {
        return Vec::new();
    }
    let is_uploaded = |name: &&String| {
        let has_it = |paths: &[String]| paths.iter().any(|path| is_saved_as(name, path));
        later.iter().any(|it| matches!(&it.kind, RecordedKind::Upload(paths) if has_it(paths)))
    };
    if let Some(name) = action.effects.download.as_ref().filter(is_uploaded) {
        let into = variables.add("download", name, Source::Downloaded, None);
        return vec![Made { into, from: MadeIn::Download, before: String::new(), after: String::new() }];
    }
    if action.effects.requests.is_empty() || action.target.is_none() {
        return Vec::new();
    }
    let mut texts: Vec<_> = action.effects.appeared().filter(|shown| shown.row.is_empty()).collect();
    texts.sort_by_key(|shown| !matches!(shown.kind, ShownKind::Message | ShownKind::Heading));
    let arrival = action.effects.urls.last().map(|url| (MadeIn::Address, path_and_route(url)));
    let mut made = Vec::new();
    for (from, text) in texts.into_iter().map(|shown| (MadeIn::Text, shown.text.clone())).chain(arrival) {
        for code in codes_in(&text) {
            let is_known = variables.iter().any(|known| find_whole(&known.value, code).is_some());
            let is_new =
                !is_known && !earlier.iter().chain([action]).any(|it| shows(it, code, it.began < action.began));
            let Some(at) = find_whole(&text, code).filter(|_| is_new && later.iter().any(|it| uses(it, code))) else {
                continue;
            };
            let [before, after] =
                [&text[..at], &text[at + code.len()..]].map(|it| patterns::message(it, variables, &[]));
            if patterns::is_distinctive(&format!("{before} {after}")) {
                let noun = words(&text[..at]).into_iter().rfind(|word| !is_stop_word(word) && !has_digit(word));
                let label = format!("new {}", noun.as_deref().unwrap_or("number"));
                let into = variables.add(&label, code, Source::Made, action.target.as_ref());
                made.push(Made { into, from, before, after });
            }
        }
    }
    made
}

fn path_and_route(url: &str) -> String {
    let Address { path, rest, .. } = Address::parse(url);
    path + rest.find('#').map_or("", |at| &rest[at..])
}

fn codes_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| has_digit(word) && letters(word).len() > 1)
}

/// Whether the code was in an action's address or, `with_effects`, on the page after it.
fn shows(action: &RecordedAction, code: &str, with_effects: bool) -> bool {
    let has = |text: &str| find_whole(text, code).is_some();
    has(&path_and_route(&action.url)) || with_effects && action.effects.appeared().any(|shown| has(&shown.text))
}

/// Whether an action types the code, opens an address with it, or goes by it to find its element.
fn uses(action: &RecordedAction, code: &str) -> bool {
    let is_it = |text: &str| template::find_whole(text, code).is_some() && codes_in(text).all(|other| other == code);
    match (&action.kind, &action.target) {
        (RecordedKind::Type(edit), _) => edit.value == code,
        (RecordedKind::Choose { label, .. }, _) => label == code,
        (RecordedKind::Open(url), _) => find_whole(&path_and_route(url), code).is_some(),
        (RecordedKind::Copy { .. }, _) | (_, None) => false,
        (_, Some(element)) => {
            let mut cells = element.rows.iter().take(1).flat_map(|row| &row.cells).filter(|cell| cell.unique);
            is_it(&element.fingerprint.name) || cells.any(|cell| is_it(&cell.text))
        }
    }
}
