//! Starting Chromium, and making sure that it ends.

mod find;
mod options;
mod profile;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use self::profile::ProfileCopy;
pub use self::{
    find::{address_in, find_chrome, own_addresses},
    profile::Profile,
};
use crate::{Error, Result, Settings, Setup, cdp::Transport};

/// The cookies with no expiry date, as they were when Mynah last closed a browser that it drove.
pub const SESSION_COOKIES: &str = "session-cookies.json";
/// How long a browser gets to write its profile before it is killed.
pub const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// Runs once its input closes, which is when Mynah has been killed: `$1` is Chromium's group, and the rest its files.
#[cfg(unix)]
const SWEEPER: &str = r#"read -r _
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -"$1" || break; sleep 0.2; done
kill -9 -"$1" && sleep 0.2
shift
rm -rf "$@""#;

/// Chromium refuses to use its sandbox as root.
pub fn sandbox_flag() -> Option<&'static str> {
    #[cfg(unix)]
    return nix::unistd::geteuid().is_root().then_some("--no-sandbox");
    #[cfg(not(unix))]
    None
}

/// All that a Chromium needs on disk.
struct Files {
    path: PathBuf,
    scratch: TempDir,
    profile: Option<ProfileCopy>,
}

impl Files {
    async fn make(settings: &Settings, setup: &Setup) -> Result<Self> {
        let path = find_chrome(settings)?;
        if setup.has_window && !settings.has_display {
            return Err(Error::NoDisplay);
        }
        let scratch = tempfile::Builder::new().prefix("mynah-").tempdir()?;
        let profile = futures::future::OptionFuture::from(setup.profile.clone().map(Profile::check_out));
        let files = Self { path, scratch, profile: profile.await.transpose()? };
        options::write_preferences(&files.data(), settings, setup)?;
        Ok(files)
    }

    fn data(&self) -> PathBuf {
        self.profile.as_ref().map_or_else(|| self.scratch.path().join("profile"), ProfileCopy::folder)
    }

    fn command(&self, flags: Vec<String>, url: &str) -> Result<Command> {
        let mut command = Command::new(&self.path);
        command
            .args(flags)
            .arg(format!("--user-data-dir={}", self.data().display()))
            .arg(url)
            .env("TMPDIR", self.scratch.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(self.scratch.path().join("log"))?)
            .kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        Ok(command)
    }

    fn failure(&self, reason: impl ToString) -> Error {
        Error::Launch { path: self.path.clone(), reason: reason.to_string() }
    }
}

/// A running Chromium. Dropping it ends every process of it and removes its temporary files.
pub struct Process {
    child: Child,
    files: Files,
    _guard: Option<Guard>,
}

impl Process {
    pub async fn start(settings: &Settings, setup: &Setup) -> Result<(Self, Transport)> {
        let files = Files::make(settings, setup).await?;
        let command = files.command(options::driven_flags(settings, setup), "about:blank")?;
        let (child, transport) = spawn(command, &files.data()).await.map_err(|error| files.failure(error))?;
        Ok((Self::guarded(child, files), transport))
    }

    fn guarded(child: Child, files: Files) -> Self {
        Self { _guard: guard(&child, &files), child, files }
    }

    /// The folder of its copy of a named profile.
    pub fn profile(&self) -> Option<PathBuf> {
        self.files.profile.as_ref().map(ProfileCopy::folder)
    }

    /// For one that ended before it was of use.
    pub fn failure(&self) -> Error {
        let log = fs::read_to_string(self.files.scratch.path().join("log")).unwrap_or_default();
        let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it ended at once");
        self.files.failure(mynah_model::shorten(last, 300))
    }

    /// Waits up to `timeout` for it to end by itself, then ends it. The error is that its logins were not kept.
    pub async fn end(mut self, timeout: Duration) -> Result<()> {
        if tokio::time::timeout(timeout, self.child.wait()).await.is_err() {
            self.kill();
            self.child.wait().await.ok();
        }
        // Its helpers may write for a moment longer.
        for _ in 0..20 {
            if fs::remove_dir_all(self.files.scratch.path()).is_ok() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        match self.files.profile.take() {
            Some(profile) => Ok(profile.hand_back().await?),
            None => Ok(()),
        }
    }

    #[cfg(unix)]
    fn id(&self) -> Option<nix::unistd::Pid> {
        Some(nix::unistd::Pid::from_raw(self.child.id()?.try_into().ok()?))
    }

    fn ask_to_quit(&self) {
        #[cfg(unix)]
        self.id().map(|id| nix::sys::signal::kill(id, nix::sys::signal::SIGINT));
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        self.id().map(|group| nix::sys::signal::killpg(group, nix::sys::signal::SIGKILL));
        self.child.start_kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// An ordinary window on a profile, which nothing drives or watches.
pub struct PlainWindow(Process);

impl PlainWindow {
    pub async fn open(settings: &Settings, profile: Profile, url: &str) -> Result<Self> {
        let files =
            Files::make(settings, &Setup { profile: Some(profile), has_window: true, ..Setup::default() }).await?;
        // They would take the place of the new login's.
        fs::remove_file(files.data().join(SESSION_COOKIES)).ok();
        let child =
            files.command(options::plain_flags(settings), url)?.spawn().map_err(|error| files.failure(error))?;
        Ok(Self(Process::guarded(child, files)))
    }

    /// Keeps its logins once the person has closed it, or once `interrupted`.
    pub async fn keep(self, interrupted: impl Future<Output = ()>) -> Result<()> {
        let Self(mut process) = self;
        tokio::select! {
            status = process.child.wait() => if !status?.success() {
                return Err(process.failure());
            },
            () = interrupted => process.ask_to_quit(),
        }
        process.end(EXIT_TIMEOUT).await
    }
}

/// Ends Chromium if Mynah is killed.
#[cfg(unix)]
type Guard = Child;
#[cfg(windows)]
type Guard = win32job::Job;

#[cfg(unix)]
fn guard(chromium: &Child, files: &Files) -> Option<Guard> {
    Command::new("sh")
        .args(["-c", SWEEPER, "mynah-sweeper", &chromium.id()?.to_string()])
        .arg(files.scratch.path())
        .args(files.profile.iter().map(|copy| copy.holder.path()))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()
        .ok()
}

/// Windows ends a job's processes when its last handle closes, as Mynah's does however Mynah ends.
#[cfg(windows)]
fn guard(chromium: &Child, _: &Files) -> Option<Guard> {
    let job = Guard::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close()).ok()?;
    job.assign_process(chromium.raw_handle()? as isize).ok().map(|()| job)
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
    command.arg("--remote-debugging-pipe").fd_mappings(mappings).map_err(std::io::Error::other)?;
    Ok((command.spawn()?, Transport::pipe(writer, reader)))
}

#[cfg(not(unix))]
async fn spawn(mut command: Command, data: &Path) -> std::io::Result<(Child, Transport)> {
    fs::remove_file(data.join("DevToolsActivePort")).ok();
    let child = command.arg("--remote-debugging-port=0").spawn()?;
    for _ in 0..400 {
        if let Some(address) = address_in(data) {
            let transport = Transport::websocket(&address).await;
            return Ok((child, transport.map_err(std::io::Error::other)?));
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(std::io::Error::other("it opened no debugging port"))
}
