//! Runs: a row with the result, and a log of the events.

use std::path::PathBuf;

use mynah_model::{Failure, Plan, ROWS_FILE, Run, RunEvent, RunStatus, RunSummary, Vars};

use crate::{
    Error, Result, Store,
    files::{self, Log},
};

/// Held for as long as the run goes on.
pub struct RunLog(Log);

impl RunLog {
    pub fn append(&mut self, event: &RunEvent) -> Result<()> {
        self.0.append(event)
    }
}

/// Where a run's files are, in the data folder.
pub fn run_folder(id: &str) -> String {
    format!("runs/{id}")
}

pub(crate) fn status_from(text: &str) -> Option<RunStatus> {
    RunStatus::ALL.into_iter().find(|status| status.as_str() == text)
}

impl Store {
    fn run_log(&self, id: &str) -> PathBuf {
        self.home.join(run_folder(id)).join("events.jsonl")
    }

    pub async fn begin_run(&self, summary: &RunSummary, followed: &Plan) -> Result<RunLog> {
        files::make_private_folder(&self.home.join(run_folder(&summary.run_id)))?;
        let log = Log::create(self.run_log(&summary.run_id))?;
        sqlx::query(
            "INSERT INTO runs (id, plan, status, started_at, summary, followed) VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(&summary.run_id)
        .bind(&summary.plan)
        .bind(summary.status.as_str())
        .bind(summary.started_at)
        .bind(serde_json::to_string(summary)?)
        .bind(serde_json::to_string(followed)?)
        .execute(&self.pool)
        .await?;
        Ok(RunLog(log))
    }

    /// A run ends once: a later call changes nothing.
    pub async fn end_run(&self, summary: &RunSummary, proposal: Option<&Plan>) -> Result<()> {
        sqlx::query("UPDATE runs SET status = $2, summary = $3, proposal = $4 WHERE id = $1 AND status = 'running'")
            .bind(&summary.run_id)
            .bind(summary.status.as_str())
            .bind(serde_json::to_string(summary)?)
            .bind(proposal.map(serde_json::to_string).transpose()?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// Ends the runs whose process has gone.
    pub(crate) async fn mark_interrupted(&self) -> Result<()> {
        let running: Vec<String> =
            sqlx::query_scalar("SELECT summary FROM runs WHERE status = 'running'").fetch_all(&self.pool).await?;
        for summary in running {
            let summary: RunSummary = serde_json::from_str(&summary)?;
            if !Log::has_writer(&self.run_log(&summary.run_id)) {
                let failure = Failure {
                    found: "Mynah ended before this run did".into(),
                    advice: "Look at the site to see what was done before you run it again.".into(),
                    ..Failure::default()
                };
                self.end_run(&RunSummary { status: RunStatus::Interrupted, failure: Some(failure), ..summary }, None)
                    .await?;
            }
        }
        Ok(())
    }

    pub async fn run(&self, id: &str) -> Result<Run> {
        self.mark_interrupted().await?;
        let query = sqlx::query_as("SELECT summary, followed, proposal FROM runs WHERE id = $1");
        let row: Option<(String, String, Option<String>)> = query.bind(id).fetch_optional(&self.pool).await?;
        let (summary, followed, proposal) = row.ok_or_else(|| Error::NoRun(id.into()))?;
        Ok(Run {
            summary: serde_json::from_str(&summary)?,
            followed: serde_json::from_str(&followed)?,
            proposal: proposal.as_deref().map(serde_json::from_str).transpose()?,
            events: Log::read(&self.run_log(id))?,
        })
    }

    /// `None` if no run has that id.
    pub async fn run_summary(&self, id: &str) -> Result<Option<RunSummary>> {
        let summary: Option<String> =
            sqlx::query_scalar("SELECT summary FROM runs WHERE id = $1").bind(id).fetch_optional(&self.pool).await?;
        Ok(summary.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// What a run's loops collected. Without loops, what it captured is its one row.
    pub async fn rows_of(&self, id: &str) -> Result<Vec<Vars>> {
        let run = self.run_summary(id).await?.ok_or_else(|| Error::NoRun(id.into()))?;
        let rows = Log::read(&self.home.join(run_folder(id)).join(ROWS_FILE))?;
        Ok(if rows.is_empty() && !run.captured.is_empty() { vec![run.captured] } else { rows })
    }

    /// The ids of those among a plan's `latest` runs that have a proposal, the newest first.
    pub async fn runs_with_proposals(&self, plan: &str, latest: u32) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM (SELECT id, proposal, started_at FROM runs WHERE plan = $1 ORDER BY started_at DESC LIMIT $2) AS latest
             WHERE proposal IS NOT NULL ORDER BY started_at DESC",
        );
        Ok(query.bind(plan).bind(i64::from(latest)).fetch_all(&self.pool).await?)
    }

    /// Other runs that propose the very same lose theirs too.
    pub async fn reject_proposal(&self, id: &str) -> Result<()> {
        let plan = self.run(id).await?.summary.plan;
        let query = sqlx::query(
            "UPDATE runs SET proposal = NULL WHERE plan = $1 AND proposal = (SELECT proposal FROM runs WHERE id = $2)",
        );
        query.bind(plan).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn delete_run(&self, id: &str) -> Result<()> {
        if self.run(id).await?.summary.status == RunStatus::Running {
            return Err(Error::InUse);
        }
        files::remove_folder(&self.home.join(run_folder(id)))?;
        sqlx::query("DELETE FROM runs WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// The newest first.
    pub async fn runs(&self, plan: Option<&str>, limit: u32) -> Result<Vec<RunSummary>> {
        self.mark_interrupted().await?;
        let query = match plan {
            Some(plan) => {
                sqlx::query_scalar("SELECT summary FROM runs WHERE plan = $1 ORDER BY started_at DESC LIMIT $2")
                    .bind(plan)
            }
            None => sqlx::query_scalar("SELECT summary FROM runs ORDER BY started_at DESC LIMIT $1"),
        };
        let rows: Vec<String> = query.bind(i64::from(limit)).fetch_all(&self.pool).await?;
        rows.iter().map(|summary| Ok(serde_json::from_str(summary)?)).collect()
    }
}
