//! The commands of frago that its recipes call. A recipe finds this program under that name.
//!
//! `frago chrome` acts in the browser of `mynah browser`, and a frago “run” is a topic. All else is as under `mynah`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Subcommand;
use mynah_model::{LogLine, Topic};
use mynah_server::{BrowserChoice, BrowserCommand, Mynah, Result};
use serde_json::{Value, json};

use super::answer::{Answer, invalid};

#[derive(Subcommand)]
pub enum Command {
    #[command(subcommand)]
    Chrome(Chrome),
    #[command(subcommand)]
    Run(Run),
    #[command(flatten)]
    Bare(Chrome),
}

#[derive(Subcommand)]
pub enum Chrome {
    Start {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        ignored: Vec<String>,
    },
    Stop,
    Status,
    Navigate {
        url: String,
        #[arg(long)]
        wait_for: Option<String>,
        #[arg(long)]
        load_timeout: Option<f64>,
        #[arg(long)]
        no_border: bool,
    },
    Click {
        selector: String,
        #[arg(long)]
        wait_timeout: Option<f64>,
    },
    ExecJs {
        script: String,
        #[arg(long)]
        return_value: bool,
    },
    GetTitle,
    GetContent {
        #[arg(default_value = "body")]
        selector: String,
        #[arg(long)]
        desc: Option<String>,
    },
    Screenshot {
        file: PathBuf,
        #[arg(long)]
        full_page: bool,
        #[arg(long)]
        quality: Option<u8>,
    },
    Scroll {
        #[arg(allow_hyphen_values = true)]
        distance: String,
    },
    ScrollTo {
        #[arg(required_unless_present = "text")]
        selector: Option<String>,
        #[arg(long)]
        text: Option<String>,
        #[arg(long)]
        block: Option<String>,
    },
    Wait {
        seconds: f64,
    },
    ListTabs,
    SwitchTab {
        number: usize,
    },
}

#[derive(Subcommand)]
pub enum Run {
    Init {
        description: String,
    },
    SetContext {
        id: String,
    },
    Release,
    List {
        #[arg(long)]
        format: Option<String>,
    },
    Info {
        id: String,
        #[arg(long)]
        format: Option<String>,
    },
    Archive {
        id: String,
    },
    Log {
        #[arg(long)]
        step: String,
        #[arg(long, value_parser = ["success", "error", "warning"])]
        status: String,
        #[arg(long)]
        action_type: Option<String>,
        #[arg(long)]
        execution_method: Option<String>,
        #[arg(long, default_value = "{}", value_parser = |text: &str| serde_json::from_str::<serde_json::Map<String, Value>>(text))]
        data: serde_json::Map<String, Value>,
        #[arg(long)]
        insight: Vec<String>,
    },
    Screenshot {
        description: String,
    },
}

/// The program's arguments. If it was called as `frago` with one of the commands here, they say so.
pub fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let word = |index: usize| words.get(index).and_then(|word| word.to_str()).unwrap_or_default();
    let is_own =
        word(1) == "chrome" || Chrome::has_subcommand(word(1)) || word(1) == "run" && Run::has_subcommand(word(2));
    if is_own && Path::new(word(0)).file_stem().is_some_and(|name| name == "frago") {
        words.insert(1, "frago".into());
    }
    words
}

pub async fn execute(mynah: &Mynah, command: Command) -> Result<Answer> {
    match command {
        Command::Chrome(command) | Command::Bare(command) => chrome(mynah, command).await,
        Command::Run(command) => run(mynah, command).await,
    }
}

async fn chrome(mynah: &Mynah, command: Chrome) -> Result<Answer> {
    use BrowserCommand as Own;
    let choice = BrowserChoice::default();
    let browse = |command| mynah.browser.browse(&choice, command);
    let wait = |target, timeout| Own::Wait { target: Some(target), text: None, url: None, timeout };
    let tabs = |switch| Own::Tabs { switch, close: None, new: false };
    // Recipes look for these words before a value.
    let (label, data) = match command {
        Chrome::Start { .. } => ("", json!(mynah.browser.start(&choice).await?)),
        Chrome::Stop => ("", json!(mynah.browser.stop(&choice).await?)),
        Chrome::Status | Chrome::ListTabs => ("", browse(tabs(None)).await?),
        Chrome::SwitchTab { number } => ("", browse(tabs(Some(number))).await?),
        Chrome::Navigate { url, wait_for, load_timeout, .. } => {
            let page = browse(Own::Navigate { url }).await?;
            ("", if let Some(target) = wait_for { browse(wait(target, load_timeout)).await? } else { page })
        }
        Chrome::Click { selector, wait_timeout } => {
            browse(wait(selector.clone(), wait_timeout)).await?;
            ("", browse(Own::Click { target: selector, double: false, accept: None }).await?)
        }
        Chrome::ExecJs { script, .. } => {
            ("Execution result: ", browse(Own::ExecJs { script: super::browser::script_in(script)? }).await?)
        }
        Chrome::GetTitle => ("Page title: ", browse(Own::ExecJs { script: "document.title".into() }).await?),
        Chrome::GetContent { selector, .. } => (
            "",
            browse(Own::ExecJs { script: format!("document.querySelector({}).innerText", json!(selector)) }).await?,
        ),
        Chrome::Screenshot { file, full_page, .. } => {
            ("", browse(Own::Screenshot { output: Some(file), ids: false, full: full_page }).await?)
        }
        Chrome::Scroll { distance } => ("", browse(Own::Scroll { to: distance.replace("page-", "") }).await?),
        Chrome::ScrollTo { selector, text, .. } => (
            "",
            browse(Own::Scroll { to: selector.unwrap_or_else(|| format!("text={}", text.unwrap_or_default())) })
                .await?,
        ),
        Chrome::Wait { seconds } => {
            tokio::time::sleep(Duration::try_from_secs_f64(seconds).map_err(|_| invalid("Give a number of seconds."))?)
                .await;
            ("Waited ", json!(seconds))
        }
    };
    let text = format!("{label}{}", data.as_str().map_or_else(|| data.to_string(), String::from));
    Ok(Answer::new(&data, text.lines().map(String::from)))
}

async fn run(mynah: &Mynah, command: Run) -> Result<Answer> {
    let topics = &mynah.topics;
    let described = |topic: Topic| {
        let status = if topic.archived { "archived" } else { "active" };
        let created_at = jiff::Timestamp::from_millisecond(topic.created_at).unwrap_or_default().to_string();
        json!({"run_id": topic.id, "theme_description": topic.description, "status": status, "created_at": created_at, "path": topic.path})
    };
    Ok(Answer::plain(match command {
        Run::Init { description } => described(topics.init(&description)?),
        Run::SetContext { id } => described(topics.activate(&id)?),
        Run::Info { id, .. } => described(topics.get(Some(&id))?),
        Run::Archive { id } => described(topics.set_archived(&id, true)?),
        Run::Release => {
            topics.deactivate();
            json!({"released": true})
        }
        Run::List { .. } => {
            let all: Vec<_> = topics.list().into_iter().map(described).collect();
            json!({"total": all.len(), "runs": all})
        }
        Run::Log { step, status, action_type, execution_method, mut data, insight } => {
            data.extend((!insight.is_empty()).then(|| ("insights".into(), json!(insight))));
            let line = LogLine {
                action: step,
                status,
                action_type,
                execution_method,
                data: data.into(),
                ..LogLine::default()
            };
            json!(topics.log(line)?.ok_or_else(|| invalid("No run is active. Start one with “frago run init”."))?)
        }
        Run::Screenshot { .. } => {
            let command = BrowserCommand::Screenshot { output: None, ids: false, full: false };
            json!({"file_path": mynah.browser.browse(&BrowserChoice::default(), command).await?["paths"][0]})
        }
    }))
}
