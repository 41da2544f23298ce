//! The queue. A ticket says only that its owner has a job to claim, so one that is delivered twice does no harm.

use std::time::Duration;

use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::{
    PgPool,
    postgres::PgPoolOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous},
};

use crate::{Error, Result, Store, files};

/// The line that every worker serves.
pub const SHARED_LINE: &str = "runs";
/// How long SQLite waits for another process's write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
const HEARTBEAT: Duration = Duration::from_secs(5);

pub(crate) enum Queue {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

fn failed(error: impl ToString) -> Error {
    Error::Queue(error.to_string())
}

/// Does `$work` with the line named `$line` as `$storage`, whose type differs between the databases.
/// Tickets are taken one at a time, so that a busy worker holds none back from an idle one.
macro_rules! with_line {
    ($queue:expr, $line:expr, |$storage:ident| $work:expr) => {{
        let name = format!("mynah-{}", $line);
        match $queue {
            Queue::Sqlite(pool) => {
                let config = apalis_sqlite::Config::default().queue(name).batch_size(1).heartbeat_interval(HEARTBEAT);
                let $storage = SqliteStorage::<String>::new(pool).with_config(config);
                $work
            }
            Queue::Postgres(pool) => {
                let config = apalis_postgres::Config::default().queue(name).batch_size(1).heartbeat_interval(HEARTBEAT);
                let $storage = PostgresStorage::<String>::new(pool).with_config(config);
                $work
            }
        }
    }};
}

impl Store {
    async fn queue(&self) -> Result<&Queue> {
        let open = async || -> Result<Queue> {
            if let Some(url) = &self.postgres {
                let pool = PgPoolOptions::new().max_connections(2).connect(url).await?;
                PostgresStorage::setup(&pool).await.map_err(failed)?;
                return Ok(Queue::Postgres(pool));
            }
            // It has a file of its own, since its migrations keep their record in the same table as ours would.
            let (_lock, path) = (files::lock(self.home.join("open.lock")).await?, self.home.join("queue.db"));
            files::make_private_file(&path)?;
            let options = SqliteConnectOptions::new()
                .filename(path)
                .journal_mode(SqliteJournalMode::Wal)
                .synchronous(SqliteSynchronous::Normal)
                .busy_timeout(BUSY_TIMEOUT);
            let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
            SqliteStorage::migrations().run(&pool).await?;
            Ok(Queue::Sqlite(pool))
        };
        self.queue.get_or_try_init(open).await
    }

    pub async fn push_ticket(&self, line: &str, owner: &str) -> Result<()> {
        with_line!(self.queue().await?, line, |storage| { storage }.push(owner.to_owned()).await.map_err(failed))
    }

    /// Hands each ticket's owner to `handle`, up to `slots` at once. After `until` it lets those end, and returns.
    pub async fn serve_tickets<F: Future<Output = ()> + Send + 'static>(
        &self,
        (line, slots): (&str, usize),
        handle: impl Fn(String) -> F + Clone + Send + Sync + 'static,
        until: impl Future<Output = ()> + Send + 'static,
    ) -> Result<()> {
        let queue = self.queue().await?;
        match queue {
            Queue::Sqlite(pool) => _ = sqlx::query("DELETE FROM Jobs WHERE status = 'Done'").execute(pool).await?,
            Queue::Postgres(pool) => {
                _ = sqlx::query("DELETE FROM apalis.jobs WHERE status = 'Done' AND job_type LIKE 'mynah-%'")
                    .execute(pool)
                    .await?
            }
        }
        let task = move |owner: String| {
            let handling = handle(owner);
            async {
                handling.await;
                Ok::<(), std::io::Error>(())
            }
        };
        let signal = async {
            until.await;
            Ok::<(), WorkerError>(())
        };
        with_line!(queue, line, |storage| {
            let worker = WorkerBuilder::new(crate::new_id())
                .backend(storage.poll_with_interval(POLL_INTERVAL))
                .concurrency(slots);
            worker.build(task).run_until(signal).await.map_err(failed)
        })
    }
}
