//! The operations on plans.

use mynah_model::*;
use serde::{Deserialize, Serialize};

use super::operations::operations;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub revision: u32,
}

/// What else is touched when a plan is deleted, or its recordings are rewritten.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ties {
    pub schedules: usize,
    pub batches: usize,
    pub remembered: usize,
    /// The other plans that were learned from its recordings.
    pub sharers: Vec<String>,
}

operations! {
    /// Saved plans and their revisions.
    trait PlansApi {
        /// `revision` is the one that was edited. Without it, the name must be free.
        "plans/save" => fn save_plan(plan: Plan, revision: Option<u32>, note: Option<String>) -> Saved;
        /// Saves its plan under a free name, and gives that.
        "recordings/learn" => fn learn_recording(recording: String) -> String;
        "plans/list" => fn list_plans() -> Vec<PlanSummary>;
        "plans/get" => fn get_plan(name: String) -> StoredPlan;
        /// Its revisions, runs, batches, schedules and memory follow, and so do the plans that run it.
        "plans/rename" => fn rename_plan(name: String, to: String) -> ();

        /// The copy has no history, and remembers nothing.
        "plans/copy" => fn copy_plan(name: String, to: String) -> ();

        "plans/ties" => fn plan_ties(name: String) -> Ties;

        "plans/delete" => fn delete_plan(name: String) -> ();
        /// Deletes a plan with its runs and recordings.
        "plans/purge" => fn purge_plan(name: String) -> ();
        /// The newest first.
        "plans/revisions" => fn list_revisions(name: String) -> Vec<Revision>;
        "plans/revision" => fn get_revision(name: String, revision: u32) -> Plan;
        /// Gives the new revision. It is refused if `newest` is given and no longer the newest.
        "plans/restore" => fn restore_revision(name: String, revision: u32, newest: Option<u32>) -> u32;
        "plans/import" => fn import_plan(text: String, name: Option<String>, file: Option<String>) -> Imported;
        "plans/export" => fn export_plan(name: String, format: PlanFormat) -> Exported;
        /// The plan as a loop, not yet saved, if its recording did the same for several rows and it is not edited.
        "plans/loop" => fn offered_loop(name: String) -> Option<Plan>;
    }

    /// What a plan remembers as done.
    trait MemoryApi {
        /// Those in doubt first, and then the newest.
        "memory/list" => fn list_memory(plan: String) -> Vec<Remembered>;

        /// Adds an entry, or confirms one that is in doubt.
        "memory/done" => fn mark_done(plan: String, key: String) -> ();

        "memory/forget" => fn forget(plan: String, key: String) -> ();

        "memory/clear" => fn forget_all(plan: String) -> ();
    }

    /// What is added to a plan after it is saved.
    trait RefineApi {
        /// Starts adding the narration, and a model's advice, to a taught plan.
        "plans/improve" => fn improve_plan(name: String) -> ();
        /// What was heard, or else what was written.
        "plans/narration" => fn get_narration(name: String) -> String;
        /// Puts `text` in its place, and learns the plan anew. Edits stay in the earlier revisions only.
        "plans/correct-narration" => fn correct_narration(name: String, text: String, revision: Option<u32>) -> ();
        /// `None` once nothing is being added.
        "plans/progress" => fn plan_progress(name: String) -> Option<Progress>;
    }

    /// Adding to a plan what a person shows later.
    trait AgainApi {
        /// Starts a recording for a plan that exists. The browser of a run that has stopped will do too.
        "recordings/again" => fn start_again(browser: String, name: String) -> ();
        /// Merges a further demonstration into a plan, as a new revision.
        "plans/merge" => fn merge_recording(name: String, recording: String) -> Saved;
        /// Ends the recording in a run that has stopped, saves it as a branch for that stop, and lets the run go on.
        "runs/learn" => fn learn_exception(run_id as "runId": String, then: Then) -> Saved;
    }

    /// Taking values out of what is stored.
    trait RedactApi {
        /// Makes a variable a secret, and scrubs what is stored. Gives the new revision.
        "plans/conceal" => fn conceal_variable(name: String, variable: String, revision: u32) -> u32;
    }

    /// Trying a plan on copies of its pages.
    trait DryRunApi {
        /// The dry run.
        "plans/rehearse" => fn dry_run(plan: Plan) -> Vec<Rehearsed>;
    }

    /// Changing a plan in a live browser.
    trait RepairApi {
        /// Does a plan's steps in a browser that is open for teaching.
        "browsers/advance" => fn advance_browser(browser: String, plan: Plan, vars: Vars) -> ();
        /// Waits for the person to point, and gives the step with that element. A run that waits is a browser too.
        "browsers/point" => fn point_for_step(browser: String, step: Box<Step>, vars: Vars) -> Option<Step>;
        /// Puts a recording's steps in place of those from `from` up to `to`, and does not save.
        "plans/splice" => fn splice_plan(plan: Plan, from: usize, to: usize, recording: String) -> Plan;
    }
}
