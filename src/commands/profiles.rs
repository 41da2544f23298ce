//! `mynah profiles`: the browser profiles, which keep logins.

use anyhow::Result;
use clap::Subcommand;
use mynah_server::{Mynah, api::ProfilesApi};

use super::arguments::Format;
use crate::{output, signals::interruption};

#[derive(Subcommand)]
pub enum Profiles {
    /// List the profiles, with the plans that use each
    List(Format),
    /// Sign in to sites in an ordinary Chrome window, with nothing attached to it. A new name makes a profile
    Login {
        name: String,
        /// The page to open [default: where a plan that uses the profile begins]
        #[arg(long)]
        url: Option<String>,
    },
    /// Delete a profile, with its logins
    Delete { name: String },
}

pub async fn profiles(mynah: &Mynah, command: Profiles) -> Result<()> {
    match command {
        Profiles::List(format) => match mynah.profiles.profile_states().await? {
            all if format.json => output::json(&all)?,
            all if all.is_empty() => output::note("There are no profiles. Make one with “mynah profiles login NAME”."),
            all => all.iter().for_each(|it| {
                let state = if it.is_signed_out { "  (its login has run out)" } else { "" };
                output::line(format!("{}  {}{state}", it.name, it.plans.join(", ")).trim_end());
            }),
        },
        Profiles::Login { name, url } => {
            let (interrupted, window) = (interruption()?, mynah.profiles.open_window(&name, url.as_deref()).await?);
            output::note("Sign in in the window that has opened. Then close it, or press Ctrl+C here.");
            window.keep(interrupted).await?;
            output::note(format!("The logins are kept. Use them with: --profile '{name}'"));
        }
        Profiles::Delete { name } => mynah.profiles.delete_profile(name).await?,
    }
    Ok(())
}
