//! `mynah app`: the web app in a Chrome window of its own, served for as long as that is open.

use std::process::Stdio;

use anyhow::{Result, anyhow, bail};
use mynah_server::{Mynah, Server, sandbox_flag};
use tokio::process::Command;

use crate::{client::CLIENT, output, signals::interruption};

/// Serves the app for as long as its window is open.
pub async fn open(mynah: &Mynah) -> Result<()> {
    let interrupted = interruption()?;
    let (server, chrome) = (Server::bind(0).await?, mynah.launcher.find_chrome()?);
    output::line(format!("Mynah is at {}", server.address()));
    // With a profile of its own, Chrome is a process of its own, which ends with the window.
    let profile = tempfile::Builder::new().prefix("window-").tempdir_in(mynah.store.home())?;
    let mut window = Command::new(&chrome)
        .args(["--no-first-run", "--no-default-browser-check", "--window-size=1440,960"])
        .args(sandbox_flag())
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(format!("--app={}", server.address()))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .map_err(|error| anyhow!("{} did not start: {error}. Use “mynah serve” instead.", chrome.display()))?;
    mynah.start_jobs();
    tokio::select! {
        ended = server.run(mynah.clone(), CLIENT) => ended?,
        ended = window.wait() => if !ended?.success() {
            bail!("The window did not open, perhaps because there is no display. Use “mynah serve” instead.");
        },
        () = interrupted => window.kill().await?,
    }
    Ok(())
}
