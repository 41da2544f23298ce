//! Giving a plan another name, wherever the database has it.

use serde_json::Value;

use crate::{Error, Result, Store};

/// Each is a table, its key, and a column of JSON with the field that names the plan.
const NAMED_IN_JSON: [(&str, &str, &str, &str); 5] = [
    ("revisions", "CAST(revision AS TEXT)", "body", "name"),
    ("runs", "id", "summary", "plan"),
    ("runs", "id", "followed", "name"),
    ("runs", "id", "proposal", "name"),
    ("schedules", "id", "body", "plan"),
];

impl Store {
    pub async fn rename_plan(&self, name: &str, to: &str) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let copy = "INSERT INTO plans (name, revision, goal, steps, updated_at)
            SELECT $2, revision, goal, steps, updated_at FROM plans WHERE name = $1 ON CONFLICT (name) DO NOTHING";
        if sqlx::query(copy).bind(name).bind(to).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(Error::NameTaken(to.into()));
        }
        for (table, key, column, field) in NAMED_IN_JSON {
            let read = format!("SELECT {key}, {column} FROM {table} WHERE plan = $1 AND {column} IS NOT NULL");
            let rows: Vec<(String, String)> =
                sqlx::query_as(sqlx::AssertSqlSafe(read)).bind(name).fetch_all(&mut *transaction).await?;
            for (id, body) in rows {
                let mut json: Value = serde_json::from_str(&body)?;
                json[field] = to.into();
                let write = format!("UPDATE {table} SET {column} = $3 WHERE plan = $1 AND {key} = $2");
                sqlx::query(sqlx::AssertSqlSafe(write))
                    .bind(name)
                    .bind(id)
                    .bind(json.to_string())
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        for table in ["revisions", "runs", "schedules", "batches", "jobs", "memory"] {
            let write = format!("UPDATE {table} SET plan = $2 WHERE plan = $1");
            sqlx::query(sqlx::AssertSqlSafe(write)).bind(name).bind(to).execute(&mut *transaction).await?;
        }
        sqlx::query("DELETE FROM plans WHERE name = $1").bind(name).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// The plans of which some revision was learned from this recording.
    pub async fn plans_of_recording(&self, id: &str) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT DISTINCT plan FROM revisions WHERE body LIKE $1");
        Ok(query.bind(format!("%{id}%")).fetch_all(&self.pool).await?)
    }
}
