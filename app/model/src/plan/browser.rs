//! The browser that a plan was taught in, as far as a site can tell. A run sets its own browser up alike.

use serde::{Deserialize, Serialize};

use crate::{Plan, PlanError, VIEWPORT_HEIGHT, VIEWPORT_WIDTH, is_default, template};

/// By their names in the web's Permissions API, with what each lets a site do.
pub const PERMISSIONS: [(&str, &str); 5] = [
    ("notifications", "show notifications"),
    ("geolocation", "know your location"),
    ("camera", "use the camera"),
    ("microphone", "use the microphone"),
    ("clipboard-read", "read the clipboard"),
];
const SIDES: std::ops::RangeInclusive<u32> = 100..=8000;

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

/// Where a browser is, for teaching or for a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Venue {
    /// It has no window, and the app shows it.
    #[default]
    InApp,
    Window,
    OwnChrome,
}

/// What a permission lets a site do.
pub fn deed_of(permission: &str) -> String {
    let known = PERMISSIONS.iter().find(|(name, _)| *name == permission);
    known.map_or_else(|| format!("use “{permission}”"), |(_, deed)| (*deed).into())
}

fn is_language_tag(text: &str) -> bool {
    let is_part = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.split('-').all(is_part) && text.split('-').next().is_some_and(|language| (2..=3).contains(&language.len()))
}

impl Size {
    fn is_usable(self) -> bool {
        SIDES.contains(&self.width) && SIDES.contains(&self.height)
    }
}

impl BrowserSettings {
    /// Without what a browser may report and cannot be set up with.
    pub fn usable(self) -> Self {
        Self {
            locale: self.locale.filter(|locale| is_language_tag(locale)),
            time_zone: self.time_zone.filter(|zone| zone != "Etc/Unknown"),
            viewport: self.viewport.filter(|size| size.is_usable()),
            ..self
        }
    }

    pub fn templates(&self) -> impl Iterator<Item = &String> {
        self.http_auth.iter().flat_map(|it| [&it.origin, &it.user, &it.password])
    }

    pub fn change_templates(&mut self, change: impl Fn(&str) -> String) {
        let texts = self.http_auth.iter_mut().flat_map(|it| [&mut it.origin, &mut it.user, &mut it.password]);
        texts.for_each(|text| *text = change(text));
    }

    pub fn uses(&self, name: &str) -> bool {
        self.templates().flat_map(|text| template::names(text)).any(|used| used == name)
    }

    /// Adds the permissions and the sign-ins that it lacks.
    pub fn extend(&mut self, other: &Self) {
        let permissions: Vec<_> = other.permissions.iter().filter(|name| !self.permissions.contains(name)).collect();
        self.permissions.extend(permissions.into_iter().cloned());
        let is_new = |new: &&HttpAuth| self.http_auth.iter().all(|own| own.origin != new.origin);
        let sign_ins: Vec<_> = other.http_auth.iter().filter(is_new).cloned().collect();
        self.http_auth.extend(sign_ins);
    }

    pub fn describe(&self) -> String {
        let size = self.viewport.map(|size| format!("{} × {}", size.width, size.height));
        let permissions = self.permissions.iter().map(|name| format!("sites may {}", deed_of(name)));
        let sign_ins = self.http_auth.iter().map(|it| format!("signs in at {} as {}", it.origin, it.user));
        let all = [self.locale.clone(), self.time_zone.clone(), size].into_iter().flatten();
        all.chain(permissions).chain(sign_ins).collect::<Vec<_>>().join(", ")
    }
}

impl Plan {
    pub fn is_code(&self, name: &str) -> bool {
        self.codes.iter().any(|code| code == name)
    }

    /// Takes over what a later demonstration needed to get in. Its variables are this plan's already.
    pub fn add_access_of(&mut self, later: &Self) {
        self.browser.extend(&later.browser);
        let is_new = |name: &&String| self.secrets.contains(name) && !self.is_code(name);
        let codes: Vec<_> = later.codes.iter().filter(is_new).cloned().collect();
        self.codes.extend(codes);
    }

    pub fn check_browser(&self) -> Result<(), PlanError> {
        let BrowserSettings { locale, viewport, http_auth, .. } = &self.browser;
        let is_unknown = |name: &&str| self.inputs().all(|known| known != *name);
        let is_origin =
            |text: &str| text.starts_with("http://") || text.starts_with("https://") || text.starts_with('{');
        let problem = if let Some(locale) = locale.as_ref().filter(|locale| !is_language_tag(locale)) {
            format!("“{locale}” is no language for the plan's browser. Write it like de-DE")
        } else if viewport.is_some_and(|size| !size.is_usable()) {
            format!("Each side of the plan's page must have from {} to {} pixels", SIDES.start(), SIDES.end())
        } else if let Some(odd) = http_auth.iter().find(|it| !is_origin(&it.origin)) {
            format!("“{}” is no origin for a sign-in. Write it like https://example.com", odd.origin)
        } else if let Some(name) = self.browser.templates().flat_map(|text| template::names(text)).find(is_unknown) {
            format!("The browser's sign-in uses {{{name}}}, which is no variable or secret. Add it to “secrets”")
        } else if let Some(name) = self.codes.iter().find(|name| !self.secrets.contains(name)) {
            format!("The one-time code “{name}” is no secret. Add it to “secrets”")
        } else {
            return Ok(());
        };
        Err(PlanError::Setting(problem))
    }
}
