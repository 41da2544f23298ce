//! Which of the processes that share a store are alive.
//!
//! Each holds the lock on a file of its own. On Postgres it has a heartbeat too, for those on other machines.

use std::{fs, path::PathBuf, time::Duration};

use sqlx::AnyPool;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Result, Store,
    files::{self, Log},
    new_id,
};

const FOLDER: &str = "live";
const PULSE: Duration = Duration::from_secs(2);
const SILENT_SECONDS: i64 = 15;

pub(crate) struct Presence {
    id: String,
    _lock: Log,
    _heart: Option<AbortOnDropHandle<()>>,
}

/// The time is the database's, since the machines' clocks may differ.
async fn beat(pool: &AnyPool, id: &str) -> Result<()> {
    let beat = sqlx::query(
        "INSERT INTO processes (id, seen_at) VALUES ($1, EXTRACT(EPOCH FROM now()) * 1000) ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at",
    );
    Ok(beat.bind(id).execute(pool).await.map(drop)?)
}

impl Store {
    fn presences(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.home.join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    /// This process's name in the store.
    pub async fn presence(&self) -> Result<&str> {
        let announce = async || -> Result<Presence> {
            let id = new_id();
            files::make_private_folder(&self.home.join(FOLDER))?;
            // A file that is new may not be locked yet.
            let is_old = |path: &PathBuf| {
                path.metadata()
                    .and_then(|file| file.modified())
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
            };
            self.presences()
                .filter(|path| is_old(path) && !Log::has_writer(path))
                .for_each(|path| _ = fs::remove_file(path));
            let lock = Log::create(self.home.join(FOLDER).join(&id))?;
            Ok(Presence { _lock: lock, _heart: self.start_heart(id.clone()).await?, id })
        };
        Ok(&self.presence.get_or_try_init(announce).await?.id)
    }

    async fn start_heart(&self, id: String) -> Result<Option<AbortOnDropHandle<()>>> {
        let Some(pool) = self.postgres.as_ref().map(|_| self.pool.clone()) else { return Ok(None) };
        sqlx::query("DELETE FROM processes WHERE seen_at < EXTRACT(EPOCH FROM now() - INTERVAL '1 day') * 1000")
            .execute(&pool)
            .await?;
        beat(&pool, &id).await?;
        Ok(Some(AbortOnDropHandle::new(tokio::spawn(async move {
            loop {
                tokio::time::sleep(PULSE).await;
                beat(&pool, &id).await.unwrap_or_else(|error| tracing::debug!(%error, "a heartbeat was lost"));
            }
        }))))
    }

    pub(crate) async fn is_alive(&self, process: &str) -> Result<bool> {
        let file = self.home.join(FOLDER).join(process);
        if self.postgres.is_none() || file.is_file() {
            return Ok(Log::has_writer(&file));
        }
        // Nobody can have been heard while the database was down.
        let heard = sqlx::query_scalar(
            "SELECT COUNT(*) FROM processes WHERE id = $1
             AND GREATEST(seen_at / 1000, EXTRACT(EPOCH FROM pg_postmaster_start_time())) > EXTRACT(EPOCH FROM now()) - $2",
        );
        let heard: i64 = heard.bind(process).bind(SILENT_SECONDS).fetch_one(&self.pool).await?;
        Ok(heard > 0)
    }

    /// Whether a process in this data folder has announced itself, and lives.
    pub(crate) fn has_other_processes(&self) -> bool {
        self.presences().any(|path| Log::has_writer(&path))
    }

    /// One of `slots` places, shared by the processes that use this folder. It is free again when it is dropped.
    pub fn try_slot(&self, slots: usize) -> Result<Option<fs::File>> {
        for slot in 0..slots {
            let file = files::open_to_append(&self.home.join(format!("slot-{slot}.lock")))?;
            if file.try_lock().is_ok() {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
}
