use std::path::PathBuf;

use mynah_model::{Problem, ProblemKind};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Chrome or Chromium was not found. Install one (on Debian: apt install chromium), or set CHROME_PATH to it."
    )]
    NoChrome,
    #[error("CHROME_PATH is “{0}”, which is not a program. Set it to Chrome or Chromium, or unset it.")]
    BadChromePath(String),
    #[error("{path} did not start: {reason}. Run “mynah doctor”, or set CHROME_PATH to another Chrome.")]
    Launch { path: PathBuf, reason: String },
    #[error("This computer has no display, so Chrome cannot open a window. Use the app's own browser instead.")]
    NoDisplay,
    #[error(
        "Your own Chrome was not found. Start it, open chrome://inspect/#remote-debugging, turn remote debugging on, and try again."
    )]
    NoOwnChrome,
    #[error("Chrome did not let Mynah in. Try again, and press Allow when Chrome asks.")]
    NotAllowed,
    #[error(
        "{url} could not be opened: its certificate is not trusted ({reason}). For a company's own authority, set MYNAH_CA_FILE. For a self-signed one that you trust, set MYNAH_TRUSTED_HOST to its host."
    )]
    Certificate { url: String, reason: String },
    #[error("{url} could not be opened through the proxy ({reason}). Check MYNAH_PROXY, or the system's proxy.")]
    Proxy { url: String, reason: String },
    #[error(
        "No browser answers at {address} ({reason}). Start Chrome with --remote-debugging-port, and give that address."
    )]
    Attach { address: String, reason: String },
    #[error("“{0}” is not a web address. Write it like https://example.com.")]
    BadAddress(String),
    #[error("{url} could not be opened: {reason}. Check the address and that the site is up.")]
    Unreachable { url: String, reason: String },
    #[error("“{0}” is not a key. Write it like Enter, ArrowDown or Control+s.")]
    UnknownKey(String),
    #[error("The browser has closed.")]
    Closed,
    #[error("The tab has closed or crashed.")]
    TabClosed,
    /// The document went away during the call. Trying again reaches the new one.
    #[error("The page was replaced.")]
    Navigated,
    #[error("The page does not respond.")]
    Unresponsive,
    #[error("The browser refused {method}: {message}")]
    Protocol { method: String, message: String },
    #[error("Mynah's script failed in this page: {0}")]
    Script(String),
    #[error("The script failed: {0}")]
    Thrown(String),
    #[error("The script did not end within {0} s. It may have taken effect.")]
    TooSlow(f64),
    #[error("The browser's files could not be written: {0}")]
    Io(#[from] std::io::Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::BadAddress(_)
            | Error::UnknownKey(_)
            | Error::Unreachable { .. }
            | Error::Attach { .. }
            | Error::NoDisplay
            | Error::NoOwnChrome
            | Error::NotAllowed
            | Error::Certificate { .. }
            | Error::Proxy { .. } => ProblemKind::Invalid.because(error),
            _ => ProblemKind::Failed.because(error),
        }
    }
}
