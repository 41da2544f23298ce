//! The list of plans.

use leptos::prelude::*;
use leptos_router::{NavigateOptions, hooks::query_signal_with_options};
use mynah_model::{PlanSummary, ProblemKind, shorten};

use crate::{
    api,
    capture::bytes_of,
    components::{
        Empty, Icon, PageHead, Work, count, file_button, loaded, moment, name_dialog, paged, plan_href, status_badge,
        use_go,
    },
};

#[component]
pub fn LibraryPage() -> impl IntoView {
    let (work, go) = (Work::new(), use_go());
    // The text of a file whose plan's name is taken, and the refusal.
    let taken = RwSignal::new(None);
    let import = move |file: web_sys::File| {
        work.start(async move {
            let text = bytes_of(&file).await.and_then(|bytes| String::from_utf8(bytes).ok());
            let text = text.ok_or_else(|| {
                ProblemKind::Invalid.because("This file is not text in UTF-8. Choose a plan or a Recorder flow.")
            })?;
            match api::import_plan(text.clone(), None, Some(file.name())).await {
                Err(error) if error.0.kind == ProblemKind::Conflict => {
                    _ = taken.try_set(Some((text, error.to_string())))
                }
                imported => _ = go.try_run(plan_href(&imported?.plan.name)),
            }
            Ok(())
        });
    };
    let rename = move |(text, why): (String, String)| {
        name_dialog(
            "Import",
            why,
            String::new(),
            move || _ = taken.try_set(None),
            move |name| {
                let importing = api::import_plan(text.clone(), Some(name), None);
                async move { importing.await.map(|imported| _ = go.try_run(plan_href(&imported.plan.name))) }
            },
        )
    };
    view! {
        <PageHead title="Plans" about="Tasks that Mynah has learned. Open one to read it or run it.">
            <a class="button" href="/recordings">"Recordings"</a>
            {file_button("Import", ".json,application/json", import)}
            <a class="button primary" href="/record">{Icon::Plus.view()}"Teach a task"</a>
        </PageHead>
        {work.error_view()}
        {move || taken.get().map(|file| untrack(|| rename(file)))}
        {super::overview::overview()}
        {super::sentence::sentence_box()}
        {loaded(Resource::new(|| (), |()| api::list_plans()), plan_table)}
    }
}

fn plan_table(plans: Vec<PlanSummary>) -> AnyView {
    if plans.is_empty() {
        return view! { <Empty title="No plans yet" text="Show Mynah a task once, and its plan appears here." /> }
            .into_any();
    }
    // The address keeps the search, so that Back finds it again.
    let (kept, keep) = query_signal_with_options::<String>(
        "search",
        NavigateOptions { replace: true, scroll: false, ..Default::default() },
    );
    let (search, is_long) = (RwSignal::new(kept.get_untracked().unwrap_or_default()), plans.len() > 5);
    let remember = move |event| keep.set(Some(event_target_value(&event)).filter(|words| !words.is_empty()));
    let found = Memo::new(move |_| {
        let wanted = search.read().to_lowercase();
        let fits = |plan: &&PlanSummary| {
            let text = format!("{} {}", plan.name, plan.example.as_ref().unwrap_or(&plan.goal)).to_lowercase();
            wanted.split_whitespace().all(|word| text.contains(word))
        };
        plans.iter().filter(fits).cloned().collect::<Vec<_>>()
    });
    view! {
        {is_long.then(|| view! { <input type="search" aria-label="Search the plans" placeholder="Search by name or goal" value=search.get_untracked() bind:value=search on:input=remember /> })}
        {paged(&["Plan", "Length", "Last run", "Changed"], found.into(), plan_row)}
        {move || found.read().is_empty().then(|| view! { <p class="muted" role="status">"No plan has those words."</p> })}
    }
    .into_any()
}

fn plan_row(plan: PlanSummary) -> AnyView {
    view! {
        <tr>
            <td><a class="strong" href=plan_href(&plan.name)>{plan.name.clone()}</a><div class="muted">{shorten(plan.example.as_ref().unwrap_or(&plan.goal), 120)}</div></td>
            <td class="muted">{count(plan.steps, "step")}</td>
            <td>{plan.last_run.map_or_else(|| view! { <span class="muted">"Never run"</span> }.into_any(), status_badge)}</td>
            <td class="muted">{moment(plan.updated_at)}</td>
        </tr>
    }
    .into_any()
}
