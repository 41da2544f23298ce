//! What Chromium is told before it starts: its flags, and the preferences that have no flag.

use std::{fs, io, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value, json};
use url::Position;

use crate::{Proxy, Settings, Setup};

/// What a window has above its page.
const TOOLBAR_HEIGHT: u32 = 140;
/// The value of “Continue where you left off”, with which cookies that have no expiry date are kept.
const RESTORE_SESSION: u8 = 1;

/// Every browser on a profile must store its cookies alike, or the next cannot read them.
const ALWAYS: [&str; 8] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
];
const WHEN_DRIVEN: [&str; 4] = [
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
];
/// With `RenderDocument`, each page of a site gets a new frame and compositor, which a batch pays for thrice a row.
const FEATURES_OFF: &str = "--disable-features=Translate,MediaRouter,OptimizationHints,BackForwardCache,RenderDocument";
/// The address bar's popups are web pages that nobody sees, and loading them is over half the work of a start.
const POPUPS: &str = ",WebUIOmniboxPopup,WebUIOmniboxAimPopup";
/// With no screen, Chromium tells sites that there is no mouse, and they serve their layout for touch.
const HEADLESS: [&str; 2] = [
    "--headless",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// For a browser that only a person uses.
pub fn plain_flags(settings: &Settings) -> Vec<String> {
    let proxy = match &settings.proxy {
        Proxy::System(_) => Vec::new(),
        Proxy::None => vec!["--no-proxy-server".into()],
        Proxy::At(url) => vec![
            format!("--proxy-server={}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]),
            format!("--proxy-bypass-list={}", bypass_list(&settings.no_proxy)),
        ],
    };
    let own = ALWAYS.into_iter().chain(super::sandbox_flag()).map(String::from);
    own.chain(proxy).chain(settings.flags.clone()).collect()
}

/// In `NO_PROXY`, a name stands for its subdomains too.
fn bypass_list(no_proxy: &str) -> String {
    let hosts = no_proxy.split(',').map(|host| host.trim().trim_start_matches('.')).filter(|host| !host.is_empty());
    hosts.map(|host| format!("{host};*.{host}")).collect::<Vec<_>>().join(";")
}

/// The user's own flags come late, so that they win over the usual ones.
pub fn driven_flags(settings: &Settings, setup: &Setup) -> Vec<String> {
    let size = setup.site.viewport.unwrap_or_default();
    let (height, popups) = if setup.has_window { (size.height + TOOLBAR_HEIGHT, "") } else { (size.height, POPUPS) };
    let is_heard = setup.flags.iter().any(|flag| crate::capture_flags().contains(flag));
    let headless = HEADLESS.into_iter().filter(|_| !setup.has_window);
    let usual =
        WHEN_DRIVEN.into_iter().chain(headless).chain((!is_heard && !setup.has_window).then_some("--mute-audio"));
    let made = [format!("{FEATURES_OFF}{popups}"), format!("--window-size={},{height}", size.width)];
    usual.map(String::from).chain(made).chain(plain_flags(settings)).chain(setup.flags.clone()).collect()
}

/// Each is set anew, so that a profile keeps none from an earlier browser.
pub fn write_preferences(data: &Path, settings: &Settings, setup: &Setup) -> io::Result<()> {
    let path = data.join("Default/Preferences");
    let stored = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Map<_, _>>(&bytes).ok());
    let authorities: Vec<_> = settings.authorities.iter().map(|der| BASE64_STANDARD.encode(der)).collect();
    let restore = setup.profile.as_ref().map(|_| ("session", "restore_on_startup", json!(RESTORE_SESSION)));
    let wanted = [
        ("plugins", "always_open_pdf_externally", json!(setup.saves_pdfs)),
        ("certificates", "ca_certificates", json!(authorities)),
        // The offer to save a password would take a window's focus away from the page.
        ("profile", "password_manager_leak_detection", json!(false)),
        ("profile", "exit_type", json!("Normal")),
    ];
    let mut preferences = stored.unwrap_or_default();
    preferences.insert("credentials_enable_service".into(), false.into());
    for (group, name, value) in wanted.into_iter().chain(restore) {
        if let Value::Object(group) = preferences.entry(group).or_insert(json!({})) {
            group.insert(name.into(), value);
        }
    }
    fs::create_dir_all(data.join("Default"))?;
    fs::write(path, Value::from(preferences).to_string())
}
