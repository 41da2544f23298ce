//! `mynah batch --rehearse`: a rehearsal for each row, one after the other. No batch is stored, so no row counts as done.

use std::{pin::pin, process::ExitCode};

use anyhow::Result;
use mynah_model::{Job, JobState, ProblemKind, RunOptions, Sending, Vars};
use mynah_server::{Mynah, api::PlansApi};
use serde_json::json;

use crate::{output, signals::interruption};

pub async fn rehearse_rows(
    mynah: &Mynah,
    rows: Vec<Job>,
    secrets: &Vars,
    profile: Option<String>,
    as_json: bool,
) -> Result<ExitCode> {
    let (mut interrupted, mut results, mut agreed) = (pin!(interruption()?), Vec::new(), 0);
    let rows: Vec<_> = rows.into_iter().filter(|row| row.state != JobState::Passed).collect();
    for row in &rows {
        let (changes, error) = if row.state == JobState::Waiting {
            let plan = mynah.plans.get_plan(row.plan.clone()).await?.plan;
            let vars = row.vars.clone().into_iter().chain(mynah.secrets.for_plan(&plan, secrets).await).collect();
            let options =
                RunOptions { vars, profile: profile.clone(), sending: Sending::Rehearsal, ..RunOptions::default() };
            let can_be_rehearsed = plan.can_hold_changes();
            match mynah.runs.start(plan, options).await {
                Ok(run) => tokio::select! {
                                   ended = run.result() => (ended.changes, ended.failure.map(|failure| failure.to_string())),
                                   () = &mut interrupted => {
                run.abort();
                break;
                }
                               },
                Err(problem) if problem.kind == ProblemKind::Invalid && can_be_rehearsed => {
                    (Vec::new(), Some(problem.message))
                }
                Err(problem) => return Err(problem.into()),
            }
        } else {
            (Vec::new(), Some(row.error.clone()))
        };
        changes
            .iter()
            .filter(|change| !change.is_sign_in)
            .for_each(|change| output::note(format!("Row {}. {change}", row.place)));
        error.iter().for_each(|error| output::note(format!("Row {}. {error}", row.place)));
        agreed += usize::from(error.is_none());
        results.push(json!({"row": row.place, "ok": error.is_none(), "changes": changes, "error": error}));
    }
    if as_json {
        output::json(&json!({"rehearsal": true, "rows": results}))?;
    }
    output::note(format!("{agreed} of {} rows agree with what was shown. Nothing was sent.", rows.len()));
    Ok(if agreed == rows.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
