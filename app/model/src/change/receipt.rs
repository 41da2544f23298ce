//! What a run sent or held back, in the page's words, and what that proves.

use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Receipt {
    pub step_id: String,
    /// Its method and address, without the query.
    pub request: String,
    pub fields: Vec<ReceiptField>,
    pub outcome: ChangeOutcome,
    /// The site's answer in words, or why it was held back.
    pub answer: String,
    /// The status of the site's answer.
    #[serde(skip_serializing_if = "is_default")]
    pub http_status: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub is_sign_in: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReceiptField {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeOutcome {
    /// It did not leave the browser.
    #[default]
    Held,
    /// It agreed with the demonstration, and a rehearsal kept it in the browser.
    Rehearsed,
    /// It left, and no answer shows what became of it.
    Sent,
    Accepted,
    Refused,
}

/// What shows that a run did its task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The site accepted the expected changes.
    Request,
    /// Only the page said so.
    Page,
    #[default]
    None,
}

/// Whether anything that can change a site has left the browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sent {
    #[default]
    No,
    Maybe,
    Yes,
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Page => "page",
            Self::None => "none",
        }
    }
}

impl Sent {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Maybe => "maybe",
            Self::Yes => "yes",
        }
    }

    /// For the end of a stop's message.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::No => "Nothing was sent.",
            Self::Maybe => "A change may have been sent, so look at the site before you run this again.",
            Self::Yes => "A change was sent, so look at the site before you run this again.",
        }
    }
}

impl ChangeOutcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Held => "Held back",
            Self::Rehearsed => "Would be sent",
            Self::Sent => "Sent",
            Self::Accepted => "Accepted",
            Self::Refused => "Refused",
        }
    }

    /// The name of its colour in the app and in reports.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Accepted => "good",
            Self::Refused => "bad",
            Self::Held | Self::Sent => "warn",
            Self::Rehearsed => "plain",
        }
    }
}

impl Receipt {
    /// Its labels and values on one line, or its address if it has none.
    pub fn content(&self) -> String {
        let fields: Vec<_> = self.fields.iter().map(|field| format!("{}: {}", field.label, field.value)).collect();
        if fields.is_empty() { self.request.clone() } else { fields.join(", ") }
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", format!("{}: {}. {}", self.outcome.label(), self.content(), self.answer).trim_end())
    }
}
