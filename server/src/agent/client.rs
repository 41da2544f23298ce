//! Calling the process that keeps the browser, and starting it if it is not there.

use std::{
    net::Ipv4Addr,
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use mynah_model::{LogLine, MASK, ProblemKind};
use mynah_store::Store;
use mynah_topics::Topics;
use serde_json::{Map, Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::{
    commands::BrowserCommand,
    protocol::{Address, BrowserChoice, Order},
};
use crate::{
    error::{Result, failed},
    topic_log,
};

/// How long a daemon gets to answer, which another command may be starting at the same moment: 30 seconds.
const CONNECT_TRIES: u32 = 600;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// `None` if no daemon answers there.
async fn call(file: &Path, topic: Option<String>, order: &Order) -> Option<Result<Value>> {
    let Address { port, token } = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
    // The port of a daemon that has died may be another program's by now.
    std::fs::File::open(file.with_extension("lock")).ok()?.try_lock_shared().err()?;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.ok()?;
    stream.write_all(format!("{}\n", json!({"token": token, "topic": topic, "order": order})).as_bytes()).await.ok()?;
    let mut answer = String::new();
    BufReader::new(stream).read_line(&mut answer).await.ok();
    Some(serde_json::from_str(&answer).unwrap_or_else(|_| {
        Err(failed("The browser ended during the command, which may have taken effect. Look before you repeat it"))
    }))
}

async fn start_daemon(choice: &BrowserChoice) -> Result<()> {
    let mut command = tokio::process::Command::new(std::env::current_exe().map_err(failed)?);
    command.args(["browser", "daemon"]).args(choice.sound.then_some("--sound"));
    command
        .args(choice.cdp.iter().map(|address| format!("--cdp={address}")))
        .args(choice.profile.iter().map(|name| format!("--profile={name}")));
    #[cfg(unix)]
    command.process_group(0);
    let mut daemon =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(failed)?;
    let mut first = String::new();
    if let Some(output) = daemon.stdout.take() {
        BufReader::new(output).read_line(&mut first).await.map_err(failed)?;
    }
    serde_json::from_str(&first).unwrap_or_else(|_| Err(failed("The browser did not start. Run “mynah doctor”")))
}

#[derive(Clone)]
pub struct BrowserClient {
    store: Store,
    topics: Topics,
}

impl BrowserClient {
    pub(crate) fn new(store: Store, topics: Topics) -> Self {
        Self { store, topics }
    }

    async fn order(&self, choice: &BrowserChoice, order: Order) -> Result<Value> {
        let file = choice.address_file(self.store.home());
        if let Some(answer) = call(&file, self.topics.active(), &order).await {
            return answer;
        }
        start_daemon(choice).await?;
        for _ in 0..CONNECT_TRIES {
            match call(&file, self.topics.active(), &order).await {
                Some(answer) => return answer,
                None => tokio::time::sleep(POLL_INTERVAL).await,
            }
        }
        Err(failed("The browser does not answer. Run “mynah browser stop”, and try again"))
    }

    pub async fn start(&self, choice: &BrowserChoice) -> Result<Value> {
        let status = self.order(choice, Order::Status).await?;
        if choice.cdp.is_none()
            && (choice.sound && status["sound"] != true
                || choice.profile.is_some() && status["profile"] != json!(choice.profile))
        {
            return Err(ProblemKind::Conflict
                .because("The browser is running already, with other options. Run “mynah browser stop” first."));
        }
        Ok(status)
    }

    /// A browser that Mynah is only attached to stays open.
    pub async fn stop(&self, choice: &BrowserChoice) -> Result<Value> {
        let stopped = call(&choice.address_file(self.store.home()), None, &Order::Stop).await.transpose()?;
        Ok(json!({"stopped": stopped.is_some()}))
    }

    pub(crate) async fn flush_all(&self) {
        for file in std::fs::read_dir(self.store.home().join("browsers")).into_iter().flatten().flatten() {
            call(&file.path(), None, &Order::Flush).await;
        }
    }

    pub(crate) async fn run_script(
        &self,
        choice: &BrowserChoice,
        script: String,
        params: Map<String, Value>,
        limit: Duration,
    ) -> Result<Value> {
        self.order(choice, Order::Recipe { script, params, limit }).await
    }

    /// Does a command, and notes it in the active topic.
    pub async fn browse(&self, choice: &BrowserChoice, mut command: BrowserCommand) -> Result<Value> {
        match &mut command {
            BrowserCommand::Actions { actions } => return Box::pin(self.browse_all(choice, actions)).await,
            BrowserCommand::Screenshot { output: Some(path), .. }
                if path
                    .extension()
                    .is_some_and(|own| !["jpg", "jpeg"].iter().any(|known| own.eq_ignore_ascii_case(known))) =>
            {
                return Err(ProblemKind::Invalid.because("A screenshot is a JPEG. End its name in .jpg."));
            }
            BrowserCommand::Screenshot { output, .. } => {
                let folder = self
                    .topics
                    .get(None)
                    .map_or_else(|_| self.store.home().into(), |topic| PathBuf::from(topic.path))
                    .join("screenshots");
                std::fs::create_dir_all(&folder).map_err(failed)?;
                let named = || folder.join(format!("{}.jpg", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f")));
                *output = Some(std::path::absolute(output.take().unwrap_or_else(named)).map_err(failed)?);
            }
            _ => {}
        }
        let mut data = json!(command);
        let result = self.order(choice, Order::Do(command)).await;
        // A value is noted only once its field is known to be no password's.
        if data.get("value").is_some() && !result.as_ref().is_ok_and(|answer| answer["isSecret"] == false) {
            data["value"] = MASK.into();
        }
        let action = data
            .as_object_mut()
            .and_then(|fields| fields.shift_remove("command"))
            .and_then(|name| name.as_str().map(String::from))
            .unwrap_or_default();
        let kind = match action.as_str() {
            "navigate" => "navigation",
            "screenshot" => "screenshot",
            "click" | "fill" | "press" | "scroll" | "tabs" => "interaction",
            _ => "extraction",
        };
        topic_log::note(
            &self.topics,
            LogLine {
                action,
                action_type: Some(kind.into()),
                execution_method: Some("command".into()),
                data,
                ..LogLine::default()
            },
            &result,
        );
        result
    }

    async fn browse_all(&self, choice: &BrowserChoice, actions: &[Value]) -> Result<Value> {
        let read = |(action, number): (&Value, usize)| {
            serde_json::from_value(action.clone()).map_err(|error| {
                ProblemKind::Invalid.because(format!("Action {number} is not valid, so none was done: {error}."))
            })
        };
        let mut results = Vec::new();
        for (command, number) in actions.iter().zip(1..).map(read).collect::<Result<Vec<_>>>()?.into_iter().zip(1..) {
            let began = Instant::now();
            match self.browse(choice, command).await {
                Ok(data) => results.push(json!({"success": true, "data": data, "ms": began.elapsed().as_millis()})),
                Err(problem) => {
                    return Err(problem.kind.because(format!(
                        "Action {number} failed, and those after it were not tried. {problem} Those before it gave: {}",
                        json!(results)
                    )));
                }
            }
        }
        Ok(results.into())
    }
}
