//! Runs: a row with the result, and a log of the events.

use std::path::PathBuf;

use mynah_model::{Failure, Plan, ROWS_FILE, Run, RunEvent, RunStatus, RunSummary, Sent, Vars};

use crate::{
    Error, Result, Store,
    files::{self, Log},
    with_retries,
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
        let process = if self.is_on_postgres() { self.presence().await? } else { "" };
        with_retries(|| async {
            let insert = sqlx::query(
                "INSERT INTO runs (id, plan, status, started_at, summary, followed, process) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
            );
            let insert = insert.bind(&summary.run_id).bind(&summary.plan).bind(summary.status.as_str()).bind(summary.started_at);
            Ok(insert.bind(serde_json::to_string(summary)?).bind(serde_json::to_string(followed)?).bind(process).execute(&self.pool).await?)
        })
        .await?;
        Ok(RunLog(log))
    }

    /// A run ends once. But one whose process was only taken for dead gets its true end.
    pub async fn end_run(&self, summary: &RunSummary, proposal: Option<&Plan>) -> Result<()> {
        with_retries(|| async {
            let update = sqlx::query("UPDATE runs SET status = $2, summary = $3, proposal = $4 WHERE id = $1 AND status IN ('running', 'interrupted')");
            let update = update.bind(&summary.run_id).bind(summary.status.as_str()).bind(serde_json::to_string(summary)?);
            Ok(update.bind(proposal.map(serde_json::to_string).transpose()?).execute(&self.pool).await.map(drop)?)
        })
        .await
    }

    /// Ends the runs whose process has gone.
    pub(crate) async fn mark_interrupted(&self) -> Result<()> {
        let running: Vec<(String, String)> =
            sqlx::query_as("SELECT summary, COALESCE(process, '') FROM runs WHERE status = 'running'")
                .fetch_all(&self.pool)
                .await?;
        for (stored, process) in running {
            let summary: RunSummary = serde_json::from_str(&stored)?;
            let is_going = if process.is_empty() {
                Log::has_writer(&self.run_log(&summary.run_id))
            } else {
                self.is_alive(&process).await?
            };
            if !is_going {
                let sent = summary.sent.unwrap_or(Sent::Maybe);
                let advice = if sent == Sent::No { "Run it again." } else { "Look at the site to see what was done." };
                let failure = Failure {
                    found: "Mynah ended before this run did".into(),
                    sent: Some(sent),
                    advice: advice.into(),
                    ..Failure::default()
                };
                let ended = RunSummary { status: RunStatus::Interrupted, failure: Some(failure), ..summary };
                // On a full disk, what is stored can still be read.
                // A run that has said "about to send" since was not gone after all.
                let end = sqlx::query(
                    "UPDATE runs SET status = 'interrupted', summary = $2 WHERE id = $1 AND summary = $3 AND status = 'running'",
                );
                let end = end.bind(&ended.run_id).bind(serde_json::to_string(&ended)?).bind(&stored);
                end.execute(&self.pool)
                    .await
                    .map(drop)
                    .unwrap_or_else(|error| tracing::warn!(%error, "a run could not be marked"));
            }
        }
        Ok(())
    }

    pub async fn run(&self, id: &str) -> Result<Run> {
        self.mark_interrupted().await?;
        let query = sqlx::query_as("SELECT summary, followed, proposal FROM runs WHERE id = $1");
        let row: Option<(String, String, Option<String>)> = query.bind(id).fetch_optional(&self.pool).await?;
        let (summary, followed, proposal) = row.ok_or_else(|| Error::NoRun(id.into()))?;
        self.fetch_folder(&run_folder(id), ".jsonl").await?;
        Ok(Run {
            summary: serde_json::from_str(&summary)?,
            followed: serde_json::from_str(&followed)?,
            proposal: proposal.as_deref().map(serde_json::from_str).transpose()?,
            events: Log::read(&self.run_log(id))?,
        })
    }

    pub async fn status_of(&self, id: &str) -> Result<RunStatus> {
        self.mark_interrupted().await?;
        Ok(self.run_summary(id).await?.ok_or_else(|| Error::NoRun(id.into()))?.status)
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
        self.fetch_folder(&run_folder(id), ROWS_FILE).await?;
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
        if self.status_of(id).await? == RunStatus::Running {
            return Err(Error::InUse);
        }
        self.unshare(&run_folder(id)).await?;
        files::remove_folder(&self.home.join(run_folder(id)))?;
        sqlx::query("DELETE FROM runs WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// The runs that began before `time`, and the oldest of those whose files take more than `bytes` with the newer
    /// ones', each with its bytes. A batch that has rows left still needs its runs.
    pub async fn prunable(&self, time: i64, bytes: u64) -> Result<Vec<(String, u64)>> {
        self.mark_interrupted().await?;
        let ended = sqlx::query_as(
            "SELECT id, started_at FROM runs WHERE status <> 'running' AND id NOT IN (SELECT id FROM jobs WHERE owner IN
                (SELECT owner FROM jobs JOIN batches ON owner = batches.id WHERE state IN ('waiting', 'queued', 'running')))
             ORDER BY started_at DESC",
        );
        let ended: Vec<(String, i64)> = ended.fetch_all(&self.pool).await?;
        let (mut total, mut old) = (0, Vec::new());
        for (id, started_at) in ended {
            let size = self.size_of(&run_folder(&id)).await?;
            total += size;
            old.extend((started_at < time || total > bytes).then_some((id, size)));
        }
        Ok(old)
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
