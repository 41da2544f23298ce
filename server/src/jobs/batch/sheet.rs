//! From a sheet to the jobs of a batch.
//!
//! A row's plan is the batch's, the one in its “plan” column, or the one that its “task” means. A row that cannot be
//! run becomes a job that says why, and one that a sheet of results marks as begun is not run again.

use std::collections::HashSet;

use indexmap::IndexMap;
use mynah_formats::{Limit, Row, Sheet, SheetError, plain_name};
use mynah_learn::{Description, fits_of};
use mynah_model::{Fit, Job, JobState, Plan, Problem, ProblemKind, Sent, SheetPreview, Vars};
use mynah_store::Store;

use super::{
    columns::Columns,
    dedup::{Consents, Overlap, hash_of, overlap},
    groups::{Group, groups},
    preview::describe,
    resume::{IN_DOUBT, spare_remembered},
};
use crate::{error::Result, plans::Plans};

pub const PLAN: &str = "plan";
pub const TASK: &str = "task";
const NO_PLAN: &str = "The sheet has no “plan” or “task” column. Add one, or name a plan before the file.";
pub const OUTCOME: [&str; 2] = ["status", "error"];
pub const LINKS: [&str; 2] = ["screenshot_link", "audio_link"];
const SENT: &str = "sent";
/// The id of the job whose result the row shows.
const ATTEMPT: &str = "attempt";
pub const RECEIPT: [&str; 4] = [SENT, "changes", "evidence", ATTEMPT];
const MOST_VALUES: usize = 1_000_000;
const PREVIEWED_ROWS: usize = 5;

/// A sheet, read for one plan.
pub struct SheetJobs {
    pub preview: SheetPreview,
    pub jobs: Vec<Job>,
    pub fingerprint: String,
    pub overlap: Overlap,
}

pub fn invalid(error: SheetError) -> Problem {
    ProblemKind::Invalid.because(error)
}

/// In a sheet that Mynah wrote: the columns of the status and the error, from which on all columns are its own.
pub fn earlier_results(sheet: &Sheet) -> Option<usize> {
    let headings: Vec<_> = sheet.headings().collect();
    let start = headings.windows(2).rposition(|pair| pair[0].ends_with(OUTCOME[0]) && pair[1].ends_with(OUTCOME[1]))?;
    headings[start..].contains(&LINKS[0]).then_some(start)
}

fn result_column(sheet: &Sheet, name: &str) -> Option<usize> {
    let start = earlier_results(sheet)?;
    Some(start + sheet.headings().skip(start).position(|heading| heading.trim_start_matches("mynah_") == name)?)
}

/// The plan that a row's sentence means, with its values. Nobody can be asked, so a doubt refuses the row.
fn sure_fit(sentence: &str, tasks: &[Description]) -> std::result::Result<(String, Vars), String> {
    match fits_of(sentence, tasks).into_iter().next() {
        Some(Fit { doubt: None, name, values, .. }) => Ok((name, values)),
        Some(Fit { doubt: Some(doubt), name, .. }) => {
            Err(format!("It may mean the plan “{name}”. {doubt} Say it another way."))
        }
        None => Err("It names no plan, and none fits its task. Say it another way.".into()),
    }
}

/// Tells data from the rows that only look like it.
struct RowCheck {
    /// Where Mynah's own columns begin.
    own: usize,
    /// Up to the last of the person's headings.
    width: usize,
    totals: HashSet<usize>,
}

impl RowCheck {
    fn of(sheet: &Sheet) -> Self {
        let own = earlier_results(sheet).unwrap_or(usize::MAX);
        let named = sheet.headings().take(own).zip(1..).filter(|(heading, _)| !heading.is_empty());
        let width = named.last().map_or(0, |(_, width)| width);
        Self { own, width, totals: sheet.totals(width) }
    }

    /// `Err` says why the row is no data.
    fn check(&self, row: Row) -> std::result::Result<(), &'static str> {
        let cells = || row.cells().take_while(|(column, _)| *column < self.own);
        let is_rule = cells().all(|(_, cell)| cell.text.is_ascii() && !cell.text.contains(char::is_alphanumeric));
        if cells().any(|(column, _)| column >= self.width) {
            Err("It has more cells than the header. Put quotation marks around a value that has the delimiter in it.")
        } else if is_rule || self.totals.contains(&row.number) {
            Err(
                "It looks like a total or a rule, and not like data. Remove it. If it is data, fill in its other cells and put it first.",
            )
        } else {
            Ok(())
        }
    }
}

#[derive(Clone)]
pub struct SheetReader {
    store: Store,
    plans: Plans,
    /// It is read in place of the saved plan of its name.
    unsaved: Option<Plan>,
}

impl SheetReader {
    pub fn new(store: Store, plans: Plans) -> Self {
        Self { store, plans, unsaved: None }
    }

    pub fn with_unsaved(&self, plan: Plan) -> Self {
        Self { unsaved: Some(plan), ..self.clone() }
    }

    pub async fn parse(&self, plan: &str, bytes: &[u8]) -> Result<Sheet> {
        let plan = self.batch_plan(plan).await?;
        Sheet::read(bytes, &plan.inputs().map(|name| plan.column_for(name)).chain([PLAN, TASK]).collect::<Vec<_>>())
            .map_err(|error| match error {
                SheetError::NoHeader { .. } if plan.name.is_empty() => ProblemKind::Invalid.because(NO_PLAN),
                error => invalid(error),
            })
    }

    async fn with_columns(&self, plan: &str, sheet: &Sheet) -> Result<(Plan, Columns)> {
        let plan = self.batch_plan(plan).await?;
        Columns::of(sheet, &plan).map(|columns| (plan, columns)).map_err(invalid)
    }

    /// A batch whose rows all name their plans or tasks needs none of its own.
    async fn batch_plan(&self, name: &str) -> Result<Plan> {
        Ok(match &self.unsaved {
            Some(plan) if plan.name == name => plan.clone(),
            _ if name.is_empty() => Plan::default(),
            _ => self.store.plan(name).await?.plan,
        })
    }

    /// `given` are values for the variables that have no column.
    pub async fn read(&self, name: &str, bytes: &[u8], given: &Vars) -> Result<SheetJobs> {
        let sheet = self.parse(name, bytes).await?;
        let own = self.batch_plan(name).await?;
        let plan_column = sheet.column(PLAN).map_err(invalid)?.filter(|_| !own.vars.contains_key(PLAN));
        let task_column = sheet.column(TASK).map_err(invalid)?.filter(|_| name.is_empty());
        if name.is_empty() && plan_column.or(task_column).is_none() {
            return Err(ProblemKind::Invalid.because(NO_PLAN));
        }
        let candidates = if task_column.is_some() { self.plans.all().await? } else { Vec::new() };
        let tasks: Vec<_> = candidates.iter().map(Description::from).collect();
        let (mut plans, mut jobs, earlier) =
            (IndexMap::<String, Result<(Plan, Columns)>>::new(), Vec::new(), earlier_results(&sheet));
        let (sent_column, attempt_column) = (result_column(&sheet, SENT), result_column(&sheet, ATTEMPT));
        let (mut consents, mut retried) = (Consents::new(), Vec::new());
        let (row_check, mut value_count) = (RowCheck::of(&sheet), 0);
        for Group { rows, lacks_key } in groups(&sheet, &own)? {
            let row = rows[0];
            let text = |column: Option<usize>| column.map_or("", |column| row.text(column));
            let fit = match Some(text(plan_column)).filter(|plan| !plan.is_empty()).unwrap_or(name) {
                "" => sure_fit(text(task_column), &tasks),
                plan => Ok((plan.to_owned(), Vars::new())),
            };
            let plan = fit.as_ref().map_or(String::new(), |(plan, _)| plan.clone());
            if fit.is_ok() && !plans.contains_key(&plan) {
                plans.insert(plan.clone(), self.with_columns(&plan, &sheet).await);
            }
            let values = fit.and_then(|(_, said)| {
                let (known, columns) = plans[&plan].as_ref().map_err(ToString::to_string)?;
                rows.iter().try_for_each(|row| row_check.check(*row))?;
                let status = |row: &Row| earlier.map(|column| row.text(column).to_owned());
                if lacks_key {
                    return Err(format!(
                        "Its {} is blank, so it belongs to no run. Fill it in.",
                        own.group_by.clone().unwrap_or_default()
                    ));
                } else if rows.iter().any(|other| status(other) != status(&row)) {
                    return Err("Its lines have different results. Give them all the same status.".into());
                }
                let of_cells = columns.values(&rows, &known.spelled(given).map_err(|error| error.to_string())?)?;
                if let Some((name, _)) = said
                    .iter()
                    .find(|(name, value)| of_cells.get(*name).is_some_and(|other| !other.is_empty() && other != *value))
                {
                    return Err(format!("Its task gives another {name} than its column, or --var, does. Remove one."));
                }
                Ok(of_cells.into_iter().chain(said).collect::<Vars>())
            });
            let (state, error) = match (text(earlier), &values) {
                ("passed", _) if rows.len() == 1 || values.is_ok() => (JobState::Passed, String::new()),
                // A row that was running when the file was written may have sent since.
                ("running", _) => (JobState::Interrupted, IN_DOUBT.into()),
                ("interrupted" | "aborted", _) if text(sent_column) != "no" => (JobState::Interrupted, IN_DOUBT.into()),
                (status, _) if !status.is_empty() && ["maybe", "yes"].contains(&text(sent_column)) => {
                    (JobState::Interrupted, IN_DOUBT.into())
                }
                (_, Err(why)) => (JobState::Invalid, why.clone()),
                _ => (JobState::Waiting, String::new()),
            };
            let cells: Vec<_> = rows
                .iter()
                .flat_map(|row| row.cells().take_while(|(column, _)| *column < row_check.own))
                .map(|(column, cell)| (column, cell.content()))
                .collect();
            let attempt = Some(text(attempt_column).to_owned()).filter(|id| !id.is_empty());
            let attempt_of_passed = attempt.clone().filter(|_| state == JobState::Passed).unwrap_or_default();
            retried.extend(attempt.clone().filter(|_| state == JobState::Waiting));
            consents.extend((earlier.is_some() && text(earlier).is_empty()).then_some((jobs.len(), attempt)));
            let mut vars = values.unwrap_or_default();
            vars.shrink_to_fit();
            value_count += vars.len();
            if value_count > MOST_VALUES {
                return Err(invalid(SheetError::TooLarge(Limit::Values)));
            }
            jobs.push(Job {
                sent: (state == JobState::Interrupted).then_some(Sent::Maybe),
                cells: if state == JobState::Waiting { hash_of(&cells) } else { String::new() },
                id: mynah_store::new_id(),
                place: row.number as i64,
                plan,
                vars,
                state,
                error,
                lines: rows[1..].iter().map(|row| row.number as i64).collect(),
                earlier: attempt_of_passed,
            });
        }
        if jobs.is_empty() {
            return Err(ProblemKind::Invalid.because("The sheet has a header and no rows. Add a row for each run."));
        }
        let (plans, columns): (Vec<_>, Vec<_>) = plans.into_values().flatten().unzip();
        let mut preview = describe(&sheet, &plans, given)?;
        for (plan, columns) in plans.iter().zip(&columns) {
            let runs: Vec<_> =
                jobs.iter().filter(|job| job.plan == plan.name && job.state.is_open()).map(|job| &job.vars).collect();
            preview.warnings.extend(columns.warnings(&sheet, plan, &runs));
            preview.unclear.extend(columns.unclear(&sheet));
        }
        drop(sheet);
        let of_tasks =
            preview.columns.iter_mut().filter(|(heading, _)| task_column.is_some() && plain_name(heading) == TASK);
        of_tasks.for_each(|(_, filled)| *filled = Some("the plan and its values".into()));
        // A sentence fills variables too.
        preview.defaults.retain(|name, _| {
            let lacks = |job: &Job| {
                !job.vars.contains_key(name)
                    && plans.iter().any(|plan| plan.name == job.plan && plan.vars.contains_key(name))
            };
            task_column.is_none() || jobs.iter().any(|job| job.state.is_open() && lacks(job))
        });

        // Saving the file in another way does not make it another sheet. Asking for another try does.
        let rows: Vec<_> = jobs.iter().map(|job| (job.place, &job.plan, &job.vars, &job.cells, job.state)).collect();
        let fingerprint = if retried.is_empty() { hash_of(&rows) } else { hash_of(&(rows, retried)) };
        for plan in plans.iter().filter(|plan| plan.remember.is_some()) {
            preview.done_before += spare_remembered(&mut jobs, plan, self.store.memory(&plan.name).await?);
        }
        preview.passed = jobs.iter().filter(|job| job.state == JobState::Passed).count();
        let rest = || jobs.iter().filter(|job| job.state != JobState::Passed);
        let refused = rest().skip(PREVIEWED_ROWS).filter(|job| job.state.is_failure()).take(PREVIEWED_ROWS);
        (preview.rows, preview.sample) = (jobs.len(), rest().take(PREVIEWED_ROWS).chain(refused).cloned().collect());
        let overlap = overlap(&self.store, name, &jobs, &consents).await?;
        preview.earlier = self.store.batch_of_sheet(name, &fingerprint).await?;
        let repeats = |is_recent| {
            overlap.done.iter().filter(|done| done.is_recent == is_recent && preview.earlier.is_none()).count()
        };
        (preview.repeats, preview.old_repeats) = (repeats(true), repeats(false));
        Ok(SheetJobs { preview, jobs, fingerprint, overlap })
    }
}
