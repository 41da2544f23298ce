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

/// The browser in which a person wants to teach.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BrowserWish {
    pub venue: Venue,
    /// What a launched browser is set up with.
    pub settings: BrowserSettings,
    /// The app's own address, whose tabs are not recorded.
    pub app_origin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfileState {
    pub name: String,
    /// When a person last used it. Milliseconds since 1970.
    pub used_at: Option<i64>,
    /// Those that were taught in it, or are scheduled with it.
    pub plans: Vec<String>,
    /// A schedule waits for a new sign-in.
    pub is_signed_out: bool,
    /// The app has a window open on it.
    pub is_open: bool,
}

operations! {
    /// Browser profiles, which keep logins.
    trait ProfilesApi {
        "profiles/states" => fn profile_states() -> Vec<ProfileState>;
        /// Opens an ordinary window, whose logins are kept once it is closed. A profile that does not exist is made.
        "profiles/login" => fn sign_in_to_profile(name: String, url: Option<String>) -> ();
        "profiles/delete" => fn delete_profile(name: String) -> ();
    }

    /// Browsers that are open for teaching.
    trait SessionsApi {
        "profiles/list" => fn list_profiles() -> Vec<String>;
        /// Launches a browser to teach in. A profile that does not exist is made.
        "browsers/open" => fn open_browser(url: String, profile: Option<String>, wish: Option<BrowserWish>) -> Opened;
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
