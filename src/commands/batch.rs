//! `mynah batch`: adds or resumes a sheet's batch, serves the queue while it goes on, and writes the results.

use std::{
    io::{IsTerminal, stderr, stdin},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use mynah_model::{JobState, Plan, Repeats, SheetPreview, Tempo, Vars};
use mynah_server::{Mynah, read_sheet};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{arguments::pairs_of, plans::plan_file, rehearsal::rehearse_rows};
use crate::{exit, output, signals::interruption};

const SHOWN_FAILURES: u32 = 20;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(override_usage = "mynah batch [OPTIONS] [PLAN] <FILE>")]
pub struct Arguments {
    /// A saved plan or a plan file, and a CSV or XLSX file with a column for each variable. A “plan” or “task” column can stand in for the plan
    #[arg(value_name = "[PLAN] FILE", required = true, num_args = 1..)]
    names: Vec<String>,
    /// A value for a variable that has no column, or a secret
    #[arg(long = "var", value_name = "NAME=VALUE")]
    vars: Vec<String>,
    /// The encoding of a CSV file that is not UTF-8, such as windows-1252 [default: a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Let a plan file run its recipes and plans, send its messages and files, and save its downloads
    #[arg(long)]
    allow: bool,
    /// Let variables that have no column keep their defaults
    #[arg(long)]
    defaults: bool,
    /// Show how the sheet is read, and run nothing
    #[arg(long)]
    preview: bool,
    /// Take each row as far as its first change, show that, and send nothing
    #[arg(long, conflicts_with_all = ["preview", "again", "skip_done", "output", "workers"])]
    rehearse: bool,
    /// Run every row anew, though this sheet has been run before
    #[arg(long)]
    again: bool,
    /// Leave out the rows that a batch of another sheet has run, however long ago
    #[arg(long, conflicts_with = "again")]
    skip_done: bool,
    /// Where to write the results [default: beside the sheet, as NAME.results.csv or .xlsx]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Use the logins of the browser profile of this name
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Run this many rows side by side, each in a browser of its own. The results keep the sheet's order
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with_all = ["workers", "rehearse"])]
    jobs: u8,
    /// Start at most this many rows a minute
    #[arg(long, value_name = "ROWS", conflicts_with_all = ["workers", "rehearse"])]
    pace: Option<f64>,
    /// Run no row here, and leave them all to workers, which must have the secrets and files
    #[arg(long)]
    workers: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub async fn batch(mynah: &Mynah, arguments: Arguments) -> Result<ExitCode> {
    let (wanted, tempo) = (&arguments.output, Tempo { jobs: arguments.jobs, pace: arguments.pace }.check()?);
    let (plan, file) = match arguments.names.as_slice() {
        [file] => ("", Path::new(file)),
        [plan, file] => (plan.as_str(), Path::new(file)),
        _ => bail!("Give a plan and one file. Put a name that has spaces in quotation marks."),
    };
    let bytes = read_sheet(file, arguments.encoding.as_deref())?;
    let from_file = if plan.is_empty() { None } else { plan_file(mynah, plan).await? };
    let plan = from_file.as_ref().map_or(plan, |plan| &plan.name);
    if wanted.as_ref().is_some_and(|path| same_file::is_same_file(path, file).unwrap_or(false)) {
        bail!("--output is the sheet itself, which is never changed. Name another file.");
    }
    let given = pairs_of(&arguments.vars)?;
    let preview = &match &from_file {
        Some(plan) => mynah.batches.preview_for(plan, &bytes, &given).await?,
        None => mynah.batches.preview(plan, &bytes, &given).await?,
    };
    preview.warnings.iter().filter(|_| arguments.json || !arguments.preview).for_each(output::note);
    if arguments.preview {
        return if arguments.json { output::json(preview) } else { print_preview(preview) }.map(|()| ExitCode::SUCCESS);
    }
    let lacking: Vec<_> =
        preview.defaults.keys().filter(|name| !preview.allowed_defaults.contains(name)).cloned().collect();
    if !lacking.is_empty() && !arguments.defaults {
        let names = lacking.join(", ");
        bail!(
            "The sheet has no column for: {names}. Add one, give --var NAME=VALUE, or allow the plan's own values with --defaults."
        );
    }
    preview
        .defaults
        .iter()
        .for_each(|(name, value)| output::note(format!("There is no column for {name}, so every row gets “{value}”.")));
    if let Some(plan) = &from_file {
        let plan = Plan { needs_consent: plan.needs_consent && !arguments.allow, ..plan.clone() };
        plan.check_consent(&given)?;
        mynah.plans.keep_for_batch(&plan).await?;
    }
    if preview.old_repeats > 0 && !arguments.skip_done && !arguments.again {
        output::note(format!(
            "A batch over a week old has run {} of these rows. They are run again; --skip-done would leave them out.",
            preview.old_repeats
        ));
    }
    let secrets = if arguments.workers { Vars::new() } else { gather_secrets(mynah, plan, preview, &given).await? };
    if arguments.rehearse {
        let rows = mynah.batches.rows(plan, &bytes, &given).await?;
        return rehearse_rows(mynah, rows, &secrets, arguments.profile, arguments.json).await;
    }
    if let Some(earlier) = preview.earlier.as_ref().filter(|_| !arguments.again) {
        output::note(format!(
            "This sheet was begun before, and {} of its {} rows are left. --again runs them all anew.",
            earlier.left(),
            earlier.rows
        ));
    }
    let (name, repeats) =
        (file.file_name().unwrap_or_default().to_string_lossy(), Repeats::of(arguments.again, arguments.skip_done));
    let id = mynah.batches.add(plan, (&name, &bytes), &given, arguments.profile.clone(), repeats).await?;
    drop(bytes);
    let driver = mynah.batches.drive(&id, secrets, arguments.workers, tempo).await?;
    let driven = follow(mynah, &id, driver, arguments.workers).await;
    let concluded = conclude(mynah, &id, file, &arguments).await.unwrap_or_else(exit::broke_off);
    Ok(driven.map_or_else(exit::broke_off, |()| concluded))
}

async fn conclude(
    mynah: &Mynah,
    id: &str,
    file: &Path,
    Arguments { output: wanted, json, .. }: &Arguments,
) -> Result<ExitCode> {
    let (batch, path) = (mynah.store.batch(id).await?, mynah.batches.write_results(id, file, wanted.clone()).await?);
    for job in mynah.store.latest_jobs(id, true, SHOWN_FAILURES).await?.iter().rev() {
        output::note(format!("Row {}, {}: {}", job.place, job.state.as_str(), job.error));
    }
    if *json {
        output::json(&serde_json::json!({"batch": batch, "results": path}))?;
    }
    output::note(format!("{}. The results are in {}", batch.tally(), path.display()));
    Ok(if batch.passed + batch.skipped == batch.rows { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn gather_secrets(mynah: &Mynah, plan: &str, preview: &SheetPreview, given: &Vars) -> Result<Vars> {
    let known = mynah
        .secrets
        .for_plan(&Plan { name: plan.into(), secrets: preview.secrets.clone(), ..Plan::default() }, given)
        .await;
    let mut secrets: Vars = given.clone().into_iter().filter(|(name, _)| preview.secrets.contains(name)).collect();
    for name in preview.secrets.iter().filter(|name| !known.contains_key(*name) && stdin().is_terminal()) {
        secrets.insert(name.clone(), rpassword::prompt_password(format!("{name}: "))?);
    }
    Ok(secrets)
}

/// The first Ctrl+C lets the row in hand end, and the second aborts it.
async fn follow(
    mynah: &Mynah,
    id: &str,
    mut driver: JoinHandle<mynah_server::Result<()>>,
    for_workers: bool,
) -> Result<()> {
    let (interrupted, done) = (interruption()?, CancellationToken::new());
    let worker = (!for_workers).then(|| mynah.worker.for_batches_only().serve(done.clone()));
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {msg}")?);
    let showing = async {
        loop {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            let Ok(batch) = mynah.store.batch(id).await else { continue };
            let progress =
                mynah.batches.rate(&batch).map_or(batch.tally(), |rate| format!("{}; {rate}", batch.tally()));
            if !stderr().is_terminal() && bar.position() != (batch.rows - batch.left()) as u64 {
                output::note(&progress);
            }
            bar.set_length(batch.rows as u64);
            bar.set_position((batch.rows - batch.left()) as u64);
            bar.set_message(progress);
        }
    };
    let ended: Result<()> = tokio::select! {
        driven = &mut driver => driven?.map_err(Into::into),
        failed = showing => failed,
        () = interrupted => {
            bar.suspend(|| output::note("Pausing after this row. Ctrl+C again aborts it. The same command resumes."));
            mynah.store.release_batch(id).await?;
            done.cancel();
            tokio::select! {
                _ = rows_in_hand(mynah, id) => {}
                () = interruption()? => mynah.shut_down().await,
            }
            Ok(())
        }
    };
    bar.finish_and_clear();
    done.cancel();
    futures::future::OptionFuture::from(worker).await.transpose()?;
    ended
}

async fn rows_in_hand(mynah: &Mynah, id: &str) -> Result<()> {
    while mynah.store.batch(id).await.is_ok()
        && mynah.store.count_jobs(id).await?.iter().any(|(state, _)| *state == JobState::Running)
    {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}

fn print_preview(preview: &SheetPreview) -> Result<()> {
    for (heading, variable) in &preview.columns {
        output::line(format!(
            "Column “{heading}”: {}",
            variable.as_ref().map_or("not used".into(), |name| format!("fills {name}"))
        ));
    }
    preview
        .defaults
        .iter()
        .for_each(|(name, value)| output::line(format!("No column for {name}, whose default is “{value}”")));
    (preview.repeats > 0).then(|| output::line(format!("A recent batch has run {} of its rows", preview.repeats)));
    (preview.done_before > 0)
        .then(|| output::line(format!("The plan's memory has {} of its rows", preview.done_before)));
    preview.warnings.iter().for_each(output::line);
    preview.encoding.iter().for_each(|encoding| output::note(format!("The encoding {encoding} is a guess.")));
    output::line(format!("{} rows, which begin:", preview.rows));
    for job in &preview.sample {
        output::line(format!("{:>5}  {} {} {}", job.place, job.plan, serde_json::to_string(&job.vars)?, job.error));
    }
    Ok(())
}
