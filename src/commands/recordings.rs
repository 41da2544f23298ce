//! `mynah recordings`: lists and deletes recordings, and learns one again.

use anyhow::Result;
use clap::Subcommand;
use mynah_server::{
    Mynah,
    api::{PlansApi, RecordingsApi},
};

use super::{
    arguments::Format,
    plans::{print_plan, refine},
};
use crate::output;

#[derive(Subcommand)]
pub enum Recordings {
    /// List recordings, the newest first
    List(Format),
    /// Learn a recording again, as a new plan
    Learn { id: String },
    /// Delete a recording with its files. Its plan stays
    Delete { id: String },
}

pub async fn recordings(mynah: &Mynah, command: Recordings) -> Result<()> {
    match command {
        Recordings::List(format) => match mynah.recordings.list_recordings().await? {
            all if format.json => output::json(&all)?,
            all if all.is_empty() => {
                output::note("There are no recordings. Make one in the app, or with “mynah record”.")
            }
            all => output::table(all.into_iter().map(|one| [one.id, output::moment(one.started_at), one.name])),
        },
        Recordings::Learn { id } => print_plan(&refine(mynah, &mynah.plans.learn_recording(id).await?).await?, false)?,
        Recordings::Delete { id } => mynah.recordings.delete_recording(id).await?,
    }
    Ok(())
}
