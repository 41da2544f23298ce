//! `mynah topic`: a folder and a log for a piece of work, and the plan that its browser commands make.

use clap::Subcommand;
use mynah_model::{LogLine, Topic, template};
use mynah_server::{Mynah, Result};
use serde_json::{Value, json};

use super::answer::{Answer, invalid};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a topic, and make it the active one
    Init {
        description: String,
        /// Go on with a topic that is described in like words, if there is one
        #[arg(long)]
        resume: bool,
    },
    /// List the topics, the newest first
    List {
        /// The archived ones too
        #[arg(long)]
        all: bool,
    },
    /// Find topics by words like those of their descriptions
    Find { description: String },
    /// Make a topic the active one, or with no id none
    Use { id: Option<String> },
    /// Show a topic's log, or with --action add a line to the active one's
    Log {
        id: Option<String>,
        #[arg(long, conflicts_with = "id")]
        action: Option<String>,
        #[arg(long, default_value = "success", value_parser = ["success", "error", "warning"])]
        status: String,
        #[arg(long, value_name = "JSON", requires = "action", value_parser = |text: &str| serde_json::from_str::<Value>(text))]
        data: Option<Value>,
        /// How many of the last lines to show
        #[arg(long, default_value_t = 200)]
        limit: usize,
    },
    /// Put a topic away. It can still be found and used
    Archive { id: Option<String> },
    /// Save the browser commands that succeeded in a topic as a plan
    Plan {
        name: String,
        /// The topic [default: the active one]
        #[arg(long, value_name = "ID")]
        topic: Option<String>,
        /// What the task is. A row that it names becomes a variable [default: the topic's description]
        #[arg(long, value_name = "TEXT")]
        say: Option<String>,
    },
}

fn line_of(topic: &Topic) -> String {
    let state = if topic.active {
        " (active)"
    } else if topic.archived {
        " (archived)"
    } else {
        ""
    };
    format!("{}{state}: {}", topic.id, topic.description)
}

pub async fn execute(mynah: &Mynah, Arguments { command }: Arguments) -> Result<Answer> {
    let topics = &mynah.topics;
    let one = |topic: Topic| Answer::new(&topic, [line_of(&topic), topic.path.clone()]);
    Ok(match command {
        Command::Init { description, resume } => match topics.like(&description) {
            Some(like) if resume => one(topics.activate(&like.id)?),
            like => {
                let mut answer = one(topics.init(&description)?);
                if let Some(Topic { id, .. }) = like {
                    crate::output::note(format!(
                        "The topic {id} is like this one. “mynah topic use {id}” goes on with it."
                    ));
                    answer.data["like"] = id.into();
                }
                answer
            }
        },
        Command::List { all } => {
            let listed: Vec<_> = topics.list().into_iter().filter(|topic| all || !topic.archived).collect();
            Answer::new(&listed, listed.iter().map(line_of))
        }
        Command::Find { description } => {
            let found = topics.find(&description);
            let scored: Vec<_> = found.iter().map(|(topic, score)| json!({"id": topic.id, "description": topic.description, "path": topic.path, "archived": topic.archived, "score": score})).collect();
            Answer::new(&scored, found.iter().map(|(topic, _)| line_of(topic)))
        }
        Command::Use { id: Some(id) } => one(topics.activate(&id)?),
        Command::Use { id: None } => {
            topics.deactivate();
            Answer::new(&Value::Null, ["No topic is active.".into()])
        }
        Command::Log { action: Some(action), status, data, .. } => {
            let line = LogLine {
                action,
                status,
                data: data.unwrap_or_default(),
                execution_method: Some("manual".into()),
                ..LogLine::default()
            };
            Answer::new(
                &topics.log(line)?.ok_or_else(|| invalid("No topic is active. Start one with “mynah topic init”."))?,
                [],
            )
        }
        Command::Log { id, limit, .. } => {
            let log = topics.log_of(&topics.get(id.as_deref())?, limit);
            Answer::new(
                &log,
                log.iter().map(|line| {
                    format!(
                        "{} {} {} {} {}",
                        line.timestamp,
                        line.status,
                        line.action,
                        line.data,
                        line.error.as_deref().unwrap_or_default()
                    )
                }),
            )
        }
        Command::Archive { id } => one(topics.set_archived(&topics.get(id.as_deref())?.id, true)?),
        Command::Plan { name, topic, say } => {
            let plan = mynah.topic_history.save_as_plan(topic.as_deref(), &name, say.as_deref()).await?;
            let steps: Vec<_> =
                plan.steps.iter().map(|step| template::render(&step.heading(), &Default::default())).collect();
            let data = json!({"name": plan.name, "vars": plan.vars, "secrets": plan.secrets, "steps": steps, "notes": plan.notes});
            Answer::new(&data, steps.into_iter().chain(plan.notes).chain([format!("Run it with: mynah run '{name}'")]))
        }
    })
}
