//! `mynah recipe`: lists, makes, checks and runs recipes.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use clap::Subcommand;
use mynah_model::{RecipeInfo, Runtime};
use mynah_server::{BrowserChoice, Mynah, Recipe, RecipeOptions, Result};
use serde_json::{Value, json};

use super::answer::{Answer, failed, invalid, unless_interrupted};
use crate::{commands::arguments::pairs_of, output};

/// These keep the text after Mynah has ended, which a clipboard library on Linux cannot.
const CLIPBOARDS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the recipes, and say which are not valid
    List {
        /// json is the list as frago prints it, with no envelope
        #[arg(long, value_parser = ["table", "names", "json"], default_value = "table")]
        format: String,
    },
    /// Show a recipe's inputs and notes
    Info {
        name: String,
        /// json is as frago prints it, with no envelope
        #[arg(long, value_parser = ["text", "json"], default_value = "text")]
        format: String,
    },
    /// Run a recipe, and print its result as JSON
    Run(Run),
    /// Make a recipe to fill in
    New {
        name: String,
        #[arg(long, default_value = "chrome-js", value_parser = ["chrome-js", "python", "shell"], conflicts_with = "plan")]
        runtime: String,
        /// Make it run this taught plan
        #[arg(long, value_name = "NAME")]
        plan: Option<String>,
        /// In this project's .mynah/recipes, and not among your own
        #[arg(long)]
        project: bool,
    },
    /// Copy a recipe to where it can be changed
    Copy {
        name: String,
        /// To this project's .mynah/recipes, and not among your own
        #[arg(long)]
        project: bool,
    },
    /// Check one recipe, by its name or its folder, or else all
    Validate { name: Option<String> },
}

#[derive(clap::Args)]
struct Run {
    name: String,
    /// The inputs, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}")]
    params: String,
    #[arg(long, value_name = "FILE", conflicts_with = "params")]
    params_file: Option<PathBuf>,
    /// An environment variable for its script
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// In seconds [default: 300]
    #[arg(long)]
    timeout: Option<f64>,
    /// Write the result to this file
    #[arg(long, value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// Put the result on the clipboard
    #[arg(long)]
    output_clipboard: bool,
    /// Use a running Chrome, such as http://127.0.0.1:9222
    #[arg(long, value_name = "URL")]
    cdp: Option<String>,
}

fn line_of(info: &RecipeInfo) -> String {
    match &info.problem {
        Some(problem) => format!(
            "{} ({}) is not valid: {problem}. It is in {}",
            info.name,
            info.source,
            info.path.as_deref().unwrap_or_default()
        ),
        None => format!("{} ({}, {}): {}", info.name, info.runtime.as_str(), info.source, info.description),
    }
}

fn as_in_frago(info: &RecipeInfo) -> Value {
    json!({
        "name": info.name, "type": if info.is_workflow { "workflow" } else { "atomic" }, "runtime": info.runtime,
        "description": info.description, "use_cases": info.use_cases, "tags": info.tags, "output_targets": info.output_targets,
        "version": info.version, "source": info.source, "path": info.path, "inputs": info.inputs, "outputs": info.outputs,
    })
}

pub async fn execute(mynah: &Mynah, Arguments { command }: Arguments) -> Result<Answer> {
    let registry = mynah.recipes.registry();
    let all = || registry.all().into_iter().map(|recipe| recipe.info).collect::<Vec<_>>();
    let made = |folder: PathBuf| Answer::new(&json!({"path": folder}), [folder.display().to_string()]);
    match command {
        Command::List { format } => Ok(match format.as_str() {
            "json" => Answer::plain(all().iter().filter(|info| info.problem.is_none()).map(as_in_frago).collect()),
            "names" => Answer::new(&all(), all().into_iter().map(|info| info.name)),
            _ => Answer::new(&all(), all().iter().map(line_of)),
        }),
        Command::Info { name, format } if format == "json" => {
            Ok(Answer::plain(as_in_frago(&registry.get(&name)?.info)))
        }
        Command::Info { name, .. } => {
            let Recipe { info, notes, .. } = registry.get(&name)?;
            let input = |(name, input): (&String, &mynah_model::RecipeInput)| {
                let need = input
                    .default
                    .as_ref()
                    .map_or(if input.required { "required".into() } else { "optional".into() }, |value| {
                        format!("default {value}")
                    });
                format!("  {name} ({}, {need}) {}", input.kind, input.description)
            };
            let mut answer = Answer::new(
                &info,
                [line_of(&info)]
                    .into_iter()
                    .chain(info.inputs.iter().map(input))
                    .chain(notes.lines().map(String::from)),
            );
            answer.data["notes"] = notes.into();
            Ok(answer)
        }
        Command::Run(arguments) => unless_interrupted(run(mynah, arguments)).await,
        Command::New { name, plan: Some(plan), project, .. } => {
            Ok(made(registry.create(&name, Runtime::Plan, Some(&mynah.store.plan(&plan).await?.plan), project)?))
        }
        Command::New { name, runtime, project, .. } => {
            Ok(made(registry.create(&name, serde_json::from_value(runtime.into()).map_err(invalid)?, None, project)?))
        }
        Command::Copy { name, project } => Ok(made(registry.copy(&name, project)?)),
        Command::Validate { name } => {
            let checked = match name {
                Some(folder) if Path::new(&folder).is_dir() => vec![Recipe::read(Path::new(&folder), "folder").info],
                Some(name) => vec![registry.get(&name)?.info],
                None => all(),
            };
            let faults: Vec<_> = checked.iter().filter(|info| info.problem.is_some()).map(line_of).collect();
            let names: Vec<_> = checked.iter().map(|info| info.name.as_str()).collect();
            if faults.is_empty() {
                Ok(Answer::new(&names, [format!("Valid: {}", names.join(", "))]))
            } else {
                Err(invalid(faults.join(". ")))
            }
        }
    }
}

async fn run(mynah: &Mynah, arguments: Run) -> Result<Answer> {
    let text = match &arguments.params_file {
        Some(path) => std::fs::read_to_string(path)
            .map_err(|error| invalid(format!("{} cannot be read: {error}.", path.display())))?,
        None => arguments.params,
    };
    let params: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        invalid(format!("The parameters are not JSON: {error}. Write them like {{\"url\": \"…\"}}."))
    })?;
    let limit = arguments
        .timeout
        .map(|seconds| {
            Duration::try_from_secs_f64(seconds).map_err(|_| invalid("--timeout must be a number of seconds."))
        })
        .transpose()?;
    let options = RecipeOptions {
        env: pairs_of(&arguments.env).map_err(invalid)?,
        limit,
        browser: BrowserChoice { cdp: arguments.cdp, ..BrowserChoice::default() },
    };
    let (data, log) = mynah.tools.call_recipe(&arguments.name, params, &options).await?;
    log.lines().for_each(output::note);
    // The recipe has run, so its result must not be lost with the place for it.
    let lost = |what: String| failed(format!("The recipe ran, but {what}. Its result was: {data}"));
    if let Some(path) = &arguments.output_file {
        std::fs::write(path, format!("{data:#}\n"))
            .map_err(|error| lost(format!("{} cannot be written: {error}", path.display())))?;
    }
    if arguments.output_clipboard
        && !CLIPBOARDS.iter().any(|words| copy_with(words, &format!("{data:#}")).is_ok_and(|copied| copied))
    {
        return Err(lost("no clipboard was found. Install xclip or wl-clipboard".into()));
    }
    Ok(if arguments.output_file.is_some() || arguments.output_clipboard {
        Answer::new(&data, [])
    } else {
        Answer::plain(data)
    })
}

fn copy_with(words: &[&str], text: &str) -> std::io::Result<bool> {
    let mut program = std::process::Command::new(words[0])
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = program.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    Ok(program.wait()?.success() && matches!(written, Some(Ok(()))))
}
