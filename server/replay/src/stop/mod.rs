//! Why a step cannot go on, and whether the site may have been changed by then. `prose` puts it in words.

mod cause;
mod prose;

use mynah_model::Sent;

pub use self::{cause::*, prose::form_words};

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Clone, Debug)]
pub struct Stop {
    pub cause: Box<Cause>,
    /// Whether the step that stopped has sent anything. Only one that has not may be tried again.
    pub sent: Sent,
    /// A person has ended the run at it, so no loop goes on.
    pub is_final: bool,
}

impl Stop {
    /// The same stop, once the page has received the step's action.
    pub fn after_acting(self) -> Self {
        Self { sent: self.sent.max(Sent::Maybe), ..self }
    }
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self { sent: cause.sent(), is_final: false, cause: Box::new(cause) }
    }
}

impl From<mynah_browser::Error> for Stop {
    fn from(error: mynah_browser::Error) -> Self {
        Cause::Browser(error.to_string()).into()
    }
}

/// `None` if the document went away during the call, which is a reason to look again and not to stop.
pub fn unless_replaced<T>(result: mynah_browser::Result<T>) -> Result<Option<T>> {
    match result {
        Err(mynah_browser::Error::Navigated) => Ok(None),
        other => Ok(Some(other?)),
    }
}
