//! "Do this for each line": the steps that fill one line of a record, such as an invoice.
//!
//! Two lines show it best: which fields are a line's, and what is clicked in between. The later lines' steps go, and
//! their values join the first line's as lists.

use std::ops::Range;

use mynah_model::{ActionKind, FieldRule, Plan, Step, name_further_down, template};

use super::Outcome;
use crate::{
    events::RecordedAction,
    narration::clauses::{Clause, Cue},
    passes::loops::is_in_record,
    text::has_word,
    vocabulary::english::instructions::LINES,
};

/// "Each line" is each row of a list if a row was clicked. Otherwise it is each line of a form.
pub fn mark_lines<'c>(clauses: impl Iterator<Item = &'c mut Clause>, actions: &[RecordedAction]) {
    let typed = actions.iter().filter(|action| action.edit().is_some()).count();
    let last_row =
        actions.iter().rposition(|action| action.clicked().is_some() && is_in_record(action) || action.opens_loop());
    let labels = actions[last_row.unwrap_or(0)..]
        .iter()
        .filter(|action| action.edit().is_some())
        .filter_map(|it| it.target.as_ref());
    let labels: Vec<_> = labels.map(|field| without_digits(&field.fingerprint.name)).collect();
    let repeats = labels.iter().enumerate().any(|(place, label)| labels[..place].contains(label));
    for clause in clauses.filter(|clause| clause.cue == Cue::Each && has_word(&clause.text, LINES)) {
        if typed > 0 && (last_row.is_none() || repeats) {
            clause.cue = Cue::Lines;
        }
    }
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "").trim().into()
}

fn are_alike(a: &Step, b: &Step) -> bool {
    let words = |step: &Step| {
        let print = step.target.fingerprint.as_ref()?;
        Some([if print.content { &print.label } else { &print.name }, &print.tag].map(|text| without_digits(text)))
    };
    a.kind() == b.kind() && words(a) == words(b)
}

fn is_entry(step: &Step) -> bool {
    step.entered_variable().is_some()
}

/// The steps of the first line's fields, and where those of each further line begin.
fn rounds(steps: &[Step]) -> Option<(Range<usize>, Vec<usize>)> {
    (0..steps.len()).filter(|first| is_entry(&steps[*first])).find_map(|first| {
        let second = (first + 1..steps.len()).find(|later| are_alike(&steps[first], &steps[*later]))?;
        let length = steps[first..second].iter().rposition(is_entry)? + 1;
        let fits = |from: usize, own: Range<usize>| {
            from + own.len() <= steps.len() && own.zip(from..).all(|(a, b)| are_alike(&steps[a], &steps[b]))
        };
        let gap = second - first - length;
        let starts = (second..)
            .step_by(second - first)
            .take_while(|start| fits(start - gap, first + length..second) && fits(*start, first..first + length));
        Some((first..first + length, starts.collect::<Vec<_>>())).filter(|(_, starts)| !starts.is_empty())
    })
}

pub fn repeat(plan: &mut Plan) -> Outcome {
    let Some((fields, starts)) = rounds(&plan.steps) else { return repeat_one(plan) };
    let (between, last) = (fields.end..starts[0], starts[starts.len() - 1] + fields.len());
    let is_between_at = |from: usize| {
        !between.is_empty()
            && between
                .clone()
                .zip(from..)
                .all(|(a, b)| plan.steps.get(b).is_some_and(|step| are_alike(&plan.steps[a], step)))
    };
    let comes_before = fields.start.checked_sub(between.len()).is_some_and(is_between_at);
    let comes_after = !comes_before && is_between_at(last);
    for (own, later) in starts.iter().flat_map(|start| fields.clone().zip(*start..)) {
        let names = [own, later].map(|index| plan.steps[index].entered_variable().map(String::from));
        if let [Some(own), Some(later)] = names
            && let Some(value) = plan.vars.get(&later).cloned()
        {
            plan.vars.entry(own).and_modify(|lines| *lines += &format!("\n{value}"));
        }
    }
    let (kept, end) = if comes_before {
        (fields.end, last)
    } else {
        (between.end, last + if comes_after { between.len() } else { 0 })
    };
    let gone: Vec<_> = plan.steps.drain(kept..end).collect();
    forget(plan, &gone, fields.clone());
    if !comes_before && !comes_after {
        plan.steps[between.clone()].iter_mut().for_each(|step| step.from_second_line = true);
        plan.steps[fields.start..kept].rotate_right(between.len());
    }
    plan.repeat_for_lines(fields.start - if comes_before { between.len() } else { 0 }..kept);
    Ok(())
}

/// Takes the steps of the further lines out of the rest of the plan. `fields` are those of the first line.
fn forget(plan: &mut Plan, gone: &[Step], fields: Range<usize>) {
    let is_gone = |id: &str| gone.iter().any(|step| step.id == id);
    let first: Vec<_> = plan.steps[fields].iter().map(|step| step.id.clone()).collect();
    for traffic in plan.steps.iter_mut().filter_map(|step| step.traffic.as_mut()) {
        traffic
            .form
            .iter_mut()
            .for_each(|form| form.controls.retain(|rule| !rule.step.as_deref().is_some_and(is_gone)));
        traffic.form.iter_mut().for_each(|form| form.terms.retain(|rule| !rule.step.as_deref().is_some_and(is_gone)));
        for change in &mut traffic.changes {
            let is_of_gone = |rule: &FieldRule| rule.from.iter().filter_map(|source| source.step()).any(is_gone);
            let is_of_first = |rule: &&FieldRule| {
                rule.from.iter().filter_map(|source| source.step()).any(|id| first.iter().any(|own| own == id))
            };
            let further =
                |rule: &FieldRule| (1..=gone.len()).map(|by| name_further_down(&rule.name, by)).collect::<Vec<_>>();
            let (entered, all): (Vec<_>, Vec<_>) = (
                change.fields.iter().filter(is_of_first).flat_map(further).collect(),
                change.fields.iter().flat_map(further).collect(),
            );
            let is_left_alone = |rule: &FieldRule| rule.from.iter().all(|source| source.step().is_none());
            change.fields.retain(|rule| {
                !(entered.contains(&rule.name) && is_of_gone(rule)
                    || all.contains(&rule.name) && is_left_alone(rule) && !rule.name.starts_with('/'))
            });
            change.fields.iter_mut().for_each(|rule| rule.from.retain(|source| !source.step().is_some_and(is_gone)));
        }
    }
    for name in gone.iter().filter_map(Step::entered_variable) {
        if plan.steps.iter().all(|step| step.entered_variable() != Some(name)) {
            plan.change_templates(|text| text.replace(&template::placeholder(name), template::WILDCARD));
        }
    }
    plan.drop_unused_variables();
}

/// One line will do if a click made room for it, after the record's other fields.
fn repeat_one(plan: &mut Plan) -> Outcome {
    let steps = &plan.steps;
    let makes_room = |index: &usize| {
        let is_click = steps[*index].kind() == ActionKind::Click && steps[*index].changes().is_empty();
        is_click && is_entry(&steps[index - 1]) && steps.get(index + 1).is_some_and(is_entry)
    };
    let [start] = (1..steps.len()).filter(makes_room).collect::<Vec<_>>()[..] else {
        return Err("it is not clear which steps are those of one line. Show the task with two lines".into());
    };
    let end = start + 1 + steps[start + 1..].iter().take_while(|step| is_entry(step)).count();
    plan.repeat_for_lines(start..end);
    Ok(())
}
