//! The operations on runs, and on the changes that they propose.

use mynah_model::*;
use serde::{Deserialize, Serialize};

use super::{operations::operations, plans::Saved};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    pub run_id: String,
}

/// `RunOptions` says what each means.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manner {
    pub hold: bool,
    pub paused: bool,
    pub pictures: bool,
    pub sound: bool,
    /// Go as far as the first change, and send nothing.
    pub rehearse: bool,
    /// Wait at each change for `runs/confirm`.
    pub approve: bool,
    /// The revision that the person saw. The run is refused if the plan has another by now.
    pub revision: Option<u32>,
    pub venue: Venue,
}

operations! {
    /// Runs, live and stored.
    trait RunsApi {
        "runs/start" => fn start_run(
            plan: String,
            vars: Option<Vars>,
            profile: Option<String>,
            computer_use as "computerUse": Option<ComputerUse>,
            attended: Option<bool>,
            manner: Option<Manner>,
        ) -> Started;
        "runs/abort" => fn abort_run(run_id as "runId": String) -> ();
        /// Answers a `confirmation_needed` or `approval_needed` event.
        "runs/confirm" => fn confirm_run(run_id as "runId": String, allow: bool) -> ();
        /// Answers a `code_needed` event.
        "runs/code" => fn give_code(run_id as "runId": String, code: String) -> ();
        "runs/steer" => fn steer_run(run_id as "runId": String, order: Steer) -> ();
        /// The newest first.
        "runs/list" => fn list_runs(plan: Option<String>, limit: Option<u32>) -> Vec<RunSummary>;
        "runs/get" => fn get_run(run_id as "runId": String) -> Run;
        "runs/rows" => fn get_rows(run_id as "runId": String, limit: Option<u32>) -> Table;
        "runs/delete" => fn delete_run(run_id as "runId": String) -> ();
    }

    /// What runs healed.
    trait ProposalsApi {
        /// The open proposals of a plan's latest runs, the newest first, each only once.
        "plans/proposals" => fn list_proposals(name: String) -> Vec<Proposal>;
        "runs/proposal" => fn get_proposal(run_id as "runId": String) -> Option<Proposal>;
        /// Saves what a run healed as a new revision of its plan.
        "runs/accept" => fn accept_proposal(run_id as "runId": String) -> Saved;
        "runs/reject" => fn reject_proposal(run_id as "runId": String) -> ();
    }
}
