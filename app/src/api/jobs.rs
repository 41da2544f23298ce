//! The operations on batches and schedules.

use mynah_model::*;
use serde::{Deserialize, Serialize};

use super::operations::operations;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SheetFile {
    pub name: String,
    /// In base64.
    pub content: String,
    /// That of a text file, such as `windows-1252`. It is guessed if absent.
    #[serde(default)]
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BatchState {
    pub batch: Batch,
    /// The latest rows that were begun, and the latest that failed.
    pub rows: Vec<Job>,
    /// Why it paused by itself.
    pub trouble: Option<String>,
    pub rate: Option<Rate>,
    pub tempo: Tempo,
}

operations! {
    /// A run for each row of a sheet.
    trait BatchesApi {
        "batches/preview" => fn preview_batch(plan: String, sheet: SheetFile, vars: Option<Vars>) -> SheetPreview;
        /// The headings of a sheet, whatever they are.
        "batches/headings" => fn sheet_headings(sheet: SheetFile) -> Vec<String>;

        /// Gives the batch's id. A sheet that was begun before is resumed, unless it is to be run `again`.
        /// One that shares rows with a recent batch needs `again` or `skipDone`.
        "batches/start" => fn start_batch(
            plan: String,
            sheet: SheetFile,
            vars: Option<Vars>,
            profile: Option<String>,
            again: Option<bool>,
            skip_done as "skipDone": Option<bool>,
            revision: Option<u32>,
            tempo: Option<Tempo>,
        ) -> String;
        "batches/get" => fn get_batch(id: String) -> BatchState;
        "batches/list" => fn list_batches(plan: Option<String>) -> Vec<Batch>;
        /// Rows that have begun are finished.
        "batches/pause" => fn pause_batch(id: String) -> ();
        "batches/resume" => fn resume_batch(id: String, secrets: Option<Vars>, tempo: Option<Tempo>) -> ();
        /// Puts the failed rows that sent nothing back in line, and resumes.
        "batches/retry" => fn retry_batch(id: String, secrets: Option<Vars>, tempo: Option<Tempo>) -> ();

        "batches/delete" => fn delete_batch(id: String) -> ();
    }

    /// Secrets for runs that nobody attends.
    trait SecretsApi {
        /// Those of a plan that are neither in the environment nor in the keyring.
        "secrets/lacking" => fn lacking_secrets(plan: String) -> Vec<String>;

        /// Puts one in the system keyring.
        "secrets/keep" => fn keep_secret(plan: String, name: String, value: String) -> ();
    }

    /// Runs at set times.
    trait SchedulesApi {
        "schedules/times" => fn next_times(schedule: Schedule) -> Vec<String>;
        /// One without an id is new.
        "schedules/save" => fn save_schedule(schedule: Schedule) -> ScheduleState;
        "schedules/list" => fn list_schedules() -> Vec<ScheduleState>;
        "schedules/delete" => fn delete_schedule(id: String) -> ();
    }
}
