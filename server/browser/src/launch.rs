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

use crate::{Error, Result, connection::Transport};

const PROGRAMS: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
];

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
    "--disable-features=Translate,MediaRouter,OptimizationHints,BackForwardCache",
    "--disable-smooth-scrolling",
    "--password-store=basic",
    "--use-mock-keychain",
];

pub fn find_chrome() -> Result<PathBuf> {
    match std::env::var("CHROME_PATH").ok().filter(|path| !path.is_empty()) {
        Some(path) => which::which(&path).map_err(|_| Error::BadChromePath(path)),
        None => PROGRAMS.iter().find_map(|program| which::which(program).ok()).ok_or(Error::NoChrome),
    }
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
}

impl Process {
    pub async fn start(profile: Option<&Path>, flags: &[String]) -> Result<(Self, Transport)> {
        let path = find_chrome()?;
        let scratch = tempfile::Builder::new().prefix("mynah-").tempdir()?;
        let lock = profile.map(lock_profile).transpose()?;
        let data = profile.map_or_else(|| scratch.path().join("profile"), Path::to_path_buf);
        let mut command = Command::new(&path);
        command
            .args(FLAGS)
            .args(flags)
            .args(flags.iter().all(|flag| !crate::hearing_flags().contains(flag)).then_some("--mute-audio"))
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
        Ok((Self { child, path, profile: profile.map(Path::to_path_buf), scratch, _lock: lock }, transport))
    }

    pub fn last_words(&self) -> String {
        let log = fs::read_to_string(self.scratch.path().join("log")).unwrap_or_default();
        mynah_model::shorten(log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it ended at once"), 300)
    }

    /// Waits up to `patience` for it to end by itself, then ends it.
    pub async fn end(mut self, patience: Duration) {
        if tokio::time::timeout(patience, self.child.wait()).await.is_err() {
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
