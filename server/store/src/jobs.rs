//! The runs that batches and schedules ask for. Each is claimed once, by one process.

use mynah_model::{Job, JobState, RunSummary, Sent};

use crate::{Error, Result, Store, new_id, with_retries};

type Row = (String, i64, String, String, String, String, String, String, String, String);

pub const CUT_OFF: &str = "Mynah ended while this was running. Look at the site to see whether it was done.";

const CUT_OFF_UNSENT: &str = "Mynah ended while this was running. Nothing was sent.";

fn job_of((id, place, plan, vars, state, error, cells, sent, lines, earlier): Row) -> Result<Job> {
    Ok(Job {
        id,
        place,
        plan,
        vars: serde_json::from_str(&vars)?,
        state: serde_json::from_value(state.into())?,
        error,
        cells,
        sent: serde_json::from_value(sent.into()).ok(),
        lines: serde_json::from_str(&lines)?,
        earlier,
    })
}

impl Store {
    pub(crate) async fn insert_job(connection: &mut sqlx::AnyConnection, owner: &str, job: &Job) -> Result<()> {
        let insert = sqlx::query(
            "INSERT INTO jobs (id, owner, place, plan, vars, state, error, cells, sent, lines, earlier)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        );
        let insert =
            insert.bind(&job.id).bind(owner).bind(job.place).bind(&job.plan).bind(serde_json::to_string(&job.vars)?);
        let insert = insert.bind(job.state.as_str()).bind(&job.error).bind(&job.cells);
        let insert = insert.bind(job.sent.map_or("", Sent::as_str)).bind(serde_json::to_string(&job.lines)?);
        insert.bind(&job.earlier).execute(connection).await?;
        Ok(())
    }

    /// From now on, a power cut takes back nothing that was written.
    pub(crate) async fn make_writes_last(&self) -> Result<()> {
        if !self.is_on_postgres() {
            sqlx::query("PRAGMA synchronous = FULL").execute(&self.pool).await?;
        }
        Ok(())
    }

    /// Those after the place `after`, in order.
    pub async fn jobs(&self, owner: &str, after: i64, limit: u32) -> Result<Vec<Job>> {
        let query = sqlx::query_as(
            "SELECT id, place, plan, vars, state, error, cells, sent, lines, earlier FROM jobs WHERE owner = $1 AND place > $2 ORDER BY place LIMIT $3",
        );
        query
            .bind(owner)
            .bind(after)
            .bind(i64::from(limit))
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(job_of)
            .collect()
    }

    /// The newest first. With `only_failed`, none that passed or is still open.
    pub async fn latest_jobs(&self, owner: &str, only_failed: bool, limit: u32) -> Result<Vec<Job>> {
        let query = sqlx::query_as(
            "SELECT id, place, plan, vars, state, error, cells, sent, lines, earlier FROM jobs WHERE owner = $1 AND (state <> 'waiting' OR error <> '')
             AND ($2 = 0 OR error <> '' AND state <> 'skipped') ORDER BY place DESC LIMIT $3",
        );
        query
            .bind(owner)
            .bind(i64::from(only_failed))
            .bind(i64::from(limit))
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(job_of)
            .collect()
    }

    pub async fn count_jobs(&self, owner: &str) -> Result<Vec<(JobState, usize)>> {
        let query = sqlx::query_as("SELECT state, COUNT(*) FROM jobs WHERE owner = $1 GROUP BY state");
        let counts: Vec<(String, i64)> = query.bind(owner).fetch_all(&self.pool).await?;
        counts.into_iter().map(|(state, count)| Ok((serde_json::from_value(state.into())?, count as usize))).collect()
    }

    /// Makes the first job that waits a queued one. `Err` holds why that job could not be started before.
    pub async fn queue_next(&self, owner: &str) -> Result<std::result::Result<(), String>> {
        let query =
            sqlx::query_as("SELECT id, error FROM jobs WHERE owner = $1 AND state = 'waiting' ORDER BY place LIMIT 1");
        match query.bind(owner).fetch_optional(&self.pool).await? {
            Some::<(String, String)>((_, error)) if !error.is_empty() => return Ok(Err(error)),
            Some((id, _)) => {
                _ = sqlx::query("UPDATE jobs SET state = 'queued' WHERE id = $1 AND state = 'waiting'")
                    .bind(id)
                    .execute(&self.pool)
                    .await?
            }
            None => {}
        }
        Ok(Ok(()))
    }

    pub async fn unqueue(&self, owner: &str) -> Result<()> {
        let update = sqlx::query(
            "UPDATE jobs SET state = 'waiting', error = '' WHERE owner = $1 AND (state = 'queued' OR state = 'waiting' AND error <> '')",
        );
        update.bind(owner).execute(&self.pool).await?;
        Ok(())
    }

    /// The owner's first queued job, which is this process's from now on.
    pub async fn claim(&self, owner: &str) -> Result<Option<Job>> {
        loop {
            let first =
                sqlx::query_scalar("SELECT id FROM jobs WHERE owner = $1 AND state = 'queued' ORDER BY place LIMIT 1");
            let Some::<String>(id) = first.bind(owner).fetch_optional(&self.pool).await? else { return Ok(None) };
            // A claim that a power cut took back would be run again.
            self.make_writes_last().await?;
            // The mark lets a try that is repeated know its own claim, and no other.
            let mark = format!("{}/{}", self.presence().await?, new_id());
            let claim = || async {
                let claim = sqlx::query_as(
                    "UPDATE jobs SET state = 'running', process = $2, sent = 'no' WHERE id = $1 AND (state = 'queued' OR state = 'running' AND process = $2)
                     RETURNING id, place, plan, vars, state, error, cells, sent, lines, earlier",
                );
                Ok(claim.bind(&id).bind(&mark).fetch_optional(&self.pool).await?)
            };
            if let Some(row) = with_retries(claim).await? {
                return job_of(row).map(Some);
            }
        }
    }

    /// Stores, so that it outlasts a power cut, that a run is about to send a change. It is refused for a run or a job that
    /// has been given up as cut off, since that may be run again.
    pub async fn about_to_send(&self, run: &RunSummary) -> Result<()> {
        let summary = serde_json::to_string(&RunSummary { sent: Some(Sent::Maybe), ..run.clone() })?;
        self.make_writes_last().await?;
        with_retries(|| async {
            let mut transaction = self.pool.begin().await?;
            let of_job = sqlx::query_scalar("UPDATE jobs SET sent = 'maybe' WHERE id = $1 RETURNING state");
            let job: Option<String> = of_job.bind(&run.run_id).fetch_optional(&mut *transaction).await?;
            let of_run = sqlx::query("UPDATE runs SET summary = $2 WHERE id = $1 AND status = 'running'");
            let is_running =
                of_run.bind(&run.run_id).bind(&summary).execute(&mut *transaction).await?.rows_affected() == 1;
            if !is_running || job.is_some_and(|state| state != "running") {
                return Err(Error::GivenUp);
            }
            Ok(transaction.commit().await?)
        })
        .await
    }

    /// What a job's run knows at its end, which is never less than the journal said.
    pub async fn note_sent(&self, id: &str) -> Result<()> {
        sqlx::query("UPDATE jobs SET sent = 'yes' WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// Puts the rows that were cut off before they sent anything back in line. Each gets a new id, for its new run.
    pub(crate) async fn requeue_unsent(&self, owner: &str) -> Result<()> {
        let unsent = sqlx::query_scalar(
            "SELECT id FROM jobs WHERE owner = $1 AND state IN ('interrupted', 'aborted') AND sent = 'no' AND cells <> ''",
        );
        let ids: Vec<String> = unsent.bind(owner).fetch_all(&self.pool).await?;
        for id in ids {
            let requeue = sqlx::query(
                "UPDATE jobs SET id = $2, state = 'waiting', error = '' WHERE id = $1 AND state IN ('interrupted', 'aborted') AND sent = 'no'",
            );
            requeue.bind(id).bind(new_id()).execute(&self.pool).await?;
        }
        Ok(())
    }

    /// Puts a row whose run has stored nothing back in line, with a new id for its new run. With an `error`, its batch pauses there.
    pub async fn put_back(&self, id: &str, error: &str) -> Result<()> {
        let requeue = sqlx::query(
            "UPDATE jobs SET id = $2, state = 'waiting', error = $3, sent = 'no' WHERE id = $1 AND state IN ('running', 'stopped')",
        );
        requeue.bind(id).bind(new_id()).bind(error).execute(&self.pool).await?;
        Ok(())
    }

    /// Puts each row that stopped with nothing sent back in line.
    pub async fn put_back_unsent(&self, owner: &str) -> Result<()> {
        let unsent = "SELECT id FROM jobs WHERE owner = $1 AND state = 'stopped' AND sent = 'no'";
        for id in sqlx::query_scalar::<_, String>(unsent).bind(owner).fetch_all(&self.pool).await? {
            self.put_back(&id, "").await?;
        }
        Ok(())
    }

    /// Has a batch pause before its next row.
    pub async fn hold_rows(&self, owner: &str, why: &str) -> Result<()> {
        let hold = sqlx::query("UPDATE jobs SET state = 'waiting', error = $2 WHERE id IN
                 (SELECT id FROM jobs WHERE owner = $1 AND state = 'waiting' ORDER BY place LIMIT 1) OR owner = $1 AND state = 'queued'");
        hold.bind(owner).bind(why).execute(&self.pool).await?;
        Ok(())
    }

    /// A job ends once. But one whose process was only taken for dead gets its true end. Only the process that
    /// has a job can give it back.
    pub async fn end_job(&self, id: &str, state: JobState, error: &str) -> Result<()> {
        let holder = if state.is_open() { format!("{}/%", self.presence().await?) } else { "%".into() };
        let update = sqlx::query(
            "UPDATE jobs SET state = $2, error = $3 WHERE id = $1 AND state IN ('running', 'interrupted') AND process LIKE $4",
        );
        update.bind(id).bind(state.as_str()).bind(error.replace('\0', "")).bind(holder).execute(&self.pool).await?;
        Ok(())
    }

    /// Ends the jobs whose process has gone, as their runs ended. None is started again.
    pub async fn settle_jobs(&self) -> Result<()> {
        let running: Vec<(String, String)> =
            sqlx::query_as("SELECT id, process FROM jobs WHERE state = 'running'").fetch_all(&self.pool).await?;
        for (id, process) in running {
            if self.is_alive(process.split('/').next().unwrap_or_default()).await? {
                continue;
            }
            match self
                .run_summary(&id)
                .await?
                .filter(|run| JobState::from(run.status) != JobState::Running && run.duration_ms > 0)
            {
                Some(run) => {
                    self.end_job(
                        &id,
                        run.status.into(),
                        &run.failure.map(|failure| failure.to_string()).unwrap_or_default(),
                    )
                    .await?
                }
                None => {
                    // One statement, so that the journal cannot come between the reading and the ending.
                    let end = sqlx::query(
                        "UPDATE jobs SET state = 'interrupted', error = CASE sent WHEN 'no' THEN $2 ELSE $3 END WHERE id = $1 AND state = 'running'",
                    );
                    end.bind(&id).bind(CUT_OFF_UNSENT).bind(CUT_OFF).execute(&self.pool).await?;
                }
            }
        }
        Ok(())
    }
}
