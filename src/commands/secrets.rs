//! `mynah secrets`: a plan's secrets in the system keyring. A value is never an argument, which others could see.

use std::io::{IsTerminal, stdin};

use anyhow::Result;
use clap::Subcommand;
use mynah_server::Mynah;

#[derive(Subcommand)]
pub enum Secrets {
    /// Keep a plan's secret in the system keyring. It is read from a prompt, or from stdin
    Set { plan: String, name: String },
    /// Take a plan's secret out of the system keyring
    Delete { plan: String, name: String },
}

pub async fn secrets(mynah: &Mynah, command: Secrets) -> Result<()> {
    match command {
        Secrets::Set { plan, name } => {
            let value = match stdin().is_terminal() {
                true => rpassword::prompt_password(format!("{name}: "))?,
                false => stdin().lines().next().transpose()?.unwrap_or_default(),
            };
            anyhow::ensure!(!value.is_empty(), "The secret is empty. Type it at the prompt, or pipe it in.");
            Ok(mynah.secrets.keep(&plan, &name, Some(value)).await?)
        }
        Secrets::Delete { plan, name } => Ok(mynah.secrets.keep(&plan, &name, None).await?),
    }
}
