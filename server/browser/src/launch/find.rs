//! Finding the program to launch, and a Chrome that the person has running.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{Error, Result, Settings};

const PROGRAMS: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
];
const ON_MACOS: [&str; 2] = [
    "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "Applications/Chromium.app/Contents/MacOS/Chromium",
];
const ON_WINDOWS: [&str; 3] = [
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
];

/// Where each browser keeps a person's profiles, in the platform's folder for settings or for local data.
const DATA_FOLDERS: [&str; 9] = [
    "google-chrome",
    "chromium",
    "microsoft-edge",
    "Google/Chrome",
    "Chromium",
    "Microsoft Edge",
    "Google/Chrome/User Data",
    "Chromium/User Data",
    "Microsoft/Edge/User Data",
];
const IN_SNAP: &str = "snap/chromium/common/chromium";

pub fn find_chrome(settings: &Settings) -> Result<PathBuf> {
    match &settings.chrome_path {
        Some(path) => which::which(path).map_err(|_| Error::BadChromePath(path.display().to_string())),
        None => usual_places(std::env::var_os).find_map(|place| which::which(place).ok()).ok_or(Error::NoChrome),
    }
}

fn usual_places(setting: impl Fn(&'static str) -> Option<std::ffi::OsString>) -> impl Iterator<Item = PathBuf> {
    let under = |roots: Vec<Option<std::ffi::OsString>>, places: &[&str]| -> Vec<PathBuf> {
        places.iter().flat_map(|place| roots.iter().flatten().map(move |root| Path::new(root).join(place))).collect()
    };
    let on_macos = under(vec![Some("/".into()), setting("HOME")], &ON_MACOS);
    let on_windows = under(["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(&setting).into(), &ON_WINDOWS);
    PROGRAMS.into_iter().map(PathBuf::from).chain(on_macos).chain(on_windows)
}

/// The debugging address that a running Chrome has noted in its data folder.
pub fn address_in(data: &Path) -> Option<String> {
    let noted = fs::read_to_string(data.join("DevToolsActivePort")).ok()?;
    let (port, path) = noted.split_once('\n')?;
    Some(format!("ws://127.0.0.1:{}{}", port.trim().parse::<u16>().ok()?, path.trim()))
}

/// Those of the person's own browsers. One that has ended may have left its address behind.
pub fn own_addresses() -> Vec<String> {
    let roots = [dirs::config_dir(), dirs::data_local_dir()].into_iter().flatten();
    let folders = roots.flat_map(|root| DATA_FOLDERS.map(|folder| root.join(folder)));
    folders.chain(dirs::home_dir().map(|home| home.join(IN_SNAP))).filter_map(|data| address_in(&data)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chrome_is_looked_for_among_the_user_s_own_programs() {
        let places: Vec<_> = usual_places(|name| Some(format!("/{name}").into())).collect();
        for place in [
            "/LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
            "/HOME/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        ] {
            assert!(places.contains(&place.into()), "{place}");
        }
    }
}
