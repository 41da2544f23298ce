//! The latest runs of all plans.

use leptos::prelude::*;

use crate::{
    api,
    components::{Empty, PageHead, Polled, REFRESH, loaded, run_table},
};

#[component]
pub fn RunsPage() -> impl IntoView {
    let table = |runs: Vec<_>| {
        if runs.is_empty() {
            let empty = view! { <Empty title="No runs yet" text="Open a plan and press Run."><a class="button" href="/">"Go to the plans"</a></Empty> };
            return empty.into_any();
        }
        run_table(runs)
    };
    let load = || api::list_runs(None, None);
    let runs = loaded(Resource::new(|| (), move |()| load()), move |first| {
        Polled::new(Some(first), REFRESH, load).view(table)
    });
    let batches = Polled::new(None, REFRESH, || api::list_batches(None));
    view! {
        <PageHead title="Runs" about="The latest runs, from the app and the command line." />
        {move || batches.latest.get().map(super::batch_table)}
        {runs}
    }
}
