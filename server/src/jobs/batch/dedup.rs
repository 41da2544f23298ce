//! Knowing the rows of a sheet that other batches have, so that a sheet that was edited is not sent twice.

use std::collections::HashMap;

use mynah_model::{Job, JobState};
use mynah_store::Store;

use crate::error::Result;

const REMEMBERED_MS: i64 = 7 * 24 * 60 * 60 * 1000;

#[derive(Default)]
pub struct Overlap {
    /// The index of each new job whose row has been run, with how that ended.
    pub done: Vec<(usize, JobState)>,
    /// The id of each earlier job that still waits for one of the rows.
    pub waiting: Vec<String>,
}

/// Looks at the plan's batches of the last week, and at older ones that have rows left. A row is known by its
/// cells, or else by its values, since either may have been added to.
pub async fn overlap(store: &Store, plan: &str, jobs: &[Job], knows_cut_offs: bool) -> Result<Overlap> {
    let keys = |job: &Job| [job.cells.clone(), format!("{} {:?}", job.plan, job.vars)];
    let mut unmatched = HashMap::<String, Vec<usize>>::new();
    for (index, job) in jobs.iter().enumerate().rev().filter(|(_, job)| job.state == JobState::Waiting) {
        keys(job).into_iter().for_each(|key| unmatched.entry(key).or_default().push(index));
    }
    let (mut overlap, mut is_matched) = (Overlap::default(), vec![false; jobs.len()]);
    let batches = store.batches(Some(plan), u32::MAX).await?;
    for batch in
        batches.iter().filter(|batch| batch.left() > 0 || batch.started_at > mynah_store::now() - REMEMBERED_MS)
    {
        for old in store.jobs(&batch.id, 0, u32::MAX).await?.into_iter().filter(|old| !old.cells.is_empty()) {
            match old.state {
                JobState::Waiting | JobState::Queued if keys(&old).iter().any(|key| unmatched.contains_key(key)) => {
                    overlap.waiting.push(old.id)
                }
                JobState::Interrupted | JobState::Aborted if knows_cut_offs => {}
                JobState::Passed | JobState::Running | JobState::Interrupted | JobState::Aborted => {
                    let same = keys(&old).iter().find_map(|key| {
                        let indexes = unmatched.get_mut(key)?;
                        std::iter::from_fn(|| indexes.pop())
                            .find(|index| !std::mem::replace(&mut is_matched[*index], true))
                    });
                    overlap.done.extend(same.map(|index| (index, old.state)));
                }
                _ => {}
            }
        }
    }
    Ok(overlap)
}
