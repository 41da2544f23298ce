//! Batches: a row, a job for each row of the sheet, and a copy of the sheet.

use std::{fs, path::PathBuf};

use mynah_model::{Batch, Job, JobState};

use crate::{Error, Result, Store, files};

type Row = (String, String, Option<String>, Option<String>, i64);

const LATEST: &str = "SELECT COUNT(*) || ' ' || COALESCE(MAX(id), '') FROM batches WHERE plan = $1";

/// What a new batch was made in view of.
#[derive(Default)]
pub struct Succession {
    /// What `latest_batch` gave at that time.
    pub latest: Option<String>,
    /// The jobs of earlier batches that still wait for a row which the new one has too.
    pub taken_over: Vec<String>,
}

fn sheet_key(id: &str) -> String {
    format!("batches/{id}")
}

impl Store {
    fn sheet_path(&self, id: &str) -> PathBuf {
        self.home.join(sheet_key(id))
    }

    /// `fingerprint` is the same for the same sheet.
    pub async fn add_batch(
        &self,
        batch: &Batch,
        fingerprint: &str,
        sheet: &[u8],
        jobs: &[Job],
        succession: &Succession,
    ) -> Result<()> {
        let path = self.sheet_path(&batch.id);
        fs::write(&path, sheet).map_err(files::at(&path))?;
        self.share(&sheet_key(&batch.id), &mut Default::default()).await?;
        let mut transaction = self.pool.begin().await?;
        // Any write takes SQLite's one lock.
        let lock = if self.is_on_postgres() {
            "LOCK TABLE batches IN SHARE ROW EXCLUSIVE MODE"
        } else {
            "DELETE FROM batches WHERE 0"
        };
        sqlx::query(lock).execute(&mut *transaction).await?;
        let latest: String = sqlx::query_scalar(LATEST).bind(&batch.plan).fetch_one(&mut *transaction).await?;
        let mut is_current = succession.latest.as_ref().is_none_or(|known| *known == latest);
        for id in &succession.taken_over {
            let close = "UPDATE jobs SET state = 'invalid', error = 'A later batch took this row over.' WHERE id = $1 AND (state IN ('waiting', 'queued') OR state IN ('interrupted', 'aborted') AND sent = 'no')";
            is_current &= sqlx::query(close).bind(id).execute(&mut *transaction).await?.rows_affected() == 1;
        }
        if !is_current {
            fs::remove_file(&path).ok();
            return Err(Error::Overtaken);
        }
        let insert = sqlx::query(
            "INSERT INTO batches (id, plan, file, fingerprint, profile, started_at) VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let insert = insert
            .bind(&batch.id)
            .bind(&batch.plan)
            .bind(&batch.file)
            .bind(fingerprint)
            .bind(&batch.profile)
            .bind(batch.started_at);
        insert.execute(&mut *transaction).await?;
        for job in jobs {
            Self::insert_job(&mut transaction, &batch.id, job).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Text that changes with each batch that the plan gets.
    pub async fn latest_batch(&self, plan: &str) -> Result<String> {
        Ok(sqlx::query_scalar(LATEST).bind(plan).fetch_one(&self.pool).await?)
    }

    pub async fn sheet_of(&self, batch: &Batch) -> Result<Vec<u8>> {
        self.fetch(&sheet_key(&batch.id)).await?;
        fs::read(self.sheet_path(&batch.id)).map_err(files::at(&self.sheet_path(&batch.id)))
    }

    pub async fn batch(&self, id: &str) -> Result<Batch> {
        self.settle_jobs().await?;
        let query = sqlx::query_as("SELECT plan, file, profile, process, started_at FROM batches WHERE id = $1");
        let row: Option<Row> = query.bind(id).fetch_optional(&self.pool).await?;
        let (plan, file, profile, process, started_at) = row.ok_or_else(|| Error::NoBatch(id.into()))?;
        let is_going = match process {
            Some(process) => self.is_alive(&process).await?,
            None => false,
        };
        let counts = self.count_jobs(id).await?;
        let count =
            |test: fn(JobState) -> bool| counts.iter().filter(|(state, _)| test(*state)).map(|(_, count)| count).sum();
        let (rows, passed, failed) =
            (count(|_| true), count(|state| state == JobState::Passed), count(JobState::is_failure));
        Ok(Batch {
            id: id.into(),
            plan,
            file,
            profile,
            started_at,
            is_going,
            rows,
            passed,
            failed,
            skipped: count(|state| state == JobState::Skipped),
        })
    }

    /// The newest first.
    pub async fn batches(&self, plan: Option<&str>, limit: u32) -> Result<Vec<Batch>> {
        let query =
            sqlx::query_scalar("SELECT id FROM batches WHERE $1 = '' OR plan = $1 ORDER BY started_at DESC LIMIT $2");
        let ids: Vec<String> =
            query.bind(plan.unwrap_or_default()).bind(i64::from(limit)).fetch_all(&self.pool).await?;
        let mut batches = Vec::new();
        for id in ids {
            batches.push(self.batch(&id).await?);
        }
        Ok(batches)
    }

    /// The latest batch of this plan with this sheet.
    pub async fn batch_of_sheet(&self, plan: &str, fingerprint: &str) -> Result<Option<Batch>> {
        let query = sqlx::query_scalar(
            "SELECT id FROM batches WHERE plan = $1 AND fingerprint = $2 ORDER BY started_at DESC LIMIT 1",
        );
        match query.bind(plan).bind(fingerprint).fetch_optional(&self.pool).await? {
            Some::<String>(id) => self.batch(&id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Makes this process the one that hands the batch's rows to the queue.
    pub async fn take_batch(&self, id: &str) -> Result<()> {
        let holder = sqlx::query_scalar("SELECT COALESCE(process, '') FROM batches WHERE id = $1").bind(id);
        let holder: String = holder.fetch_optional(&self.pool).await?.ok_or_else(|| Error::NoBatch(id.into()))?;
        let take = sqlx::query("UPDATE batches SET process = $3 WHERE id = $1 AND COALESCE(process, '') = $2");
        let is_held = !holder.is_empty() && self.is_alive(&holder).await?;
        if is_held
            || take.bind(id).bind(&holder).bind(self.presence().await?).execute(&self.pool).await?.rows_affected() == 0
        {
            return Err(Error::BatchGoing);
        }
        self.settle_jobs().await?;
        self.requeue_unsent(id).await?;
        self.unqueue(id).await
    }

    /// No further row of it is started.
    pub async fn release_batch(&self, id: &str) -> Result<()> {
        sqlx::query("UPDATE batches SET process = NULL WHERE id = $1").bind(id).execute(&self.pool).await?;
        self.unqueue(id).await
    }

    /// Its runs stay.
    pub async fn delete_batch(&self, id: &str) -> Result<()> {
        if self.batch(id).await?.is_going {
            return Err(Error::InUse);
        }
        sqlx::query("DELETE FROM jobs WHERE owner = $1").bind(id).execute(&self.pool).await?;
        sqlx::query("DELETE FROM batches WHERE id = $1").bind(id).execute(&self.pool).await?;
        fs::remove_file(self.sheet_path(id)).ok();
        self.unshare(&sheet_key(id)).await
    }

    /// Whether a batch or a schedule holds values for this plan.
    pub async fn has_batches_or_schedules(&self, plan: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT (SELECT COUNT(*) FROM jobs WHERE plan = $1) + (SELECT COUNT(*) FROM schedules WHERE plan = $1)",
        );
        let count: i64 = query.bind(plan).fetch_one(&self.pool).await?;
        Ok(count > 0)
    }
}
