//! Steps that are shown for one line of a record, and done for each: an invoice with any number of lines.
//!
//! A variable that such a step enters holds a list, with one value a line. Before a run the steps are written out once for
//! each line, and so are the fields of the change that sends them. The run then checks them like any others.

use std::ops::Range;

use super::variables::with_variable_as;
use crate::{
    Action, Check, CheckKind, ExpectedChange, FieldRule, MOST_STEPS, Plan, PlanError, Source, Step, Turn, Vars,
    template,
};

/// Where the number of its line stands in the name of a request's field, as in `lines[0][price]`.
fn index_in(name: &str) -> Option<Range<usize>> {
    let starts = name
        .char_indices()
        .filter(|(at, c)| c.is_ascii_digit() && !name[..*at].ends_with(|c: char| c.is_ascii_digit()));
    let runs: Vec<_> =
        starts.map(|(at, _)| at..at + name[at..].bytes().take_while(u8::is_ascii_digit).count()).collect();
    runs.iter().rfind(|run| !name[..run.start].ends_with(char::is_alphabetic)).or(runs.last()).cloned()
}

/// The name of the same field, `by` lines further down. A name that comes again in a form is numbered when it is read.
pub fn name_further_down(name: &str, by: usize) -> String {
    match index_in(name).and_then(|at| Some((name[at.clone()].parse::<usize>().ok()?.checked_add(by)?, at))) {
        Some((index, at)) => format!("{}{index}{}", &name[..at.start], &name[at.end..]),
        None => format!("{name}.{by}"),
    }
}

/// The name of a step or a variable, for the line with this index.
fn of_line(name: &str, line: usize) -> String {
    if line == 0 { name.into() } else { format!("{name}-{}", line + 1) }
}

impl Plan {
    fn line_blocks(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let starts = (0..self.steps.len()).filter(|index| self.steps[*index].action == Action::Lines);
        starts.map(|index| index + 1..self.end_of(index))
    }

    fn lists_of(&self, body: Range<usize>) -> Vec<&str> {
        let is_own = |name: &&str| {
            let enters = |step: &Step| {
                step.action
                    .value()
                    .into_iter()
                    .chain(step.target.templates())
                    .flat_map(|text| template::names(text))
                    .any(|own| own == *name)
            };
            self.steps[body.clone()].iter().any(enters) && !self.steps[..body.start].iter().any(enters)
        };
        self.vars.keys().map(String::as_str).filter(is_own).collect()
    }

    /// The variables that hold a value for each line.
    pub fn line_variables(&self) -> Vec<&str> {
        self.line_blocks().flat_map(|body| self.lists_of(body)).collect()
    }

    /// The plan with its steps written out for the lines in `values`, which gains a variable for each line.
    pub fn with_lines(&self, values: &mut Vars) -> Result<Self, PlanError> {
        let mut plan = self.clone();
        for body in self.line_blocks().rev() {
            let split = |name: &str| values[name].split('\n').map(String::from).collect::<Vec<_>>();
            let lists: Vec<_> = self.lists_of(body.clone()).into_iter().map(|name| (name, split(name))).collect();
            let count = lists.iter().map(|(_, lines)| lines.len()).max().unwrap_or(1);
            if count.saturating_mul(body.len()) > MOST_STEPS {
                return Err(PlanError::TooLarge);
            }
            for (name, lines) in &lists {
                if ![1, count].contains(&lines.len()) {
                    let problem =
                        format!("has {} lines, and another value has {count}. Give each the same number", lines.len());
                    return Err(PlanError::Value { name: (*name).into(), problem });
                }
                for (line, value) in lines.iter().cycle().take(count).enumerate() {
                    plan.vars.insert(of_line(name, line), value.clone());
                    values.insert(of_line(name, line), value.clone());
                    plan.change_rule(&of_line(name, line), |rule| *rule = self.rule(name));
                }
            }
            let names: Vec<_> = lists.iter().map(|(name, _)| *name).collect();
            plan.write_out(body, &names, count);
        }
        Ok(plan)
    }

    /// Of a plan whose lines are written out: the list that a variable held.
    pub fn lines_of(&self, name: &str) -> String {
        let lines = (0..).map_while(|line| self.vars.get(&of_line(name, line)).cloned());
        lines.collect::<Vec<_>>().join("\n")
    }

    fn write_out(&mut self, body: Range<usize>, lists: &[&str], count: usize) {
        let ids: Vec<_> = self.steps[body.clone()].iter().map(|step| step.id.clone()).collect();
        let later = self.steps[body.end..].iter_mut().filter_map(|step| step.traffic.as_mut());
        later.flat_map(|traffic| &mut traffic.changes).for_each(|change| add_lines(change, &ids, count));
        let (head, steps) = (&self.steps[body.start - 1], &self.steps[body.clone()]);
        let copies = (0..count).flat_map(|line| {
            steps.iter().filter(move |step| line > 0 || !step.from_second_line).map(move |step| (line, step))
        });
        let copy = |(line, step): (usize, &Step)| {
            let mut step = Step {
                id: of_line(&step.id, line),
                depth: head.depth,
                disabled: step.disabled || head.disabled,
                branch: step.branch.clone().or(head.branch.clone()),
                ..step.clone()
            };
            for name in lists {
                step.change_templates(|text| {
                    with_variable_as(text, name, &template::placeholder(&of_line(name, line)))
                });
            }
            step.traffic.iter_mut().for_each(|traffic| {
                traffic.rename_steps(|id| if ids.iter().any(|own| own == id) { of_line(id, line) } else { id.into() })
            });
            step.target.line = step.action.value().filter(|_| step.target.fingerprint.is_some()).map(|_| line);
            // What a click brought out has a twin in each line.
            let checks = step.checks().map(|check| {
                if check.kind == CheckKind::Visible { Check::new(CheckKind::Changed, "") } else { check.clone() }
            });
            step.set_checks(checks.collect());
            step
        };
        let copies: Vec<_> = copies.map(copy).collect();
        self.steps.splice(body.start - 1..body.end, copies);
    }
}

/// Gives a change the fields of the lines after the first. `ids` are those of the steps for one line.
fn add_lines(change: &mut ExpectedChange, ids: &[String], count: usize) {
    let is_of_line = |source: &Source| source.step().is_some_and(|step| ids.iter().any(|id| id == step));
    let sources_for = |rule: &FieldRule, line| {
        let mut sources: Vec<_> = rule.from.iter().filter(|source| is_of_line(source)).cloned().collect();
        sources.iter_mut().filter_map(Source::step_mut).for_each(|id| *id = of_line(id, line));
        sources
    };
    let is_one_text = |rule: &FieldRule| {
        index_in(&rule.name).is_none()
            && rule.from.iter().all(|source| matches!(source, Source::Entered { turn: Turn::Within, .. }))
    };
    let start_of = |rule: &FieldRule| {
        index_in(&rule.name).filter(|at| at.end < rule.name.len()).map(|at| rule.name[..=at.end].to_owned())
    };
    // A field outside the lines may have had a line's value by chance.
    let is_entered = |rule: &FieldRule| rule.from.iter().any(is_of_line) && !rule.name.starts_with('/');
    let starts: Vec<_> = change.fields.iter().filter(|rule| is_entered(rule)).filter_map(start_of).collect();
    let mut added = Vec::new();
    for rule in &mut change.fields {
        let is_beside = start_of(rule).is_some_and(|start| starts.contains(&start));
        if is_entered(rule) && is_one_text(rule) {
            let more: Vec<_> = (1..count).flat_map(|line| sources_for(rule, line)).collect();
            rule.from.extend(more);
        } else if is_beside || is_entered(rule) && starts.is_empty() {
            added.extend((1..count).map(|line| FieldRule {
                name: name_further_down(&rule.name, line),
                label: if rule.label.is_empty() { String::new() } else { format!("{} ({})", rule.label, line + 1) },
                from: sources_for(rule, line),
                shown: rule.shown.clone().filter(|_| !is_entered(rule)),
            }));
        }
    }
    added.retain(|new| change.fields.iter().all(|known| known.name != new.name));
    change.fields.extend(added);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fields_name_follows_its_line() {
        let names = ["lines[0][address1]", "items.1.price", "form-0-qty", "price1", "price[]"]
            .map(|name| name_further_down(name, 2));
        assert_eq!(names, ["lines[2][address1]", "items.3.price", "form-2-qty", "price3", "price[].2"]);
    }
}
