//! The commands for agents. Each takes `--json`, and then answers in one envelope whatever happens.

mod answer;
mod browser;
mod frago;
mod recipe;
mod sentence;
mod topic;
mod transcripts;

use std::process::ExitCode;

use clap::Subcommand;
use mynah_server::{Mynah, Result};
use serde_json::json;

use self::answer::Answer;
pub use self::frago::arguments;
use crate::{exit::refuse, output};

/// The first words of the commands that answer in an envelope.
const NAMES: [&str; 6] = ["browser", "recipe", "topic", "do", "transcripts", "agent"];

#[derive(Subcommand)]
pub enum Tool {
    /// Act in one lasting browser, a command at a time
    Browser(WithJson<browser::Arguments>),
    /// List, make and run recipes
    Recipe(WithJson<recipe::Arguments>),
    /// Keep a folder and a log for a piece of work
    Topic(WithJson<topic::Arguments>),
    /// Run the plan or recipe that a sentence asks for
    Do(WithJson<sentence::Arguments>),
    /// Follow and show a coding agent's transcripts
    Transcripts(WithJson<transcripts::Arguments>),
    /// Start the coding agent on a task, and keep its transcript
    Agent(WithJson<transcripts::AgentArguments>),
    #[command(subcommand, hide = true)]
    Frago(frago::Command),
}

#[derive(clap::Args)]
pub struct WithJson<T: clap::Args> {
    #[command(flatten)]
    own: T,
    /// Answer as {"success", "data"} or {"success", "error"}
    #[arg(long, global = true)]
    json: bool,
}

impl Tool {
    fn wants_json(&self) -> bool {
        match self {
            Self::Browser(WithJson { json, .. })
            | Self::Recipe(WithJson { json, .. })
            | Self::Topic(WithJson { json, .. })
            | Self::Do(WithJson { json, .. })
            | Self::Transcripts(WithJson { json, .. })
            | Self::Agent(WithJson { json, .. }) => *json,
            Self::Frago(_) => false,
        }
    }

    pub async fn execute(self, mynah: &Mynah) -> ExitCode {
        let json = self.wants_json();
        let answer: Result<Answer> = match self {
            Self::Browser(arguments) => browser::execute(mynah, arguments.own).await,
            Self::Recipe(arguments) => recipe::execute(mynah, arguments.own).await,
            Self::Topic(arguments) => topic::execute(mynah, arguments.own).await,
            Self::Do(arguments) => sentence::execute(mynah, arguments.own).await,
            Self::Transcripts(arguments) => transcripts::execute(mynah, arguments.own).await,
            Self::Frago(command) => frago::execute(mynah, command).await,
            Self::Agent(arguments) => transcripts::start_agent(mynah, arguments.own).await,
        };
        match answer {
            Ok(answer) if json => {
                output::bytes(format!("{}\n", json!({"success": true, "data": answer.data})).as_bytes())
            }
            Ok(answer) => answer.lines.iter().for_each(output::line),
            Err(problem) => return refuse(&problem, json),
        }
        ExitCode::SUCCESS
    }
}

/// Whether the command line asks for an envelope. It need not be a valid one.
pub fn is_json_asked_for() -> bool {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    words.first().is_some_and(|first| NAMES.iter().any(|name| first == name))
        && words.iter().any(|word| word == "--json")
}
