//! The operations on browsers that are open for teaching, and on the recordings made in them.

use mynah_model::*;
use serde::{Deserialize, Serialize};

use super::operations::operations;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    pub browser: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorded {
    pub recording: String,
}

/// A recording that is under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ongoing {
    pub browser: String,
    pub name: String,
    /// `name` is that of a plan, whose task is shown once more.
    pub is_again: bool,
}

operations! {
    /// Browsers that are open for teaching.
    trait SessionsApi {
        "profiles/list" => fn list_profiles() -> Vec<String>;
        /// Launches a browser to teach in. A profile that does not exist is made.
        "browsers/open" => fn open_browser(url: String, profile: Option<String>) -> Opened;
        "recordings/ongoing" => fn ongoing_recordings() -> Vec<Ongoing>;

        /// A recording that is under way is discarded.
        "browsers/close" => fn close_browser(browser: String) -> ();
        /// `name` is for the plan, and must be free.
        "recordings/start" => fn start_recording(browser: String, name: String) -> Recorded;
        /// Closes the browser too. `said` is narration that was typed.
        "recordings/stop" => fn stop_recording(browser: String, said: Option<String>) -> Recorded;
    }

    /// Stored recordings.
    trait RecordingsApi {
        "recordings/get" => fn get_recording(recording: String) -> RecordingSummary;
        "recordings/list" => fn list_recordings() -> Vec<RecordingSummary>;
        "recordings/timeline" => fn get_timeline(recording: String) -> Timeline;
        /// Learns a plan, and does not save it.
        "plans/synthesize" => fn synthesize_plan(recording: String) -> Plan;
        "recordings/delete" => fn delete_recording(recording: String) -> ();
    }
}
