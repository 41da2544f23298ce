//! `mynah browser`: each command is a call to the process that keeps the browser, which is `mynah browser daemon`.

use clap::Subcommand;
use mynah_server::{BrowserChoice, BrowserCommand, Mynah, Result, words_for};
use serde_json::{Value, json};

use super::answer::{Answer, failed, invalid};
use crate::{output, signals::interruption};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Act in a running Chrome, such as http://127.0.0.1:9222
    #[arg(long, global = true, value_name = "URL")]
    cdp: Option<String>,
}

#[derive(clap::Args)]
struct Launch {
    /// Keep logins in the browser profile of this name
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Do not mute it, so that its sound can be captured
    #[arg(long)]
    sound: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Start the browser. Any other command does that too, with no options
    Start(Launch),
    /// Close the browser, or let go of one that was attached to
    Stop,
    #[command(flatten)]
    Act(BrowserCommand),
    #[command(hide = true)]
    Daemon(Launch),
}

/// A script, or the content of the file that it names.
pub fn script_in(text: String) -> Result<String> {
    let path = std::path::Path::new(&text);
    if !path.is_file() || path.extension().is_none() {
        return Ok(text);
    }
    std::fs::read_to_string(path).map_err(|error| invalid(format!("{text} cannot be read: {error}. Save it as UTF-8.")))
}

pub async fn execute(mynah: &Mynah, Arguments { command, cdp }: Arguments) -> Result<Answer> {
    let choice = |launch: Launch| BrowserChoice { cdp: cdp.clone(), profile: launch.profile, sound: launch.sound };
    let running = choice(Launch { profile: None, sound: false });
    match command {
        Command::Start(launch) => {
            Ok(Answer::new(&mynah.browser.start(&choice(launch)).await?, ["The browser is running.".into()]))
        }
        Command::Stop => Ok(Answer::new(&mynah.browser.stop(&running).await?, ["Stopped.".into()])),
        Command::Act(mut command) => {
            if let BrowserCommand::ExecJs { script } = &mut command {
                *script = script_in(std::mem::take(script))?;
            }
            let data = mynah.browser.browse(&running, command.clone()).await?;
            Ok(Answer::new(&data, words_for(&command, &data)))
        }
        Command::Daemon(launch) => {
            mynah
                .daemon
                .serve(&choice(launch), |started| output::line(json!(started)), interruption().map_err(failed)?)
                .await;
            Ok(Answer::new(&Value::Null, []))
        }
    }
}
