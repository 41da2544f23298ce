//! The values that a plan is replayed with: those given, its defaults, and its dates as counted from today.

use std::path::Path;

use jiff::ZonedDateTime;
use mynah_model::{ActionKind, Plan, ProblemKind, Vars, template};

use crate::error::Result;

/// The plan with its lines written out, and a value for each of its variables and secrets, once both are known to be good.
pub fn values_for(plan: &Plan, given: &Vars, now: &ZonedDateTime) -> Result<(Plan, Vars)> {
    plan.validate()?;
    plan.check_consent(given)?;
    let mut vars = plan.bind(given)?;
    vars.extend(days_of(plan, now)?.into_iter().filter(|(name, _)| given.get(name).is_none_or(String::is_empty)));
    let plan = plan.with_lines(&mut vars)?;
    check_uploads(&plan, &vars).map(|()| (plan, vars))
}

/// The variables whose defaults follow the calendar.
pub fn days_of(plan: &Plan, now: &ZonedDateTime) -> Result<Vars> {
    let beyond = |name| {
        ProblemKind::Invalid.because(format!("The day of {name} is beyond the calendar. Give it fewer days to add."))
    };
    plan.dates
        .iter()
        .map(|(name, day)| Ok((name.clone(), day.from(now.date().into()).ok_or_else(|| beyond(name))?)))
        .collect()
}

/// A file that is missing would otherwise stop the run halfway.
fn check_uploads(plan: &Plan, vars: &Vars) -> Result<()> {
    let values = plan
        .steps
        .iter()
        .filter(|step| step.kind() == ActionKind::Upload && !step.disabled)
        .filter_map(|step| step.value());
    for value in values.filter(|value| template::names(value).all(|name| vars.contains_key(name))) {
        if let Some(path) = template::render(value, vars).lines().find(|path| !Path::new(path).is_file()) {
            return Err(ProblemKind::Invalid
                .because(format!("“{path}” is not a file, so it cannot be uploaded. Give the path of a file.")));
        }
    }
    Ok(())
}
