//! The latest runs of all plans.

use leptos::prelude::*;

use crate::{
    api,
    components::{Empty, PageHead, fetched, loaded, run_table},
};

#[component]
pub fn RunsPage() -> impl IntoView {
    let runs = loaded(Resource::new(|| (), |()| api::list_runs(None, None)), |runs| {
        if runs.is_empty() {
            let empty = view! { <Empty title="No runs yet" text="Open a plan and press Run."><a class="button" href="/">"Go to the plans"</a></Empty> };
            return empty.into_any();
        }
        run_table(runs)
    });
    view! {
        <PageHead title="Runs" about="The latest runs, from the app and the command line." />
        {fetched(|| api::list_batches(None), super::batch_table)}
        {runs}
    }
}
