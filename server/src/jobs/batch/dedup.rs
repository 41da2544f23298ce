//! Knowing the rows of a sheet that other batches have, so that a sheet that was edited is not sent twice.

use std::collections::{HashMap, HashSet};

use mynah_model::{Job, JobState, Sent};
use mynah_store::Store;
use sha2::{Digest, Sha256};

use crate::error::Result;

const REMEMBERED_MS: i64 = 7 * 24 * 60 * 60 * 1000;

/// By index: the rows that a person has said may run again, each with the attempt whose result they had before them.
pub type Consents = HashMap<usize, Option<String>>;

/// A new job whose row has been run, or may have been.
pub struct Done {
    pub index: usize,
    /// How that ended.
    pub state: JobState,
    pub run_id: String,
    /// The person must say whether it is to run again. An older one is only skipped if they ask for that.
    pub is_recent: bool,
}

impl Done {
    fn by(old: &Job, index: usize, is_recent: bool) -> Self {
        Self { index, state: old.state, run_id: old.id.clone(), is_recent }
    }
}

#[derive(Default)]
pub struct Overlap {
    pub done: Vec<Done>,
    /// The id of each earlier job that would still run one of the rows.
    pub waiting: Vec<String>,
}

pub fn hash_of(content: &impl serde::Serialize) -> String {
    let mut hasher = Sha256::new();
    serde_json::to_writer(&mut hasher, content).ok();
    format!("{:x}", hasher.finalize())
}

/// A row is known by its cells, or else by its values, since either may have been added to.
fn keys(job: &Job) -> [String; 2] {
    [job.cells.clone(), hash_of(&(&job.plan, &job.vars))]
}

/// A yes does not cover an attempt that was made after it. Ids sort by time.
fn is_allowed(consents: &Consents, index: usize, old: &Job) -> bool {
    consents.get(&index).is_some_and(|seen| seen.as_ref().is_none_or(|seen| old.id <= *seen))
}

fn differs_in_one_value(old: &Job, new: &Job) -> bool {
    let same = old.vars.iter().filter(|(name, value)| new.vars.get(*name) == Some(value)).count();
    same > 0 && same + 1 == new.vars.len()
}

/// The indexes of the `new` rows that may be `old`, corrected. `is_revision` says that the sheets share other rows.
fn corrections_of(old: &Job, new: &[(usize, &Job)], is_revision: bool) -> Vec<usize> {
    let of_plan = || new.iter().filter(|(_, job)| job.plan == old.plan);
    let near: Vec<_> = of_plan().filter(|(_, job)| differs_in_one_value(old, job)).map(|(index, _)| *index).collect();
    let is_in_its_place =
        |(index, job): &&(usize, &Job)| job.place == old.place && (is_revision || near.contains(index));
    // What many rows have in common identifies none of them.
    let alone = near.iter().copied().filter(|_| near.len() == 1);
    of_plan().filter(is_in_its_place).map(|(index, _)| *index).chain(alone).collect()
}

/// A row that passed is recent for a week, or while its batch has rows left. One that may have sent its change without
/// passing is recent until it does pass.
pub async fn overlap(store: &Store, plan: &str, jobs: &[Job], consents: &Consents) -> Result<Overlap> {
    let open = || jobs.iter().enumerate().rev().filter(|(_, job)| job.state == JobState::Waiting);
    let mut unmatched = HashMap::<String, Vec<usize>>::new();
    for (index, job) in open() {
        keys(job).into_iter().for_each(|key| unmatched.entry(key).or_default().push(index));
    }
    let (mut overlap, mut is_matched) = (Overlap::default(), vec![false; jobs.len()]);
    let (mut settled, mut corrected) = (HashSet::new(), Vec::new());
    for batch in store.batches(Some(plan), u32::MAX).await? {
        let is_recent = batch.left() > 0 || batch.started_at > mynah_store::now() - REMEMBERED_MS;
        let olds: Vec<_> =
            store.jobs(&batch.id, 0, u32::MAX).await?.into_iter().filter(|old| !old.cells.is_empty()).collect();
        let mut missing = Vec::new();
        for old in &olds {
            let is_known = keys(old).iter().any(|key| unmatched.contains_key(key));
            let is_cut_off =
                matches!(old.state, JobState::Interrupted | JobState::Aborted) && old.sent == Some(Sent::No);
            let is_doubtful = old.may_have_sent() && old.state.is_failure();
            if is_known && (is_cut_off || matches!(old.state, JobState::Waiting | JobState::Queued)) {
                overlap.waiting.push(old.id.clone());
            } else if is_doubtful && !is_known {
                missing.extend((is_recent && !settled.contains(&old.cells)).then_some(old));
            } else if old.may_have_sent() && !(is_doubtful && settled.contains(&old.cells)) {
                let same = keys(old).iter().find_map(|key| {
                    let has_consent = |index: usize| is_doubtful && is_allowed(consents, index, old);
                    let counts = |index: &usize| !is_matched[*index] && !has_consent(*index);
                    let indexes = unmatched.get_mut(key)?;
                    Some(indexes.remove(indexes.iter().rposition(counts)?))
                });
                same.into_iter().for_each(|index| is_matched[index] = true);
                overlap.done.extend(same.map(|index| Done::by(old, index, is_recent || is_doubtful)));
            }
        }
        if !missing.is_empty() {
            let known: HashSet<_> = olds.iter().flat_map(keys).collect();
            let (kept, new): (Vec<_>, Vec<_>) =
                open().partition(|(_, job)| keys(job).iter().any(|key| known.contains(key)));
            for old in missing {
                let rows = corrections_of(old, &new, !kept.is_empty()).into_iter();
                corrected.extend(
                    rows.filter(|index| !is_allowed(consents, *index, old)).map(|index| Done::by(old, index, true)),
                );
            }
        }
        settled.extend(olds.into_iter().filter(|old| old.state == JobState::Passed).map(|old| old.cells));
    }
    overlap.done.extend(corrected.into_iter().filter(|done| !std::mem::replace(&mut is_matched[done.index], true)));
    Ok(overlap)
}
