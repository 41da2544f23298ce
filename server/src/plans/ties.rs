//! What hangs on a plan, and keeping that in step when the plan or a variable gets another name.

use mynah_app::api::Ties;
use mynah_model::{Action, Plan, ProblemKind, RunStatus, validate_name};
use mynah_store::{Overwrite, Store};

use crate::{error::Result, secrets::Secrets};

pub async fn ties_of(store: &Store, name: &str) -> Result<Ties> {
    let mut sharers = std::collections::BTreeSet::new();
    for recording in store.recordings_of(name).await? {
        sharers.extend(store.plans_of_recording(&recording).await?.into_iter().filter(|other| other != name));
    }
    Ok(Ties {
        schedules: store.schedules().await?.iter().filter(|(schedule, _)| schedule.plan == name).count(),
        batches: store.batches(Some(name), u32::MAX).await?.len(),
        remembered: store.memory(name).await?.len(),
        sharers: sharers.into_iter().collect(),
    })
}

pub async fn rename(store: &Store, name: &str, to: &str) -> Result<()> {
    validate_name(to)?;
    let plan = store.plan(name).await?.plan;
    let is_running = store.runs(Some(name), u32::MAX).await?.iter().any(|run| run.status == RunStatus::Running);
    if is_running || store.batches(Some(name), u32::MAX).await?.iter().any(|batch| batch.is_going) {
        return Err(ProblemKind::Conflict.because("This plan is running. Wait for that to end."));
    }
    store.rename_plan(name, to).await?;
    Secrets::rename(plan, to.into()).await;
    for other in store.plans().await? {
        let stored = store.plan(&other.name).await?;
        let mut caller = stored.plan.clone();
        for step in
            caller.steps.iter_mut().filter(|step| matches!(&step.action, Action::Call(call) if call.value == name))
        {
            step.edit(|step| step.action.value_mut().into_iter().for_each(|value| *value = to.into()));
        }
        if caller != stored.plan {
            store
                .save_plan(&caller, Overwrite::Revision(stored.revision), &format!("{name} is now called {to}"))
                .await?;
        }
    }
    Ok(())
}

/// A schedule's values follow the variables that were renamed between two revisions.
pub async fn follow_variables(store: &Store, old: &Plan, new: &Plan) -> Result<()> {
    let renames = new.renames_from(old);
    if renames.is_empty() {
        return Ok(());
    }
    for (mut schedule, due) in store.schedules().await?.into_iter().filter(|(schedule, _)| schedule.plan == new.name) {
        for (before, now) in &renames {
            let value = schedule.vars.shift_remove(before);
            schedule.vars.extend(value.map(|value| (now.clone(), value)));
        }
        store.save_schedule(&schedule, due).await?;
    }
    Ok(())
}
