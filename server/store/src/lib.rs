//! Plans, recordings and runs: rows in SQLite, and their files in the data folder.
//!
//! Several processes may use one folder at once.

mod batches;
mod conceal;
mod files;
mod jobs;
mod plans;
mod presence;
mod queue;
mod recipe_runs;
mod recordings;
mod runs;
mod schedules;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use mynah_model::{Problem, ProblemKind};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous};
use tokio::sync::OnceCell;

pub use crate::{
    plans::Overwrite,
    queue::SHARED_LINE,
    recordings::RecordingFiles,
    runs::{RunLog, run_folder},
};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no plan named “{0}”. “mynah plans list” shows the plans.")]
    NoPlan(String),
    #[error("There is no run “{0}”. “mynah runs list” shows the runs.")]
    NoRun(String),
    #[error("There is no recording “{0}”. Teach the task again.")]
    NoRecording(String),
    #[error("“{0}” has no revision {1}. “mynah plans history” lists its revisions.")]
    NoRevision(String, u32),
    #[error("This is still going on. Let it end, or abort it, and then delete it.")]
    InUse,
    #[error("There is no batch “{0}”. The Runs page lists the batches.")]
    NoBatch(String),
    #[error("There is no schedule “{0}”. “mynah schedules list” shows the schedules.")]
    NoSchedule(String),
    #[error("This batch is running already. Wait for it, or pause it.")]
    BatchGoing,
    #[error("The queue failed: {0}. Check the free space, and run “mynah doctor”.")]
    Queue(String),
    #[error("A plan named “{0}” exists already. Choose another name.")]
    NameTaken(String),
    #[error("“{0}” was changed elsewhere since you opened it. Reload it, and make your change again.")]
    Changed(String),
    #[error("This system has no data folder. Set MYNAH_HOME to a folder for Mynah.")]
    NoHome,
    #[error(
        "{path} cannot be used: {source}. Check its permissions and the free space, or set MYNAH_HOME to another folder."
    )]
    File { path: PathBuf, source: std::io::Error },
    #[error("The database failed: {0}. Check the free space, and run “mynah doctor”.")]
    Database(#[from] sqlx::Error),
    #[error("The database cannot be opened: {0}. If a newer Mynah wrote it, update Mynah.")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("Stored data cannot be read: {0}. If a newer Mynah wrote it, update Mynah.")]
    Json(#[from] serde_json::Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NoBatch(_)
            | Error::NoSchedule(_)
            | Error::NoPlan(_)
            | Error::NoRevision(..)
            | Error::NoRun(_)
            | Error::NoRecording(_) => ProblemKind::NotFound.because(error),
            Error::BatchGoing | Error::InUse | Error::NameTaken(_) | Error::Changed(_) => {
                ProblemKind::Conflict.because(error)
            }
            _ => ProblemKind::Failed.because(error),
        }
    }
}

/// A cheap handle.
#[derive(Clone)]
pub struct Store {
    pool: SqlitePool,
    home: PathBuf,
    is_new: bool,
    queue: Arc<OnceCell<SqlitePool>>,
    presence: Arc<OnceCell<presence::Presence>>,
}

impl Store {
    /// `MYNAH_HOME`, or else the platform's data folder.
    pub fn default_home() -> Result<PathBuf> {
        let chosen = std::env::var_os("MYNAH_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        chosen.or_else(|| Some(dirs::data_dir()?.join("mynah"))).ok_or(Error::NoHome)
    }

    pub async fn open(home: &Path) -> Result<Self> {
        let home = std::path::absolute(home).map_err(files::at(home))?;
        files::make_private_folder(&home)?;
        // SQLite has no lock for migrations, and two commands may start on a new folder at once.
        let lock = files::lock(home.join("open.lock")).await?;
        let path = home.join("mynah.db");
        let is_new = !path.exists();
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal)
            .busy_timeout(Duration::from_secs(30));
        let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
        sqlx::migrate!("../../migrations").run(&pool).await?;
        drop(lock);
        Ok(Self { pool, home, is_new, queue: Arc::default(), presence: Arc::default() })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Whether opening it made the database.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// What SQLite says about its own file: `ok`, or the damage.
    pub async fn check(&self) -> Result<String> {
        Ok(sqlx::query_scalar("PRAGMA quick_check").fetch_one(&self.pool).await?)
    }

    /// The folder of a browser profile. The name must have been validated.
    pub fn profile(&self, name: &str) -> Result<PathBuf> {
        let folder = self.home.join("profiles").join(name);
        files::make_private_folder(&folder).map(|()| folder)
    }

    pub fn profiles(&self) -> Vec<String> {
        let entries = fs::read_dir(self.home.join("profiles")).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    /// Keeps a file that the user handed to a page, under its own name.
    pub fn keep_upload(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let folder = self.home.join("uploads").join(new_id());
        files::make_private_folder(&folder)?;
        let path = folder.join(Path::new(name).file_name().unwrap_or("file".as_ref()));
        fs::write(&path, content).map_err(files::at(&path)).map(|()| path)
    }
}

/// Ids sort by the time that they were made.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}

/// Text that nobody can guess.
pub fn new_token() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}
