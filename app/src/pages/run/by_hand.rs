//! What a person did in a run: what they sent, and the steps that they repaired.

use leptos::prelude::*;
use mynah_model::{Repair, RunSummary, Vars};

use crate::{
    api,
    components::{Work, sentence},
};

pub fn by_hand_view(run: &RunSummary) -> Option<AnyView> {
    let requests = run.by_hand.iter().map(|request| view! { <p>{request.clone()}</p> }).collect_view();
    (!run.by_hand.is_empty()).then(|| {
        view! { <section class="notice warn" aria-label="Done by hand"><h2>"Sent while you had the browser, and not checked"</h2>{requests}</section> }.into_any()
    })
}

pub fn repair_view(plan: String, Repair { steps, revision, problem }: Repair, values: &Vars) -> AnyView {
    let (work, plan, is_undone) = (Work::new(), StoredValue::new(plan), RwSignal::new(false));
    let titles =
        steps.iter().map(|(_, title)| view! { <p class="strong">{sentence(title, values)}</p> }).collect_view();
    let undo = move |revision: u32| {
        let restoring = api::restore_revision(plan.get_value(), revision - 1, Some(revision));
        work.start(async move { restoring.await.map(|_| _ = is_undone.try_set(true)) })
    };
    let fate = move || {
        match revision {
        _ if is_undone.get() => view! { <p>"The plan is as it was before."</p> }.into_any(),
        Some(revision) => view! {
            <div class="between"><p>{format!("This is saved in the plan, as version {revision}.")}</p>{work.button("Undo", move || undo(revision))}</div>
        }
        .into_any(),
        None => view! { <p>{format!("This was not saved in the plan. {problem}")}</p> }.into_any(),
    }
    };
    let class = if revision.is_some() { "notice busy" } else { "notice warn" };
    view! { <section class=class aria-label="Repair"><h2>"You gave a step another element"</h2>{titles}{fate}{work.error_view()}</section> }.into_any()
}
