//! The ranked ways in which a step finds its element.

use leptos::prelude::*;
use mynah_model::{Locator, Step};

use super::draft::Draft;
use crate::components::{Icon, button, choice_field, icon_button, labelled, text_field};

/// A strategy, or the role of a `Locator::Role`.
const WAYS: [(&str, &str); 12] = [
    ("button", "Button named"),
    ("link", "Link named"),
    ("textbox", "Field named"),
    ("combobox", "List named"),
    ("checkbox", "Box named"),
    ("text", "Its text"),
    ("label", "Its label"),
    ("placeholder", "Its hint"),
    ("column", "Its column"),
    ("testid", "Test id"),
    ("css", "CSS path"),
    ("xpath", "XPath"),
];

fn parts_of(locator: &Locator) -> (String, String) {
    let (way, words) = match locator {
        Locator::Role { role, name } => return (role.clone(), name.clone().unwrap_or_default()),
        Locator::Text { value } => ("text", value),
        Locator::Label { value } => ("label", value),
        Locator::Placeholder { value } => ("placeholder", value),
        Locator::Column { value } => ("column", value),
        Locator::Testid { value } => ("testid", value),
        Locator::Css { value } => ("css", value),
        Locator::Xpath { value } => ("xpath", value),
    };
    (way.into(), words.clone())
}

fn locator_of(way: &str, value: String) -> Locator {
    match way {
        "text" => Locator::Text { value },
        "label" => Locator::Label { value },
        "placeholder" => Locator::Placeholder { value },
        "column" => Locator::Column { value },
        "testid" => Locator::Testid { value },
        "css" => Locator::Css { value },
        "xpath" => Locator::Xpath { value },
        role => Locator::Role { role: role.into(), name: Some(value).filter(|name| !name.is_empty()) },
    }
}

fn change_all(draft: Draft, step: Memo<Step>, change: impl FnOnce(&mut Vec<Locator>)) {
    draft.edit_step(step, |step| {
        let mut locators = step.target.locators().cloned().collect();
        change(&mut locators);
        step.target.set_locators(locators);
    });
}

pub fn locator_editor(draft: Draft, step: Memo<Step>) -> AnyView {
    let count = Memo::new(move |_| step.read().target.locators().count());
    let keys = Memo::new(move |_| step.read().target.scope.len());
    let key_field = move |index: usize| {
        let text = move || step.read().target.scope.get(index).map(|key| key.text.clone()).unwrap_or_default();
        text_field("In the row that has", text, move |text| {
            draft.edit_step(step, |step| _ = step.target.scope.get_mut(index).map(|key| key.text = text))
        })
    };
    let is_new = step.with_untracked(|step| step.at.is_none() && step.target.alternatives.is_empty());
    view! {
        <details open=is_new>
            <summary>"How the element is found"</summary>
            <div class="stack">
                <small>"The first way that finds exactly one element is used."</small>
                <For each=move || 0..keys.get() key=|index| *index children=key_field />
                <For each=move || 0..count.get() key=|index| *index children=move |index| locator_row(draft, step, index, count) />
                <div class="actions">{button("Add a way", move || change_all(draft, step, |all| all.push(locator_of("testid", String::new()))))}</div>
            </div>
        </details>
    }
    .into_any()
}

fn locator_row(draft: Draft, step: Memo<Step>, index: usize, count: Memo<usize>) -> AnyView {
    let parts = Memo::new(move |_| step.read().target.locators().nth(index).map(parts_of).unwrap_or_default());
    let set = move |way: &str, words| {
        draft.edit_step(step, |step| step.target.replace_locator(index, locator_of(way, words)))
    };
    let ways = Memo::new(move |_| {
        let mut ways: Vec<_> = labelled(&WAYS).into_iter().map(|(way, label)| (way.to_owned(), label)).collect();
        let own = parts.get().0;
        ways.extend(ways.iter().all(|(way, _)| *way != own).then(|| (own.clone(), format!("Any “{own}” named"))));
        ways
    });
    view! {
        <div class="fields" role="group" aria-label=format!("Way {}", index + 1)>
            {move || choice_field("By", ways.get(), move || parts.get().0, move |way| set(&way, parts.get_untracked().1))}
            {text_field("Which is", move || parts.get().1, move |words| set(&parts.get_untracked().0, words))}
            {(index > 0).then(|| icon_button(Icon::Up, "Try this way earlier", move || change_all(draft, step, |all| all.swap(index - 1, index))))}
            {move || (count.get() > 1).then(|| icon_button(Icon::Cross, "Remove this way", move || change_all(draft, step, |all| _ = all.remove(index))))}
        </div>
    }
    .into_any()
}
