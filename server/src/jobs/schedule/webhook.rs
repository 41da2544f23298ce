//! Posting a failure to a schedule's webhook. A call that fails is tried again, each time after a longer wait.

use std::time::Duration;

use crate::{network::Network, outbox};

const TRIES: u32 = 3;
const RETRY_DELAY: Duration = Duration::from_secs(2);

pub async fn call(network: Network, address: String, message: serde_json::Value) {
    for attempt in 1..=TRIES {
        let Err(problem) = outbox::post(&network, &address, &message).await else { return };
        tracing::warn!(%problem, attempt, "a webhook could not be called");
        tokio::time::sleep(RETRY_DELAY * attempt).await;
    }
}
