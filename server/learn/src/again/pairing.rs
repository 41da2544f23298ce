//! Which steps of two demonstrations are one and the same, but for their values.
//!
//! It is the heaviest common subsequence: a step that is equal counts for more than one that only looks alike.

use mynah_model::{
    ActionKind, Endpoint, Family, Locator, Plan, Step, When,
    template::{self, WILDCARD},
};

use super::forks::{self, Side};

/// A step's index in the plan, and its partner's in the further demonstration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair(pub usize, pub usize);

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Another item of the same list.
    Alike = 1,
    Same = 2,
}

pub fn pair(sides: &[Side; 2]) -> Vec<Pair> {
    let [old, new] = [sides[0].plan, sides[1].plan];
    let weight = |(a, b): (usize, usize)| {
        // The ways of a fork are told apart by the page, so steps that are shown anew are a further way.
        let is_in_fork =
            old.branch_of(&old.steps[a]).is_some_and(|it| it.fork.is_some() && matches!(it.when, When::Page { .. }));
        likeness((&old.steps[a], old), (&new.steps[b], new)).filter(|_| !is_in_fork).map(|likeness| likeness as usize)
    };
    let mut best = vec![vec![0; new.steps.len() + 1]; old.steps.len() + 1];
    for a in (0..old.steps.len()).rev() {
        for b in (0..new.steps.len()).rev() {
            let paired = weight((a, b)).map_or(0, |weight| weight + best[a + 1][b + 1]);
            best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
        }
    }
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < old.steps.len() && b < new.steps.len() {
        match weight((a, b)).filter(|weight| weight + best[a + 1][b + 1] == best[a][b]) {
            Some(weight) => {
                let is_by_state = weight == Likeness::Alike as usize && forks::is_told_by_page(sides, [a, b]);
                pairs.extend((!is_by_state).then_some(Pair(a, b)));
                (a, b) = (a + 1, b + 1);
            }
            None if best[a + 1][b] >= best[a][b + 1] => a += 1,
            None => b += 1,
        }
    }
    pairs
}

/// The first steps of two ways, where both are in a row of one list. That row is one variable for both ways.
pub fn in_same_list(old: &Plan, new: &Plan, pairs: &[Pair]) -> Vec<Pair> {
    let starts = pairs
        .iter()
        .map(|Pair(a, b)| Pair(a + 1, b + 1))
        .filter(|start| pairs.iter().all(|it| it.0 != start.0 && it.1 != start.1));
    let list = |step: Option<&Step>| {
        Some((step?.target.scope.first()?.column.clone(), step?.target.fingerprint.as_ref()?.row_shapes.clone()))
    };
    starts
        .filter(|Pair(a, b)| list(old.steps.get(*a)).is_some_and(|own| Some(own) == list(new.steps.get(*b))))
        .collect()
}

/// The name by which a step finds its element, as a template.
pub fn name_of(step: &Step) -> Option<&String> {
    step.target.locator.as_ref().and_then(Locator::template)
}

pub fn likeness((a, old): (&Step, &Plan), (b, new): (&Step, &Plan)) -> Option<Likeness> {
    let has_same_key = a.kind() != ActionKind::Press || a.value() == b.value();
    let place = |step: &Step| (step.kind(), step.depth, step.target.item, step.target.scope.is_empty());
    if place(a) != place(b) || !has_same_key || !send_alike(a, b) {
        return None;
    }
    let (Some(one), Some(other)) = (a.target.fingerprint.as_deref(), b.target.fingerprint.as_deref()) else {
        return (a.target.locator == b.target.locator).then_some(Likeness::Same);
    };
    let name = |step, plan: &Plan| name_of(step).map(|name| template::render(name, &plan.vars));
    let twin = |step: &Step| {
        let print = step.target.fingerprint.as_ref()?;
        print.telling_group().map(String::from).or(print.twins.as_ref().map(|twins| twins.index.to_string()))
    };
    let is_other_twin = twin(a).zip(twin(b)).is_some_and(|(one, other)| one != other);
    let has_same_mark =
        ["name", "id"].iter().any(|mark| one.attrs.get(*mark).is_some_and(|it| other.attrs.get(*mark) == Some(it)));
    let is_field = !matches!(one.family, Family::Press | Family::Plain | Family::Radio | Family::Toggle);
    let has_same_name = name(a, old) == name(b, new) && (name_of(a).is_some() || one.icon == other.icon);
    let is_same_kind = (&one.tag, &one.role, one.family) == (&other.tag, &other.role, other.family);
    let varies = |step: &Step| step.target.locator.as_ref().is_some_and(Locator::has_variable);
    let is_item = match one.family {
        Family::Radio => one.group == other.group,
        _ if varies(a) && varies(b) => true,
        _ => {
            !is_field
                && one.role != "button"
                && one.row_shapes == other.row_shapes
                && one.classes == other.classes
                && one.group == other.group
        }
    };
    match () {
        () if !is_same_kind => None,
        () if has_same_name && !is_other_twin || is_field && has_same_mark => Some(Likeness::Same),
        () => (is_item && !has_same_name && name_of(a).is_some() && name_of(b).is_some() && !is_on_way(a, b))
            .then_some(Likeness::Alike),
    }
}

/// Links that stand on different pages are steps on the way, and no items of one list.
fn is_on_way(a: &Step, b: &Step) -> bool {
    let page = |step: &Step| {
        step.target.fingerprint.as_ref().map(|print| print.page.split('/').map(String::from).collect::<Vec<_>>())
    };
    page(a).zip(page(b)).is_some_and(|(one, other)| !fit(&one, &other))
}

fn fit(one: &[String], other: &[String]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a == b || a == WILDCARD || b == WILDCARD)
}

/// One button may send one thing after one way, and another after the other.
fn send_alike(a: &Step, b: &Step) -> bool {
    let needed =
        |step: &Step| step.changes().iter().filter(|it| !it.optional).map(|it| it.endpoint.clone()).collect::<Vec<_>>();
    let (one, other) = (needed(a), needed(b));
    // The name of a row may be in the path, where neither was known to vary.
    let picks = a.picks() || a.target.locator != b.target.locator;
    let is_in_address = |part: &String, step: &Step| {
        step.target.fingerprint.as_ref().is_some_and(|it| it.page.split('/').any(|own| own == part))
    };
    let is_record =
        |(one, other): (&String, &String)| one == other || picks || is_in_address(one, a) && is_in_address(other, b);
    let is_same = |(one, other): (&Endpoint, &Endpoint)| {
        let [left, right] = [one, other].map(|it| it.path.split('/').map(String::from).collect::<Vec<_>>());
        (&one.method, &one.operation) == (&other.method, &other.operation)
            && (fit(&left, &right) || left.len() == right.len() && left.iter().zip(&right).all(is_record))
    };
    a.traffic.is_none() || one.len() == other.len() && one.iter().zip(&other).all(is_same)
}

/// The texts by which a step finds its element or its row, as templates.
pub fn finding_texts(step: &Step) -> impl Iterator<Item = &String> {
    let is_label =
        step.target.fingerprint.as_ref().is_some_and(|it| matches!(it.family, Family::Text | Family::Choice));
    name_of(step).filter(|_| !is_label).into_iter().chain(step.target.scope.iter().map(|key| &key.text))
}

/// The templates that stand for the same thing in the two plans. Of the `rows`, only their keys do.
pub fn matching_texts(old: &Plan, new: &Plan, pairs: &[Pair], rows: &[Pair]) -> Vec<(String, String)> {
    let steps = |Pair(a, b): &Pair| (&old.steps[*a], &new.steps[*b]);
    let of_pairs = pairs.iter().map(steps).flat_map(|(a, b)| finding_texts(a).zip(finding_texts(b)));
    let of_rows = rows.iter().map(steps).map(|(a, b)| (&a.target.scope[0].text, &b.target.scope[0].text));
    of_pairs.chain(of_rows).map(|(one, other)| (one.clone(), other.clone())).collect()
}
