//! How a plan's runs have gone.

use leptos::prelude::*;
use mynah_model::{RunStatus, RunSummary};

use crate::{
    api,
    components::{Empty, duration, fetched, run_table},
};

const RUNS: u32 = 50;

pub fn history_panel(plan: String) -> AnyView {
    fetched(
        move || api::list_runs(Some(plan.clone()), Some(RUNS)),
        |runs| {
            if runs.is_empty() {
                return view! { <Empty title="No runs yet" text="Press Run, and each result appears here." /> }
                    .into_any();
            }
            let ended: Vec<_> = runs.iter().rev().filter(|run| run.status != RunStatus::Running).cloned().collect();
            view! { {(!ended.is_empty()).then(|| chart(&ended))}{run_table(runs)} }.into_any()
        },
    )
}

/// `runs` are in the order in which they were made.
fn chart(runs: &[RunSummary]) -> AnyView {
    let mut times: Vec<_> = runs.iter().filter(|run| run.ok).map(|run| run.duration_ms).collect();
    times.sort_unstable();
    let longest = runs.iter().map(|run| run.duration_ms).fold(1, u64::max);
    let about = format!("How long each of the last {} runs took. {} passed.", runs.len(), times.len());
    let bars = runs.iter().map(|run| {
        let title = format!("{}, {}", run.status.label(), duration(run.duration_ms));
        view! { <span class=if run.ok { "good" } else { "bad" } title=title style:height=format!("{}%", (100 * run.duration_ms / longest).max(4)) /> }
    });
    view! {
        <section class="card history" aria-label="History">
            <p><strong>{format!("{}%", 100 * times.len() / runs.len())}</strong><small>{format!("{} of {} passed", times.len(), runs.len())}</small></p>
            {times.get(times.len() / 2).map(|median| view! { <p><strong>{duration(*median)}</strong><small>"for a typical pass"</small></p> })}
            <div class="bars" role="img" aria-label=about>{bars.collect_view()}</div>
        </section>
    }
    .into_any()
}
