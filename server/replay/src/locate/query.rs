//! Targets and checks with their variables filled in, as the injected script takes them.

use mynah_browser::injected_api::{CheckQuery, Fit, Query, Question, RowPattern};
use mynah_model::{Check, CheckKind, Locator, Target, Vars, template};

use crate::runner::Values;

fn is_named(target: &Target) -> bool {
    target.locator.as_ref().is_some_and(Locator::has_variable)
}

/// A locator without the user's value would find the demonstrated element, whichever was asked for,
/// unless the row goes by that value too.
pub fn tried_locators(target: &Target) -> impl Iterator<Item = &Locator> {
    let in_keys = |name: &str| target.scope.iter().any(|key| template::names(&key.text).any(|own| own == name));
    let is_told_by_row =
        target.locator.iter().filter_map(Locator::template).flat_map(|text| template::names(text)).all(in_keys);
    target.locators().filter(move |locator| {
        !is_named(target) || locator.has_variable() || is_told_by_row && locator.template().is_some()
    })
}

/// The script reads a NUL in a name as a wildcard.
fn name(text: &str, values: &Values) -> String {
    values.pattern(text).iter().map(|part| part.replace('\0', "\u{fffd}")).collect::<Vec<_>>().join("\0")
}

pub fn of_target(target: &Target, values: &Values) -> Query {
    let keys = target.scope.iter();
    Query {
        locators: tried_locators(target).map(|locator| locator.map_template(|text| name(text, values))).collect(),
        keys: keys
            .map(|key| RowPattern {
                pattern: values.pattern(&key.text),
                column: key.column.clone(),
                headings: key.headings.clone(),
                list: values.render(&key.list),
                respelled: key.respelled,
                level: key.level,
            })
            .collect(),
        print: target.fingerprint.clone(),
        named: is_named(target),
        values: target.templates().flat_map(|text| values.used_in(text)).collect(),
        item: values.item_of(target).cloned(),
        within: target.within.clone(),
        inside: target.inside.iter().map(|outer| outer.map_template(|text| name(text, values))).collect(),
        line: target.line,
        ..Query::default()
    }
}

pub fn of_check(check: &Check, fit: Fit, values: &Values) -> CheckQuery {
    let element = || Query { any_state: check.kind == CheckKind::Checked, ..of_target(&check.target, values) };
    CheckQuery {
        kind: check.kind,
        pattern: values.pattern(&check.expect),
        name: check.name.clone(),
        query: check.target.locator.is_some().then(element),
        fit,
        whole: check.whole,
        values: values.used_in(&check.expect),
    }
}

pub fn of_question(question: &str, values: &Values) -> Question {
    let any: Vars = template::names(question).map(|name| (name.into(), "\0".into())).collect();
    Question {
        text: values.render(question),
        shape: template::render(question, &any).split('\0').map(Into::into).collect(),
    }
}
