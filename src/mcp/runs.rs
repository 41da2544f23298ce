//! A plan as a tool, and the tools for a run that goes on after its call has been answered.

use std::{pin::pin, time::Duration};

use futures::StreamExt;
use mynah_model::{ProblemKind, RunEvent, RunStatus};
use mynah_server::{BrowserChoice, Mynah, Result, api::RunsApi};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::{sync::watch, time::Instant};

/// The parameter with which a call of a plan is answered at once.
pub const BACKGROUND: &str = "background";
/// Clients commonly give up after a minute.
const LONGEST_WAIT: Duration = Duration::from_secs(45);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "command", rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum RunCommand {
    /// Gives a run's result. It waits for that up to `waitSeconds`, 45 at most and by default, and else says "running".
    Status { run_id: String, wait_seconds: Option<u32> },
    /// Ends a run. What it has sent stays sent.
    Abort { run_id: String },
}

impl RunCommand {
    pub async fn perform(self, mynah: &Mynah) -> Result<Value> {
        let (run_id, wait) = match self {
            Self::Status { run_id, wait_seconds } => (
                run_id,
                wait_seconds.map_or(LONGEST_WAIT, |seconds| Duration::from_secs(seconds.into()).min(LONGEST_WAIT)),
            ),
            Self::Abort { run_id } => {
                mynah.runs.abort_run(run_id.clone()).await?;
                return Ok(json!({"runId": run_id, "status": "aborting"}));
            }
        };
        let end = Instant::now() + wait;
        loop {
            let summary = mynah.runs.get_run(run_id.clone()).await?.summary;
            if summary.status != RunStatus::Running {
                let (status, mut result) = (summary.status, mynah.tools.result_of(summary).await?);
                result["status"] = json!(status);
                return Ok(result);
            } else if Instant::now() >= end {
                return Ok(json!({"runId": run_id, "status": summary.status, "sent": summary.sent}));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

/// `doing` is told of each step.
pub async fn call_plan(
    mynah: &Mynah,
    name: &str,
    mut arguments: Map<String, Value>,
    browser: &BrowserChoice,
    doing: &watch::Sender<String>,
) -> Result<Value> {
    let plan = mynah.store.plan(name).await?.plan;
    let is_background =
        match plan.inputs().all(|own| own != BACKGROUND).then(|| arguments.shift_remove(BACKGROUND)).flatten() {
            None | Some(Value::Null) => false,
            Some(flag) => flag
                .as_bool()
                .ok_or_else(|| ProblemKind::Invalid.because(format!("“{BACKGROUND}” must be true or false.")))?,
        };
    let run = mynah.tools.start_plan(plan.clone(), &arguments, browser).await?;
    if is_background {
        return Ok(json!({"runId": run.id, "status": RunStatus::Running}));
    }
    // A caller that gives up takes the run with it.
    let (_abort, mut events) = (run.abort_guard(), pin!(run.events()));
    while let Some(event) = events.next().await {
        let RunEvent::StepStarted { step_id, .. } = event else { continue };
        let numbered = plan.steps.iter().zip(1..).filter(|(step, _)| step.id == step_id);
        for (step, number) in numbered {
            doing.send_replace(format!("Run {}, step {number} of {}: {}", run.id, plan.steps.len(), step.heading()));
        }
    }
    mynah.tools.result_of(run.result().await).await
}
