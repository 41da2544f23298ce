//! `mynah memory`: what a plan remembers as done.

use anyhow::Result;
use clap::Subcommand;
use mynah_server::{Mynah, api::MemoryApi};

use super::arguments::Format;
use crate::output;

#[derive(Subcommand)]
pub enum Memory {
    /// List what a plan has done
    List {
        plan: String,
        #[command(flatten)]
        format: Format,
    },
    /// Note that something is done, or confirm an entry that is in doubt
    Done { plan: String, key: String },
    /// Forget an entry, so that the next run does it
    Forget {
        plan: String,
        #[arg(required_unless_present = "all")]
        key: Option<String>,
        /// Forget every entry
        #[arg(long, conflicts_with = "key")]
        all: bool,
    },
}

pub async fn memory(mynah: &Mynah, command: Memory) -> Result<()> {
    match command {
        Memory::List { plan, format } => match mynah.memory.list_memory(plan).await? {
            entries if format.json => output::json(&entries)?,
            entries if entries.is_empty() => output::note("This plan remembers nothing yet."),
            entries => output::table(entries.into_iter().map(|entry| {
                [entry.key, if entry.is_done { "done" } else { "in doubt" }.into(), output::moment(entry.at)]
            })),
        },
        Memory::Done { plan, key } => mynah.memory.mark_done(plan, key).await?,
        Memory::Forget { plan, key: Some(key), .. } => mynah.memory.forget(plan, key).await?,
        Memory::Forget { plan, .. } => mynah.memory.forget_all(plan).await?,
    }
    Ok(())
}
