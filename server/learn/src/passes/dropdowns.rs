//! Runs of gestures that stand for one option of a list that the page draws: an opener, perhaps a search, perhaps arrow
//! keys, then the click or key that takes the option.
//!
//! A menu of commands is worked in the same way. So the run is joined only if the option has the role of one, or if the
//! opener shows it afterwards.

use mynah_model::{ElementSnapshot, Family, Fingerprint, Locator, Watched, template};

use super::rewrite::{collapse, rewrite};
use crate::{
    events::{Dropdown, RecordedAction, RecordedKind},
    text::letters,
};

/// How deep inside its opener a search field may be.
const SEARCH_INSIDE_LEVELS: usize = 4;
/// How deep it may be in a wrapper that it shares with the opener.
const SEARCH_BESIDE_LEVELS: usize = 3;

/// The gestures that may have led up to an option, and the one that may have taken it.
struct Gestures<'a> {
    leading: &'a [RecordedAction],
    last: &'a RecordedAction,
    opener: &'a ElementSnapshot,
    /// The opener after the last gesture.
    opener_after: Option<&'a Watched>,
    search: Option<&'a RecordedAction>,
    /// Keys moved through the list.
    has_moved: bool,
}

pub fn join(actions: Vec<RecordedAction>) -> Vec<RecordedAction> {
    rewrite(actions, join_dropdown)
}

fn join_dropdown(actions: &mut Vec<RecordedAction>) -> Option<()> {
    let (last, earlier) = actions.split_last()?;
    let moves = earlier.iter().rev().take_while(|action| action.is_navigation_key() || is_typeahead(action)).count();
    let opening = &earlier[..earlier.len() - moves];
    let search = opening.last().filter(|action| may_be_search(action));
    let start = start_of(opening, search);
    let leading = &earlier[start..];
    let opener = leading.first().filter(|first| first.frame == last.frame)?.target.as_ref()?;
    let opener_after = last.effects.last_seen(opener);
    let choice = Gestures { leading, last, opener, opener_after, search, has_moved: moves > 0 }.choice()?;
    collapse(actions, start, choice);
    Some(())
}

impl Gestures<'_> {
    fn choice(&self) -> Option<RecordedKind> {
        let (option, entering_key) = self.option()?;
        let label = option.fingerprint.name.clone();
        let is_label = |text: &String| letters(text) == letters(&label);
        let shown = self.opener_after.is_some_and(|seen| is_label(&seen.value) || seen.around.iter().any(is_label));
        let left_page = self.leading.iter().any(|action| !action.effects.urls.is_empty() && action.edit().is_none());
        let may_be_option =
            !letters(&label).is_empty() && matches!(option.fingerprint.family, Family::Press | Family::Plain);
        if left_page || !may_be_option || !self.is_choice(&option, shown) || !self.explains_typing(&option) {
            return None;
        }
        let search = self.search.and_then(|action| action.target.clone()).filter(|field| !field.is_same(self.opener));
        let edit = self.search.and_then(RecordedAction::edit);
        let typed = edit.map(|edit| if edit.keys.is_empty() { edit.value.clone() } else { edit.keys.clone() });
        let key = entering_key.filter(|_| typed.as_ref().is_some_and(is_label));
        let list = Dropdown { option, columns: Vec::new(), typed, search, shown, key };
        Some(RecordedKind::Choose { label, dropdown: Some(Box::new(list)) })
    }

    /// Whether the text that was typed served to find `option`. Otherwise it is a value, which a choice would lose.
    fn explains_typing(&self, option: &ElementSnapshot) -> bool {
        let Some((search, edit)) = self.search.zip(self.search.and_then(RecordedAction::edit)) else { return true };
        let label = letters(&option.fingerprint.name);
        let is_in_label =
            [&edit.keys, &edit.value].iter().any(|text| !text.is_empty() && label.contains(&letters(text)));
        let came_by_typing = search.target.as_ref().is_some_and(|field| option.was_revealed_since(field));
        is_in_label || came_by_typing || search.effects.narrowed() || option.fingerprint.role == "option"
    }

    /// What the last gesture took, with its key if that entered the search and no highlighted entry.
    fn option(&self) -> Option<(ElementSnapshot, Option<String>)> {
        match &self.last.kind {
            RecordedKind::Click(pointer) if !pointer.double => {
                let option =
                    self.last.target.as_ref().filter(|option| option.date.is_none() && !option.is_same(self.opener))?;
                // A list that fades in was in the page all along.
                let has_faded_in = option.floating && self.was_offered(&option.fingerprint.name);
                (option.was_revealed_since(self.opener) || has_faded_in).then(|| (option.clone(), None))
            }
            RecordedKind::Key { option: Some(option), .. } => Some(((**option).clone(), None)),
            RecordedKind::Key { key, .. } if matches!(key.as_str(), "Enter" | "Tab") => {
                let value = &self.opener_after?.value;
                if self.has_moved && self.was_offered(value) {
                    Some((option_saying(value), None))
                } else {
                    Some((option_saying(self.taken_by_key()?), Some(key.clone())))
                }
            }
            _ => None,
        }
    }

    /// Whether `option` is a value, and not a command. `shown` says that the opener shows it afterwards.
    fn is_choice(&self, option: &ElementSnapshot, shown: bool) -> bool {
        let has_option_role =
            matches!(option.fingerprint.role.as_str(), "option" | "menuitemradio") && may_be_opener(self.opener);
        let has_label = |text: &str| template::find_whole(text, &option.fingerprint.name).is_some();
        let opener_gained_it = option.floating
            && !has_label(&self.opener.value)
            && self.opener_after.is_some_and(|seen| has_label(&seen.value))
            && !option.ancestors.contains(&self.opener.element);
        // Text beside a button says nothing about it, unless the list has gone and left the choice behind.
        let has_closed =
            self.last.key().is_some() || self.last.effects.last_seen(option).is_none_or(|seen| !seen.visible);
        let was_one_of_several = option.alike > 0 || self.search.is_some();
        has_option_role || shown && !option.command && (opener_gained_it || has_closed && was_one_of_several)
    }

    /// The entry that a key took from a list that marks none as highlighted. The widget shows it in place of the search.
    fn taken_by_key(&self) -> Option<&String> {
        let (search, effects) = (self.search?, &self.last.effects);
        let edit = search.edit()?;
        let field = effects.last_seen(search.target.as_ref()?)?;
        let (query, keys) = (letters(&edit.value), letters(&edit.keys));
        // Some fields echo what is typed, which is no list.
        let is_echo = |text: String| query.starts_with(&text) || keys.starts_with(&text) || text.contains(&query);
        let has_list = search.effects.narrowed() || self.offered().any(|text| !is_echo(letters(text)));

        let around = &self.opener_after?.around;
        let fitting = || around.iter().chain([&field.value]).filter(|text| letters(text).contains(&query));
        let label = fitting().find(|text| letters(text) == query).or(fitting().next_back())?;
        let is_new = effects.appeared().any(|shown| shown.text == *label)
            && !effects.states().any(|state| state.vanished.contains(label));
        // A list that stays open shows all of its entries again.
        let is_shown_again = search.effects.narrowed() && !effects.are_external();
        let was_listed = self.was_offered(label) || (!is_new || is_shown_again) && field.value.is_empty();
        let has_left_field = field.value != edit.value;
        (has_list && was_listed && has_left_field && !query.is_empty() && effects.urls.is_empty()).then_some(label)
    }

    fn offered(&self) -> impl Iterator<Item = &String> {
        self.leading.iter().flat_map(|action| action.effects.offered())
    }

    fn was_offered(&self, label: &str) -> bool {
        self.offered().any(|text| text == label)
    }
}

/// The index of the action that opened the list. `search` is the last of `actions`, if there is any.
fn start_of(actions: &[RecordedAction], search: Option<&RecordedAction>) -> usize {
    let mut start = actions.len();
    if let Some(search) = search {
        start -= 1;
        let gave_focus = |action: &RecordedAction| action.clicked().is_some() && action.shares_target(search);
        start -= usize::from(actions[..start].last().is_some_and(gave_focus));
    }
    let Some(opener) = actions[..start].last().and_then(RecordedAction::clicked) else { return start };
    let field = search.and_then(|action| action.target.as_ref());
    start - usize::from(field.is_none_or(|field| has_opened(opener, field) || is_around(opener, field)))
}

fn has_opened(opener: &ElementSnapshot, search: &ElementSnapshot) -> bool {
    search.was_revealed_since(opener) && search.floating && may_be_opener(opener) && !opener.command
}

fn is_around(opener: &ElementSnapshot, search: &ElementSnapshot) -> bool {
    let is_within = |ancestor: &u64, levels| search.ancestors.iter().take(levels).any(|own| own == ancestor);
    let is_inside = is_within(&opener.element, SEARCH_INSIDE_LEVELS);
    // A panel that floats hangs from the widget's root, which is one wrapper further out.
    let wrappers = 1 + usize::from(search.floating && !opener.floating && !opener.command);
    let is_beside = opener.ancestors.iter().take(wrappers).any(|wrapper| is_within(wrapper, SEARCH_BESIDE_LEVELS));
    match opener.fingerprint.family {
        Family::Plain => is_inside || is_beside,
        family => is_inside && family == Family::Choice,
    }
}

fn may_be_search(action: &RecordedAction) -> bool {
    action.edit().is_some_and(|edit| edit.secret.is_none()) && action.target.as_ref().is_some_and(|field| !field.rich)
}

/// A letter that is typed on a list goes to the entry that begins with it.
fn is_typeahead(action: &RecordedAction) -> bool {
    action.key().is_some_and(|key| key.chars().count() == 1) && !action.effects.are_external()
}

fn may_be_opener(element: &ElementSnapshot) -> bool {
    match element.fingerprint.role.as_str() {
        "link" => element.attr("href").is_empty(),
        role => !matches!(role, "option" | "tab" | "menuitem" | "checkbox"),
    }
}

/// Stands for an option that the recording knows only by its text.
fn option_saying(label: &str) -> ElementSnapshot {
    let fingerprint = Fingerprint { name: label.into(), ..Fingerprint::default() };
    ElementSnapshot { fingerprint, locators: vec![Locator::Text { value: label.into() }], ..ElementSnapshot::default() }
}
