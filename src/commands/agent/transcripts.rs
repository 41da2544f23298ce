//! `mynah transcripts` and `mynah agent`. No transcript is read but by these commands.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use clap::Subcommand;
use mynah_model::{TranscriptStep, TranscriptSummary};
use mynah_server::{Adapter, ClaudeCode, Mynah, Result};
use serde_json::json;

use super::answer::{Answer, failed, invalid};
use crate::{output, signals::interruption};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Follow a transcript as it grows, until Ctrl+C
    Watch {
        /// The agent's JSONL file [default: the newest for this folder]
        file: Option<PathBuf>,
        /// Read what is there, and end
        #[arg(long)]
        once: bool,
    },
    /// List the transcripts that were followed
    List,
    /// Show a transcript's steps
    Show {
        id: String,
        #[arg(long, default_value_t = 200)]
        limit: usize,
    },
}

#[derive(clap::Args)]
pub struct AgentArguments {
    /// It is the last argument of MYNAH_AGENT_COMMAND, which is "claude -p" unless it is set
    task: String,
}

fn summary_line(summary: &TranscriptSummary) -> String {
    let calls: usize = summary.tool_calls.values().sum();
    format!(
        "{}: {} steps, {calls} tool calls, {} errors, {} tokens in, {} out",
        summary.id, summary.steps, summary.errors, summary.input_tokens, summary.output_tokens
    )
}

fn step_line(step: &TranscriptStep) -> String {
    format!(
        "{}{}{}: {}",
        step.kind,
        step.tool.as_ref().map_or(String::new(), |tool| format!(" {tool}")),
        if step.is_error { " (error)" } else { "" },
        step.text
    )
}

fn adapter(mynah: &Mynah) -> ClaudeCode {
    ClaudeCode { config_folder: mynah.config.claude_folder.clone() }
}

/// The agent's transcripts for the current folder, each with when it was last written.
fn transcripts_here(mynah: &Mynah) -> Vec<(SystemTime, PathBuf)> {
    let folder = adapter(mynah).folder_for(Path::new(".")).and_then(|folder| folder.read_dir().ok());
    let files = folder
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "jsonl"));
    files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path()))).collect()
}

fn follow(mynah: &Mynah, file: &Path, is_shown: bool) -> Result<TranscriptSummary> {
    let (summary, steps) =
        mynah.topic_history.transcripts().follow(&adapter(mynah), file, mynah.topics.active().as_deref())?;
    steps.iter().filter(|_| is_shown).for_each(|step| output::note(step_line(step)));
    Ok(summary)
}

pub async fn execute(mynah: &Mynah, Arguments { command }: Arguments) -> Result<Answer> {
    match command {
        Command::List => {
            let all = mynah.topic_history.transcripts().list();
            Ok(Answer::new(&all, all.iter().map(summary_line)))
        }
        Command::Show { id, limit } => {
            let (summary, steps) = mynah.topic_history.transcripts().get(&id, limit)?;
            Ok(Answer::new(
                &json!({"summary": summary, "steps": steps}),
                steps.iter().map(step_line).chain([summary_line(&summary)]),
            ))
        }
        Command::Watch { file, once } => {
            let file = file
                .or_else(|| transcripts_here(mynah).into_iter().max().map(|(_, path)| path))
                .filter(|file| file.is_file());
            let file = file.ok_or_else(|| invalid("No transcript was found. Name the agent's JSONL file."))?;
            let mut interrupted = std::pin::pin!(interruption().map_err(failed)?);
            while !once && tokio::time::timeout(POLL_INTERVAL, &mut interrupted).await.is_err() {
                follow(mynah, &file, true)?;
            }
            follow(mynah, &file, false).map(|summary| Answer::new(&summary, [summary_line(&summary)]))
        }
    }
}

pub async fn start_agent(mynah: &Mynah, AgentArguments { task }: AgentArguments) -> Result<Answer> {
    let words = shlex::split(&mynah.config.agent_command)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| invalid("MYNAH_AGENT_COMMAND has a quotation that is not closed."))?;
    let before: HashSet<_> = transcripts_here(mynah).into_iter().map(|(_, path)| path).collect();
    // The agent gets Ctrl+C from the terminal too, and its transcript is read once it has ended.
    let _interrupted = interruption().map_err(failed)?;
    // A task that begins with a dash would be taken for one of the agent's flags.
    let task = if task.starts_with('-') { format!(" {task}") } else { task };
    let spawned = tokio::process::Command::new(&words[0]).args(&words[1..]).arg(task).stdout(std::io::stderr()).spawn();
    let mut agent = spawned.map_err(|error| {
        invalid(format!("“{}” did not start: {error}. Set MYNAH_AGENT_COMMAND to your agent.", words[0]))
    })?;
    let mut own = None;
    let (status, summary) = loop {
        let ended = tokio::time::timeout(POLL_INTERVAL, agent.wait()).await;
        // Its transcript is the first that began after it did.
        own = own.or_else(|| {
            transcripts_here(mynah).into_iter().filter(|(_, path)| !before.contains(path)).min().map(|(_, path)| path)
        });
        let summary = own.as_ref().map(|file| follow(mynah, file, false)).transpose()?;
        if let Ok(status) = ended {
            break (status.map_err(failed)?, summary);
        }
    };
    let about = summary.as_ref().map_or("It left no transcript that Mynah could find".into(), summary_line);
    if status.success() {
        Ok(Answer::new(&json!({"transcript": summary}), [about]))
    } else {
        Err(failed(format!("The agent ended with {status}. {about}.")))
    }
}
