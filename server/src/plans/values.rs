//! The values that a plan is replayed with: those given, its defaults, and its dates as counted from today.

use std::path::Path;

use jiff::{ToSpan, ZonedDateTime};
use mynah_model::{ActionKind, Plan, ProblemKind, Vars, date::Date, template};

use crate::error::{Result, failed};

/// About a thousand years, which keeps a date within the calendar.
const FARTHEST_DAYS: i32 = 400_000;

/// A value for each of the plan's variables and secrets, once the plan and the values are known to be good.
pub fn values_for(plan: &Plan, given: &Vars, now: &ZonedDateTime) -> Result<Vars> {
    plan.validate()?;
    plan.check_consent(given)?;
    let mut vars = plan.bind(given)?;
    for (name, day) in plan.dates.iter().filter(|(name, _)| given.get(*name).is_none_or(String::is_empty)) {
        let date = now.date().checked_add(day.offset.clamp(-FARTHEST_DAYS, FARTHEST_DAYS).days()).map_err(failed)?;
        vars.insert(name.clone(), Date::from(date).write(&day.format));
    }
    check_uploads(plan, &vars).map(|()| vars)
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
