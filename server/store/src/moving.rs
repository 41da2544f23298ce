//! Copying a data folder's SQLite database to Postgres.

use futures::TryStreamExt;
use sqlx::{AssertSqlSafe, Row};

use crate::{Error, Result, Store, artifacts::Shared, database};

/// Each table with its columns of text and of numbers. Which process had a row is left behind.
const TABLES: [(&str, &[&str], &[&str]); 9] = [
    ("plans", &["name", "goal"], &["revision", "steps", "updated_at"]),
    ("revisions", &["plan", "body", "note"], &["revision", "saved_at"]),
    ("recordings", &["id", "name", "said"], &["started_at"]),
    ("runs", &["id", "plan", "status", "summary", "followed", "proposal"], &["started_at"]),
    ("batches", &["id", "plan", "file", "fingerprint", "profile"], &["started_at"]),
    ("schedules", &["id", "plan", "body"], &["next_at"]),
    (
        "jobs",
        &["id", "owner", "plan", "vars", "state", "error", "cells", "sent", "lines", "earlier"],
        &["place", "reported"],
    ),
    ("memory", &["plan", "key", "run"], &["is_done", "at"]),
    ("recipe_runs", &["id", "recipe", "body"], &[]),
];
const IN_USE: &str = "SELECT (SELECT COUNT(*) FROM revisions WHERE note <> 'Example') + (SELECT COUNT(*) FROM runs)
    + (SELECT COUNT(*) FROM recordings) + (SELECT COUNT(*) FROM jobs) + (SELECT COUNT(*) FROM schedules) + (SELECT COUNT(*) FROM recipe_runs)";

impl Store {
    /// Copies all rows or none, and gives how many each table had. The SQLite file stays as it is.
    pub async fn take_in_sqlite(&self) -> Result<Vec<(&'static str, u64)>> {
        if self.postgres.is_none() {
            return Err(Error::Move("DATABASE_URL is not set. Set it to the Postgres database"));
        } else if !self.home.join(database::FILE).exists() {
            return Err(Error::Move("this data folder has no SQLite database. Set MYNAH_HOME to the one that has"));
        }
        let used: i64 = sqlx::query_scalar(IN_USE).fetch_one(&self.pool).await?;
        if used > 0 {
            return Err(Error::Move("the Postgres database has Mynah's data already. Use an empty one"));
        }
        let source = Self::open(&self.home).await?;
        source.mark_interrupted().await?;
        source.settle_jobs().await?;
        let running: i64 =
            sqlx::query_scalar("SELECT COUNT(*) FROM runs WHERE status = 'running'").fetch_one(&source.pool).await?;
        if running > 0 || source.has_other_processes() {
            return Err(Error::Move("another Mynah is at work in this data folder. Stop it first"));
        }
        for folder in ["recordings", "runs", "batches"] {
            self.share(folder, &mut Shared::new()).await?;
        }
        let (mut transaction, mut counts) = (self.pool.begin().await?, Vec::new());
        sqlx::query("DELETE FROM plans").execute(&mut *transaction).await?;
        for (table, texts, numbers) in TABLES {
            let columns = [texts, numbers].concat();
            let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
            let insert = format!("INSERT INTO {table} ({}) VALUES ({})", columns.join(", "), places.join(", "));
            let mut rows =
                sqlx::query(AssertSqlSafe(format!("SELECT {} FROM {table}", columns.join(", ")))).fetch(&source.pool);
            let mut count = 0;
            while let Some(row) = rows.try_next().await? {
                let mut query = sqlx::query(AssertSqlSafe(insert.as_str()));
                for column in texts {
                    query = query.bind(row.try_get::<Option<String>, _>(column)?.map(|text| text.replace('\0', "")));
                }
                for column in numbers {
                    query = query.bind(row.try_get::<Option<i64>, _>(column)?);
                }
                count += query.execute(&mut *transaction).await?.rows_affected();
            }
            counts.push((table, count));
        }
        transaction.commit().await?;
        crate::files::make_private_file(&self.home.join(database::MOVED)).map(|()| counts)
    }
}
