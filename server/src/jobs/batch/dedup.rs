//! Knowing the rows of a sheet that other batches have, so that a sheet that was edited is not sent twice.

use std::collections::{HashMap, HashSet};

use mynah_model::{Job, JobState, Sent};
use mynah_store::Store;

use crate::error::Result;

const REMEMBERED_MS: i64 = 7 * 24 * 60 * 60 * 1000;

#[derive(Default)]
pub struct Overlap {
    /// The index of each new job whose row has been run, or may have been, with how that ended.
    pub done: Vec<(usize, JobState)>,
    /// The id of each earlier job that would still run one of the rows.
    pub waiting: Vec<String>,
}

/// A row is known by its cells, or else by its values, since either may have been added to.
fn keys(job: &Job) -> [String; 2] {
    [job.cells.clone(), format!("{} {:?}", job.plan, job.vars)]
}

/// Whether `new` may be `old` with one value corrected.
fn is_corrected(old: &Job, new: &Job) -> bool {
    let same = old.vars.iter().filter(|(name, value)| new.vars.get(*name) == Some(value)).count();
    old.place == new.place && old.plan == new.plan && same > 0 && same + 1 == new.vars.len()
}

/// A row that passed is remembered for a week, or while its batch has rows left. One that may have sent its change
/// without passing is remembered until it does pass. `allowed` are the indexes of the rows that a person has said may
/// run again all the same.
pub async fn overlap(store: &Store, plan: &str, jobs: &[Job], allowed: &HashSet<usize>) -> Result<Overlap> {
    let open = || jobs.iter().enumerate().rev().filter(|(_, job)| job.state == JobState::Waiting);
    let mut unmatched = HashMap::<String, Vec<usize>>::new();
    for (index, job) in open() {
        keys(job).into_iter().for_each(|key| unmatched.entry(key).or_default().push(index));
    }
    let (mut overlap, mut is_matched) = (Overlap::default(), vec![false; jobs.len()]);
    let (mut settled, mut doubtful) = (HashSet::new(), Vec::new());
    for batch in store.batches(Some(plan), u32::MAX).await? {
        let is_recent = batch.left() > 0 || batch.started_at > mynah_store::now() - REMEMBERED_MS;
        let olds: Vec<_> =
            store.jobs(&batch.id, 0, u32::MAX).await?.into_iter().filter(|old| !old.cells.is_empty()).collect();
        for old in &olds {
            let is_known = keys(old).iter().any(|key| unmatched.contains_key(key));
            let is_cut_off =
                matches!(old.state, JobState::Interrupted | JobState::Aborted) && old.sent == Some(Sent::No);
            let is_doubtful = old.may_have_sent() && old.state.is_failure();
            if is_known && (is_cut_off || matches!(old.state, JobState::Waiting | JobState::Queued)) {
                overlap.waiting.push(old.id.clone());
            } else if is_doubtful && !is_known {
                doubtful.extend((is_recent && !settled.contains(&old.cells)).then(|| old.clone()));
            } else if old.may_have_sent() && if is_doubtful { !settled.contains(&old.cells) } else { is_recent } {
                let same = keys(old).iter().find_map(|key| {
                    let indexes = unmatched.get_mut(key)?;
                    let mut counted =
                        std::iter::from_fn(|| indexes.pop()).filter(|index| !(is_doubtful && allowed.contains(index)));
                    counted.find(|index| !std::mem::replace(&mut is_matched[*index], true))
                });
                overlap.done.extend(same.map(|index| (index, old.state)));
            }
        }
        settled.extend(olds.into_iter().filter(|old| old.state == JobState::Passed).map(|old| old.cells));
    }
    for (index, job) in open().filter(|(index, _)| !is_matched[*index] && !allowed.contains(index)) {
        overlap.done.extend(doubtful.iter().find(|old| is_corrected(old, job)).map(|old| (index, old.state)));
    }
    Ok(overlap)
}
