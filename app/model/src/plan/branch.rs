//! Steps that are done in one situation only. A step names its branch, and the plan says when each branch is taken.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Check, Plan, Step, is_default, template};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Branch {
    pub id: String,
    /// Branches with the same fork are alternatives. The run takes one of them, and stops if none or several apply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fork: Option<String>,
    #[serde(flatten)]
    pub when: When,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "when", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "a plan has few branches")]
pub enum When {
    /// The page passes all of these checks.
    Page { checks: Vec<Check> },
    /// `value`, a template, is `is`. Without `is`, it is anything but empty.
    Value {
        value: String,
        #[serde(default, skip_serializing_if = "is_default")]
        is: Option<String>,
    },
    /// The site asks for a sign-in. If it does not, the page must pass `account`.
    SignIn {
        #[serde(default, skip_serializing_if = "is_default")]
        account: Option<Check>,
    },
    /// The step before the branch has stopped in this way, and the page passes the checks.
    Stopped { stuck: Stuck, checks: Vec<Check>, then: Then },
}

/// The ways of stopping for which a person can show what to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Stuck {
    /// The step's element or option is not there, or cannot be reached.
    Missing,
    /// The step was done and sent nothing, and another page came than was shown.
    OtherPage,
    /// No branch of a fork applies.
    UnknownState,
}

/// Where a run goes on after the steps for a stop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Then {
    Retry,
    GoOn,
    /// The task is done, or in a loop the item.
    Finish,
}

impl When {
    pub fn checks(&self) -> &[Check] {
        match self {
            Self::Page { checks } | Self::Stopped { checks, .. } => checks,
            Self::SignIn { account } => account.as_slice(),
            Self::Value { .. } => &[],
        }
    }

    pub fn templates(&self) -> impl Iterator<Item = &String> {
        let value = if let Self::Value { value, .. } = self { Some(value) } else { None };
        self.checks().iter().flat_map(|check| check.target.templates().chain([&check.expect])).chain(value)
    }

    pub fn change_templates(&mut self, change: impl Fn(&str) -> String) {
        let checks = match self {
            Self::Page { checks } | Self::Stopped { checks, .. } => checks.as_mut_slice(),
            Self::SignIn { account } => account.as_mut_slice(),
            Self::Value { value, .. } => return *value = change(value),
        };
        let texts = checks.iter_mut().flat_map(|check| check.target.templates_mut().chain([&mut check.expect]));
        texts.for_each(|text| *text = change(text));
    }

    /// The situation in plain words, as a template.
    pub fn describe(&self) -> String {
        let page = self
            .checks()
            .iter()
            .map(|check| check.describe().replace(" goes away", " is not there"))
            .collect::<Vec<_>>()
            .join(" and ");
        match self {
            Self::Page { .. } => page,
            Self::Value { value, is: Some(is) } => format!("{value} is “{}”", template::escape(is)),
            Self::Value { value, is: None } => format!("{value} is given"),
            Self::SignIn { .. } => "the site asks for a sign-in".into(),
            Self::Stopped { stuck: Stuck::Missing, .. } => format!("the step above cannot be done, and {page}"),
            Self::Stopped { .. } => format!("the step above leads to another page, and {page}"),
        }
    }
}

impl Plan {
    pub fn branch_of(&self, step: &Step) -> Option<&Branch> {
        self.branches.iter().find(|branch| step.branch.as_ref() == Some(&branch.id))
    }

    /// The branches among which a run chooses, `branch` included.
    pub fn alternatives<'a>(&'a self, branch: &'a Branch) -> impl Iterator<Item = &'a Branch> + Clone {
        self.branches.iter().filter(|other| other.id == branch.id || other.fork.is_some() && other.fork == branch.fork)
    }

    /// The steps from `start` on that are in its branch or in an alternative to it.
    pub fn fork_at(&self, start: usize) -> Range<usize> {
        let mut end = start;
        let Some(branch) = self.steps.get(start).and_then(|step| self.branch_of(step)) else { return start..end };
        let is_in_fork = |step: &Step| self.alternatives(branch).any(|own| step.branch.as_ref() == Some(&own.id));
        while self.steps.get(end).is_some_and(is_in_fork) {
            end = self.exceptions_to(end).end;
        }
        start..end
    }

    /// The steps after the one at `index` that are done only if it stops.
    pub fn exceptions_to(&self, index: usize) -> Range<usize> {
        let start = self.end_of(index);
        let mut end = start;
        while self.steps.get(end).is_some_and(|step| self.is_exception(step)) {
            end = self.end_of(end);
        }
        start..end
    }

    /// Whether an export may treat it as a step that is always done. A new browser is never signed in.
    pub fn is_plain(&self, step: &Step) -> bool {
        self.branch_of(step).is_none_or(|branch| matches!(branch.when, When::SignIn { .. }))
            && step.condition().is_none()
            && step.only_if.is_none()
    }

    pub fn is_exception(&self, step: &Step) -> bool {
        self.branch_of(step).is_some_and(|branch| matches!(branch.when, When::Stopped { .. }))
    }

    /// The lines that stand above the step at `index`, if a branch begins there. They are templates.
    pub fn branch_headings(&self, index: usize) -> Vec<String> {
        let step = &self.steps[index];
        let before = self.steps[..index].iter().rfind(|earlier| earlier.depth <= step.depth);
        let is_first = before.is_none_or(|before| before.branch != step.branch);
        let Some(branch) = self.branch_of(step).filter(|_| is_first) else { return Vec::new() };
        let opens_fork = before.and_then(|before| self.branch_of(before)).is_none_or(|it| it.fork != branch.fork);
        let has_no_steps = |other: &&Branch| self.steps.iter().all(|step| step.branch.as_ref() != Some(&other.id));
        let idle = self.alternatives(branch).filter(has_no_steps).filter(|_| opens_fork);
        let rule = (opens_fork && branch.fork.is_some()).then(|| "One of these must apply, or the run stops.".into());
        let then = match branch.when {
            When::Stopped { then: Then::Retry, .. } => ", do this and try that step again",
            When::Stopped { then: Then::Finish, .. } => ", do this instead of the rest",
            _ => "",
        };
        let idle = idle.map(|other| format!("If {}: nothing more is needed here.", other.when.describe()));
        rule.into_iter().chain(idle).chain([format!("If {}{then}:", branch.when.describe())]).collect()
    }

    /// Gives the new branch's id.
    pub fn add_branch(&mut self, fork: Option<String>, when: When) -> String {
        let is_free = |id: &String| self.branches.iter().all(|it| it.id != *id && it.fork.as_ref() != Some(id));
        let id = (1..).map(|number| format!("b{number}")).find(is_free).unwrap_or_default();
        self.branches.push(Branch { id: id.clone(), fork, when });
        id
    }

    /// After steps were deleted. An alternative with no steps stays as long as another has some.
    pub fn drop_unused_branches(&mut self) {
        let used: Vec<_> = self.steps.iter().filter_map(|step| self.branch_of(step)).collect();
        let kept = |branch: &&Branch| used.iter().any(|own| self.alternatives(own).any(|it| it.id == branch.id));
        self.branches = self.branches.iter().filter(kept).cloned().collect();
    }
}
