//! Running a recipe that is a program.

use std::{ffi::OsString, path::Path, process::Stdio, time::Duration};

use mynah_model::{Runtime, Vars, secret_variable, shorten};
use serde_json::{Map, Value};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
};

use crate::{Error, Recipe, Result, recipe::script_name};

const MOST_OUTPUT: u64 = 10 << 20;
const DEPTH_VARIABLE: &str = "MYNAH_RECIPE_DEPTH";
const OWN_SECRETS: &str = "MYNAH_RECIPE_SECRET_";
const DEEPEST: u32 = 16;
/// How much of what a program printed an error repeats.
const QUOTED_LOG_LINES: usize = 3;
const LONGEST_QUOTED_LOG: usize = 600;
const LONGEST_QUOTED_OUTPUT: usize = 120;

pub struct Invocation<'a> {
    pub params: &'a Map<String, Value>,
    /// Further environment variables.
    pub env: &'a Vars,
    /// Looks a variable up in the environment that the program inherits.
    pub inherited: fn(&str) -> Option<OsString>,
    pub limit: Duration,
}

/// Ends a process with all that it started, unless it is forgotten first.
struct Tree(Option<u32>);

impl Drop for Tree {
    fn drop(&mut self) {
        let Some(root) = self.0.map(Pid::from_u32) else { return };
        let mut system = System::new();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
        let mut doomed = vec![root];
        while let Some(child) = system.processes().iter().find(|(id, process)| {
            !doomed.contains(id) && process.parent().is_some_and(|parent| doomed.contains(&parent))
        }) {
            doomed.push(*child.0);
        }
        for id in doomed {
            // A process whose parent has gone is still in its group.
            #[cfg(unix)]
            nix::sys::signal::killpg(nix::unistd::Pid::from_raw(id.as_u32() as i32), nix::sys::signal::SIGKILL).ok();
            system.process(id).map(sysinfo::Process::kill);
        }
    }
}

async fn read_capped(stream: Option<impl AsyncRead + Unpin>) -> Result<String> {
    let mut bytes = Vec::new();
    if let Some(stream) = stream
        && stream.take(MOST_OUTPUT + 1).read_to_end(&mut bytes).await? as u64 > MOST_OUTPUT
    {
        return Err(Error::Failed("it wrote more than 10 MB. Have it write a file instead.".into()));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A folder with `mynah` and `frago` commands and a `frago` module for Python, all of which lead to this program.
fn shims() -> std::io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("mynah-recipe-").tempdir()?;
    std::fs::create_dir_all(folder.path().join("python/frago"))?;
    std::fs::write(folder.path().join("python/frago/recipes.py"), include_str!("../shim/frago/recipes.py"))?;
    #[cfg(unix)]
    for name in ["mynah", "frago"] {
        std::os::unix::fs::symlink(std::env::current_exe()?, folder.path().join(name))?;
    }
    Ok(folder)
}

/// The variable with a secret for one recipe alone.
fn own_secret(recipe: &str, name: &str) -> String {
    format!("{OWN_SECRETS}{recipe}__{name}").to_uppercase().replace('-', "_")
}

/// A search path that begins with `first`.
fn before(first: &Path, rest: Option<OsString>) -> OsString {
    let rest = rest.unwrap_or_default();
    std::env::join_paths(
        [first.into()].into_iter().chain(std::env::split_paths(&rest).filter(|path| !path.as_os_str().is_empty())),
    )
    .unwrap_or(rest)
}

impl Recipe {
    fn command(&self, Invocation { params, env, inherited, .. }: &Invocation) -> Result<Command> {
        let script = self.folder.join(script_name(self.info.runtime).unwrap_or_default());
        let words: &[&str] = match self.info.runtime {
            Runtime::Python if !self.uses_system_python && which::which("uv").is_ok() => &["uv", "run", "--quiet"],
            Runtime::Python => &["python3"],
            _ if self.source.starts_with("#!") && which::which(&script).is_ok() => &["env"],
            _ => &["bash"],
        };
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg(script).arg(Value::from((*params).clone()).to_string());
        let is_foreign = |name: &str| {
            let owners = self.callees.iter().chain([&self.info.name]);
            name.starts_with(OWN_SECRETS)
                && !owners.map(|owner| own_secret(owner, "")).any(|start| name.starts_with(&start))
        };
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_foreign(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        let given = |name: &str| {
            env.get(name).cloned().or_else(|| inherited(name)?.into_string().ok()).filter(|_| !is_foreign(name))
        };
        let missing = |name: &str| Error::Input(format!("The recipe needs {name}. Set it, or give --env {name}=VALUE"));
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        for (name, setting) in &self.env {
            match given(name).or(setting.default.as_ref().map(text)) {
                Some(value) => _ = command.env(name, value),
                None if setting.required => return Err(missing(name)),
                None => {}
            }
        }
        let mut secrets = Map::new();
        for (name, setting) in &self.secrets {
            let own = own_secret(&self.info.name, name);
            match given(&own).or_else(|| given(&secret_variable(name))) {
                Some(value) => _ = secrets.insert(name.clone(), value.into()),
                None if setting.required => {
                    let shared = secret_variable(name);
                    return Err(Error::Input(format!(
                        "The recipe needs the secret {name}. Set {own}, or {shared} to share it with every recipe"
                    )));
                }
                None => {}
            }
        }
        command.envs(env.iter()).env("FRAGO_SECRETS", Value::from(secrets).to_string());
        Ok(command)
    }

    /// Gives the JSON that it printed, and its log.
    pub async fn run_program(&self, invocation: Invocation<'_>) -> Result<(Value, String)> {
        let inherited = invocation.inherited;
        let depth: u32 = inherited(DEPTH_VARIABLE).and_then(|depth| depth.to_str()?.parse().ok()).unwrap_or(0);
        if depth >= DEEPEST {
            return Err(Error::Failed(format!(
                "recipes call each other more than {DEEPEST} deep. Look for one that calls itself."
            )));
        }
        let (mut command, shims) = (self.command(&invocation)?, shims()?);
        command
            .env("PATH", before(shims.path(), inherited("PATH")))
            .env("PYTHONPATH", before(&shims.path().join("python"), inherited("PYTHONPATH")));
        command
            .env(DEPTH_VARIABLE, (depth + 1).to_string())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn()?;
        let (mut tree, out, err) = (Tree(child.id()), child.stdout.take(), child.stderr.take());
        let ending = async { tokio::try_join!(read_capped(out), read_capped(err), async { Ok(child.wait().await?) }) };
        let ended = tokio::time::timeout(invocation.limit, ending).await;
        let (output, log, status) = ended.map_err(|_| Error::TooSlow(invocation.limit.as_secs_f64()))??;
        tree.0 = None;
        if !status.success() {
            let last: Vec<_> =
                if log.trim().is_empty() { &output } else { &log }.lines().rev().take(QUOTED_LOG_LINES).collect();
            return Err(Error::Failed(format!(
                "{status}. {}",
                shorten(&last.into_iter().rev().collect::<Vec<_>>().join(" "), LONGEST_QUOTED_LOG)
            )));
        }
        let not_json = |_| {
            Error::Failed(format!(
                "it printed “{}”, which is not one JSON value. Have it log to stderr.",
                shorten(&output, LONGEST_QUOTED_OUTPUT)
            ))
        };
        Ok((serde_json::from_str(&output).map_err(not_json)?, log))
    }
}
