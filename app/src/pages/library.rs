//! The list of plans.

use leptos::prelude::*;
use mynah_model::{PlanSummary, shorten};

use crate::{
    api,
    parts::{Empty, Icon, PageHead, count, loaded, moment, plan_href, status_badge},
};

#[component]
pub fn LibraryPage() -> impl IntoView {
    view! {
        <PageHead title="Plans" about="Tasks that Mynah has learned. Open one to read it or run it.">
            <a class="button primary" href="/record">{Icon::Plus.view()}"Teach a task"</a>
        </PageHead>
        {loaded(Resource::new(|| (), |()| api::list_plans()), plan_table)}
    }
}

fn plan_table(plans: Vec<PlanSummary>) -> AnyView {
    if plans.is_empty() {
        return view! { <Empty title="No plans yet" text="Show Mynah a task once, and its plan appears here." /> }
            .into_any();
    }
    let rows = plans.into_iter().map(|plan| {
        view! {
            <tr>
                <td><a class="strong" href=plan_href(&plan.name)>{plan.name.clone()}</a><div class="muted">{shorten(&plan.goal, 120)}</div></td>
                <td class="muted">{count(plan.steps, "step")}</td>
                <td>{plan.last_run.map_or_else(|| view! { <span class="muted">"Never run"</span> }.into_any(), status_badge)}</td>
                <td class="muted">{moment(plan.updated_at)}</td>
            </tr>
        }
    });
    view! {
        <table class="card">
            <thead><tr><th>"Plan"</th><th>"Length"</th><th>"Last run"</th><th>"Changed"</th></tr></thead>
            <tbody>{rows.collect_view()}</tbody>
        </table>
    }
    .into_any()
}
