//! The settings of the machine's browser, and those of one use of it.

use std::path::PathBuf;

use mynah_model::BrowserSettings;
use url::Url;

use crate::Profile;

/// It may hold a proxy's password, so it is not `Debug`.
#[derive(Clone, Default)]
pub struct Settings {
    /// The program to launch. Without one, the usual places are searched.
    pub chrome_path: Option<PathBuf>,
    /// The schemes that may be opened besides http and https.
    pub schemes: Vec<String>,
    pub has_display: bool,
    pub proxy: Proxy,
    /// The hosts that are reached without the proxy, with commas between them.
    pub no_proxy: String,
    /// Certificates, in DER, that are trusted besides the system's.
    pub authorities: Vec<Vec<u8>>,
    /// Hosts whose certificate is accepted whatever is wrong with it.
    pub trusted_hosts: Vec<String>,
    pub flags: Vec<String>,
}

#[derive(Clone)]
pub enum Proxy {
    /// With the address that the environment names. Chromium reads that itself, but for its password.
    System(Option<Url>),
    None,
    At(Url),
}

impl Default for Proxy {
    fn default() -> Self {
        Self::System(None)
    }
}

#[derive(Clone, Default)]
pub struct Setup {
    /// The templates in its sign-ins are filled in.
    pub site: BrowserSettings,
    /// Without one, a launched browser starts clean.
    pub profile: Option<Profile>,
    pub flags: Vec<String>,
    pub has_window: bool,
    /// A PDF is downloaded, and not shown.
    pub saves_pdfs: bool,
    /// In an attached browser, tabs at this origin are left alone.
    pub ignored_origin: Option<String>,
}
