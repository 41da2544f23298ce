//! The steps that only one of two demonstrations has, and what decides whether a run does them.
//!
//! The first of these that tells the two apart decides: a state of the page that the narration names; an element that
//! only one page had; any other state of the page; and last a variable, since then it was the person's choice.

use std::ops::Range;

use mynah_model::{Action, Branch, Check, CheckKind, Locator, Plan, Step, Target, Tick, Vars, When, template};

use super::{
    AgainError, Pages,
    page::{Page, PageText},
    page_at,
    pairing::{self, Likeness, Pair, name_of},
};
use crate::{
    narration::Narration,
    steps::name_from,
    text::{MIN_VALUE_LETTERS, has_digit},
};

/// A longer text is prose, and no state.
const MAX_STATE_CHARS: usize = 60;
/// Each further text that must be the same makes a stop more likely.
const MAX_STATES: usize = 3;

/// One of the two demonstrations.
pub struct Side<'a> {
    pub plan: &'a Plan,
    pub pages: Pages<'a>,
    pub narration: &'a Narration,
}

/// For each side, the checks that its page passes and the other's does not.
struct States {
    checks: [Vec<Check>; 2],
    is_named: bool,
    /// They are words that may be a state, and not numbers or the rows of a list, which differ on any day.
    is_clear: bool,
}

/// Whether the page, and not the person, chose between the steps at `places`.
pub fn is_told_by_page(sides: &[Side; 2], places: [usize; 2]) -> bool {
    let is_value = |side: usize| sides[side].plan.steps[places[side]].target.locators().any(Locator::has_variable);
    states(sides, places, None).is_some_and(|states| states.is_named || states.is_clear && !is_value(0) && !is_value(1))
}

/// How the pages before the steps at `places` differ. With a step that is in a row, only that row counts.
fn states(sides: &[Side; 2], places: [usize; 2], in_row: Option<&Step>) -> Option<States> {
    let pages = [page_at(&sides[0], places[0])?, page_at(&sides[1], places[1])?];
    let differing: Vec<[&PageText; 2]> = match in_row {
        Some(step) => {
            let row =
                |side: usize| pages[side].row_of(&template::render(&step.target.scope[0].text, &sides[side].plan.vars));
            row(0).into_iter().zip(row(1)).map(|(a, b)| [a, b]).collect()
        }
        None => pages[0].texts.iter().filter_map(|own| Some([own, pages[1].in_place_of(own)?])).collect(),
    };
    let may_be_state = |side: usize, it: &PageText| {
        let mut values = sides[side].plan.vars.values().filter(|value| value.len() >= MIN_VALUE_LETTERS);
        !it.is_control
            && it.text.len() <= MAX_STATE_CHARS
            && !values.any(|value| template::find_whole(&it.text, value).is_some())
    };
    let differing = differing.into_iter().filter(|[a, b]| a.text != b.text && may_be_state(0, a) && may_be_state(1, b));
    let differing: Vec<_> = differing.collect();
    let naming =
        |texts: &[&PageText; 2]| (0..2).filter(|side| sides[*side].narration.names(&texts[*side].text)).count();
    let most_named = differing.iter().map(naming).max()?;
    let is_plain = |[a, b]: &[&PageText; 2]| {
        !has_digit(&a.text) && !has_digit(&b.text) && (in_row.is_some() || a.row.is_none() || !a.label.is_empty())
    };
    let mut telling: Vec<_> = differing.iter().filter(|it| naming(it) == most_named).collect();
    let is_clear = most_named > 0 || telling.iter().any(|it| is_plain(it));
    telling.retain(|it| most_named > 0 || !is_clear || is_plain(it));
    if telling.iter().any(|[own, _]| !own.label.is_empty()) {
        telling.retain(|[own, _]| !own.label.is_empty());
    }
    let frame = sides[0].plan.steps.get(places[0]).and_then(|step| step.target.frame.clone());
    let check = |text: &PageText| {
        let mut check = in_row.map_or_else(|| text.check(), |step| shown_in_row(&text.text, step));
        check.target.frame.clone_from(&frame);
        check
    };
    let checks = [0, 1].map(|side| telling.iter().take(MAX_STATES).map(|texts| check(texts[side])).collect());
    (!telling.is_empty()).then_some(States { checks, is_named: most_named > 0, is_clear })
}

fn shown_in_row(text: &str, step: &Step) -> Check {
    let target =
        Target { scope: step.target.scope.clone(), ..Target::of(Locator::Text { value: template::escape(text) }) };
    Check::new(CheckKind::Visible, "").on(target)
}

pub fn is_shown(step: &Step) -> Check {
    Check::new(CheckKind::Visible, "").on(step.target.clone())
}

/// Adds the steps in `gaps` to `merged`. They lie between two of the `pairs`.
pub fn join(merged: &mut Plan, sides: &[Side; 2], gaps: [Range<usize>; 2], pairs: &[Pair]) -> Result<(), AgainError> {
    let [old, new] = [sides[0].plan, sides[1].plan];
    let places = [gaps[0].start, gaps[1].start];
    let mut own = [0, 1].map(|side| sides[side].plan.steps[gaps[side].clone()].to_vec());
    if own.iter().any(|steps| steps.iter().any(|step| step.depth < steps[0].depth)) {
        return Err(AgainError::AcrossLoop);
    }
    // Fields may be filled in another order, and keep the plan's.
    let is_moved = |step: &Step, side: usize| {
        let (plan, other) = (sides[side].plan, sides[1 - side].plan);
        let is_unpaired = |index: &usize| pairs.iter().all(|pair| [pair.0, pair.1][1 - side] != *index);
        let is_same =
            |index: usize| pairing::likeness((step, plan), (&other.steps[index], other)) == Some(Likeness::Same);
        is_entry(step) && (0..other.steps.len()).filter(is_unpaired).any(is_same)
    };
    own[1].retain(|step| !is_moved(step, 1));
    if let Some(branch) = new.branches.first().filter(|_| own[1].iter().any(|step| step.branch.is_some())) {
        let id = merged.add_branch(None, branch.when.clone());
        let sign_in = own[1].extract_if(.., |step| step.branch.is_some());
        merged.steps.extend(sign_in.map(|step| Step { branch: Some(id.clone()), ..step }));
    }
    let is_settled = |step: &Step| {
        step.branch.is_some() || step.disabled || step.optional || step.kind() == mynah_model::ActionKind::Expect
    };
    let fork = own[0]
        .iter()
        .filter_map(|step| old.branch_of(step))
        .find(|it| it.fork.is_some() && matches!(it.when, When::Page { .. }));
    if let Some(fork) = fork {
        merged.steps.append(&mut own[0]);
        let page = page_at(&sides[1], places[1]).ok_or(AgainError::NoSign)?;
        let id = add_way(merged, fork, &page, &new.vars, &own[1])?;
        id.into_iter().for_each(|id| add_steps(merged, std::mem::take(&mut own[1]), &id));
        return Ok(());
    }
    let is_open =
        |side: usize, step: &Step| step.depth > own[side][0].depth || !is_settled(step) && !is_moved(step, side);
    let firsts = [0, 1].map(|side| own[side].iter().find(|step| is_open(side, step)));
    let choice = match firsts {
        [None, None] => Choice::Made([None, None]),
        _ => choose(merged, sides, places, firsts, own.iter().flatten().all(|step| is_entry(step) || is_settled(step))),
    };
    let open = [0, 1].map(|side| own[side].iter().map(|step| is_open(side, step)).collect::<Vec<_>>());
    for (side, steps) in own.into_iter().enumerate() {
        let depth = steps.first().map_or(0, |step| step.depth);
        for (mut step, is_open) in steps.into_iter().zip(&open[side]) {
            match &choice {
                _ if !is_open || step.depth > depth => {}
                Choice::Made(branches) => step.branch.clone_from(&branches[side]),
                Choice::Fields => make_optional(merged, &mut step, side == 0),
            }
            merged.steps.push(step);
        }
    }
    Ok(())
}

fn is_entry(step: &Step) -> bool {
    mynah_changes::Role::of(step) == mynah_changes::Role::Typing
        || mynah_changes::Role::of(step) == mynah_changes::Role::Choice
}

enum Choice {
    /// The id of each side's branch.
    Made([Option<String>; 2]),
    /// Each step enters a value that a run may be given or not.
    Fields,
}

/// `firsts` are the first steps of each side that need a branch.
fn choose(
    merged: &mut Plan,
    sides: &[Side; 2],
    places: [usize; 2],
    firsts: [Option<&Step>; 2],
    are_fields: bool,
) -> Choice {
    let name = |side: usize| firsts[side].and_then(name_of).map(|name| template::render(name, &sides[side].plan.vars));
    let is_only_there = |side: usize| {
        let print = firsts[side].and_then(|step| step.target.fingerprint.as_deref());
        let has = |page: Page| page.has(&name(side).unwrap_or_default(), print);
        firsts[side].is_some_and(|step| step.target.locator.is_some())
            && page_at(&sides[1 - side], places[1 - side]).is_some_and(|page| !has(page))
    };
    let is_own = [0, 1].map(is_only_there);
    let in_row = firsts.into_iter().flatten().find(|step| !step.target.scope.is_empty());
    let states = states(sides, places, in_row);
    let found = (0..2).filter(|side| is_own[*side]).find_map(|side| {
        firsts[side].filter(|step| step.target.templates().any(|text| template::names(text).next().is_some()))
    });
    let by_page = |checks: [Vec<Check>; 2]| checks.map(|checks| Some(When::Page { checks }));
    let whens = match states {
        Some(States { checks, is_named: true, .. }) => by_page(checks),
        _ if (0..2).all(|side| is_own[side] || firsts[side].is_none()) => {
            firsts.map(|first| first.map(|step| When::Page { checks: vec![is_shown(step)] }))
        }
        // A record that was sought is there, or it is not. A count or a note beside it says less than that.
        _ if found.is_some() => by_page([0, 1].map(|side| {
            let kind = if is_own[side] { CheckKind::Visible } else { CheckKind::Hidden };
            found.iter().map(|step| Check { kind, ..is_shown(step) }).collect()
        })),
        _ if are_fields => return Choice::Fields,
        Some(States { checks, .. }) => by_page(checks),
        None => by_variable(merged, [name(0), name(1)], firsts.map(|first| first.is_some())),
    };
    let mut fork = None;
    let is_fork = whens.iter().all(Option::is_some);
    Choice::Made(whens.map(|when| {
        let id = merged.add_branch(None, when?);
        let shared = fork.get_or_insert_with(|| id.clone()).clone();
        merged.branches.last_mut()?.fork = is_fork.then_some(shared);
        Some(id)
    }))
}

/// Nothing on the page tells the two apart, so each run is told. The default is what the plan did so far.
fn by_variable(merged: &mut Plan, names: [Option<String>; 2], has_steps: [bool; 2]) -> [Option<When>; 2] {
    let (label, values) = match (names, has_steps) {
        ([Some(one), Some(other)], _) if one != other => ("choice".into(), [one, other]),
        (_, [true, true]) => ("way".into(), ["1", "2"].map(String::from)),
        ([one, other], _) => {
            (one.or(other).unwrap_or("extra steps".into()), has_steps.map(|has| if has { "yes" } else { "no" }.into()))
        }
    };
    let name = merged.free_name(&name_from(&label));
    merged.vars.insert(name.clone(), values[0].clone());
    let [one, other] = &values;
    merged
        .notes
        .push(format!("The page did not show why you did other steps, so {name} decides: “{one}” or “{other}”."));
    values.map(|is| Some(When::Value { value: template::placeholder(&name), is: Some(is) }))
}

/// A field that one demonstration left alone is set only if the run has a value for it. `is_default` says that the
/// plan has set it so far.
fn make_optional(merged: &mut Plan, step: &mut Step, is_default: bool) {
    let chosen = name_of(step).and_then(|name| template::sole_name(name));
    if let Some(name) = step.value().and_then(template::sole_name).or(chosen).map(String::from) {
        merged.vars.get_mut(&name).filter(|_| !is_default).into_iter().for_each(String::clear);
        step.branch = Some(merged.add_branch(None, When::Value { value: template::placeholder(&name), is: None }));
    } else if let Action::Check(Tick { value, .. }) = &step.action {
        let is_on = Tick::state(value.as_deref().unwrap_or_default()) != Some(false);
        let name = merged.free_name(&name_from(name_of(step).map_or("box", String::as_str)));
        merged.vars.insert(name.clone(), (is_on == is_default).to_string());
        step.edit(|step| step.action.value_mut().into_iter().for_each(|value| *value = template::placeholder(&name)));
    }
}

fn add_steps(merged: &mut Plan, steps: Vec<Step>, branch: &str) {
    let depth = steps.first().map_or(0, |step| step.depth);
    merged
        .steps
        .extend(steps.into_iter().map(|step| Step { branch: (step.depth == depth).then(|| branch.into()), ..step }));
}

/// Adds to the fork of `known` a way for the state that `page` is in, and gives its id. `None` if the plan has this way.
pub fn add_way(
    merged: &mut Plan,
    known: &Branch,
    page: &Page,
    values: &Vars,
    steps: &[Step],
) -> Result<Option<String>, AgainError> {
    let read = |check: &Check| match check.target.locators().last() {
        Some(Locator::Xpath { value }) => {
            let label = check.target.fingerprint.as_ref().map(|print| &print.label);
            let now = page.texts.iter().find(|it| label.map_or(it.xpath == *value, |label| it.label == *label))?;
            Some(Check { expect: template::escape(&now.text), ..check.clone() })
        }
        Some(Locator::Text { .. }) if check.target.fingerprint.is_none() => state_in_row(page, check, values),
        _ => steps.first().map(is_shown),
    };
    let checks = known.when.checks().iter().map(read).collect::<Option<Vec<_>>>().ok_or(AgainError::NoSign)?;
    let when = When::Page { checks };
    let Some(same) = merged.alternatives(known).find(|other| other.when.describe() == when.describe()) else {
        return Ok(Some(merged.add_branch(known.fork.clone(), when)));
    };
    let own = merged.steps.iter().filter(|step| step.branch.as_ref() == Some(&same.id));
    match own.map(Step::sentence).eq(steps.iter().map(Step::sentence)) {
        true => Ok(None),
        false => Err(AgainError::Contradiction(template::render(&when.describe(), values))),
    }
}

/// The state of the row that `check` is about, found where another row of the list has the state that it asks for.
fn state_in_row(page: &Page, check: &Check, values: &Vars) -> Option<Check> {
    let known = template::render(check.target.locator.as_ref()?.template()?, values);
    let place = page.row_of(&known).iter().position(|it| it.text == known)?;
    let now = *page.row_of(&template::render(&check.target.scope.first()?.text, values)).get(place)?;
    let locator = Some(Locator::Text { value: template::escape(&now.text) });
    Some(check.clone().on(Target { locator, ..check.target.clone() }))
}
