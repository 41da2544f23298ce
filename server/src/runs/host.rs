//! What a replay gets from Mynah: its plan's memory, the outbox, and the runs of other plans.

use std::path::Path;

use async_trait::async_trait;
use mynah_model::{Action, Plan, ProblemKind, Remembered, RunOptions, RunSummary, Vars, template};
use mynah_replay::Host;
use mynah_store::{Store, with_retries};

use super::service::Runs;
use crate::{error::Result, outbox::Outbox, secrets::Secrets};

pub struct RunHost {
    pub store: Store,
    pub runs: Runs,
    pub secrets: Secrets,
    pub outbox: Outbox,
    pub plan: String,
    pub run_id: String,
    /// Those of the runs that it starts.
    pub options: RunOptions,
}

fn words(error: impl ToString) -> String {
    error.to_string()
}

#[async_trait]
impl Host for RunHost {
    async fn recall(&self, key: &str) -> std::result::Result<Option<Remembered>, String> {
        with_retries(|| self.store.recall(&self.plan, key)).await.map_err(words)
    }

    async fn claim(&self, key: &str) -> std::result::Result<(), String> {
        let is_ours = with_retries(|| self.store.claim_key(&self.plan, key, &self.run_id)).await.map_err(words)?;
        is_ours.then_some(()).ok_or_else(|| format!("Another run has just taken “{key}”, so its change was held back"))
    }

    async fn settle(&self, key: &str, is_done: bool) -> std::result::Result<(), String> {
        let Self { store, plan, run_id, .. } = self;
        let settle = || async move {
            if is_done { store.remember(plan, key, run_id).await } else { store.release_key(plan, key, run_id).await }
        };
        with_retries(settle).await.map_err(words)
    }

    async fn send_message(&self, to: &str, text: &str) -> std::result::Result<String, String> {
        self.outbox.send(to, text, &self.plan, &self.run_id).await.map_err(words)
    }

    async fn save_file(&self, file: &Path, path: &str) -> std::result::Result<String, String> {
        self.outbox.save(file, path).map_err(words)
    }

    async fn call_plan(
        &self,
        name: &str,
        mut vars: Vars,
        profile: Option<String>,
    ) -> std::result::Result<RunSummary, String> {
        let plan = self.store.plan(name).await.map_err(words)?.plan;
        vars.extend(self.secrets.for_plan(&plan, &vars).await);
        let run = self.runs.start(plan, RunOptions { vars, profile, ..self.options.clone() }).await.map_err(words)?;
        // An abort of the caller drops this, and takes the run with it.
        let _abort = run.abort_guard();
        Ok(run.result().await)
    }
}

/// Gives each step that runs another plan a value for each of that plan's variables: its own, or the one of the same name.
/// `callers` are the plans that have led here.
pub async fn complete_calls(store: &Store, plan: &mut Plan, callers: &[String]) -> Result<()> {
    let known: Vec<_> = plan.vars.keys().map(String::as_str).chain(plan.captured_names()).map(String::from).collect();
    let secrets = plan.secrets.clone();
    for (step, number) in plan.steps.iter_mut().zip(1..).filter(|(step, _)| !step.disabled) {
        let Action::Call(call) = &mut step.action else { continue };
        let refuse = |why: String| {
            Err(ProblemKind::Invalid.because(format!("Step {number} runs the plan “{}”, {why}.", call.value)))
        };
        if template::names(&call.value).next().is_some() {
            return refuse("whose name has a variable. Name one plan".into());
        } else if call.value == plan.name || callers.contains(&call.value) {
            return refuse("which would go round in a circle. Remove that step".into());
        }
        let other = store.plan(&call.value).await?.plan;
        let has_secret =
            |value: &String| template::names(value).any(|name| secrets.iter().any(|secret| secret == name));
        let lacking: Vec<_> = other.vars.keys().filter(|name| !call.params.contains_key(*name)).collect();
        let may_keep = |name: &str| other.dates.contains_key(name) || other.rule(name).keeps_default == Some(true);
        if let Some(name) = lacking.iter().find(|name| !known.contains(name) && !may_keep(name)) {
            return refuse(format!("and has no value for its {name}. Give it one"));
        } else if let Some((name, _)) =
            call.params.iter().find(|(name, value)| has_secret(value) && !other.secrets.contains(name))
        {
            return refuse(format!("whose {name} would store a secret. Make that a secret too"));
        }
        call.params.extend(
            lacking
                .into_iter()
                .filter(|name| known.contains(name))
                .map(|name| (name.clone(), template::placeholder(name))),
        );
        other.check_names(&call.params.clone().into_iter().collect())?;
    }
    Ok(())
}
