//! Finding and starting Chromium, and making sure that it ends.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use mynah_model::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{Error, Result, Settings, cdp::Transport};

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

/// Runs once its input closes, which is when Mynah has been killed: `$1` is Chromium's group, and `$2` its files.
#[cfg(unix)]
const SWEEPER: &str = r#"read -r _
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -"$1" || break; sleep 0.2; done
kill -9 -"$1" && sleep 0.2
rm -rf "$2""#;

const FLAGS: [&str; 14] = [
    "--headless",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-sync",
    // The address bar's popups are web pages that nobody sees, and loading them is over half the work of a start.
    "--disable-features=Translate,MediaRouter,OptimizationHints,BackForwardCache,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-smooth-scrolling",
    "--password-store=basic",
    "--use-mock-keychain",
];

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

/// Chromium refuses to use its sandbox as root.
pub fn sandbox_flag() -> Option<&'static str> {
    #[cfg(unix)]
    return nix::unistd::geteuid().is_root().then_some("--no-sandbox");
    #[cfg(not(unix))]
    None
}

/// A running Chromium. Dropping it ends every process of it and removes its temporary files.
pub struct Process {
    child: Child,
    pub path: PathBuf,
    /// A named profile's folder.
    pub profile: Option<PathBuf>,
    scratch: TempDir,
    _lock: Option<File>,
    _sweeper: Option<Child>,
}

impl Process {
    pub async fn start(settings: &Settings, profile: Option<&Path>, flags: &[String]) -> Result<(Self, Transport)> {
        let path = find_chrome(settings)?;
        let scratch = tempfile::Builder::new().prefix("mynah-").tempdir()?;
        let lock = profile.map(lock_profile).transpose()?;
        let data = profile.map_or_else(|| scratch.path().join("profile"), Path::to_path_buf);
        let mut command = Command::new(&path);
        command
            .args(FLAGS)
            .args(flags)
            .args(flags.iter().all(|flag| !crate::capture_flags().contains(flag)).then_some("--mute-audio"))
            .arg(format!("--window-size={VIEWPORT_WIDTH},{VIEWPORT_HEIGHT}"))
            .arg(format!("--user-data-dir={}", data.display()))
            .arg("about:blank")
            .env("TMPDIR", scratch.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path().join("log"))?)
            .kill_on_drop(true);
        let failed = |error: std::io::Error| Error::Launch { path: path.clone(), reason: error.to_string() };
        let (child, transport) = spawn(command, &data).await.map_err(failed)?;
        let sweeper = start_sweeper(&child, scratch.path());
        Ok((
            Self { child, _sweeper: sweeper, path, profile: profile.map(Path::to_path_buf), scratch, _lock: lock },
            transport,
        ))
    }

    pub fn last_words(&self) -> String {
        let log = fs::read_to_string(self.scratch.path().join("log")).unwrap_or_default();
        mynah_model::shorten(log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it ended at once"), 300)
    }

    /// Waits up to `timeout` for it to end by itself, then ends it.
    pub async fn end(mut self, timeout: Duration) {
        if tokio::time::timeout(timeout, self.child.wait()).await.is_err() {
            self.kill();
            self.child.wait().await.ok();
        }
        // Its helpers may write for a moment longer.
        for _ in 0..20 {
            if fs::remove_dir_all(self.scratch.path()).is_ok() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.child.id().and_then(|id| i32::try_from(id).ok()) {
            nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group), nix::sys::signal::SIGKILL).ok();
        }
        self.child.start_kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
fn start_sweeper(chromium: &Child, scratch: &Path) -> Option<Child> {
    let mut command = Command::new("sh");
    command.args(["-c", SWEEPER, "mynah-sweeper", &chromium.id()?.to_string()]).arg(scratch);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()
        .ok()
}

#[cfg(not(unix))]
fn start_sweeper(_: &Child, _: &Path) -> Option<Child> {
    None
}

fn lock_profile(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join("mynah.lock"))?;
    lock.try_lock().map_err(|_| Error::ProfileInUse)?;
    Ok(lock)
}

/// Chromium quits when its pipe closes, so it cannot outlive Mynah, and no port is open for others to drive it.
#[cfg(unix)]
async fn spawn(mut command: Command, _data: &Path) -> std::io::Result<(Child, Transport)> {
    use command_fds::{CommandFdExt, FdMapping};
    use tokio::net::unix::pipe;

    let (writer, its_input) = pipe::pipe()?;
    let (its_output, reader) = pipe::pipe()?;
    let mappings = vec![
        FdMapping { parent_fd: its_input.into_blocking_fd()?, child_fd: 3 },
        FdMapping { parent_fd: its_output.into_blocking_fd()?, child_fd: 4 },
    ];
    command.arg("--remote-debugging-pipe").process_group(0).fd_mappings(mappings).map_err(std::io::Error::other)?;
    command.args(sandbox_flag());
    Ok((command.spawn()?, Transport::pipe(writer, reader)))
}

#[cfg(not(unix))]
async fn spawn(mut command: Command, data: &Path) -> std::io::Result<(Child, Transport)> {
    let port_file = data.join("DevToolsActivePort");
    fs::remove_file(&port_file).ok();
    let child = command.arg("--remote-debugging-port=0").spawn()?;
    for _ in 0..400 {
        if let Some((port, path)) = fs::read_to_string(&port_file).unwrap_or_default().split_once('\n') {
            let transport = Transport::websocket(&format!("ws://127.0.0.1:{port}{}", path.trim())).await;
            return Ok((child, transport.map_err(std::io::Error::other)?));
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(std::io::Error::other("it opened no debugging port"))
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
