//! What a batch makes of rows that stop for a cause that is not their own: it waits, or it pauses.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use mynah_model::{RunSummary, Sent};
use parking_lot::Mutex;

/// After this many in a row the batch pauses.
const STOPS: usize = 3;
const RESTS: usize = 5;
/// So it does if the site asks for a longer rest.
const LONGEST_REST: Duration = Duration::from_secs(15 * 60);

/// Since the batch's last row that was no setback.
#[derive(Default)]
struct Streak {
    stops: usize,
    /// The ids of the rows among those that sent nothing.
    unsent: Vec<String>,
    rests: usize,
    rests_until: Option<Instant>,
    /// Why it cannot go on, where that could not be stored.
    trouble: Option<String>,
}

pub enum Response {
    GoOn,
    /// The row is run again after a rest.
    Retry,
    /// These rows wait again, and the batch pauses.
    Pause {
        rows: Vec<String>,
        why: String,
    },
}

/// By batch.
#[derive(Clone, Default)]
pub struct Setbacks(Arc<Mutex<HashMap<String, Streak>>>);

impl Setbacks {
    pub fn note(&self, batch: &str, run: &RunSummary) -> Response {
        let Some(failure) = run.failure.as_ref().filter(|failure| failure.is_general) else {
            self.forget(batch);
            return Response::GoOn;
        };
        let mut streaks = self.0.lock();
        let streak = streaks.entry(batch.into()).or_default();
        let rest = failure.retry_after_ms.map(Duration::from_millis);
        if rest.is_some_and(|rest| rest <= LONGEST_REST) && streak.rests < RESTS {
            (streak.rests, streak.rests_until) = (streak.rests + 1, rest.map(|rest| Instant::now() + rest));
            return Response::Retry;
        }
        streak.stops += 1;
        streak.unsent.extend((rest.is_some() || run.sent == Some(Sent::No)).then(|| run.run_id.clone()));
        let why = match rest {
            Some(rest) => format!(
                "The site has had too many requests, and asks for a rest of {} s. Resume it after that.",
                rest.as_secs()
            ),
            None if streak.stops >= STOPS => {
                format!("{STOPS} rows in a row stopped for a cause that is not their own. {failure} Then resume it.")
            }
            None => return Response::GoOn,
        };
        Response::Pause { rows: std::mem::take(&mut streak.unsent), why }
    }

    pub fn is_resting(&self, batch: &str) -> bool {
        self.0.lock().get(batch).and_then(|streak| streak.rests_until).is_some_and(|end| Instant::now() < end)
    }

    pub fn note_trouble(&self, batch: &str, why: String) {
        self.0.lock().entry(batch.into()).or_default().trouble = Some(why);
    }

    pub fn trouble(&self, batch: &str) -> Option<String> {
        self.0.lock().get(batch)?.trouble.clone()
    }

    pub fn forget(&self, batch: &str) {
        self.0.lock().remove(batch);
    }
}
