//! Runs at set times.

use serde::{Deserialize, Serialize};

use crate::{Job, JobState, Vars};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schedule {
    pub id: String,
    pub plan: String,
    /// A cron line, or an interval such as `every 15 minutes`.
    pub when: String,
    /// Such as `Europe/Lisbon`. Empty for this machine's.
    pub zone: String,
    pub vars: Vars,
    pub profile: Option<String>,
    /// An address that is told of each failure.
    pub webhook: Option<String>,
    /// Times that were missed are made up for by one run.
    pub catch_up: bool,
    /// The path of a sheet. Each time, its rows that have not been run yet are run as a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// All of that sheet's rows are run each time.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_rows: bool,
    pub paused: bool,
    /// Intervals count from here. Milliseconds since 1970.
    pub created_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleState {
    #[serde(flatten)]
    pub schedule: Schedule,
    /// The next times, written in its zone.
    pub next: Vec<String>,
    /// The newest first.
    pub latest: Vec<Job>,
}

impl ScheduleState {
    /// Its last run, if that failed.
    pub fn failure(&self) -> Option<&Job> {
        self.latest
            .iter()
            .find(|job| !job.state.is_open() && job.state != JobState::Skipped)
            .filter(|job| job.state.is_failure())
    }
}
