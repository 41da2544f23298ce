//! The settings of the machine's browser.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The program to launch. Without one, the usual places are searched.
    pub chrome_path: Option<PathBuf>,
    /// The schemes that may be opened besides http and https.
    pub schemes: Vec<String>,
}
