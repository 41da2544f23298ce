//! Refusing a plan, or the values for it, before a browser is touched.

use std::collections::HashSet;

use serde_json::Value;

use crate::{Action, CheckKind, DEEPEST, LARGEST_PLAN, List, MOST_STEPS, PLAN_FORMAT, Plan, Step, Vars, template};

/// A misspelling of one of these would silently drop a check or a condition.
const STEP_FIELDS: [&str; 10] =
    ["assert", "disabled", "alternatives", "target", "value", "scope", "optional", "dialogs", "unless", "depth"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PlanError {
    #[error("This is not a valid plan: {0}. Correct the JSON and try again.")]
    Malformed(String),
    #[error("This plan has format {0}, and this version of Mynah reads format {PLAN_FORMAT}. Update Mynah.")]
    Format(u64),
    #[error("The plan has no steps. Teach it again, or add one.")]
    Empty,
    #[error("The plan has more than {MOST_STEPS} steps or {} MB. Split it, or use a loop.", LARGEST_PLAN >> 20)]
    TooLarge,
    #[error("Step {step} {problem}.")]
    Step { step: usize, problem: String },
    #[error("This file is no plan and no Recorder flow. Choose one that Mynah or Chrome has exported.")]
    NoPlan,
    #[error(
        "“{0}” cannot be a name. Use 1 to 80 letters, digits, spaces, dots, dashes or underscores, starting with a letter or digit."
    )]
    Name(String),
    #[error("“{0}” cannot name a variable. Use letters, digits and underscores, starting with a letter.")]
    VarName(String),
    #[error("There is a variable “{0}” already. Choose another name.")]
    VarTaken(String),
    #[error("“{0}” is a secret, so its value cannot be stored in the plan. Remove its default.")]
    StoredSecret(String),
    #[error("The plan has no variable “{name}”. {known}")]
    UnknownVar { name: String, known: String },
    #[error(
        "This plan comes from elsewhere, and would {0}. If you trust it, allow that on its page or with “mynah plans allow”, or run it with --allow."
    )]
    NoConsent(String),
    #[error("The secret “{name}” has no value. Enter it, or set {variable}.", variable = secret_variable(.name))]
    MissingSecret { name: String },
    #[error("The value for {name} {problem}.")]
    Value { name: String, problem: String },
    #[error("{0}.")]
    Setting(String),
}

/// The environment variable that supplies a secret.
pub fn secret_variable(name: &str) -> String {
    format!("MYNAH_SECRET_{}", name.to_uppercase().replace('-', "_"))
}

/// Names of plans and profiles become parts of paths and addresses.
pub fn validate_name(name: &str) -> Result<(), PlanError> {
    let allowed = |c: char| c.is_alphanumeric() || " ._-".contains(c);
    let valid = name.starts_with(char::is_alphanumeric) && name.chars().all(allowed) && name.chars().count() <= 80;
    if valid && !name.ends_with(' ') { Ok(()) } else { Err(PlanError::Name(name.into())) }
}

impl Plan {
    /// Reads and validates a plan.
    pub fn from_json(json: &str) -> Result<Self, PlanError> {
        if json.len() > LARGEST_PLAN {
            return Err(PlanError::TooLarge);
        }
        let json = json.trim_start_matches('\u{feff}');
        let malformed = |error: serde_json::Error| PlanError::Malformed(error.to_string());
        // A newer format may not parse at all, and then its version is the thing to report.
        let outline: Value = serde_json::from_str(json).map_err(malformed)?;
        if let Some(format) = outline["format"].as_u64().filter(|format| *format != u64::from(PLAN_FORMAT)) {
            return Err(PlanError::Format(format));
        }
        if !outline.is_object() {
            return Err(PlanError::NoPlan);
        }
        let plan: Self = serde_json::from_str(json).map_err(malformed)?;
        plan.validate()?;
        Ok(plan)
    }

    pub fn validate(&self) -> Result<(), PlanError> {
        if self.format != PLAN_FORMAT {
            return Err(PlanError::Format(self.format.into()));
        }
        if self.steps.is_empty() {
            return Err(PlanError::Empty);
        } else if self.steps.len() > MOST_STEPS {
            return Err(PlanError::TooLarge);
        }
        if let Some(name) = self.inputs().find(|name| !template::is_var_name(name)) {
            return Err(PlanError::VarName(name.into()));
        }
        if let Some(name) = self.secrets.iter().find(|name| self.vars.get(*name).is_some_and(|value| !value.is_empty()))
        {
            return Err(PlanError::StoredSecret(name.clone()));
        }
        let mut known: HashSet<&str> = self.inputs().collect();
        let mut ids = HashSet::new();
        self.check_memories()?;
        self.check_browser()?;
        if let Some(name) = self.dates.keys().chain(self.rules.keys()).find(|name| !self.vars.contains_key(*name)) {
            return self
                .check_names(&[(name.clone(), String::new())].into())
                .and(Err(PlanError::StoredSecret(name.clone())));
        }
        // What was read inside each of the loops that are open. It is gone when the loop ends.
        let mut scopes: Vec<Vec<&str>> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            scopes.drain(step.depth.min(scopes.len())..).flatten().for_each(|name| _ = known.remove(name));
            let repeated = (!ids.insert(&step.id)).then(|| "appears twice. Give each step an id of its own".into());
            let misplaced = match () {
                () if step.depth > self.room_at(index) => {
                    Some("is deeper than the loops before it. Lower its “depth”".into())
                }
                () if step.depth > DEEPEST => Some(format!("is inside more than {DEEPEST} loops. Split the plan")),
                () if step.target.item.is_some_and(|depth| depth >= step.depth) => {
                    Some("acts on the item of a loop that it is not in. Move it into that loop".into())
                }
                () if step.action == Action::Lines
                    && self.steps[index + 1..self.end_of(index)].iter().any(|inner| inner.action.repeats()) =>
                {
                    Some("is for each line, and has a loop inside it. Move that loop out".into())
                }
                () if step.branch.is_some() && self.branch_of(step).is_none() => {
                    Some("is in a branch that the plan does not have. Add it to “branches”".into())
                }
                () => None,
            };
            if let Some(problem) = repeated.or(misplaced).or_else(|| problem_in(self, step, &known)) {
                return Err(PlanError::Step { step: index + 1, problem });
            }
            scopes.extend(step.action.repeats().then(Vec::new));
            for name in step.captures().filter(|_| !step.disabled || step.action.list().is_some()) {
                scopes.last_mut().filter(|_| known.insert(name)).into_iter().for_each(|scope| scope.push(name));
                known.insert(name);
            }
        }
        Ok(())
    }

    /// What tells whether something is done must be known before it is done, and fit to be stored.
    fn check_memories(&self) -> Result<(), PlanError> {
        for (step, by) in self.memories() {
            let fields = self
                .steps
                .iter()
                .filter(|_| step.is_some())
                .filter_map(|step| step.action.list())
                .flat_map(|list| &list.fields);
            let known: Vec<_> = fields.map(|field| &field.name).chain(self.vars.keys()).map(String::as_str).collect();
            if template::names(by).next().is_none() || template::names(by).any(|name| !known.contains(&name)) {
                let names = known.iter().map(|name| template::placeholder(name)).collect::<Vec<_>>().join(", ");
                return Err(PlanError::Setting(format!(
                    "What is done cannot be known by “{by}”. Use one or more of: {names}"
                )));
            }
        }
        Ok(())
    }

    /// The names that a run can be given values for.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.vars.keys().chain(&self.secrets).map(String::as_str)
    }

    /// Refuses values for variables that the plan does not have.
    pub fn check_names(&self, given: &Vars) -> Result<(), PlanError> {
        let Some(name) = given.keys().find(|name| self.inputs().all(|known| known != *name)) else { return Ok(()) };
        let known = match self.inputs().collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => "It has none.".into(),
            list => format!("It has: {list}."),
        };
        Err(PlanError::UnknownVar { name: name.clone(), known })
    }

    /// The values to show people: `given` over the demonstrated ones, with secrets masked.
    pub fn shown_values(&self, given: &Vars) -> Vars {
        let masks = self.secrets.iter().map(|name| (name.clone(), crate::MASK.into()));
        self.vars.clone().into_iter().chain(given.clone()).chain(masks).collect()
    }

    /// The values for one run: `given` over the demonstrated ones.
    pub fn bind(&self, given: &Vars) -> Result<Vars, PlanError> {
        self.check_names(given)?;
        let is_missing = |name: &&String| !self.is_code(name) && given.get(*name).is_none_or(String::is_empty);
        if let Some(name) = self.secrets.iter().find(is_missing) {
            return Err(PlanError::MissingSecret { name: name.clone() });
        }
        Ok(self.vars.clone().into_iter().chain(self.spelled(given)?).collect())
    }
}

fn problem_in(plan: &Plan, step: &Step, known: &HashSet<&str>) -> Option<String> {
    let is_incomplete = |list: &List| list.holder.is_empty() || list.row.is_empty() || list.fields.is_empty();
    let needs_expect = |kind| matches!(kind, CheckKind::VisibleText | CheckKind::Url);
    let missing = [
        (
            step.action.needs_target() && step.target.locator.is_none(),
            "has no element. Pick one, or give it a “target” in its file",
        ),
        (step.action == Action::Expect && step.assert.is_none(), "checks nothing. Add a check"),
        (step.action.list().is_some_and(is_incomplete), "has no “list” with a “holder”, a “row” and “fields”. Add one"),
        (
            step.checks()
                .chain(&step.r#if)
                .chain(&step.unless)
                .any(|check| needs_expect(check.kind) && check.expect.is_empty()),
            "looks for words, and has none. Fill them in, or remove that check or condition",
        ),
        (
            step.checks().any(|check| check.kind == CheckKind::Attribute && check.name.is_empty()),
            "checks an attribute, and names none. Fill it in",
        ),
    ];
    if let Some((_, problem)) = missing.iter().find(|(is_missing, _)| *is_missing) {
        return Some((*problem).into());
    }
    let is_field = |name: &str| step.captures().any(|own| own == name);
    if let Some(filter) =
        step.action.list().into_iter().flat_map(|list| &list.filters).find(|filter| !is_field(&filter.field))
    {
        return Some(format!("filters by “{}”, which is not one of its fields. Choose another", filter.field));
    } else if step.r#if.is_some() && step.unless.is_some() {
        return Some("has both “if” and “unless”. Remove one".into());
    } else if step.save_as.is_some() && step.checks().all(|check| check.kind != CheckKind::Download) {
        return Some("saves a file, and downloads none. Add the check that a file is downloaded".into());
    } else if let Action::Compute(compute) = &step.action
        && !template::is_var_name(&compute.into)
    {
        return Some("keeps its result under no name. Give it one, of letters, digits and underscores".into());
    }
    for field in step.other.keys().filter(|field| !STEP_FIELDS.contains(&field.as_str())) {
        if let Some(meant) = STEP_FIELDS.iter().find(|known| strsim::damerau_levenshtein(field, known) <= 2) {
            return Some(format!("has the unknown field “{field}”. Write “{meant}” if you meant that"));
        }
    }
    let branches = plan.branch_of(step).into_iter().flat_map(|branch| plan.alternatives(branch));
    let mut unknown = step
        .templates()
        .chain(branches.flat_map(|branch| branch.when.templates()))
        .flat_map(|text| template::names(text));
    let unknown = unknown.find(|name| !known.contains(name))?;
    Some(format!(
        "uses {{{unknown}}}, which is not a variable. Correct its name, or write {{{{{unknown}}}}} for the text itself"
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn plan(step: Value) -> Result<Plan, PlanError> {
        let plan = json!({"format": 1, "name": "pay", "vars": {"vendor": "Acme", "count": 3}, "secrets": ["pin"], "steps": [step]});
        Plan::from_json(&plan.to_string())
    }

    fn click() -> Value {
        json!({
            "id": "s2", "title": "Pay {vendor}", "action": "click",
            "target": {"strategy": "role", "role": "button", "name": "Pay"},
            "alternatives": [{"strategy": "testid", "value": "pay"}, {"strategy": "css", "value": "td > button"}],
            "assert": {"kind": "visibleText", "expect": "Payment sent", "timeoutMs": 5000},
            "voice_snippet": "pay the invoice", "note": "kept",
        })
    }

    #[test]
    fn a_hand_written_step_is_written_back_unchanged() {
        let plan = plan(click()).unwrap();
        assert_eq!(serde_json::to_value(&plan.steps[0]).unwrap(), click());
        assert_eq!(plan.vars["count"], "3");
    }

    #[test]
    fn fields_that_the_action_does_not_read_are_kept_and_never_written_twice() {
        let mut written = click();
        (written["value"], written["button"]) = (json!("unused"), json!("left"));
        let mut step = plan(written.clone()).unwrap().steps.remove(0);
        assert_eq!(serde_json::to_value(&step).unwrap(), written);
        step.action = Action::Click(crate::Pointer { button: crate::Button::Right, ..Default::default() });
        let json = serde_json::to_string(&step).unwrap();
        assert!(json.contains(r#""button":"right""#) && !json.contains("left"), "{json}");
    }

    #[test]
    fn a_faulty_step_is_named_with_its_fault() {
        for (field, value, message) in [
            ("target", Value::Null, "Step 1 has no element"),
            ("action", json!("fill"), "Step s2 has no “value”"),
            ("action", json!("tap"), "unknown variant `tap`"),
            ("scope", json!([{"text": "{vendr}"}]), "uses {vendr}, which is not a variable"),
            ("asert", json!({}), "Write “assert”"),
        ] {
            let mut step = click();
            step[field] = value;
            let error = plan(step).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_newer_format_is_reported_as_such() {
        assert_eq!(Plan::from_json(r#"{"format": 2, "steps": 5}"#), Err(PlanError::Format(2)));
    }

    #[test]
    fn binding_needs_every_secret_and_no_stranger() {
        let plan = plan(click()).unwrap();
        let given = |name: &str| Vars::from([(name.into(), "1".into())]);
        assert_eq!(plan.bind(&given("pin")).unwrap()["vendor"], "Acme");
        assert!(plan.bind(&given("vendor")).unwrap_err().to_string().contains("MYNAH_SECRET_PIN"));
        assert!(plan.bind(&given("x")).unwrap_err().to_string().contains("It has: vendor, count, pin."));
    }

    #[test]
    fn names_cannot_be_paths() {
        assert!(validate_name("Pay invoice 2.0").is_ok());
        for name in ["", "..", "a/b", "a\\b", " a"] {
            assert!(validate_name(name).is_err(), "{name}");
        }
    }
}
