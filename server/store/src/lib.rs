//! Plans, recordings and runs: rows in SQLite or Postgres, and their files in the data folder.
//!
//! Several processes may use one folder at once.

mod artifacts;
mod batches;
mod database;
mod files;
mod jobs;
mod memory;
mod moving;
mod plans;
mod presence;
mod queue;
mod recipe_runs;
mod recordings;
mod redact;
mod renaming;
mod runs;
mod schedules;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use mynah_model::{Problem, ProblemKind};
use sqlx::AnyPool;
use tokio::sync::OnceCell;

pub use crate::{
    artifacts::Shared,
    batches::Succession,
    database::with_retries,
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
    #[error("another Mynah has taken this run for cut off")]
    GivenUp,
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
    #[error(
        "The database at DATABASE_URL cannot be used: {0}. Check the address and that Postgres is up, or unset it."
    )]
    Unreachable(String),
    #[error("The store at MYNAH_ARTIFACTS cannot be used: {0}. Check it, and its AWS_ settings.")]
    Artifacts(String),
    #[error(
        "DATABASE_URL leads to a pooler that shares sessions, as PgBouncer does in transaction and statement mode. Set its pool_mode to session, or give the address of Postgres itself."
    )]
    SharedSessions,
    #[error(
        "The pooler at DATABASE_URL refuses a setting that Mynah sends. In pgbouncer.ini, set ignore_startup_parameters = extra_float_digits."
    )]
    StartupParameter,
    #[error("This data was moved to Postgres. Set DATABASE_URL. To go back to the data as it was before, delete {0}.")]
    Moved(PathBuf),
    #[error("Another batch of this plan began at the same moment. Try again.")]
    Overtaken,
    #[error("Nothing was moved: {0}.")]
    Move(&'static str),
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

const FOLDERS: [&str; 12] = [
    "batches",
    "browsers",
    "downloads",
    "profiles",
    "recipes",
    "recordings",
    "runs",
    "screenshots",
    "sounds",
    "topics",
    "transcripts",
    "uploads",
];

/// What is shared with other machines.
#[derive(Clone, Default)]
pub struct Sharing {
    /// The address of a Postgres database.
    pub database: Option<String>,
    /// `s3://bucket/prefix`, or a folder.
    pub artifacts: Option<String>,
    /// The settings of an S3 store, by their names such as `AWS_REGION`.
    pub s3_settings: Vec<(String, String)>,
}

/// A cheap handle.
#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    /// Its address, which may hold a password.
    postgres: Option<String>,
    artifacts: Option<Arc<dyn object_store::ObjectStore>>,
    home: PathBuf,
    is_new: bool,
    queue: Arc<OnceCell<queue::Queue>>,
    presence: Arc<OnceCell<presence::Presence>>,
}

impl Store {
    /// In the platform's data folder.
    pub fn default_home() -> Result<PathBuf> {
        dirs::data_dir().map(|data| data.join("mynah")).ok_or(Error::NoHome)
    }

    /// With SQLite, and with its files in `home` alone.
    pub async fn open(home: &Path) -> Result<Self> {
        Self::open_shared(home, &Sharing::default()).await
    }

    pub async fn open_shared(home: &Path, sharing: &Sharing) -> Result<Self> {
        let home = std::path::absolute(home).map_err(files::at(home))?;
        // The data folder itself may be one that others can read.
        FOLDERS.iter().try_for_each(|folder| files::make_private_folder(&home.join(folder)))?;
        let artifacts =
            sharing.artifacts.as_deref().map(|place| artifacts::open(place, &sharing.s3_settings)).transpose()?;
        let (pool, is_new) = match &sharing.database {
            Some(url) => database::open_postgres(url).await?,
            None => database::open_sqlite(&home).await?,
        };
        Ok(Self {
            pool,
            postgres: sharing.database.clone(),
            artifacts,
            home,
            is_new,
            queue: Arc::default(),
            presence: Arc::default(),
        })
    }

    pub fn is_on_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Whether opening it made the database.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// `ok`, or the damage that SQLite finds in its own file.
    pub async fn check(&self) -> Result<String> {
        let check = if self.is_on_postgres() { "SELECT 'ok'" } else { "PRAGMA quick_check" };
        Ok(sqlx::query_scalar(check).fetch_one(&self.pool).await?)
    }

    /// The folder of a browser profile. The name must have been validated.
    pub fn profile(&self, name: &str) -> Result<PathBuf> {
        let folder = self.home.join("profiles").join(name);
        files::make_private_folder(&folder).map(|()| folder)
    }

    /// Where browsers keep the copies of profiles that they work on.
    pub fn profile_copies(&self) -> Result<PathBuf> {
        let folder = self.home.join("profiles-in-use");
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
