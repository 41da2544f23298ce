//! Posting a failure to a schedule's webhook. A call that fails is tried again, each time after a longer wait.

use std::time::Duration;

use crate::error::failed;

const TRIES: u32 = 3;
const TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_DELAY: Duration = Duration::from_secs(2);

pub async fn call(address: String, message: serde_json::Value) {
    for attempt in 1..=TRIES {
        let sending = async {
            reqwest::Client::builder()
                .timeout(TIMEOUT)
                .build()?
                .post(&address)
                .json(&message)
                .send()
                .await?
                .error_for_status()
        };
        // A webhook's address is often its password.
        let Err(problem) = sending.await.map_err(|error| failed(error.without_url())) else { return };
        tracing::warn!(%problem, attempt, "a webhook could not be called");
        tokio::time::sleep(RETRY_DELAY * attempt).await;
    }
}
