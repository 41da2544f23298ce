//! Runs of gestures that stand for one option of a list that the page draws.

use mynah_model::{Family, Fingerprint, Locator, Probe, Watched, template};

use crate::{
    choices::{collapse, is_arrow, rewriting},
    deeds::{Deed, Kind, List},
    narration::letters,
};

pub fn join_lists(deeds: Vec<Deed>) -> Vec<Deed> {
    rewriting(deeds, join_list)
}

/// An opener, perhaps a search, perhaps arrow keys, then the option.
fn join_list(deeds: &mut Vec<Deed>) -> Option<()> {
    let (last, earlier) = deeds.split_last()?;
    let arrows = earlier.iter().rev().take_while(|deed| is_arrow(deed) || is_letter(deed)).count();
    let typing = earlier[..earlier.len() - arrows].last().filter(|deed| {
        deed.typed().is_some_and(|typed| typed.secret.is_none())
            && deed.target.as_ref().is_some_and(|field| !field.rich)
    });
    let start = start_of(&earlier[..earlier.len() - arrows], typing);
    let leading = &earlier[start..];
    let first = leading.first()?;
    let opener = first.target.as_ref()?;
    let after = last.effects.last_seen(opener);
    let was_offered = |label: &String| leading.iter().any(|deed| deed.effects.offered().any(|text| text == label));
    let mut entering_key = None;
    let option = match &last.kind {
        // A list that fades in was in the page all along.
        Kind::Click(pointer) if !pointer.double => last.target.clone().filter(|option| {
            (option.was_revealed_since(opener) || option.floating && was_offered(&option.fingerprint.name))
                && option.date.is_none()
        })?,
        Kind::Key { option: Some(option), .. } => (**option).clone(),
        Kind::Key { key, .. } if matches!(key.as_str(), "Enter" | "Tab") => {
            let after = after?;
            if arrows > 0 && was_offered(&after.value) {
                option_saying(&after.value)
            } else {
                entering_key = Some(key.clone());
                option_saying(taken_by_key(typing?, leading, last, after)?)
            }
        }
        _ => return None,
    };
    let label = option.fingerprint.name.clone();
    let says_it = |text: &String| letters(text) == letters(&label);
    let shown = after.is_some_and(|seen| says_it(&seen.value) || seen.around.iter().any(says_it));
    let is_option = matches!(option.fingerprint.role.as_str(), "option" | "menuitemradio") && is_opener(opener);
    let holds_it = |text: &str| template::find_whole(text, &label).is_some();
    let has_gained_it = option.floating
        && !holds_it(&opener.value)
        && after.is_some_and(|seen| holds_it(&seen.value))
        && !option.ancestors.contains(&opener.element);
    // Text beside a button says nothing about it, unless the list has gone and left the choice behind.
    let has_closed = last.key().is_some() || last.effects.last_seen(&option).is_none_or(|seen| !seen.visible);
    let is_choice = is_option
        || shown && !option.command && (has_gained_it || has_closed && (option.alike > 0 || typing.is_some()));
    let left_page = leading.iter().any(|deed| !deed.effects.urls.is_empty() && deed.typed().is_none());
    if !is_choice
        || left_page
        || letters(&label).is_empty()
        || first.frame != last.frame
        || !matches!(option.fingerprint.family, Family::Press | Family::Plain)
    {
        return None;
    }
    let search = typing.and_then(|deed| deed.target.clone()).filter(|search| !search.is_same(opener));
    let typed = typing
        .and_then(Deed::typed)
        .map(|typed| if typed.keys.is_empty() { typed.value.clone() } else { typed.keys.clone() });
    let key = entering_key.filter(|_| typed.as_ref().is_some_and(says_it));
    collapse(deeds, start, Kind::Choose { label, list: Some(Box::new(List { option, typed, search, shown, key })) });
    Some(())
}

/// The index of the deed that opened the list. `typing` is the last of `deeds`, if there is any.
fn start_of(deeds: &[Deed], typing: Option<&Deed>) -> usize {
    let mut start = deeds.len();
    if let Some(typing) = typing {
        start -= 1;
        start -= usize::from(
            deeds[..start].last().is_some_and(|deed| deed.clicked().is_some() && deed.shares_target(typing)),
        );
    }
    let Some(opener) = deeds[..start].last().and_then(Deed::clicked) else { return start };
    let opened_search =
        |search: &Probe| search.was_revealed_since(opener) && search.floating && is_opener(opener) && !opener.command;
    let is_around = |search: &Probe| {
        let is_inside = search.ancestors.iter().take(4).any(|at| *at == opener.element);
        let wrappers = if search.floating && !opener.floating && !opener.command { 2 } else { 1 };
        let is_beside =
            opener.ancestors.iter().take(wrappers).any(|at| search.ancestors.iter().take(3).any(|own| own == at));
        match opener.fingerprint.family {
            Family::Plain => is_inside || is_beside,
            family => is_inside && family == Family::Choice,
        }
    };
    let search = typing.and_then(|deed| deed.target.as_ref());
    start - usize::from(search.is_none_or(|search| opened_search(search) || is_around(search)))
}

/// The entry that a key took from a list that marks none as highlighted. The widget shows it in place of the search.
fn taken_by_key<'a>(typing: &Deed, leading: &[Deed], key: &'a Deed, after: &'a Watched) -> Option<&'a String> {
    let search = letters(&typing.typed()?.value);
    let field = key.effects.last_seen(typing.target.as_ref()?)?;
    let mut offered = leading.iter().flat_map(|deed| deed.effects.offered());
    // Some fields echo what is typed, which is no list.
    let keys = letters(&typing.typed()?.keys);
    let is_echo = |text: String| search.starts_with(&text) || keys.starts_with(&text) || text.contains(&search);
    let has_list = typing.effects.narrowed() || offered.clone().any(|text| !is_echo(letters(text)));
    let fitting = || after.around.iter().chain([&field.value]).filter(|text| letters(text).contains(&search));
    let label = fitting().find(|text| letters(text) == search).or(fitting().next_back())?;
    let is_new = key.effects.appeared().any(|shown| shown.text == *label)
        && !key.effects.states().any(|state| state.vanished.contains(label));
    // A list that stays open shows all of its entries again.
    let is_shown_again = typing.effects.narrowed() && !key.effects.reach_out();
    let was_listed = offered.any(|text| text == label) || (!is_new || is_shown_again) && field.value.is_empty();
    let has_left_field = field.value != typing.typed()?.value;
    (has_list && was_listed && has_left_field && !search.is_empty() && key.effects.urls.is_empty()).then_some(label)
}

/// A letter that is typed on a list goes to the entry that begins with it.
fn is_letter(deed: &Deed) -> bool {
    deed.key().is_some_and(|key| key.chars().count() == 1) && !deed.effects.reach_out()
}

fn is_opener(probe: &Probe) -> bool {
    match probe.fingerprint.role.as_str() {
        "link" => probe.attr("href").is_empty(),
        role => !matches!(role, "option" | "tab" | "menuitem" | "checkbox"),
    }
}

fn option_saying(label: &str) -> Probe {
    let fingerprint = Fingerprint { name: label.into(), ..Fingerprint::default() };
    Probe { fingerprint, locators: vec![Locator::Text { value: label.into() }], ..Probe::default() }
}
