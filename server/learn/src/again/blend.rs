//! One step from its two demonstrations. What differs between them varies, and what is checked must hold for both.

use std::collections::HashMap;

use mynah_model::{
    ActionKind, Check, CheckKind, Plan, Step, Vars,
    address::{Address, path_pattern},
    template::{self, Piece, WILDCARD},
};

use super::pairing::{Pair, finding_texts, matching_texts};
use crate::steps::{name_from, patterns};

/// Gives the variables of `new` the names that `old` has for them. Those that it lacks are added to `merged`.
pub fn adopt_variables(merged: &mut Plan, old: &Plan, new: &mut Plan, pairs: &[Pair], rows: &[Pair]) {
    let mut names: HashMap<String, String> = HashMap::new();
    let values = pairs
        .iter()
        .filter_map(|Pair(a, b)| old.steps[*a].action.value().cloned().zip(new.steps[*b].action.value().cloned()));
    for (one, other) in matching_texts(old, new, pairs, rows).into_iter().chain(values) {
        for (own, theirs) in template::names(&one).zip(template::names(&other)) {
            names.entry(theirs.into()).or_insert_with(|| own.into());
        }
        // A text that was fixed is the default of the variable that it becomes.
        let theirs =
            template::sole_name(&other).filter(|name| new.vars.contains_key(*name) && !names.contains_key(*name));
        if let Some(theirs) = theirs.filter(|_| template::names(&one).next().is_none()) {
            let name = merged.free_name(theirs);
            merged.vars.insert(name.clone(), template::render(&one, &Vars::new()));
            names.insert(theirs.into(), name);
        }
    }
    for (name, value) in new.vars.iter().filter(|(name, _)| !names.contains_key(*name)).collect::<Vec<_>>() {
        let free = merged.free_name(name);
        merged.vars.insert(free.clone(), value.clone());
        merged.dates.extend(new.dates.get(name).map(|day| (free.clone(), day.clone())));
        names.insert(name.clone(), free);
    }
    let unknown = new.secrets.iter().filter(|name| !names.contains_key(*name) && !old.secrets.contains(name));
    merged.secrets.extend(unknown.cloned());
    let placeholders = |text: &str| {
        let piece = |piece| match piece {
            Piece::Text(text) => template::escape(text),
            Piece::Any => WILDCARD.into(),
            Piece::Var(name) => template::placeholder(names.get(name).map_or(name, String::as_str)),
        };
        template::pieces(text).into_iter().map(piece).collect()
    };
    new.steps.iter_mut().for_each(|step| step.change_templates(placeholders));
    new.branches.iter_mut().for_each(|branch| branch.when.change_templates(placeholders));
    new.browser.change_templates(placeholders);
    merged.add_access_of(new);
    new.vars = new.vars.iter().map(|(name, value)| (names[name].clone(), value.clone())).collect();
}

/// `plan`, with the variables of `new` for the `rows` that it had fixed.
pub fn with_rows_of(mut plan: Plan, new: &Plan, rows: &[Pair]) -> Plan {
    for Pair(a, b) in rows {
        let (fixed, varied) = (plan.steps[*a].target.scope[0].clone(), &new.steps[*b].target.scope[0].text);
        let is_in_row = |step: &&mut Step| {
            step.target.scope.first() == Some(&fixed) && template::names(&fixed.text).next().is_none()
        };
        for step in plan.steps[*a..].iter_mut().filter(is_in_row) {
            step.edit(|step| step.target.scope[0].text.clone_from(varied));
        }
    }
    plan
}

/// `goes_on_alike` says that the next step is the same in both too, so they were on the same page afterwards.
pub fn step(merged: &mut Plan, old: &Step, (new, values): (&Step, &Vars), goes_on_alike: bool) -> Step {
    let variables = |step: &Step| finding_texts(step).flat_map(|text| template::names(text)).count();
    let mut step = old.clone();
    step.edit(|step| {
        if variables(new) > variables(old) {
            (step.target, step.reveal) = (new.target.clone(), new.reveal.clone());
        }
        step.reveal.pager = step.reveal.pager.take().or(new.reveal.pager.clone());
        vary_value(merged, step, &template::render(new.value().unwrap_or_default(), values));
    });
    if step.target != old.target {
        step.intent = Some(step.title.clone());
    }
    let checks: Vec<_> = step.checks().filter_map(|own| check(own, new, goes_on_alike)).collect();
    if checks.len() < step.checks().count() || checks.iter().ne(step.checks()) {
        step.set_checks(checks);
        step.assert.get_or_insert(Check::new(CheckKind::NoError, ""));
    }
    for (own, other) in step.dialogs.iter_mut().zip(&new.dialogs) {
        own.message = text_for_both(&own.message, &other.message);
    }
    if let Some(question) =
        new.question.as_ref().filter(|it| step.question.is_some() && template::names(it).next().is_some())
    {
        step.question = Some(question.clone());
    }
    step.tolerate.extend(new.tolerate.iter().filter(|error| !old.tolerate.contains(error)).cloned());
    step.warnings = old.warnings.max(new.warnings);
    step.reacts_ms = old.reacts_ms.max(new.reacts_ms);
    let picked = step.pick().map(|pick| template::render(&pick, &merged.vars));
    if let Some((own, other)) = step.traffic.as_mut().zip(new.traffic.as_ref()) {
        mynah_changes::blend(own, other, goes_on_alike);
        own.picked = own.picked.take().or(picked);
    }
    step
}

/// Makes a variable of a fixed state of a box, or of a record's address, that was another this time.
fn vary_value(merged: &mut Plan, step: &mut Step, other: &str) {
    let Some(own) = step.value().filter(|own| template::names(own).next().is_none()) else { return };
    let own = template::render(own, &Vars::new());
    let shape = |url: &str| path_pattern(&Address::parse(url).path, |_| false);
    let label = match step.kind() {
        _ if own == other => return,
        ActionKind::Check => step.target.fingerprint.as_ref().map_or("box", |print| &print.name),
        ActionKind::Navigate if shape(&own) == shape(other) => "address",
        _ => return,
    };
    let name = merged.free_name(&name_from(label));
    step.action.value_mut().into_iter().for_each(|value| *value = template::placeholder(&name));
    merged.vars.insert(name, own);
}

/// A check of the plan's step, as far as it held for `new` too.
fn check(own: &Check, new: &Step, goes_on_alike: bool) -> Option<Check> {
    let other = new.checks().find(|other| other.kind == own.kind);
    match (own.kind, other) {
        (kind, _) if kind.reads_back() && own.target.locator.is_none() => Some(own.clone()),
        (CheckKind::Url | CheckKind::VisibleText, Some(other)) if other.expect != own.expect => {
            let expect = text_for_both(&own.expect, &other.expect);
            patterns::is_distinctive(&expect).then(|| Check { expect, ..own.clone() })
        }
        (_, Some(other)) if other.target.locator == own.target.locator => Some(own.clone()),
        // Where it leads depends on a value now.
        (CheckKind::Url, None) => None,
        _ => goes_on_alike.then(|| own.clone()),
    }
}

/// A pattern that both fit: the one with more variables if those explain the difference, or else their common ends.
fn text_for_both(own: &str, other: &str) -> String {
    let plain = template::render(own, &Vars::new());
    let open: Vars = template::names(other).map(|name| (name.into(), "\0".into())).collect();
    let shape: Vec<_> = template::segments(other, &open).join("\0").split('\0').map(String::from).collect();
    if own == other || template::names(own).next().is_none() && template::matches_whole(&plain, &shape) {
        return other.into();
    }
    let [a, b] = [own, other].map(|text| text.split_inclusive([' ', '/']).collect::<Vec<_>>());
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    format!("{}{WILDCARD}{}", a[..start].concat(), a[a.len() - end..].concat())
}
