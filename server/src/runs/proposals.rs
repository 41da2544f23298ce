//! What runs healed, offered as changes to their plans.
//!
//! A run stores the plan that it followed and the one that it proposes. The difference counts only if the run passed,
//! and is applied to the plan as it is now, if the steps in question have not changed since.

use async_trait::async_trait;
use mynah_app::api::{ProposalsApi, RecordingsApi, Saved};
use mynah_model::{Heal, Plan, ProblemKind, Proposal, Run, Shot, Step};
use mynah_store::{Overwrite, Store};

use crate::{error::Result, plans::Plans, recording::Recordings};

/// How many of a plan's latest runs that propose something are looked at.
const RUNS_WITH_PROPOSALS: u32 = 20;

#[derive(Clone)]
pub struct Proposals {
    store: Store,
    plans: Plans,
    recordings: Recordings,
}

impl Proposals {
    pub(crate) fn new(store: Store, plans: Plans, recordings: Recordings) -> Self {
        Self { store, plans, recordings }
    }

    /// What a run healed, if the plan can still take it and has not yet.
    async fn proposal_of(&self, run: &Run) -> Result<Option<Proposal>> {
        // Only the checks of a whole run show that its heals were right.
        let Some(proposed) = run.proposal.as_ref().filter(|_| run.summary.ok) else { return Ok(None) };
        let Ok(stored) = self.store.plan(&run.summary.plan).await else { return Ok(None) };
        let mut plan = stored.plan.clone();
        if !plan.take_changes(&run.followed.steps, &proposed.steps) || plan == stored.plan {
            return Ok(None);
        }
        let mut heals = Vec::new();
        for ((old, new), progress) in run.followed.steps.iter().zip(&proposed.steps).zip(run.steps()) {
            let is_lesson = old.traffic.is_none() && new.traffic.is_some();
            let is_same_step = *old == Step { traffic: old.traffic.clone(), ..new.clone() };
            if old == new || stored.plan.steps.contains(new) || is_lesson && is_same_step && new.changes().is_empty() {
                continue;
            }
            let lessons = new.changes().iter().filter(|_| is_lesson).map(|change| {
                format!(
                    "It sent {}. If this run did the right thing, keep that, and later runs may send only the same.",
                    change.endpoint.describe()
                )
            });
            let before = match old.recording.as_ref().or(plan.recording.as_ref()).zip(old.at) {
                Some((recording, at)) => {
                    self.recordings.get_timeline(recording.clone()).await.ok().and_then(|timeline| timeline.before(at))
                }
                None => None,
            };
            let whole_page = progress.picture().map(|picture| Shot { picture: picture.into(), outline: None });
            heals.push(Heal {
                title: progress.title,
                evidence: progress.notes.into_iter().chain(lessons).collect(),
                before,
                after: progress.measures.healed.or(whole_page),
                is_lesson: is_lesson && is_same_step,
            });
        }
        Ok(Some(Proposal { run_id: run.summary.run_id.clone(), heals }))
    }
}

#[async_trait]
impl ProposalsApi for Proposals {
    async fn list_proposals(&self, name: String) -> Result<Vec<Proposal>> {
        let (mut proposals, mut seen) = (Vec::new(), Vec::new());
        for id in self.store.runs_with_proposals(&name, RUNS_WITH_PROPOSALS).await? {
            let run = self.store.run(&id).await?;
            // Each run of a plan that knows no changes teaches them anew, and the latest is enough.
            let without_traffic =
                |plan: &Plan| plan.steps.iter().map(|step| Step { traffic: None, ..step.clone() }).collect::<Vec<_>>();
            let proposed = run.proposal.as_ref().map(without_traffic);
            if !seen.contains(&proposed)
                && let Some(proposal) = self.proposal_of(&run).await?
            {
                proposals.push(proposal);
                seen.push(proposed);
            }
        }
        Ok(proposals)
    }

    async fn get_proposal(&self, run_id: String) -> Result<Option<Proposal>> {
        self.proposal_of(&self.store.run(&run_id).await?).await
    }

    async fn accept_proposal(&self, run_id: String) -> Result<Saved> {
        let run = self.store.run(&run_id).await?;
        let proposal = run.proposal.filter(|_| run.summary.ok).ok_or_else(|| {
            ProblemKind::Invalid.because("This run proposes no change. Only one that healed a step and passed does.")
        })?;
        let stored = self.store.plan(&proposal.name).await?;
        let mut plan = stored.plan.clone();
        match plan.take_changes(&run.followed.steps, &proposal.steps) {
            true if plan == stored.plan => Ok(Saved { revision: stored.revision }),
            true => {
                let is_lesson = plan.can_hold_changes() && !stored.plan.can_hold_changes();
                let note = if is_lesson { "Learned what it sends" } else { "Healed" };
                let revision = self.plans.save(&plan, Overwrite::Revision(stored.revision), note).await?;
                Ok(Saved { revision })
            }
            false => {
                Err(ProblemKind::Conflict
                    .because("The plan has changed since this run. Run it again for a new proposal."))
            }
        }
    }

    async fn reject_proposal(&self, run_id: String) -> Result<()> {
        Ok(self.store.reject_proposal(&run_id).await?)
    }
}
