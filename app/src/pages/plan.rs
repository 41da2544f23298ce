//! One plan: its steps, and the form that runs it.

use leptos::prelude::*;
use mynah_model::{Plan, Step, Vars};

use crate::{
    api,
    parts::{
        Confirm, Icon, PageHead, ProfileField, Work, chosen_profile, file_href, loaded, param, run_table, sentence,
        use_go,
    },
};

#[component]
pub fn PlanPage() -> impl IntoView {
    let name = param("name");
    let load =
        async |name: String| Ok((api::get_plan(name.clone()).await?.plan, api::list_runs(Some(name), Some(5)).await?));
    loaded(Resource::new(move || name.get(), load), |(plan, runs)| {
        let values = plan.shown_values(&plan.vars);
        let steps = plan.steps.iter().zip(1..).map(|(step, number)| step_view(step, number, &values)).collect_view();
        let (work, go, name) = (Work::new(), use_go(), StoredValue::new(plan.name.clone()));
        let delete = move |()| {
            work.start(async move {
                api::delete_plan(name.get_value()).await?;
                go.run("/".into());
                Ok(())
            });
        };
        view! {
            <PageHead title=plan.name.clone() about=plan.goal.clone()>
                <Confirm label="Delete" question=format!("Delete the plan “{}”? Its runs are kept.", name.get_value()) on_yes=delete />
            </PageHead>
            {work.error_view()}
            <div class="split">
                <div class="stack">
                    <ol class="card steps" aria-label="Steps">{steps}</ol>
                    {(!runs.is_empty()).then(|| view! { <h2>"Latest runs"</h2>{run_table(runs)} })}
                </div>
                <RunForm plan />
            </div>
        }
        .into_any()
    })
}

fn step_view(step: &Step, number: usize, values: &Vars) -> AnyView {
    let checks = step.checks().map(|check| view! { <p class="detail">{Icon::Tick.view()}<span>"Check that "{sentence(&check.describe(), values)}</span></p> });
    let keyframe = step.keyframe.as_deref().map(file_href).map(|href| {
        view! { <a class="keyframe" href=href.clone() target="_blank"><img src=href.clone() loading="lazy" alt=format!("The page after step {number}") /></a> }
    });
    view! {
        <li>
            <span class="mark">{number}</span>
            <div>
                <p class="strong">{sentence(&step.heading(), values)}{step.optional.then(|| view! { " "<span class="badge plain">"Optional"</span> })}</p>
                {step.voice_snippet.clone().map(|words| view! { <p class="detail">{Icon::Voice.view()}<q>{words}</q></p> })}
                {checks.collect_view()}
            </div>
            {keyframe}
        </li>
    }
    .into_any()
}

#[component]
fn RunForm(plan: Plan) -> impl IntoView {
    let fields: Vec<_> = plan
        .inputs()
        .map(|name| (name.to_owned(), RwSignal::new(plan.vars.get(name).cloned().unwrap_or_default())))
        .collect();
    let (profile, work, go) = (RwSignal::new(String::new()), Work::new(), use_go());
    let inputs =
        fields.iter().map(|(name, value)| variable_field(name, *value, plan.secrets.contains(name))).collect_view();
    let about = if fields.is_empty() {
        "This plan has no variables."
    } else {
        "These are the values that you showed. Change any of them."
    };
    let run = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (name, vars) =
            (plan.name.clone(), fields.iter().map(|(name, value)| (name.clone(), value.get_untracked())).collect());
        work.start(async move {
            let started = api::start_run(name, Some(vars), chosen_profile(profile)).await?;
            go.try_run(format!("/runs/{}", started.run_id));
            Ok(())
        });
    };
    view! {
        <form class="card stack side" aria-label="Run this plan" on:submit=run>
            <h2>"Run this plan"</h2>
            <p class="muted">{about}</p>
            {inputs}
            <ProfileField profile hint="Choose the profile that you taught in to use its logins." />
            {work.error_view()}
            <button class="button primary" disabled=move || work.is_blocked()>{Icon::Play.view()}{move || if work.is_busy() { "Starting…" } else { "Run" }}</button>
        </form>
    }
}

fn variable_field(name: &str, value: RwSignal<String>, is_secret: bool) -> AnyView {
    let id = format!("var-{name}");
    let shown = value.get_untracked();
    let input = match () {
        () if is_secret => view! { <input id=id.clone() type="password" required autocomplete="off" placeholder="A secret: never stored" bind:value=value /> }.into_any(),
        () if shown.contains('\n') => view! { <textarea id=id.clone() rows="3" bind:value=value /> }.into_any(),
        () => view! { <input id=id.clone() value=shown autocomplete="off" bind:value=value /> }.into_any(),
    };
    view! { <div class="field"><label for=id>{name.to_owned()}</label>{input}</div> }.into_any()
}
