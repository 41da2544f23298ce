//! Opening SQLite or Postgres. The same statements run on both.

use std::{path::Path, time::Duration};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::{AnyConnection, AnyPool, Connection, Row, any::AnyPoolOptions, migrate::Migrator};

use crate::{Error, Result, files};

pub const FILE: &str = "mynah.db";
/// With two live databases, schedules and waiting rows would run twice.
pub const MOVED: &str = "moved-to-postgres";
static MIGRATIONS: Migrator = sqlx::migrate!("../../migrations");
/// The tables have a schema of their own, so the database may be another program's too.
const IN_POSTGRES: &str = "SET search_path TO mynah; SET client_min_messages TO warning";
const IN_SQLITE: &str = "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Each try waits half a minute for the database to come back.
const TRIES: u32 = 5;
const RETRY_DELAY: Duration = Duration::from_millis(500);

fn pool(connections: u32, settings: &'static str) -> AnyPoolOptions {
    sqlx::any::install_default_drivers();
    let prepare = AnyPoolOptions::new().max_connections(connections);
    prepare.after_connect(move |connection, _| {
        Box::pin(async move { sqlx::raw_sql(settings).execute(connection).await.map(drop) })
    })
}

/// Gives whether it made the database, too.
pub async fn open_sqlite(home: &Path) -> Result<(AnyPool, bool)> {
    if home.join(MOVED).exists() {
        return Err(Error::Moved(home.join(MOVED)));
    }
    // SQLite has no lock for migrations, and two commands may start on a new folder at once.
    let _lock = files::lock(home.join("open.lock")).await?;
    let path = home.join(FILE);
    let is_new = !path.exists();
    files::make_private_file(&path)?;
    let url = format!("sqlite:{}", utf8_percent_encode(&path.to_string_lossy(), NON_ALPHANUMERIC));
    let pool = pool(1, IN_SQLITE).test_before_acquire(false).connect(&url).await?;
    MIGRATIONS.run(&pool).await?;
    Ok((pool, is_new))
}

async fn connect(url: &str) -> Result<AnyConnection> {
    let connecting = tokio::time::timeout(CONNECT_TIMEOUT, AnyConnection::connect(url)).await;
    let connected = connecting.map_err(|_| Error::Unreachable("it does not answer".into()))?;
    connected.map_err(|error| match error.to_string() {
        text if text.contains("extra_float_digits") => Error::StartupParameter,
        text => Error::Unreachable(text),
    })
}

/// A pooler that lends a session for one transaction would lose the schema, the locks and the prepared statements.
async fn keeps_its_session(first: &mut AnyConnection, mut second: AnyConnection) -> Result<bool> {
    let process = async |connection: &mut AnyConnection| -> Result<i32> {
        Ok(sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)?)
    };
    let (before, other, after) = (process(first).await?, process(&mut second).await?, process(first).await?);
    second.close().await?;
    Ok(before == after && before != other)
}

pub async fn open_postgres(url: &str) -> Result<(AnyPool, bool)> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(Error::Unreachable("it does not begin with postgres://".into()));
    }
    let options = pool(4, IN_POSTGRES);
    let mut first = connect(url).await?;
    if !keeps_its_session(&mut first, connect(url).await?).await? {
        return Err(Error::SharedSessions);
    }
    // The lock ends with this connection.
    sqlx::raw_sql("SELECT 1 FROM pg_advisory_lock(hashtext('mynah'))").execute(&mut first).await?;
    let found = sqlx::query_scalar("SELECT COUNT(*) FROM pg_namespace WHERE nspname = 'mynah'");
    let found: i64 = found.fetch_one(&mut first).await?;
    if found == 0 {
        sqlx::raw_sql("CREATE SCHEMA mynah").execute(&mut first).await?;
    }
    let pool = options.connect(url).await?;
    MIGRATIONS.run(&pool).await?;
    first.close().await?;
    Ok((pool, found == 0))
}

impl Error {
    /// Whether the database was away, as it is while it restarts.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Database(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut) | Self::Queue(_) => true,
            Self::Database(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| code.starts_with("57P") || code.starts_with("08"))
            }
            _ => false,
        }
    }
}

/// For work that does no harm if it is done twice: a failed try may have reached the database.
pub async fn with_retries<T, F: Future<Output = Result<T>>>(work: impl Fn() -> F) -> Result<T> {
    for _ in 1..TRIES {
        match work().await {
            Err(error) if error.is_transient() => tokio::time::sleep(RETRY_DELAY).await,
            done => return done,
        }
    }
    work().await
}
