//! What the pages may know of the settings.

use serde::{Deserialize, Serialize};

use super::operations::operations;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// A Gemini key is set.
    pub gemini: bool,
    /// What a model is sent after teaching, if one is set.
    pub sent_when_teaching: Option<String>,
    /// Chrome can open a window on the machine that serves the app.
    #[serde(default)]
    pub has_display: bool,
}

operations! {
    /// The settings that the server was started with.
    trait SettingsApi {
        "settings/get" => fn get_settings() -> Settings;
    }
}
