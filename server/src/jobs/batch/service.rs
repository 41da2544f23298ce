//! Adding, starting, pausing and looking up batches. Adding one starts no row; driving it does.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use mynah_app::api::{BatchState, BatchesApi, SheetFile};
use mynah_formats::{MOST_SHEET_BYTES, Sheet, to_utf8};
use mynah_model::{Batch, Job, Plan, ProblemKind, Rate, Repeats, SheetPreview, Tempo, Vars, validate_name};
use mynah_store::{Store, Succession};
use tokio::task::JoinHandle;

use super::{
    driver::Driver,
    results::with_results,
    resume::{batch_to_resume, skip_done_rows},
    sheet::{SheetJobs, SheetReader, invalid},
};
use crate::{
    error::{Result, failed},
    jobs::worker::Worker,
    plans::Plans,
    secrets::Secrets,
    shutdown::Shutdown,
};

/// How often a sheet is read again because another batch of its plan was added at the same moment.
const ADD_RETRIES: u32 = 5;
const SHOWN_BATCHES: u32 = 50;
const SHOWN_ROWS: u32 = 50;
const SHOWN_FAILED_ROWS: u32 = 200;

#[derive(Clone)]
pub struct Batches {
    store: Store,
    reader: SheetReader,
    driver: Driver,
}

impl Batches {
    pub(crate) fn new(store: Store, plans: Plans, secrets: Secrets, worker: Worker, shutdown: Shutdown) -> Self {
        Self {
            reader: SheetReader::new(store.clone(), plans),
            driver: Driver::new(store.clone(), secrets, worker, shutdown),
            store,
        }
    }

    /// How a sheet would be read. `given` are values for the variables that have no column.
    pub async fn preview(&self, plan: &str, bytes: &[u8], given: &Vars) -> Result<SheetPreview> {
        Ok(self.reader.read(plan, bytes, given).await?.preview)
    }

    /// As `preview`, for a plan that need not be saved.
    pub async fn preview_for(&self, plan: &Plan, bytes: &[u8], given: &Vars) -> Result<SheetPreview> {
        Ok(self.reader.with_unsaved(plan.clone()).read(&plan.name, bytes, given).await?.preview)
    }

    /// Runs a sheet for which nobody can be asked, and writes its results beside it. Some process must serve the queue.
    pub async fn run_file(
        &self,
        plan: &str,
        (path, bytes): (&Path, &[u8]),
        given: &Vars,
        profile: Option<String>,
        repeats: Repeats,
    ) -> Result<(Batch, PathBuf)> {
        self.preview(plan, bytes, given).await?.check_defaults()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let id = self.add(plan, (&name, bytes), given, profile, repeats).await?;
        let driven = self.drive(&id, Vars::new(), false, Tempo::default()).await?.await.map_err(failed)?;
        let results = self.write_results(&id, path, None).await?;
        driven?;
        Ok((self.store.batch(&id).await?, results))
    }

    /// The rows as a batch would take them. Nothing is stored.
    pub async fn rows(&self, plan: &str, bytes: &[u8], given: &Vars) -> Result<Vec<Job>> {
        Ok(self.reader.read(plan, bytes, given).await?.jobs)
    }

    /// Stores a batch, or finds the one that has this sheet, and gives its id.
    pub async fn add(
        &self,
        plan: &str,
        (file, bytes): (&str, &[u8]),
        given: &Vars,
        profile: Option<String>,
        repeats: Repeats,
    ) -> Result<String> {
        profile.as_deref().map(validate_name).transpose()?;
        let mut retries = 0..ADD_RETRIES;
        loop {
            let latest = Some(self.store.latest_batch(plan).await?);
            let SheetJobs { preview, mut jobs, fingerprint, overlap } = self.reader.read(plan, bytes, given).await?;
            check_readable(&preview)?;
            if let Some(id) = batch_to_resume(&preview, profile.as_deref(), repeats)? {
                return Ok(id);
            }
            if repeats == Repeats::Skip {
                skip_done_rows(&mut jobs, overlap.done);
            }
            let batch = Batch {
                id: mynah_store::new_id(),
                plan: plan.into(),
                file: file.into(),
                profile: profile.clone(),
                started_at: mynah_store::now(),
                ..Batch::default()
            };
            let succession = Succession { latest, taken_over: overlap.waiting };
            match self.store.add_batch(&batch, &fingerprint, bytes, &jobs, &succession).await {
                Err(mynah_store::Error::Overtaken) if retries.next().is_some() => {}
                added => return Ok(added.map(|()| batch.id)?),
            }
        }
    }

    /// Starts, or resumes, handing a batch's waiting rows to the queue. The task ends when the batch is done or paused.
    /// With `for_workers`, other processes may take every row, and must have its secrets and files themselves.
    pub async fn drive(
        &self,
        id: &str,
        secrets: Vars,
        for_workers: bool,
        tempo: Tempo,
    ) -> Result<JoinHandle<Result<()>>> {
        self.driver.start(id, secrets, for_workers, tempo).await
    }

    /// `None` unless this process drives the batch, and has done a row of it.
    pub fn rate(&self, batch: &Batch) -> Option<Rate> {
        self.driver.rate(batch)
    }

    /// A file's name, and the sheet with each row's result.
    pub async fn results(&self, id: &str) -> Result<(String, Vec<u8>)> {
        let batch = self.store.batch(id).await?;
        let sheet = self.reader.parse(&batch.plan, &self.store.sheet_of(&batch).await?).await?;
        with_results(&self.store, &batch, sheet).await
    }

    /// Writes the results to `wanted`, or else beside the sheet at `sheet`, and gives their path.
    pub async fn write_results(&self, id: &str, sheet: &Path, wanted: Option<PathBuf>) -> Result<PathBuf> {
        let (name, content) = self.results(id).await?;
        let extension = name.rsplit('.').next().unwrap_or_default();
        let path = wanted.unwrap_or_else(|| sheet.with_extension(format!("results.{extension}")));
        let failed = |error| {
            ProblemKind::Failed.because(format!(
                "{} cannot be written: {error}. Run the same command with another --output; no row is repeated.",
                path.display()
            ))
        };
        // It may hold corrections, or values of runs that have been pruned since.
        if path.is_file() && fs::read(&path).is_ok_and(|old| old != content) {
            fs::copy(&path, path.with_extension(format!("before.{extension}"))).map_err(failed)?;
        }
        fs::write(&path, content).map_err(failed)?;
        Ok(path)
    }
}

#[async_trait]
impl BatchesApi for Batches {
    async fn sheet_headings(&self, sheet: SheetFile) -> Result<Vec<String>> {
        let sheet = Sheet::read(&bytes_of(&sheet)?, &[]).map_err(invalid)?;
        Ok(sheet.headings().filter(|heading| !heading.is_empty()).map(String::from).collect())
    }

    async fn preview_batch(&self, plan: String, sheet: SheetFile, vars: Option<Vars>) -> Result<SheetPreview> {
        self.preview(&plan, &bytes_of(&sheet)?, &vars.unwrap_or_default()).await
    }

    async fn start_batch(
        &self,
        plan: String,
        sheet: SheetFile,
        vars: Option<Vars>,
        profile: Option<String>,
        again: Option<bool>,
        skip_done: Option<bool>,
        revision: Option<u32>,
        tempo: Option<Tempo>,
    ) -> Result<String> {
        let tempo = tempo.unwrap_or_default().check()?;
        if revision.is_some() {
            self.store.plan_as_seen(&plan, revision).await?;
        }
        let (bytes, mut vars) = (bytes_of(&sheet)?, vars.unwrap_or_default());
        let repeats = Repeats::of(again == Some(true), skip_done == Some(true));
        let secrets = self.preview(&plan, &bytes, &vars).await?.secrets;
        let id = self.add(&plan, (&sheet.name, &bytes), &vars, profile, repeats).await?;
        if self.store.batch(&id).await?.is_going {
            return Ok(id);
        }
        vars.retain(|name, _| secrets.contains(name));
        self.drive(&id, vars, false, tempo).await.map(|_| id)
    }

    async fn get_batch(&self, id: String) -> Result<BatchState> {
        let batch = self.store.batch(&id).await?;
        let mut rows = self.store.latest_jobs(&id, false, SHOWN_ROWS).await?;
        rows.extend(self.store.latest_jobs(&id, true, SHOWN_FAILED_ROWS).await?);
        rows.sort_by_key(|job| job.place);
        rows.dedup_by_key(|job| job.place);
        Ok(BatchState {
            rate: self.rate(&batch),
            tempo: self.driver.tempo(&id),
            batch,
            rows,
            trouble: self.driver.pause_reason(&id),
        })
    }

    async fn list_batches(&self, plan: Option<String>) -> Result<Vec<Batch>> {
        Ok(self.store.batches(plan.as_deref(), SHOWN_BATCHES).await?)
    }

    async fn pause_batch(&self, id: String) -> Result<()> {
        self.store.batch(&id).await?;
        Ok(self.store.release_batch(&id).await?)
    }

    async fn resume_batch(&self, id: String, secrets: Option<Vars>, tempo: Option<Tempo>) -> Result<()> {
        self.drive(&id, secrets.unwrap_or_default(), false, tempo.unwrap_or(self.driver.tempo(&id))).await.map(drop)
    }

    async fn retry_batch(&self, id: String, secrets: Option<Vars>, tempo: Option<Tempo>) -> Result<()> {
        self.store.put_back_unsent(&id).await?;
        self.resume_batch(id, secrets, tempo).await
    }

    async fn delete_batch(&self, id: String) -> Result<()> {
        Ok(self.store.delete_batch(&id).await?)
    }
}

/// Refuses a sheet that can be read in two ways, or that lacks a column which the plan cannot do without.
fn check_readable(preview: &SheetPreview) -> Result<()> {
    let refusal = match (preview.unclear.first(), preview.forbidden_defaults.first()) {
        (Some(name), _) => format!(
            "The column for {name} can be read in two ways. Choose how it is written in the preview, or with “mynah plans set PLAN variable {name} --spelling”."
        ),
        (_, Some(name)) => {
            format!("The sheet has no column for {name}, which may not keep its default. Add one, or give it a value.")
        }
        _ => return Ok(()),
    };
    Err(ProblemKind::Invalid.because(refusal))
}

fn bytes_of(sheet: &SheetFile) -> Result<Vec<u8>> {
    let not_base64 = |_| ProblemKind::Invalid.because("The sheet's content is not in base64. Encode it so.");
    to_utf8(BASE64_STANDARD.decode(&sheet.content).map_err(not_base64)?, sheet.encoding.as_deref()).map_err(invalid)
}

/// The content of a sheet's file. A text in `encoding` is made UTF-8, so that the batch's copy needs no note of that.
pub fn read_sheet(path: &Path, encoding: Option<&str>) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), MOST_SHEET_BYTES as u64);
    fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)).map_err(|error| {
        ProblemKind::Invalid.because(format!("{} cannot be read: {error}. Give a CSV or XLSX file.", path.display()))
    })?;
    to_utf8(bytes, encoding).map_err(invalid)
}
