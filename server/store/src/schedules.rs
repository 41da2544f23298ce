//! Schedules, each with the time at which it is next due.

use mynah_model::{Job, Schedule};

use crate::{Error, Result, Store};

/// How much of a schedule's past is kept. Its runs stay among the runs.
const KEPT_JOBS: i64 = 100;

impl Store {
    /// With no `next_at` it is never due.
    pub async fn save_schedule(&self, schedule: &Schedule, next_at: Option<i64>) -> Result<()> {
        let save = sqlx::query(
            "INSERT INTO schedules (id, plan, body, next_at) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET plan = $2, body = $3, next_at = $4",
        );
        save.bind(&schedule.id)
            .bind(&schedule.plan)
            .bind(serde_json::to_string(schedule)?)
            .bind(next_at)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// Each with the time at which it is due.
    pub async fn schedules(&self) -> Result<Vec<(Schedule, Option<i64>)>> {
        let rows: Vec<(String, Option<i64>)> =
            sqlx::query_as("SELECT body, next_at FROM schedules ORDER BY id").fetch_all(&self.pool).await?;
        rows.into_iter().map(|(body, next_at)| Ok((serde_json::from_str(&body)?, next_at))).collect()
    }

    pub async fn schedule(&self, id: &str) -> Result<Schedule> {
        let body: Option<String> =
            sqlx::query_scalar("SELECT body FROM schedules WHERE id = $1").bind(id).fetch_optional(&self.pool).await?;
        Ok(serde_json::from_str(&body.ok_or_else(|| Error::NoSchedule(id.into()))?)?)
    }

    pub async fn delete_schedule(&self, id: &str) -> Result<()> {
        self.schedule(id).await?;
        sqlx::query("DELETE FROM schedules WHERE id = $1").bind(id).execute(&self.pool).await?;
        sqlx::query("DELETE FROM jobs WHERE owner = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// Adds the job for the time that was due, which is its place. False if another process has done that.
    pub async fn fire(&self, id: &str, job: &Job, next_at: Option<i64>) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        let advance = sqlx::query("UPDATE schedules SET next_at = $3 WHERE id = $1 AND next_at = $2");
        if advance.bind(id).bind(job.place).bind(next_at).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        Self::insert_job(&mut transaction, id, job).await?;
        let trim = sqlx::query(
            "DELETE FROM jobs WHERE owner = $1 AND state NOT IN ('queued', 'running')
             AND place < (SELECT place FROM jobs WHERE owner = $1 ORDER BY place DESC LIMIT 1 OFFSET $2)",
        );
        trim.bind(id).bind(KEPT_JOBS).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// The id and the error of each failed job that nobody has reported. The caller is to report them.
    pub async fn take_failures(&self, id: &str) -> Result<Vec<(String, String, String)>> {
        let take = sqlx::query_as(
            "UPDATE jobs SET reported = 1 WHERE owner = $1 AND reported = 0 AND state IN ('stopped', 'aborted', 'interrupted', 'invalid')
             RETURNING id, state, error",
        );
        Ok(take.bind(id).fetch_all(&self.pool).await?)
    }
}
