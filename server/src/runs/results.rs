//! Storing how a run ended: its summary, the repairs that a person made in it, and a line in the active topic.
//!
//! None of this can fail the run. A summary that the database does not take is tried again until it does.

use std::time::Duration;

use mynah_model::{LogLine, RunStatus, RunSummary, Step};
use mynah_replay::Outcome;
use mynah_store::{Overwrite, Store};
use mynah_topics::Topics;
use serde_json::json;

use crate::{
    error::{Result, failed},
    plans::Plans,
    shutdown::Shutdown,
    topic_log,
};

const RETRY_DELAY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Results {
    store: Store,
    plans: Plans,
    topics: Topics,
    shutdown: Shutdown,
}

impl Results {
    pub(crate) fn new(store: Store, plans: Plans, topics: Topics, shutdown: Shutdown) -> Self {
        Self { store, plans, topics, shutdown }
    }

    /// Gives `summary` with the outcome filled in.
    pub(super) async fn save(&self, summary: RunSummary, outcome: Outcome) -> RunSummary {
        let Outcome {
            failure,
            aborted,
            changes,
            evidence,
            sent,
            cost_usd,
            captured,
            downloads,
            screenshot,
            proposal,
            repairs,
            rows: row_count,
            items,
            deliveries,
            sounds,
        } = outcome;
        if let Err(problem) = self.keep_repairs(&summary.plan, repairs).await {
            tracing::warn!(%problem, "a repair could not be saved in its plan");
        }
        let status = match failure {
            None => RunStatus::Passed,
            Some(_) if aborted => RunStatus::Aborted,
            Some(_) => RunStatus::Stopped,
        };
        let summary = RunSummary {
            ok: failure.is_none(),
            status,
            changes,
            evidence: Some(evidence),
            sent: Some(sent),
            cost_usd,
            captured,
            downloads,
            screenshot,
            failure,
            row_count,
            items,
            deliveries,
            sounds,
            ..summary
        };
        if let Err(error) = self.store.end_run(&summary, proposal.as_ref()).await {
            tracing::error!(%error, "a run's result could not be stored yet");
            let (store, summary) = (self.store.clone(), summary.clone());
            self.shutdown.spawn_background(async move {
                while store.end_run(&summary, proposal.as_ref()).await.is_err() {
                    tokio::time::sleep(RETRY_DELAY).await;
                }
            });
        }
        let data = json!({"plan": summary.plan, "runId": summary.run_id, "vars": summary.vars});
        let line = LogLine { action: "run".into(), execution_method: Some("plan".into()), data, ..LogLine::default() };
        topic_log::note(&self.topics, line, &summary.failure.as_ref().map_or(Ok(()), |failure| Err(failed(failure))));
        summary
    }

    async fn keep_repairs(&self, name: &str, repairs: Vec<(Step, Step)>) -> Result<()> {
        let (before, after): (Vec<_>, Vec<_>) = repairs.into_iter().unzip();
        if before.is_empty() {
            return Ok(());
        }
        let mut stored = self.store.plan(name).await?;
        if !stored.plan.take_changes(&before, &after) {
            return Err(mynah_store::Error::Changed(name.into()).into());
        }
        self.plans.save(&stored.plan, Overwrite::Revision(stored.revision), "Repaired during a run").await.map(drop)
    }
}
