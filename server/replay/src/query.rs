//! Aims and checks with their variables filled in, as the injected script takes them.

use mynah_browser::{Frame, Tab};
use mynah_model::{Aim, Check, Locator, Vars, address, template};
use serde_json::{Value, json};

fn is_named(aim: &Aim) -> bool {
    aim.target.as_ref().is_some_and(Locator::has_variable)
}

/// A locator without the user's value would find the demonstrated element, whichever was asked for.
pub fn tried_locators(aim: &Aim) -> impl Iterator<Item = &Locator> {
    aim.locators().filter(|locator| !is_named(aim) || locator.has_variable())
}

pub fn of_aim(aim: &Aim, vars: &Vars) -> Value {
    let (named, locators) = (is_named(aim), tried_locators(aim));
    let locators: Vec<_> = locators.map(|locator| locator.map_template(|text| template::render(text, vars))).collect();
    let keys = aim
        .scope
        .iter()
        .map(|key| json!({"pattern": template::segments(&key.text, vars), "column": key.column, "level": key.level}));
    let values: Vec<_> =
        aim.templates().flat_map(|text| template::names(text)).filter_map(|name| vars.get(name)).collect();
    json!({
        "locators": locators, "keys": keys.collect::<Vec<_>>(), "print": aim.fingerprint,
        "named": named, "values": values, "item": item_of(aim, vars),
    })
}

/// The row that a loop is at is kept among the values, under a name that no variable can have.
pub fn item_name(depth: usize) -> String {
    format!("item {depth}")
}

pub fn item_of(aim: &Aim, vars: &Vars) -> Value {
    aim.item.and_then(|depth| serde_json::from_str(vars.get(&item_name(depth))?).ok()).unwrap_or_default()
}

/// `fit` says how a value is compared.
pub fn of_check(check: &Check, fit: &str, vars: &Vars) -> Value {
    let mut query = check.aim.target.as_ref().map(|_| of_aim(&check.aim, vars));
    if let Some(query) = query.as_mut().filter(|_| check.kind == mynah_model::CheckKind::Checked) {
        query["anyState"] = true.into();
    }
    let values: Vec<_> = template::names(&check.expect).filter_map(|name| vars.get(name)).collect();
    let pattern = template::segments(&check.expect, vars);
    json!({"kind": check.kind, "pattern": pattern, "name": check.name, "query": query, "fit": fit, "values": values})
}

pub fn of_question(question: &str, vars: &Vars) -> Value {
    let any: Vars = template::names(question).map(|name| (name.into(), "\0".into())).collect();
    let shape = template::render(question, &any);
    json!({"text": template::render(question, vars), "shape": shape.split('\0').collect::<Vec<_>>()})
}

/// The frame that an aim is in. If its address has changed, a tab's only frame will do once `lenient`.
pub fn frame_of(aim: &Aim, tab: &Tab, lenient: bool) -> Option<Frame> {
    let Some(wanted) = &aim.frame else { return Some(tab.main_frame()) };
    let frames = tab.child_frames();
    let segments = template::segments(&wanted.url, &Vars::new());
    let exact: Vec<_> = frames.iter().filter(|frame| address::frame_pattern(&frame.url()) == wanted.url).collect();
    let loose: Vec<_> = frames
        .iter()
        .filter(|frame| wanted.url != "/" && template::contains_in_order(&frame.url(), &segments))
        .collect();
    let only = frames.first().filter(|_| lenient && frames.len() == 1);
    exact.get(wanted.index).or(loose.get(wanted.index)).copied().or(only).cloned()
}
