//! `mynah plans` and `mynah runs`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};
use mynah_model::{Plan, Progress, Run, RunEvent, SENT_WHEN_TEACHING, shorten, template};
use mynah_server::{Mynah, Overwrite};

use crate::{output, serve::interruption};

#[derive(clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
pub enum Plans {
    /// List the plans
    List(Format),
    /// Show a plan's variables and steps
    Show {
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Save a plan file in the library
    Import {
        file: PathBuf,
        /// The name to save it under [default: the name in the file]
        #[arg(long)]
        name: Option<String>,
        /// Save it as a new revision if the name is taken
        #[arg(long)]
        replace: bool,
    },
    /// Print a plan as JSON
    Export { name: String },
    /// Add the narration, and Gemini's advice, to a plan that was taught here
    Improve { name: String },
    /// Delete a plan
    Delete { name: String },
}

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
    /// Show what a run did
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
}

pub async fn plans(mynah: &Mynah, command: Plans) -> Result<()> {
    match command {
        Plans::List(Format { json: true }) => output::json(&mynah.store.plans().await?)?,
        Plans::List(_) => match mynah.store.plans().await? {
            plans if plans.is_empty() => {
                output::note("There are no plans. Teach one in the app, or with “mynah record”.")
            }
            plans => output::table(
                plans.into_iter().map(|plan| [plan.name, format!("{} steps", plan.steps), shorten(&plan.goal, 80)]),
            ),
        },
        Plans::Show { name, format } => print_plan(&mynah.store.plan(&name).await?.plan, format.json)?,
        Plans::Export { name } => output::json(&mynah.store.plan(&name).await?.plan)?,
        Plans::Import { file, name, replace } => {
            let mut plan = read_plan(&file)?;
            plan.name = name.unwrap_or(plan.name);
            mynah.save_plan(&plan, if replace { Overwrite::Anything } else { Overwrite::Nothing }, "Imported").await?;
            output::note(format!("Imported “{}”.", plan.name));
        }
        Plans::Improve { name } => {
            if mynah.has_gemini() {
                output::note(SENT_WHEN_TEACHING);
            }
            print_plan(&improve(mynah, &name).await?, false)?;
        }
        Plans::Delete { name } => {
            mynah.store.delete_plan(&name).await?;
            output::note(format!("Deleted “{name}”."));
        }
    }
    Ok(())
}

pub async fn runs(mynah: &Mynah, command: Runs) -> Result<()> {
    match command {
        Runs::List { plan, limit, format } => match mynah.store.runs(plan.as_deref(), limit).await? {
            runs if format.json => output::json(&runs)?,
            runs if runs.is_empty() => output::note("There are no runs. Start one with “mynah run NAME”."),
            runs => output::table(runs.into_iter().map(|run| {
                let started = jiff::Timestamp::from_millisecond(run.started_at)
                    .unwrap_or_default()
                    .to_zoned(jiff::tz::TimeZone::system());
                [run.run_id, started.strftime("%F %R").to_string(), run.status.as_str().into(), run.plan]
            })),
        },
        Runs::Accept { id } => output::note(format!("Saved as revision {}.", mynah.accept_proposal(&id).await?)),
        Runs::Show { id, format } if format.json => output::json(&mynah.store.run(&id).await?)?,
        Runs::Show { id, .. } => print_run(&mynah.store.run(&id).await?),
    }
    Ok(())
}

/// Waits for what is added to a saved plan, and gives the plan. Ctrl+C keeps it as it is.
pub async fn improve(mynah: &Mynah, name: &str) -> Result<Plan> {
    if let Some(task) = mynah.improve(name).await? {
        let bar = ProgressBar::no_length();
        let showing = async {
            loop {
                let template = match mynah.progress_of(name) {
                    Some(Progress::Downloading { done, total }) => {
                        bar.set_length(total);
                        bar.set_position(done);
                        "Downloading the speech model {wide_bar} {bytes}/{total_bytes}"
                    }
                    Some(Progress::AskingGemini) => "{spinner} Asking Gemini",
                    _ => "{spinner} Listening to the narration",
                };
                bar.set_style(ProgressStyle::with_template(template)?);
                bar.tick();
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        let ended: Result<()> = tokio::select! {
            improved = task => Ok(improved??),
            failed = showing => failed,
            () = interruption()? => {
                output::note(format!("Finish it later with: mynah plans improve '{name}'"));
                Ok(())
            }
        };
        bar.finish_and_clear();
        ended?;
    }
    let plan = mynah.store.plan(name).await?.plan;
    plan.notes.iter().for_each(output::note);
    Ok(plan)
}

/// A plan without a name takes its file's.
pub fn read_plan(file: &Path) -> Result<Plan> {
    let text = fs::read_to_string(file)
        .map_err(|error| anyhow!("{} cannot be read: {error}. Give a plan file in UTF-8.", file.display()))?;
    let mut plan = Plan::from_json(&text)?;
    if plan.name.is_empty() {
        plan.name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(plan)
}

pub fn print_plan(plan: &Plan, json: bool) -> Result<()> {
    if json {
        return output::json(plan);
    }
    output::line(if plan.goal.is_empty() { plan.name.clone() } else { format!("{}: {}", plan.name, plan.goal) });
    for name in plan.inputs() {
        output::line(
            plan.vars.get(name).map_or_else(|| format!("  {name} (secret)"), |value| format!("  {name} = {value}")),
        );
    }
    let names = plan.inputs().map(|name| (name.into(), format!("{{{name}}}"))).collect();
    for (step, number) in plan.steps.iter().zip(1..) {
        let state = if step.disabled {
            " (turned off)"
        } else if step.optional {
            " (optional)"
        } else {
            ""
        };
        output::line(format!("{number:>3}. {}{state}", template::render(&step.heading(), &names)));
        step.checks()
            .for_each(|check| output::line(format!("     check that {}", template::render(&check.describe(), &names))));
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
    summary.failure.iter().for_each(output::line);
}
