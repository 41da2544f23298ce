//! Copying a run's files to the shared store, so that other machines see them while it goes on, and have them if it
//! is cut off. Only what has changed is copied again.

use std::{
    convert::Infallible,
    time::{Duration, Instant},
};

use mynah_store::{Shared, Store, run_folder};

/// Copying rests this long, or this many times as long as it took, whichever is more.
const INTERVAL: Duration = Duration::from_secs(1);
const REST_FACTOR: u32 = 10;

pub struct FileSharing {
    store: Store,
    folder: String,
    shared: Shared,
}

impl FileSharing {
    pub fn new(store: Store, run: &str) -> Self {
        Self { store, folder: run_folder(run), shared: Shared::new() }
    }

    pub async fn share_now(&mut self) {
        if let Err(error) = self.store.share(&self.folder, &mut self.shared).await {
            tracing::warn!(%error, "a run's files stay on this machine");
        }
    }

    pub async fn keep_sharing(&mut self) -> Infallible {
        let mut pause = INTERVAL;
        while self.store.shares_files() {
            tokio::time::sleep(pause).await;
            let began = Instant::now();
            self.store.share(&self.folder, &mut self.shared).await.ok();
            pause = INTERVAL.max(began.elapsed() * REST_FACTOR);
        }
        std::future::pending().await
    }
}
