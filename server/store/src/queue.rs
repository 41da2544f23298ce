//! The queue. A ticket says only that its owner has a job to claim, so one that is delivered twice does no harm.

use std::time::Duration;

use apalis::prelude::*;
use apalis_sqlite::{Config, SqliteStorage};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous};

use crate::{Error, Result, Store, files};

/// The line that every worker serves.
pub const SHARED_LINE: &str = "runs";
const POLL: Duration = Duration::from_millis(300);
const HEARTBEAT: Duration = Duration::from_secs(5);

fn failed(error: impl ToString) -> Error {
    Error::Queue(error.to_string())
}

impl Store {
    /// It has a file of its own, since its migrations keep their record in the same table as ours would.
    async fn queue_pool(&self) -> Result<&SqlitePool> {
        let open = async || -> Result<SqlitePool> {
            let _lock = files::lock(self.home.join("open.lock")).await?;
            let options = SqliteConnectOptions::new().filename(self.home.join("queue.db")).create_if_missing(true);
            let options = options
                .journal_mode(SqliteJournalMode::Wal)
                .synchronous(SqliteSynchronous::Normal)
                .busy_timeout(Duration::from_secs(30));
            let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
            SqliteStorage::migrations().run(&pool).await?;
            Ok(pool)
        };
        self.queue.get_or_try_init(open).await
    }

    async fn line(&self, name: &str) -> Result<SqliteStorage<String>> {
        // One at a time, so that a busy worker holds back no ticket from an idle one.
        let config = Config::default().queue(name).batch_size(1).heartbeat_interval(HEARTBEAT);
        Ok(SqliteStorage::new(self.queue_pool().await?).with_config(config))
    }

    pub async fn push_ticket(&self, line: &str, owner: &str) -> Result<()> {
        self.line(line).await?.push(owner.to_owned()).await.map_err(failed)
    }

    /// Hands each ticket's owner to `handle`, up to `slots` at once. After `until` it lets those end, and returns.
    pub async fn serve_tickets<F: Future<Output = ()> + Send + 'static>(
        &self,
        (line, slots): (&str, usize),
        handle: impl Fn(String) -> F + Clone + Send + Sync + 'static,
        until: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let storage = self.line(line).await?;
        sqlx::query("DELETE FROM Jobs WHERE status = 'Done'").execute(storage.pool()).await?;
        let task = move |owner: String| {
            let handling = handle(owner);
            async {
                handling.await;
                Ok::<(), std::io::Error>(())
            }
        };
        let worker = WorkerBuilder::new(crate::new_id())
            .backend(storage.poll_with_interval(POLL))
            .concurrency(slots)
            .build(task);
        let signal = async {
            until.await;
            Ok::<(), WorkerError>(())
        };
        worker.run_until(signal).await.map_err(failed)
    }
}
