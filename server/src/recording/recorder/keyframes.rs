//! Pictures for a recording: after each thing that happens, and every few seconds.

use std::{sync::Arc, time::Duration};

use mynah_browser::Browser;
use tokio_util::sync::CancellationToken;

use super::journal::Journal;

const IDLE_INTERVAL: Duration = Duration::from_secs(3);
const SCREENSHOT_TIMEOUT: Duration = Duration::from_secs(1);
const MOST_IDLE_ROUNDS: u32 = 20;
/// Lets the page draw the result, and keeps a burst of events to one picture.
const SETTLE_DELAY: Duration = Duration::from_millis(200);

pub async fn take(browser: Browser, journal: Arc<Journal>, stop: CancellationToken) {
    let mut activity = journal.activity.subscribe();
    let (mut last, mut idle_rounds) = (None, 0);
    while !stop.is_cancelled() {
        let wait = async {
            // An agent's browser may be left for hours.
            let timeout = if idle_rounds < MOST_IDLE_ROUNDS { IDLE_INTERVAL } else { Duration::MAX };
            idle_rounds = tokio::time::timeout(timeout, activity.changed()).await.map_or(idle_rounds + 1, |_| 0);
            tokio::time::sleep(SETTLE_DELAY).await;
        };
        stop.run_until_cancelled(wait).await;
        let number = *activity.borrow_and_update();
        let Some(tab) = browser.tabs().into_iter().nth(number).filter(|tab| !tab.is_closed()) else { continue };
        let taking = async {
            let streamed = browser.pictures().borrow().clone();
            match streamed {
                Some(picture) => Some(picture),
                None => tab.screenshot(SCREENSHOT_TIMEOUT).await,
            }
        };
        let picture = tab.covered(&journal.secrets(), SCREENSHOT_TIMEOUT, taking).await;
        if let Some(picture) = picture.filter(|picture| last.as_ref() != Some(picture)) {
            journal.add_keyframe(number, &picture);
            last = Some(picture);
            tokio::time::timeout(IDLE_INTERVAL, tab.main_frame().send_copy()).await.ok();
        }
    }
}
