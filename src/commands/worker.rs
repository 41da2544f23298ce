//! `mynah worker`: takes runs from the queue, with slots of its own.

use anyhow::Result;
use mynah_server::{MAX_SLOTS, Mynah};
use tokio_util::sync::CancellationToken;

use crate::{output, signals::interruption};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many runs go on at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_SLOTS)))]
    slots: u8,
}

/// The first Ctrl+C lets the runs in hand end, and the second aborts them.
pub async fn work(mynah: &Mynah, Arguments { slots }: Arguments) -> Result<()> {
    // A worker that can start no browser would only pause the batches whose rows it takes.
    mynah.launcher.find_chrome()?;
    let (interrupted, done) = (interruption()?, CancellationToken::new());
    mynah.store.presence().await?;
    let worker = mynah.worker.with_slots(slots.into()).serve(done.clone());
    output::note(format!("Taking runs from the queue, {slots} at a time."));
    interrupted.await;
    let again = interruption()?;
    output::note("Ending after the runs in hand. Ctrl+C again aborts them.");
    done.cancel();
    tokio::select! {
        ended = worker => Ok(ended?),
        () = again => Ok(()),
    }
}
