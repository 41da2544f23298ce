//! Dropping the deeds that are no part of the task.

use std::collections::HashSet;

use mynah_model::{Button, Family, Probe, TypingMode, address};

use crate::{
    deeds::{Deed, Kind},
    editing::is_at_highlight,
    narration::{Narration, words},
};

/// Elements that only lay a page out or carry its prose.
const BACKGROUND: [&str; 17] = [
    "html", "body", "main", "form", "section", "fieldset", "legend", "label", "p", "h1", "h2", "h3", "h4", "dd", "dt",
    "td", "th",
];
const BROWSER_KEYS: [&str; 10] = ["F5", "F12", "+r", "+l", "+t", "+w", "+Tab", "+f", "Alt+ArrowLeft", "Alt+ArrowRight"];

/// A page that sends while one types, or as it loads, saves drafts or counts visits on a clock of its own. Its requests
/// to the same place prove nothing about a step, unless the task may be left there.
pub fn drop_chatter(mut deeds: Vec<Deed>) -> Vec<Deed> {
    let place = |url: &str| {
        let path = address::split(url).1;
        path.rsplit_once('/')
            .filter(|(folder, last)| folder.len() > 1 && !last.is_empty())
            .map_or(path, |(folder, _)| folder)
            .to_owned()
    };
    let is_passive = |deed: &Deed| deed.target.is_none() || deed.family() == Family::Text && deed.key().is_none();
    let unasked = deeds.iter().filter(|deed| is_passive(deed)).flat_map(|deed| &deed.effects.requests);
    let chatty: HashSet<_> = unasked.map(|(url, _)| place(url)).collect();
    for index in 1..deeds.len() {
        let [deed, next] = &mut deeds[index - 1..=index] else { continue };
        let Some((own, following)) = deed.target.as_ref().zip(next.target.as_ref()) else { continue };
        let is_commit = own.command && !following.was_revealed_since(own);
        if !is_commit && deed.tab == next.tab && deed.effects.urls.is_empty() {
            deed.effects.requests.retain(|(url, status)| *status >= 400 || !chatty.contains(&place(url)));
        }
    }
    deeds
}

pub fn drop_noise(deeds: Vec<Deed>) -> Vec<Deed> {
    // From the end, so that each deed is judged by the next one that stays.
    let mut kept: Vec<Deed> = Vec::new();
    for deed in deeds.into_iter().rev() {
        let next = kept.last_mut();
        if !is_noise(&deed, next.as_deref()) {
            kept.push(deed);
        } else if let Some(next) = next.filter(|next| next.shares_target(&deed))
            && matches!(deed.kind, Kind::Click(_) | Kind::Highlight { .. })
            && let Kind::Type(typed) = &mut next.kind
        {
            typed.clicked = true;
        }
    }
    kept.reverse();
    kept
}

fn is_noise(deed: &Deed, next: Option<&Deed>) -> bool {
    if deed.effects.reach_out() {
        return false;
    }
    match (&deed.kind, &deed.target) {
        (Kind::Click(pointer), Some(target)) => {
            (pointer.button == Button::Left || !deed.effects.are_any()) && is_idle_click(deed, target, next)
        }
        (Kind::Highlight { caret, .. }, Some(target)) => {
            !next.is_some_and(|next| acts_on_highlight(next, deed, target, *caret))
        }
        (Kind::Key { key, .. }, _) => is_idle_key(deed, key, next),
        (Kind::Type(typed), _) => typed.secret.is_none() && typed.value == typed.before && typed.keys.is_empty(),
        (Kind::Choose { list: None, .. }, _) => {
            next.is_some_and(|next| next.shares_target(deed) && matches!(next.kind, Kind::Activate(_)))
        }
        (Kind::CloseTab, _) => next.is_none(),
        _ => false,
    }
}

fn is_idle_click(deed: &Deed, target: &Probe, next: Option<&Deed>) -> bool {
    let print = &target.fingerprint;
    let is_for_next =
        next.is_some_and(|next| next.shares_target(deed) && matches!(next.kind, Kind::Type(_) | Kind::Copy { .. }));
    match print.family {
        Family::File => true,
        Family::Text => is_for_next && !target.readonly || !deed.effects.are_any(),
        Family::Plain if deed.effects.are_any() => false,
        Family::Plain => {
            let selects = next.is_some_and(|next| matches!(next.kind, Kind::Copy { .. })) && !target.clickable;
            let gives_focus = next.is_some_and(|next| next.typed().is_some_and(|typed| !typed.clicked));
            let is_backdrop = print.tag == "div" && target.r#box[2] > 300.0 && print.name.is_empty();
            let is_inert = !target.clickable && deed.effects.states().all(|state| !state.mutated);
            is_for_next
                || selects
                || is_inert && !gives_focus && (is_backdrop || BACKGROUND.contains(&print.tag.as_str()))
        }
        _ => false,
    }
}

fn acts_on_highlight(next: &Deed, highlight: &Deed, editor: &Probe, caret: TypingMode) -> bool {
    let starts_afresh = |key: &str| {
        key.split_once('+').is_some_and(|(held, key)| held != "Shift" && matches!(key, "a" | "Home" | "End"))
    };
    match &next.kind {
        Kind::Key { key, .. } => next.is_on(editor) && !starts_afresh(key) && (editor.rich || key != "Tab"),
        Kind::Type(typed) => next.target.as_ref().is_some_and(|field| is_at_highlight(typed, field, highlight)),
        Kind::Click(_) | Kind::Choose { .. } => {
            let is_tool = |tool: &Probe| !tool.command && tool.fingerprint.family != Family::Text;
            caret == TypingMode::Replace || editor.rich && next.target.as_ref().is_some_and(is_tool)
        }
        _ => false,
    }
}

fn is_idle_key(deed: &Deed, key: &str, next: Option<&Deed>) -> bool {
    let is_rich = deed.target.as_ref().is_some_and(|target| target.rich);
    let moves_focus =
        matches!(key, "Tab" | "Shift+Tab") && !(is_rich && next.is_some_and(|next| next.shares_target(deed)));
    // The next step takes the focus away just as Tab did, unless the page used the key for something.
    if moves_focus
        && next.is_some_and(|next| {
            next.typed().is_some_and(|_| {
                next.target.as_ref().zip(deed.target.as_ref()).is_some_and(|(to, from)| !to.was_revealed_since(from))
            })
        })
    {
        return true;
    }
    if key == "Backspace" && deed.target.as_ref().is_some_and(|field| field.fingerprint.tag == "input") {
        return !deed.effects.states().any(|state| state.mutated);
    }
    let scrolls = deed.target.is_none()
        && matches!(key, "Space" | "PageDown" | "PageUp" | "Home" | "End" | "ArrowDown" | "ArrowUp");
    let is_mutating = deed.effects.states().any(|state| state.mutated);
    let is_harmless =
        moves_focus || key == "Escape" || scrolls && !is_mutating || BROWSER_KEYS.iter().any(|end| key.ends_with(end));
    is_harmless && !deed.effects.are_any()
}

/// When a field is set twice with nothing sent in between, the second time is a correction.
pub fn keep_last_word(deeds: Vec<Deed>) -> Vec<Deed> {
    let mut kept: Vec<Deed> = Vec::new();
    for mut deed in deeds {
        let is_entry =
            |deed: &Deed| matches!(deed.kind, Kind::Type(_) | Kind::Choose { list: None, .. } | Kind::Toggle(_));
        let run =
            kept.iter().rev().take(60).take_while(|earlier| is_entry(earlier) && !earlier.effects.reach_out()).count();
        let same = (kept.len() - run..kept.len()).find(|index| is_entry(&deed) && is_same_field(&kept[*index], &deed));
        // Fields that the first choice brought out would be filled before they were there.
        if let Some(index) = same.filter(|index| index + 1 == kept.len() || !kept[*index].effects.are_visible()) {
            let earlier = kept.remove(index);
            if let (Kind::Type(first), Kind::Type(second)) = (earlier.kind, &mut deed.kind) {
                *second = first.then(std::mem::take(second));
            }
            if deed.family() != Family::Radio {
                deed.target = earlier.target;
            }
        }
        kept.push(deed);
    }
    kept
}

fn is_same_field(one: &Deed, other: &Deed) -> bool {
    let (Some(a), Some(b)) = (&one.target, &other.target) else { return false };
    let is_same_group = one.family() == Family::Radio
        && a.document == b.document
        && !a.attr("name").is_empty()
        && a.attr("name") == b.attr("name");
    let is_emptied = one
        .typed()
        .zip(other.typed())
        .is_some_and(|(first, second)| second.before.is_empty() && !first.value.is_empty());
    // Ticking "All" and clearing it again is how one clears the rest.
    let sets_others = one.family() == Family::Toggle && words(&a.fingerprint.name).iter().any(|word| word == "all");
    is_same_group || a.is_same(b) && !a.rich && !is_emptied && !one.springs_back() && !sets_others
}

/// Turning pages stands for reaching a row, wherever it is next time.
pub fn drop_page_turns(deeds: Vec<Deed>) -> Vec<Deed> {
    let mut kept: Vec<Deed> = Vec::new();
    for mut deed in deeds {
        let is_in_list = |shape: &String| {
            deed.target
                .as_ref()
                .is_some_and(|target| target.pages_over.is_none() && target.rows.iter().any(|row| row.shape == *shape))
        };
        while let Some(turn) =
            kept.pop_if(|turn| turn.clicked().and_then(|pager| pager.pages_over.as_ref()).is_some_and(is_in_list))
        {
            deed.pager = turn.target.filter(|pager| !pager.fingerprint.name.contains(|c: char| c.is_ascii_digit()));
        }
        kept.push(deed);
    }
    kept
}

/// Opening the branches of a tree stands for reaching the item that was named, wherever it is next time.
pub fn drop_branch_openings(deeds: Vec<Deed>, narration: &Narration) -> Vec<Deed> {
    let mut kept: Vec<Deed> = Vec::new();
    for mut deed in deeds {
        let handle = |deed: &Deed| {
            let is_opening = !deed.effects.reach_out() && deed.effects.appeared().next().is_some();
            let handle = deed.clicked().filter(|handle| is_opening && handle.fingerprint.name.is_empty())?;
            let print = &handle.fingerprint;
            Some(format!("{}.{}", print.tag, print.classes.first()?))
        };
        if let Some(item) =
            deed.clicked().filter(|item| !item.command && !item.floating && narration.names(&item.fingerprint.name))
            && let Some(last) = kept.last()
            && let Some(shape) = handle(last)
            && last.clicked().is_some_and(|last| {
                item.was_revealed_since(last)
                    && last.ancestors.first().is_some_and(|branch| item.ancestors.contains(branch))
            })
            && last.clicked().is_some_and(|last| {
                last.rows.iter().take(1).flat_map(|row| &row.cells).all(|cell| !narration.names(&cell.text))
            })
        {
            while kept.pop_if(|earlier| handle(earlier).as_ref() == Some(&shape)).is_some() {}
            deed.opener = Some(shape);
        }
        kept.push(deed);
    }
    kept
}
