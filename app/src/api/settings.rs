//! What the pages may know of the settings.

use serde::{Deserialize, Serialize};

use super::operations::operations;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// A Gemini key is set.
    pub gemini: bool,
}

operations! {
    /// The settings that the server was started with.
    trait SettingsApi {
        "settings/get" => fn get_settings() -> Settings;
    }
}
