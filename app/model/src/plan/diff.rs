//! How two revisions of a plan differ, in words.

use std::collections::{HashMap, HashSet};

use crate::{Plan, Step, Vars, template};

/// With no `before` it was added, and with no `after` removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub subject: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

fn words(text: &str) -> String {
    template::render(text, &Vars::new())
}

fn facets(step: &Step) -> [(&'static str, String); 9] {
    let joined = |parts: Vec<String>| words(&parts.join("; "));
    let keys = step.target.scope.iter().map(|key| format!("in the row of “{}”", key.text));
    let state = if step.disabled {
        "turned off"
    } else if step.optional {
        "optional"
    } else {
        "always done"
    };
    [
        ("title", words(&step.heading())),
        ("value", step.value().unwrap_or_default().into()),
        ("element", joined(step.target.locators().map(|locator| locator.describe()).chain(keys).collect())),
        ("checks", joined(step.checks().map(|check| check.describe()).collect())),
        ("state", state.into()),
        ("condition", joined(step.remarks())),
        ("loops around it", step.depth.to_string()),
        ("time limit", step.timeout_ms.map(|ms| format!("{} s", ms as f64 / 1000.0)).unwrap_or_default()),
        ("narration", step.voice_snippet.clone().unwrap_or_default()),
    ]
}

impl Plan {
    /// What makes this plan of `older`. It is empty only if the two are equal.
    pub fn changes_from(&self, older: &Plan) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut compare = |subject: String, before: Option<String>, after: Option<String>| {
            if before != after {
                changes.push(Change { subject, before, after });
            }
        };
        let filled = |text: String| Some(text).filter(|text| !text.is_empty());
        compare("Goal".into(), filled(older.goal.clone()), filled(self.goal.clone()));
        compare("Sheets and memory".into(), filled(older.remarks().join(". ")), filled(self.remarks().join(". ")));
        compare("Browser".into(), filled(older.browser.describe()), filled(self.browser.describe()));
        let setting = |plan: &Plan, name: &str| match plan.secrets.iter().any(|secret| secret == name) {
            true if plan.is_code(name) => Some("a one-time code".into()),
            true => Some("a secret".into()),
            false => {
                plan.dates.get(name).map(|day| day.describe()).or(plan.vars.get(name).map(|value| format!("“{value}”")))
            }
        };
        let mut seen = HashSet::new();
        for name in older.inputs().chain(self.inputs()).filter(|name| seen.insert(*name)) {
            compare(format!("Variable {name}"), setting(older, name), setting(self, name));
        }

        let old: HashMap<_, _> = older.steps.iter().zip(1..).map(|(step, number)| (&step.id, (step, number))).collect();
        let kept: HashSet<_> = self.steps.iter().map(|step| &step.id).collect();
        let mut old_order = older.steps.iter().filter(|step| kept.contains(&step.id));
        for (step, number) in self.steps.iter().zip(1..) {
            let Some((was, old_number)) = old.get(&step.id) else {
                compare(format!("Step {number}"), None, Some(words(&step.heading())));
                continue;
            };
            if old_order.next().is_some_and(|there| there.id != step.id) {
                let place = |number| Some(format!("step {number}"));
                compare(format!("Place of “{}”", words(&step.heading())), place(*old_number), place(number));
            }
            let (before, after) = (facets(was), facets(step));
            if before == after && *was != step {
                compare(format!("Step {number}"), None, Some("Its details changed".into()));
            }
            for ((facet, before), (_, after)) in before.into_iter().zip(after) {
                compare(format!("Step {number}, {facet}"), filled(before), filled(after));
            }
        }
        let situation = |plan: &Plan, id: &str| {
            plan.branches.iter().find(|it| it.id == id).map(|it| words(&format!("If {}", it.when.describe())))
        };
        let mut seen = HashSet::new();
        for branch in older.branches.iter().chain(&self.branches).filter(|branch| seen.insert(&branch.id)) {
            compare("Branch".into(), situation(older, &branch.id), situation(self, &branch.id));
        }
        for (step, number) in older.steps.iter().zip(1..).filter(|(step, _)| !kept.contains(&step.id)) {
            compare(format!("Step {number}"), Some(words(&step.heading())), None);
        }
        if changes.is_empty() && self != older {
            changes.push(Change { subject: "Plan".into(), before: None, after: Some("Its details changed".into()) });
        }
        changes
    }
}
