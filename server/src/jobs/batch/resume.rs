//! Where a batch resumes, and what becomes of rows that have been run before.
//!
//! A sheet with the same rows as an earlier batch is that batch. Every row's state is stored, so driving it again
//! starts only those that wait; a row that got past “about to send” is never started again by itself. A sheet that merely shares
//! rows with a recent batch is refused, until the user says to skip those rows or to run them again.

use std::collections::HashMap;

use mynah_model::{Job, JobState, Plan, ProblemKind, Remembered, Repeats, Sent, SheetPreview};

use super::dedup::Done;
use crate::error::Result;

pub const IN_DOUBT: &str =
    "An earlier batch may have sent it. Look at the site, and clear its status in the results to run it again.";
const OTHER_PROFILE: &str =
    "This sheet was begun with another profile. Go on with that one, or run it all again (--again).";
const CHOOSE: &str = "Leave them out with --skip-done, or look at the site and run them too with --again.";

/// The id of the batch that the sheet goes on with. `None` if it is to be a new one.
pub fn batch_to_resume(preview: &SheetPreview, profile: Option<&str>, repeats: Repeats) -> Result<Option<String>> {
    let has_other_profile = |earlier: Option<&str>| profile.is_some() && profile != earlier;
    match preview.earlier.as_ref().filter(|_| repeats != Repeats::RunAgain) {
        Some(earlier) if has_other_profile(earlier.profile.as_deref()) => {
            Err(ProblemKind::Conflict.because(OTHER_PROFILE))
        }
        Some(earlier) => Ok(Some(earlier.id.clone())),
        None if preview.repeats > 0 && repeats == Repeats::Refuse => {
            let found = format!("A recent batch has run {} of this sheet's rows", preview.repeats);
            Err(ProblemKind::Conflict.because(format!("{found}, so nothing was started. {CHOOSE}")))
        }
        None => Ok(None),
    }
}

/// Marks the jobs whose rows an earlier batch has run, so that they are not started.
pub fn skip_done_rows(jobs: &mut [Job], done: Vec<Done>) {
    for Done { index, state: ended, run_id: earlier, .. } in done {
        let (state, error, sent) = match ended {
            JobState::Passed => (ended, "", None),
            _ => (JobState::Interrupted, IN_DOUBT, Some(Sent::Maybe)),
        };
        jobs[index] =
            Job { state, error: error.into(), sent, earlier, cells: String::new(), ..std::mem::take(&mut jobs[index]) };
    }
}

/// Marks the jobs that a plan's memory has, so that they are not started. Gives how many of them are done.
pub fn spare_remembered(jobs: &mut [Job], plan: &Plan, memory: Vec<Remembered>) -> usize {
    let memory: HashMap<_, _> = memory.into_iter().map(|entry| (entry.key.clone(), entry)).collect();
    let mut done = 0;
    for job in jobs.iter_mut().filter(|job| job.plan == plan.name && job.state == JobState::Waiting) {
        let Some(known) = plan.memory_key(None, &plan.shown_values(&job.vars)).and_then(|key| memory.get(&key)) else {
            continue;
        };
        (job.state, job.sent) =
            if known.is_done { (JobState::Skipped, None) } else { (JobState::Interrupted, Some(Sent::Maybe)) };
        (job.error, job.earlier, job.cells) = (known.reason().into(), known.run_id.clone(), String::new());
        done += usize::from(known.is_done);
    }
    done
}
