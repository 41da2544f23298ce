//! What each plan has done, by the keys that the plan gives. Nothing here expires.

use mynah_model::Remembered;

use crate::{Result, Store, now};

type Row = (String, i64, String, i64);

fn entry_of((key, is_done, run_id, at): Row) -> Remembered {
    Remembered { key, is_done: is_done != 0, run_id, at }
}

impl Store {
    /// Those in doubt first, and then the newest.
    pub async fn memory(&self, plan: &str) -> Result<Vec<Remembered>> {
        let query =
            sqlx::query_as("SELECT key, is_done, run, at FROM memory WHERE plan = $1 ORDER BY is_done, at DESC, key");
        Ok(query.bind(plan).fetch_all(&self.pool).await?.into_iter().map(entry_of).collect())
    }

    pub async fn recall(&self, plan: &str, key: &str) -> Result<Option<Remembered>> {
        let query = sqlx::query_as("SELECT key, is_done, run, at FROM memory WHERE plan = $1 AND key = $2");
        Ok(query.bind(plan).bind(key).fetch_optional(&self.pool).await?.map(entry_of))
    }

    /// Stores, so that it outlasts a power cut, that a run is about to do this. False if another run has the key.
    pub async fn claim_key(&self, plan: &str, key: &str, run: &str) -> Result<bool> {
        self.make_writes_last().await?;
        let claim = sqlx::query(
            "INSERT INTO memory (plan, key, is_done, run, at) VALUES ($1, $2, 0, $3, $4) ON CONFLICT (plan, key) DO UPDATE SET at = $4 WHERE memory.run = $3",
        );
        Ok(claim.bind(plan).bind(key).bind(run).bind(now()).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// An entry that is there keeps its run.
    pub async fn remember(&self, plan: &str, key: &str, run: &str) -> Result<()> {
        let save = sqlx::query(
            "INSERT INTO memory (plan, key, is_done, run, at) VALUES ($1, $2, 1, $3, $4) ON CONFLICT (plan, key) DO UPDATE SET is_done = 1",
        );
        save.bind(plan).bind(key).bind(run).bind(now()).execute(&self.pool).await?;
        Ok(())
    }

    /// Takes back what a run has claimed, and has not sent.
    pub async fn release_key(&self, plan: &str, key: &str, run: &str) -> Result<()> {
        let release = sqlx::query("DELETE FROM memory WHERE plan = $1 AND key = $2 AND run = $3 AND is_done = 0");
        release.bind(plan).bind(key).bind(run).execute(&self.pool).await?;
        Ok(())
    }

    /// One entry, or with no key all of them. Gives how many there were.
    pub async fn forget(&self, plan: &str, key: Option<&str>) -> Result<u64> {
        let forget = sqlx::query("DELETE FROM memory WHERE plan = $1 AND ($2 = 1 OR key = $3)");
        Ok(forget
            .bind(plan)
            .bind(i64::from(key.is_none()))
            .bind(key.unwrap_or_default())
            .execute(&self.pool)
            .await?
            .rows_affected())
    }
}
