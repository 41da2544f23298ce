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
    /// When Mynah paused it because the site wanted a sign-in. Milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signed_out_at: Option<i64>,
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

impl Schedule {
    /// Why it is paused and how it goes on, if its login has run out.
    pub fn renewal(&self) -> Option<String> {
        let way = self.profile.as_ref().map_or("Check the plan's secrets, and then resume it.".into(), |name| {
            format!("Sign in again on the Profiles page, or with “mynah profiles login {name}”, and it goes on by itself. If the plan signs in with secrets, check those and resume it.")
        });
        self.signed_out_at.map(|_| format!("Its login has run out, so the schedule is paused. {way}"))
    }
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
