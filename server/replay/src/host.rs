//! What a run needs from the program around it, beyond a browser. Each `Err` is a sentence for the user.

use std::path::Path;

use async_trait::async_trait;
use mynah_model::{Remembered, RunSummary, Vars};

#[async_trait]
pub trait Host: Send + Sync {
    /// What the plan's memory has under a key.
    async fn recall(&self, key: &str) -> Result<Option<Remembered>, String>;

    /// Notes, so that it outlasts a crash, that the change for a key is about to leave. It fails if another run has the key.
    async fn claim(&self, key: &str) -> Result<(), String>;

    /// Notes that a key is done, or else takes this run's claim back.
    async fn settle(&self, key: &str, is_done: bool) -> Result<(), String>;

    /// This and the next give a sentence on what was done.
    async fn send_message(&self, to: &str, text: &str) -> Result<String, String>;

    async fn save_file(&self, file: &Path, path: &str) -> Result<String, String>;

    /// `Err` means that the run did not start.
    async fn call_plan(&self, name: &str, values: Vars, profile: Option<String>) -> Result<RunSummary, String>;
}
