//! Why a step cannot go on.

pub type Result<T> = std::result::Result<T, Stop>;

pub const TEACH_AGAIN: &str = "If the site has changed, teach this step again.";
pub const CHECK_VALUES: &str = "Check the values that you gave, or teach this step again.";
pub const NOT_REPEATED: &str = "The action was not repeated. See whether it took effect before you run the plan again.";

#[derive(Clone, Debug, Default, thiserror::Error)]
#[error("{found}")]
pub struct Stop {
    pub sought: String,
    pub found: String,
    pub advice: &'static str,
    /// Nothing was done, and no value of the user's is in doubt, so a model may try.
    pub is_open: bool,
}

impl Stop {
    pub fn new(sought: impl Into<String>, found: impl Into<String>, advice: &'static str) -> Self {
        Self { sought: sought.into(), found: found.into(), advice, is_open: false }
    }

    /// A stop whose message says it all.
    pub fn because(reason: impl Into<String>) -> Self {
        Self { found: reason.into(), ..Self::default() }
    }
}

impl From<mynah_browser::Error> for Stop {
    fn from(error: mynah_browser::Error) -> Self {
        Self::because(error.to_string())
    }
}

/// `None` if the document went away during the call, which is a reason to look again and not to stop.
pub fn unless_replaced<T>(result: mynah_browser::Result<T>) -> Result<Option<T>> {
    match result {
        Err(mynah_browser::Error::Navigated) => Ok(None),
        other => Ok(Some(other?)),
    }
}
