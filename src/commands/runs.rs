//! `mynah runs`: past runs, their reports, and what they propose.

use anyhow::Result;
use clap::Subcommand;
use mynah_model::{Run, RunEvent, template};
use mynah_server::{
    Mynah,
    api::{ProposalsApi, RunsApi},
};

use super::arguments::Format;
use crate::output;

const MEGABYTE: f64 = 1e6;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Subcommand)]
pub enum Runs {
    /// List runs, the newest first
    List {
        /// Only the runs of this plan
        #[arg(long, value_name = "NAME")]
        plan: Option<String>,
        /// How many to list
        #[arg(long, default_value_t = 50)]
        limit: u32,
        #[command(flatten)]
        format: Format,
    },
    /// Save what a run healed as a new revision of its plan
    Accept { id: String },
    /// Drop what a run healed
    Reject { id: String },
    /// Print a run's report, or the rows that it collected
    Export {
        id: String,
        #[arg(long, default_value = "html", value_parser = ["html", "junit", "csv", "xlsx", "json"])]
        format: String,
    },
    /// Delete a run with its files
    Delete { id: String },
    /// Delete old runs with their files
    #[command(group(clap::ArgGroup::new("limit").required(true).multiple(true)))]
    Prune {
        /// Those that are older than this
        #[arg(long, group = "limit")]
        days: Option<u32>,
        /// The oldest, until the files of the rest take no more than this
        #[arg(long, group = "limit")]
        megabytes: Option<f64>,
        /// Say what would be deleted, and delete nothing
        #[arg(long)]
        preview: bool,
    },
    /// Show what a run did
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
}

pub async fn runs(mynah: &Mynah, command: Runs) -> Result<()> {
    match command {
        Runs::List { plan, limit, format } => match mynah.runs.list_runs(plan, Some(limit)).await? {
            runs if format.json => output::json(&runs)?,
            runs if runs.is_empty() => output::note("There are no runs. Start one with “mynah run NAME”."),
            runs => output::table(
                runs.into_iter()
                    .map(|run| [run.run_id, output::moment(run.started_at), run.status.as_str().into(), run.plan]),
            ),
        },
        Runs::Accept { id } => {
            output::note(format!("Saved as revision {}.", mynah.proposals.accept_proposal(id).await?.revision))
        }
        Runs::Reject { id } => mynah.proposals.reject_proposal(id).await?,
        Runs::Export { id, format } => {
            output::bytes(&mynah.runs.report(&id, serde_json::from_value(format.into())?).await?.1)
        }
        Runs::Delete { id } => mynah.runs.delete_run(id).await?,
        Runs::Prune { days, megabytes, preview } => {
            anyhow::ensure!(megabytes.is_none_or(|size| size >= 0.0), "--megabytes must be 0 or more.");
            let time = days.map_or(0, |days| jiff::Timestamp::now().as_millisecond() - i64::from(days) * DAY_MS);
            let old = mynah.store.prunable(time, megabytes.map_or(u64::MAX, |size| (size * MEGABYTE) as u64)).await?;
            for (id, _) in old.iter().filter(|_| !preview) {
                mynah.runs.delete_run(id.clone()).await?;
            }
            let size = old.iter().map(|(_, bytes)| bytes).sum::<u64>() as f64 / MEGABYTE;
            output::line(format!(
                "{} {} runs, with {size:.1} MB of files.",
                if preview { "Would delete" } else { "Deleted" },
                old.len()
            ));
        }
        Runs::Show { id, format } if format.json => output::json(&mynah.runs.get_run(id).await?)?,
        Runs::Show { id, .. } => print_run(&mynah.runs.get_run(id).await?),
    }
    Ok(())
}

fn print_run(run: &Run) {
    let Run { summary, followed, events, .. } = run;
    output::line(format!(
        "{}: {}, {:.1} s",
        summary.plan,
        summary.status.as_str(),
        summary.duration_ms as f64 / 1000.0
    ));
    let shown = followed.shown_values(&summary.vars);
    for event in events {
        match event {
            RunEvent::StepStarted { step_id, .. } => {
                let steps = followed.steps.iter().filter(|step| step.id == *step_id);
                steps.for_each(|step| output::line(format!("{step_id} {}", template::render(&step.heading(), &shown))));
            }
            RunEvent::AssertPassed { details, .. } => output::line(format!("    Checked: {details}")),
            RunEvent::Healed { details, .. } => output::line(format!("    Healed: {details}")),
            RunEvent::StepSkipped { details, .. } => output::line(format!("    Skipped: {details}")),
            _ => {}
        }
    }
    summary.changes.iter().for_each(output::line);
    summary.failure.iter().for_each(output::line);
}
