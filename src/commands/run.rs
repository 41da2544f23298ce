//! `mynah run`: gathers a plan's values, starts its run, and prints the events as they come. Ctrl+C aborts it.

use std::{
    io::{IsTerminal, stdin},
    path::Path,
    pin::pin,
    process::ExitCode,
    sync::Arc,
};

use anyhow::Result;
use futures::StreamExt;
use mynah_model::{
    ComputerUse, Evidence, Plan, RunEvent, RunOptions, SENT_WHEN_RUNNING, Sending, Sent, Usage, Vars, template,
};
use mynah_server::{
    LiveRun, Mynah,
    api::{PlansApi, RunsApi},
};

use super::{arguments::pairs_of, plans::plan_file};
use crate::{exit, output, signals::interruption};

#[derive(clap::Args)]
pub struct Arguments {
    /// A saved plan, or a plan file
    #[arg(value_name = "NAME|FILE")]
    plan: String,
    /// A value in place of the demonstrated one. A secret can also come from MYNAH_SECRET_<NAME>
    #[arg(long = "var", value_name = "NAME=VALUE")]
    vars: Vec<String>,
    /// Run in a new tab of a running Chrome, such as http://127.0.0.1:9222, or “own” for yours
    #[arg(long, value_name = "URL")]
    cdp: Option<String>,
    /// Use the logins of the browser profile of this name
    #[arg(long, value_name = "NAME", conflicts_with = "cdp")]
    profile: Option<String>,
    /// Use a Chrome window that you can see
    #[arg(long, conflicts_with = "cdp")]
    window: bool,
    /// The time zone that says which day it is, such as Europe/Lisbon [default: the plan's, or else this machine's]
    #[arg(long)]
    zone: Option<String>,
    /// When to ask Gemini's Computer Use, if there is a key
    #[arg(long, value_name = "WHEN", default_value = "fallback", value_parser = ["never", "fallback", "always"])]
    computer_use: String,
    /// Take a picture after every step, for the report, and not only of each page
    #[arg(long)]
    pictures: bool,
    /// Keep any sound that the page plays
    #[arg(long)]
    sound: bool,
    /// Play this WAV file into the page's microphone
    #[arg(long, value_name = "FILE")]
    microphone: Option<String>,
    /// Let an imported plan, or a plan file, run its recipes and plans, send its messages and files, and save its downloads
    #[arg(long)]
    allow: bool,
    /// Go as far as the first change, show it, and send nothing
    #[arg(long)]
    rehearse: bool,
    /// Ask before each change is sent
    #[arg(long, conflicts_with = "rehearse")]
    approve: bool,
    /// Exit with 1 if neither the site nor its page confirmed the result
    #[arg(long, conflicts_with = "rehearse")]
    strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(mynah: &Mynah, arguments: Arguments) -> Result<ExitCode> {
    let mut plan = find_plan(mynah, &arguments.plan).await?;
    let vars = gather_values(mynah, &plan, &arguments.vars).await?;
    let asks = || {
        output::ask(format!(
            "This plan comes from elsewhere, and would {}. Allow it?",
            plan.liberties(&vars).join(", and ")
        ))
    };
    plan.needs_consent = plan.check_consent(&vars).is_err() && !arguments.allow && !(stdin().is_terminal() && asks());
    plan.microphone = arguments.microphone.as_deref().map(template::escape).or(plan.microphone);

    let interrupted = interruption()?;
    let computer_use = serde_json::from_value(arguments.computer_use.into())?;
    if mynah.config.gemini.is_some() && computer_use != ComputerUse::Never {
        output::note(SENT_WHEN_RUNNING);
    }
    let options = RunOptions {
        vars,
        profile: arguments.profile,
        cdp: arguments.cdp,
        window: arguments.window,
        zone: arguments.zone,
        computer_use,
        attended: stdin().is_terminal(),
        pictures: arguments.pictures,
        sound: arguments.sound,
        sending: Sending::of(arguments.rehearse, arguments.approve),
        ..RunOptions::default()
    };
    let run = mynah.runs.start(plan.clone(), options).await?;
    // It has a step for each line, and the values as the site gets them.
    let started = mynah.runs.get_run(run.id.clone()).await.ok();
    let (followed, shown) =
        started.map_or_else(|| (plan.clone(), Vars::new()), |run| (run.followed.clone(), run.shown_values()));
    let interruptible = run.clone();
    tokio::spawn(async move {
        interrupted.await;
        interruptible.abort();
    });
    let mut events = pin!(run.events());
    while let Some(event) = events.next().await {
        match event {
            RunEvent::StepStarted { step_id, .. } => {
                let steps = followed.steps.iter().zip(1..).filter(|(step, _)| step.id == step_id);
                for (step, number) in steps {
                    output::note(format!(
                        "{number}/{} {}",
                        followed.steps.len(),
                        template::render(&step.heading(), &shown)
                    ));
                }
            }
            RunEvent::TokenUsage(Usage { model, input, output, cost_usd }) => {
                output::note(format!("    {model}: {input} tokens in, {output} out, ${cost_usd:.4}"))
            }
            RunEvent::ApprovalNeeded { change, .. } => {
                ask(&run, format!("About to send {}. Send it?", change.content()))
            }
            RunEvent::ConfirmationNeeded { details, .. } => {
                ask(&run, format!("Gemini asks before it goes on: {details} Allow it?"))
            }
            RunEvent::CodeNeeded { name, .. } => {
                let run = run.clone();
                std::thread::spawn(move || {
                    output::note(format!("The site asks for a one-time code. Type it for {name}, and press Enter."));
                    run.give_code(stdin().lines().next().and_then(Result::ok).unwrap_or_default());
                });
            }
            RunEvent::ItemStarted { number, label, .. } => {
                output::note(format!("    Item {number} {label}").trim_end())
            }
            RunEvent::Healed { details, .. } => output::note(format!("    Healed: {details}")),
            RunEvent::StepSkipped { details, .. } => output::note(format!("    Skipped: {details}")),
            _ => {}
        }
    }
    let result = run.result().await;
    if arguments.json {
        let mut whole = serde_json::to_value(&result)?;
        if result.row_count > 0 {
            match mynah.store.rows_of(&run.id).await {
                Ok(rows) => whole["rows"] = serde_json::to_value(rows)?,
                Err(error) => return Ok(exit::broke_off(error)),
            }
        }
        output::json(&whole)?;
    } else if result.row_count > 0 {
        output::note(format!(
            "{} rows were collected. To get them: mynah runs export {} --format csv",
            result.row_count, run.id
        ));
    }
    result.captured.iter().for_each(|(name, value)| output::note(format!("{name} = {value}")));
    let files = result
        .downloads
        .iter()
        .map(|path| ("Downloaded", path))
        .chain(result.sounds.iter().map(|sound| ("Sound", &sound.path)));
    for (what, path) in files.chain(result.screenshot.iter().filter(|_| !result.ok).map(|path| ("Screenshot", path))) {
        output::note(format!("{what}: {}", mynah.store.home().join(path).display()));
    }
    if result.ok
        && mynah.runs.get_run(run.id.clone()).await.is_ok_and(|run| run.proposal.is_some())
        && !Path::new(&arguments.plan).is_file()
    {
        let is_lesson = plan.steps.iter().all(|step| step.traffic.is_none()) && result.sent != Some(Sent::No);
        let offer = if is_lesson {
            "If this run did the right thing, keep what it healed and sent, to check later runs by"
        } else {
            "To keep what was healed"
        };
        output::note(format!("{offer}: mynah runs accept {}", run.id));
    }
    result.changes.iter().for_each(output::note);
    result.deliveries.iter().for_each(output::note);
    result.items.left.iter().for_each(output::note);
    result.items.describe().inspect(|tally| output::note(format!("Rows: {tally}.")));
    match &result.failure {
        Some(failure) => output::note(failure),
        None => output::note(format!("{} It took {:.1} s.", result.conclusion(), result.duration_ms as f64 / 1000.0)),
    }
    let is_unproven = arguments.strict && result.evidence == Some(Evidence::None);
    Ok(if result.ok && !is_unproven { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn ask(run: &Arc<LiveRun>, question: String) {
    let run = run.clone();
    // Not a task of the runtime, which would wait for the line at exit.
    std::thread::spawn(move || run.confirm(output::ask(question)));
}

/// A saved plan comes before a file of the same name.
async fn find_plan(mynah: &Mynah, name: &str) -> Result<Plan> {
    Ok(match plan_file(mynah, name).await? {
        Some(plan) => plan,
        None => mynah.plans.get_plan(name.into()).await?.plan,
    })
}

async fn gather_values(mynah: &Mynah, plan: &Plan, pairs: &[String]) -> Result<Vars> {
    let mut vars = pairs_of(pairs)?;
    plan.check_names(&vars)?;
    vars.extend(mynah.secrets.for_plan(plan, &vars).await);
    for name in plan.secrets.iter().filter(|_| stdin().is_terminal()) {
        if !vars.contains_key(name) && !plan.is_code(name) {
            vars.insert(name.clone(), rpassword::prompt_password(format!("{name}: "))?);
        }
    }
    Ok(vars)
}
