//! Plans, with every revision.

use mynah_model::{Plan, PlanSummary, Revision, StoredPlan};

use crate::{Error, Result, Store, now, runs::status_from};

/// What a save may take the place of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overwrite {
    Nothing,
    /// Only this revision, so that no edit is lost unseen.
    Revision(u32),
    Anything,
}

impl Store {
    /// Saves a new revision, and gives its number. `note` says where it came from.
    pub async fn save_plan(&self, plan: &Plan, overwrite: Overwrite, note: &str) -> Result<u32> {
        let mut transaction = self.pool.begin().await?;
        // Writing first takes the lock, so the revision that comes back is ours alone.
        let revision: i64 = sqlx::query_scalar(
            "INSERT INTO plans (name, revision, goal, steps, updated_at) VALUES ($1, 1, $2, $3, $4)
             ON CONFLICT (name) DO UPDATE SET revision = plans.revision + 1, goal = $2, steps = $3, updated_at = $4
             RETURNING revision",
        )
        .bind(&plan.name)
        .bind(&plan.goal)
        .bind(plan.steps.len() as i64)
        .bind(now())
        .fetch_one(&mut *transaction)
        .await?;
        match overwrite {
            Overwrite::Nothing if revision > 1 => return Err(Error::NameTaken(plan.name.clone())),
            Overwrite::Revision(base) if revision != i64::from(base) + 1 => {
                return Err(Error::Changed(plan.name.clone()));
            }
            _ => {}
        }
        sqlx::query("INSERT INTO revisions (plan, revision, body, note, saved_at) VALUES ($1, $2, $3, $4, $5)")
            .bind(&plan.name)
            .bind(revision)
            .bind(serde_json::to_string(plan)?)
            .bind(note)
            .bind(now())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(revision as u32)
    }

    pub async fn plan(&self, name: &str) -> Result<StoredPlan> {
        let newest =
            sqlx::query_as("SELECT revision, body FROM revisions WHERE plan = $1 ORDER BY revision DESC LIMIT 1");
        let row: Option<(i64, String)> = newest.bind(name).fetch_optional(&self.pool).await?;
        let (revision, body) = row.ok_or_else(|| Error::NoPlan(name.into()))?;
        Ok(StoredPlan { plan: serde_json::from_str(&body)?, revision: revision as u32 })
    }

    /// The plan, unless it has got another revision than the one that a person has `seen`.
    pub async fn plan_as_seen(&self, name: &str, seen: Option<u32>) -> Result<Plan> {
        let stored = self.plan(name).await?;
        if seen.is_none_or(|seen| seen == stored.revision) { Ok(stored.plan) } else { Err(Error::Changed(name.into())) }
    }

    /// The newest first.
    pub async fn revisions(&self, name: &str) -> Result<Vec<Revision>> {
        let query =
            sqlx::query_as("SELECT revision, note, saved_at FROM revisions WHERE plan = $1 ORDER BY revision DESC");
        let rows: Vec<(i64, String, i64)> = query.bind(name).fetch_all(&self.pool).await?;
        if rows.is_empty() {
            return Err(Error::NoPlan(name.into()));
        }
        Ok(rows
            .into_iter()
            .map(|(revision, note, saved_at)| Revision { revision: revision as u32, note, saved_at })
            .collect())
    }

    pub async fn revision(&self, name: &str, revision: u32) -> Result<Plan> {
        let query = sqlx::query_scalar("SELECT body FROM revisions WHERE plan = $1 AND revision = $2");
        let body: Option<String> = query.bind(name).bind(i64::from(revision)).fetch_optional(&self.pool).await?;
        Ok(serde_json::from_str(&body.ok_or_else(|| Error::NoRevision(name.into(), revision))?)?)
    }

    /// Deletes a plan with its runs, and with the recordings that no other plan was learned from.
    pub async fn delete_with_history(&self, name: &str) -> Result<()> {
        let recordings = self.recordings_of(name).await?;
        for run in self.runs(Some(name), u32::MAX).await? {
            self.delete_run(&run.run_id).await?;
        }
        for batch in self.batches(Some(name), u32::MAX).await? {
            self.delete_batch(&batch.id).await?;
        }
        self.delete_plan(name).await?;
        for id in recordings {
            if self.plans_of_recording(&id).await?.is_empty() && self.recording(&id).await.is_ok() {
                self.delete_recording(&id).await?;
            }
        }
        Ok(())
    }

    /// The last changed first.
    pub async fn plans(&self) -> Result<Vec<PlanSummary>> {
        self.mark_interrupted().await?;
        let rows: Vec<(String, String, i64, i64, Option<String>)> = sqlx::query_as(
            "SELECT name, goal, steps, updated_at,
                    (SELECT status FROM runs WHERE runs.plan = plans.name ORDER BY started_at DESC LIMIT 1)
             FROM plans ORDER BY updated_at DESC, name",
        )
        .fetch_all(&self.pool)
        .await?;
        let summaries = rows.into_iter().map(|(name, goal, steps, updated_at, status)| PlanSummary {
            name,
            goal,
            example: None,
            steps: steps as usize,
            updated_at,
            last_run: status.as_deref().and_then(status_from),
        });
        Ok(summaries.collect())
    }

    /// Its revisions, its schedules and its memory go with it. Its runs and recordings stay.
    pub async fn delete_plan(&self, name: &str) -> Result<()> {
        for (schedule, _) in self.schedules().await?.iter().filter(|(schedule, _)| schedule.plan == name) {
            self.delete_schedule(&schedule.id).await?;
        }
        self.forget(name, None).await?;
        let deleted = sqlx::query("DELETE FROM plans WHERE name = $1").bind(name).execute(&self.pool).await?;
        if deleted.rows_affected() == 0 { Err(Error::NoPlan(name.into())) } else { Ok(()) }
    }
}
