//! The browser that a plan was taught in, as far as a site can tell. A run sets its own browser up alike.

use serde::{Deserialize, Serialize};

use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct BrowserSettings {
    /// A language tag, such as `de-DE`.
    #[serde(skip_serializing_if = "is_default")]
    pub locale: Option<String>,
    /// Such as `Europe/Berlin`.
    #[serde(alias = "timezoneId", alias = "timezone", skip_serializing_if = "is_default")]
    pub time_zone: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub viewport: Option<Size>,
    /// What sites are allowed, by the names of the web's Permissions API, such as `notifications`. All else is denied.
    #[serde(skip_serializing_if = "is_default")]
    pub permissions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub http_auth: Vec<HttpAuth>,
}

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Default for Size {
    fn default() -> Self {
        Self { width: VIEWPORT_WIDTH, height: VIEWPORT_HEIGHT }
    }
}

/// The answer to a site that asks the browser itself for a sign-in. It is given to that origin alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HttpAuth {
    pub origin: String,
    /// A template.
    pub user: String,
    /// A template, which should name a secret.
    pub password: String,
}
