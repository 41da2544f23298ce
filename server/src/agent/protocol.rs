//! A call to the daemon is one line of JSON each way, on a loopback port that a file in the data folder names.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::commands::BrowserCommand;

/// How much of a debugging address goes into its file's name.
const LONGEST_FILE_STEM: usize = 100;

/// Which browser is meant, and how to launch it if it is not running.
#[derive(Clone, Debug, Default)]
pub struct BrowserChoice {
    pub cdp: Option<String>,
    pub profile: Option<String>,
    /// It is not muted, so that its sound can be captured.
    pub sound: bool,
}

/// How to reach a daemon. Only the user can read it, and a web page cannot know the token.
#[derive(Serialize, Deserialize)]
pub(super) struct Address {
    pub port: u16,
    pub token: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Do(BrowserCommand),
    Recipe {
        script: String,
        params: Map<String, Value>,
        limit: Duration,
    },
    /// Ends the recording of a topic, so that it can be learned.
    Flush,
    Status,
    Stop,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub token: String,
    pub topic: Option<String>,
    pub order: Order,
}

impl BrowserChoice {
    pub(super) fn address_file(&self, home: &Path) -> PathBuf {
        let name = self.cdp.as_ref().map_or("own".into(), |address| {
            address.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_FILE_STEM).collect::<String>()
        });
        home.join("browsers").join(name + ".json")
    }
}
