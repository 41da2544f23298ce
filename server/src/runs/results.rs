//! Storing how a run ended: its summary, the repairs that a person made in it, and a line in the active topic.
//!
//! None of this can fail the run. A summary that the database does not take is tried again until it does.

use std::time::Duration;

use mynah_model::{LogLine, Repair, RunStatus, RunSummary, Step};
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
            by_hand,
            repairs,
            rows: row_count,
            items,
            deliveries,
            sounds,
        } = outcome;
        let repair = self.settle_repairs(&summary.plan, repairs, failure.is_none()).await;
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
            by_hand,
            repair,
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

    /// Only a whole run shows that a repair was right.
    async fn settle_repairs(&self, name: &str, repairs: Vec<(Step, Step)>, has_passed: bool) -> Option<Repair> {
        let steps: Vec<_> = repairs.iter().map(|(_, step)| (step.id.clone(), step.heading())).collect();
        let saved = match has_passed {
            _ if steps.is_empty() => return None,
            true => self.keep_repairs(name, repairs).await.map_err(|problem| problem.message),
            false => Err("The run did not pass.".into()),
        };
        Some(Repair { steps, revision: saved.clone().ok(), problem: saved.err().unwrap_or_default() })
    }

    async fn keep_repairs(&self, name: &str, repairs: Vec<(Step, Step)>) -> Result<u32> {
        let (before, after): (Vec<_>, Vec<_>) = repairs.into_iter().unzip();
        let mut stored = self.store.plan(name).await?;
        if !stored.plan.take_changes(&before, &after) {
            return Err(mynah_store::Error::Changed(name.into()).into());
        }
        self.plans.save(&stored.plan, Overwrite::Revision(stored.revision), "Repaired during a run").await
    }
}
