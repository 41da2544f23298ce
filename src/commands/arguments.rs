//! Arguments that several commands take.

use anyhow::Result;
use mynah_model::Vars;

#[derive(clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// Values that are written as NAME=VALUE.
pub fn pairs_of(pairs: &[String]) -> Result<Vars> {
    // The text is not repeated, since it may be a password.
    let split = |pair: &String| pair.split_once('=').map(|(name, value)| (name.into(), value.into()));
    pairs
        .iter()
        .map(split)
        .collect::<Option<_>>()
        .ok_or_else(|| anyhow::anyhow!("A --var has no “=”. Write it as --var name=value."))
}
