//! Dropping the actions that are no part of the task: a click that only gives the focus, a key that only scrolls, a
//! selection that nothing uses. An action with an effect beyond the page always stays.

use mynah_model::{Button, ElementSnapshot, Family, TypingMode};

use crate::events::{RecordedAction, RecordedKind};

/// Elements that only lay a page out or carry its prose.
const LAYOUT_TAGS: [&str; 17] = [
    "html", "body", "main", "form", "section", "fieldset", "legend", "label", "p", "h1", "h2", "h3", "h4", "dd", "dt",
    "td", "th",
];
/// A wordless `div` that is wider than this is the page's background, and no icon.
const MIN_BACKDROP_WIDTH: f64 = 300.0;
/// The ends of the shortcuts that are for the browser, and not for the page.
const BROWSER_KEYS: [&str; 10] = ["F5", "F12", "+r", "+l", "+t", "+w", "+Tab", "+f", "Alt+ArrowLeft", "Alt+ArrowRight"];
const SCROLL_KEYS: [&str; 7] = ["Space", "PageDown", "PageUp", "Home", "End", "ArrowDown", "ArrowUp"];

pub fn drop_noise(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    // From the end, so that each action is judged by the next one that stays.
    let mut kept: Vec<RecordedAction> = Vec::new();
    for action in actions.into_iter().rev() {
        let next = kept.last_mut();
        if !is_noise(&action, next.as_deref()) {
            kept.push(action);
        } else if let Some(next) = next.filter(|next| next.shares_target(&action))
            && matches!(action.kind, RecordedKind::Click(_) | RecordedKind::Highlight { .. })
            && let RecordedKind::Type(edit) = &mut next.kind
        {
            edit.clicked = true;
        }
    }
    kept.reverse();
    kept
}

fn is_noise(action: &RecordedAction, next: Option<&RecordedAction>) -> bool {
    if action.effects.are_external() {
        return false;
    }
    match (&action.kind, &action.target) {
        (RecordedKind::Click(pointer), Some(element)) => {
            (pointer.button == Button::Left || !action.effects.are_any()) && is_idle_click(action, element, next)
        }
        (RecordedKind::Highlight { caret, .. }, Some(editor)) => {
            !next.is_some_and(|next| acts_on_highlight(next, action, editor, *caret))
        }
        (RecordedKind::Key { key, .. }, _) => is_idle_key(action, key, next),
        (RecordedKind::Type(edit), _) => edit.secret.is_none() && edit.value == edit.before && edit.keys.is_empty(),
        (RecordedKind::Choose { dropdown: None, .. }, _) => {
            next.is_some_and(|next| next.shares_target(action) && matches!(next.kind, RecordedKind::Activate(_)))
        }
        (RecordedKind::CloseTab, _) => next.is_none(),
        _ => false,
    }
}

fn is_idle_click(click: &RecordedAction, element: &ElementSnapshot, next: Option<&RecordedAction>) -> bool {
    let prepares_next = next.is_some_and(|next| {
        next.shares_target(click) && matches!(next.kind, RecordedKind::Type(_) | RecordedKind::Copy { .. })
    });
    match element.fingerprint.family {
        Family::File => true,
        Family::Text => prepares_next && !element.readonly || !click.effects.are_any(),
        Family::Plain if click.effects.are_any() => false,
        Family::Plain => {
            let selects = next.is_some_and(|next| matches!(next.kind, RecordedKind::Copy { .. })) && !element.clickable;
            let gives_focus = next.and_then(RecordedAction::edit).is_some_and(|edit| !edit.clicked);
            let is_inert = !element.clickable && !click.effects.mutated();
            prepares_next || selects || is_inert && !gives_focus && is_background(element)
        }
        _ => false,
    }
}

fn is_background(element: &ElementSnapshot) -> bool {
    let (fingerprint, [_, _, width, _]) = (&element.fingerprint, element.r#box);
    let is_backdrop = fingerprint.tag == "div" && width > MIN_BACKDROP_WIDTH && fingerprint.name.is_empty();
    is_backdrop || LAYOUT_TAGS.contains(&fingerprint.tag.as_str())
}

fn acts_on_highlight(
    next: &RecordedAction,
    highlight: &RecordedAction,
    editor: &ElementSnapshot,
    caret: TypingMode,
) -> bool {
    let resets_selection = |key: &str| {
        key.split_once('+').is_some_and(|(modifier, key)| modifier != "Shift" && matches!(key, "a" | "Home" | "End"))
    };
    match &next.kind {
        RecordedKind::Key { key, .. } => next.is_on(editor) && !resets_selection(key) && (editor.rich || key != "Tab"),
        RecordedKind::Type(_) => next.types_at(highlight),
        RecordedKind::Click(_) | RecordedKind::Choose { .. } => {
            let is_tool = |tool: &ElementSnapshot| !tool.command && tool.fingerprint.family != Family::Text;
            caret == TypingMode::Replace || editor.rich && next.target.as_ref().is_some_and(is_tool)
        }
        _ => false,
    }
}

fn is_idle_key(press: &RecordedAction, key: &str, next: Option<&RecordedAction>) -> bool {
    let field = press.target.as_ref();
    let indents = field.is_some_and(|field| field.rich) && next.is_some_and(|next| next.shares_target(press));
    let moves_focus = matches!(key, "Tab" | "Shift+Tab") && !indents;
    // The next step takes the focus away just as Tab did, unless the page used the key for something.
    let next_field = next.filter(|next| next.edit().is_some()).and_then(|next| next.target.as_ref());
    if moves_focus && next_field.zip(field).is_some_and(|(to, from)| !to.was_revealed_since(from)) {
        return true;
    }
    if key == "Backspace" && field.is_some_and(|field| field.fingerprint.tag == "input") {
        return !press.effects.mutated();
    }
    let only_scrolls = field.is_none() && SCROLL_KEYS.contains(&key) && !press.effects.mutated();
    let is_for_browser = BROWSER_KEYS.iter().any(|end| key.ends_with(end));
    (moves_focus || key == "Escape" || only_scrolls || is_for_browser) && !press.effects.are_any()
}
