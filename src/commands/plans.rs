//! `mynah plans`: the library of plans. Other commands read, refine and print a plan with what is here.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};
use mynah_model::{Day, LARGEST_PLAN, Plan, PlanError, Progress, Setting, Step, shorten, template};
use mynah_server::{
    Mynah, Overwrite,
    api::{PlansApi, RefineApi},
};

use super::arguments::Format;
use crate::{output, signals::interruption};

const LONGEST_LISTED_GOAL: usize = 80;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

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
    /// Save a plan file, or a flow of Chrome's Recorder, in the library
    Import {
        file: PathBuf,
        /// The name to save it under [default: the name in the file]
        #[arg(long)]
        name: Option<String>,
        /// Save it as a new revision if the name is taken
        #[arg(long)]
        replace: bool,
    },
    /// Print a plan as JSON, as a flow of Chrome's Recorder, or as a Playwright test
    Export {
        name: String,
        #[arg(long, default_value = "json", value_parser = ["json", "recorder", "playwright"])]
        format: String,
    },
    /// Let an imported plan run its recipes and plans, send its messages and files, and save its downloads
    Allow { name: String },
    /// Make a loop of steps that were shown for one row after another
    Loop { name: String },
    /// Change what a plan does around its clicks. Steps go by the numbers that “show” prints
    Set {
        name: String,
        #[command(subcommand)]
        setting: Setting,
    },
    /// Print the JSON Schema of a plan
    Schema,
    /// List a plan's revisions
    History {
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Save an earlier revision as the newest
    Restore { name: String, revision: u32 },
    /// Add the narration, and a model's advice, to a plan that was taught here
    Improve { name: String },
    /// Show a taught plan's narration, or correct it and learn the plan anew
    Narration {
        name: String,
        /// What was really said. Edits to the plan stay in its earlier revisions only
        #[arg(long, value_name = "TEXT")]
        correct: Option<String>,
    },
    /// Give a plan another name. Its history, schedules and memory follow
    Rename { name: String, to: String },
    /// Save a copy of a plan under another name
    Copy { name: String, to: String },
    /// Delete a plan
    Delete {
        name: String,
        /// Delete its runs and recordings too, with their files
        #[arg(long)]
        all: bool,
    },
}

pub async fn plans(mynah: &Mynah, command: Plans) -> Result<()> {
    match command {
        Plans::List(Format { json: true }) => output::json(&mynah.plans.list_plans().await?)?,
        Plans::List(_) => {
            match mynah.plans.list_plans().await? {
                plans if plans.is_empty() => {
                    output::note("There are no plans. Teach one in the app, or with “mynah record”.")
                }
                plans => output::table(plans.into_iter().map(|plan| {
                    [plan.name, format!("{} steps", plan.steps), shorten(&plan.goal, LONGEST_LISTED_GOAL)]
                })),
            }
        }
        Plans::Show { name, format } => print_plan(&mynah.plans.get_plan(name).await?.plan, format.json)?,
        Plans::Export { name, format } => {
            let exported = mynah.plans.export_plan(name, serde_json::from_value(format.into())?).await?;
            output::bytes(exported.content.as_bytes());
            exported.losses.iter().for_each(output::note);
        }
        Plans::Import { file, name, replace } => {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let overwrite = if replace { Overwrite::Anything } else { Overwrite::Nothing };
            let imported = mynah.plans.import(&read_text(&file)?, name.as_deref(), &stem, overwrite).await?;
            imported.losses.iter().for_each(output::note);
            imported.plan.check_consent(&Default::default()).unwrap_or_else(output::note);
            output::note(format!("Imported “{}”.", imported.plan.name));
        }
        Plans::Allow { name } => {
            let stored = mynah.plans.get_plan(name.clone()).await?;
            let allowed = Plan { needs_consent: false, ..stored.plan };
            mynah.plans.save(&allowed, Overwrite::Revision(stored.revision), "Allowed").await?;
            allowed
                .liberties(&Default::default())
                .iter()
                .for_each(|liberty| output::note(format!("It may {liberty}.")));
        }
        Plans::Loop { name } => {
            let revision = mynah.plans.get_plan(name.clone()).await?.revision;
            let looped = mynah.plans.offered_loop(name.clone()).await?;
            let looped = looped.ok_or_else(|| anyhow!("“{name}” repeats no steps for a second row, or has been edited since. Teach it with “For each item”."))?;
            mynah.plans.save(&looped, Overwrite::Revision(revision), "Made a loop").await?;
            print_plan(&looped, false)?;
        }
        Plans::Set { name, setting } => print_plan(&mynah.plans.set(&name, setting).await?, false)?,
        Plans::Schema => output::bytes(mynah_server::schema().as_bytes()),
        Plans::History { name, format } => match mynah.plans.list_revisions(name).await? {
            revisions if format.json => output::json(&revisions)?,
            revisions => output::table(
                revisions.into_iter().map(|one| [one.revision.to_string(), output::moment(one.saved_at), one.note]),
            ),
        },
        Plans::Restore { name, revision } => {
            output::note(format!("Saved as revision {}.", mynah.plans.restore_revision(name, revision, None).await?))
        }
        Plans::Narration { name, correct: None } => {
            mynah.refiner.get_narration(name).await?.lines().for_each(output::line)
        }
        Plans::Narration { name, correct: Some(text) } => {
            mynah.refiner.correct_narration(name.clone(), text, None).await?;
            print_plan(&mynah.plans.get_plan(name).await?.plan, false)?;
        }
        Plans::Improve { name } => {
            mynah.config.sent_when_teaching().iter().for_each(output::note);
            print_plan(&refine(mynah, &name).await?, false)?;
        }
        Plans::Rename { name, to } => {
            mynah.plans.rename_plan(name, to.clone()).await?;
            output::note(format!("It is now called “{to}”."));
        }
        Plans::Copy { name, to } => {
            mynah.plans.copy_plan(name, to.clone()).await?;
            output::note(format!("Saved as “{to}”."));
        }
        Plans::Delete { name, all } => {
            if all {
                mynah.plans.purge_plan(name.clone()).await?
            } else {
                mynah.plans.delete_plan(name.clone()).await?
            }
            output::note(format!("Deleted “{name}”."));
        }
    }
    Ok(())
}

/// Waits for what is added to a saved plan, and gives the plan. Ctrl+C keeps it as it is.
pub async fn refine(mynah: &Mynah, name: &str) -> Result<Plan> {
    if let Some(task) = mynah.refiner.start(name).await? {
        let bar = ProgressBar::no_length();
        let showing = async {
            loop {
                let template = match mynah.refiner.progress_of(name) {
                    Some(Progress::Downloading { done, total }) => {
                        bar.set_length(total);
                        bar.set_position(done);
                        "Downloading the speech model {wide_bar} {bytes}/{total_bytes}"
                    }
                    Some(Progress::AskingGemini) => "{spinner} Asking the model",
                    _ => "{spinner} Listening to the narration",
                };
                bar.set_style(ProgressStyle::with_template(template)?);
                bar.tick();
                tokio::time::sleep(PROGRESS_INTERVAL).await;
            }
        };
        let ended: Result<()> = tokio::select! {
            refined = task => Ok(refined??),
            failed = showing => failed,
            () = interruption()? => {
                output::note(format!("Finish it later with: mynah plans improve '{name}'"));
                Ok(())
            }
        };
        bar.finish_and_clear();
        ended?;
    }
    let plan = mynah.plans.get_plan(name.into()).await?.plan;
    plan.notes.iter().for_each(output::note);
    Ok(plan)
}

fn read_text(file: &Path) -> Result<String> {
    if file.metadata().is_ok_and(|file| file.len() > LARGEST_PLAN as u64) {
        return Err(PlanError::TooLarge.into());
    }
    fs::read_to_string(file)
        .map_err(|error| anyhow!("{} cannot be read: {error}. Give a plan file in UTF-8.", file.display()))
}

/// A plan without a name takes its file's.
/// The plan in the file at `name`, unless that is a saved plan's name.
pub async fn plan_file(mynah: &Mynah, name: &str) -> Result<Option<Plan>> {
    let is_path = Path::new(name).is_file() || name.ends_with(".json") || name.contains('/');
    if !is_path || mynah.plans.get_plan(name.into()).await.is_ok() {
        return Ok(None);
    }
    let plan = read_plan(Path::new(name))?;
    Ok(Some(Plan { needs_consent: plan.steps.iter().any(Step::reaches_outside), ..plan }))
}

fn read_plan(file: &Path) -> Result<Plan> {
    let mut plan = Plan::from_json(&read_text(file)?)?;
    if plan.name.is_empty() {
        plan.name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(plan)
}

pub fn print_plan(plan: &Plan, json: bool) -> Result<()> {
    if json {
        return output::json(plan);
    }
    plan_in_words(plan).lines().for_each(output::line);
    Ok(())
}

pub fn plan_in_words(plan: &Plan) -> String {
    let mut lines = Vec::new();
    lines.push(if plan.goal.is_empty() { plan.name.clone() } else { format!("{}: {}", plan.name, plan.goal) });
    for name in plan.inputs() {
        let value =
            plan.dates.get(name).map(Day::describe).or(plan.vars.get(name).map(|value| value.replace('\n', " | ")));
        lines.push(value.map_or_else(|| format!("  {name} (secret)"), |value| format!("  {name} = {value}")));
    }
    plan.remarks().iter().for_each(|remark| lines.push(format!("  {remark}")));
    let names = plan.inputs().map(|name| (name.into(), format!("{{{name}}}"))).collect();
    for (step, number) in plan.steps.iter().zip(1..) {
        let state = if step.disabled {
            " (turned off)"
        } else if step.optional {
            " (optional)"
        } else {
            ""
        };
        for heading in plan.branch_headings(number - 1) {
            lines.push(format!("     {}{}", "  ".repeat(step.depth), template::render(&heading, &names)));
        }
        lines.push(format!(
            "{number:>3}. {}{}{state}",
            "  ".repeat(step.depth + usize::from(step.branch.is_some())),
            template::render(&step.heading(), &names)
        ));
        step.checks()
            .for_each(|check| lines.push(format!("     check that {}", template::render(&check.describe(), &names))));
        step.remarks().iter().for_each(|remark| lines.push(format!("     {remark}")));
    }
    lines.join("\n")
}
