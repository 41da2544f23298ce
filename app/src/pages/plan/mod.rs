//! One plan: its steps, and the form that runs it.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{ComputerUse, Plan, Progress, SENT_WHEN_RUNNING, SENT_WHEN_TEACHING, Step, Vars, template};

use crate::{
    api,
    parts::{
        Confirm, Icon, PageHead, ProfileField, Work, chosen_profile, file_href, loaded, param, run_table, sentence,
        use_gemini, use_go,
    },
    socket::sleep,
};

#[component]
pub fn PlanPage() -> impl IntoView {
    let name = param("name");
    let load = async |name: String| {
        let progress = api::plan_progress(name.clone()).await?;
        Ok((progress, api::get_plan(name.clone()).await?.plan, api::list_runs(Some(name), Some(5)).await?))
    };
    let page = Resource::new(move || name.get(), load);
    loaded(page, move |(progress, plan, runs)| {
        let values = plan.shown_values(&plan.vars);
        let steps = plan.steps.iter().zip(1..).map(|(step, number)| step_view(step, number, &values)).collect_view();
        let (work, go, name) = (Work::new(), use_go(), StoredValue::new(plan.name.clone()));
        let (goal, is_taught) = (template::render(&plan.goal, &values), plan.recording.is_some());
        let improve = move |_| {
            work.start(async move {
                api::improve_plan(name.get_value()).await?;
                page.refetch();
                Ok(())
            });
        };
        let has_gemini = use_gemini();
        let notes = (progress.is_none() && !plan.notes.is_empty()).then(|| {
            let again = view! {
                <div class="actions"><button class="button" disabled=move || work.is_blocked() on:click=improve>"Learn again"</button></div>
                {move || has_gemini.get().then(|| view! { <small>{SENT_WHEN_TEACHING}</small> })}
            };
            view! {
                <div class="notice warn">
                    {plan.notes.iter().map(|note| view! { <p>{note.clone()}</p> }).collect_view()}
                    {is_taught.then_some(again)}
                </div>
            }.into_any()
        });
        let delete = move |()| {
            work.start(async move {
                api::delete_plan(name.get_value()).await?;
                go.run("/".into());
                Ok(())
            });
        };
        view! {
            <PageHead title=plan.name.clone() about=goal>
                <Confirm label="Delete" question=format!("Delete the plan “{}”? Its runs are kept.", name.get_value()) on_yes=delete />
            </PageHead>
            {work.error_view()}
            {progress.map(|progress| view! { <Improving name=name.get_value() progress on_done=move |()| page.refetch() /> })}
            {notes}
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

/// Says what is still being added to the plan, until it is done.
#[component]
fn Improving(name: String, progress: Progress, #[prop(into)] on_done: Callback<()>) -> impl IntoView {
    let progress = RwSignal::new(progress);
    Effect::new(move || {
        let name = name.clone();
        spawn_local(async move {
            while let Ok(Some(now)) = api::plan_progress(name.clone()).await {
                if progress.try_set(now).is_some() {
                    return;
                }
                sleep(Duration::from_millis(300)).await;
            }
            on_done.try_run(());
        });
    });
    let text = move || match progress.get() {
        Progress::Downloading { total, .. } => format!(
            "Downloading the speech model ({} MB, once). Your narration is added afterwards.",
            total / 1_000_000
        ),
        Progress::Listening => "Listening to your narration. The plan will change to follow it.".into(),
        Progress::AskingGemini => "Asking Gemini to improve the plan.".into(),
    };
    let done = move || {
        if let Progress::Downloading { done, total } = progress.get() { Some(done as f64 / total as f64) } else { None }
    };
    view! { <div class="notice busy" role="status"><p>{text}</p><progress value=done aria-label="Progress" /></div> }
}

fn step_view(step: &Step, number: usize, values: &Vars) -> AnyView {
    let checks = step.checks().map(|check| view! { <p class="detail">{Icon::Tick.view()}<span>"Check that "{sentence(&check.describe(), values)}</span></p> });
    let keyframe = step.keyframe.as_deref().map(file_href).map(|href| {
        view! { <a class="keyframe" href=href.clone() target="_blank"><img src=href.clone() loading="lazy" alt=format!("The page after step {number}") /></a> }
    });
    view! {
        <li class:off=step.disabled>
            <span class="mark">{number}</span>
            <div>
                <p class="strong">{sentence(&step.heading(), values)}{step.optional.then(|| view! { " "<span class="badge plain">"Optional"</span> })}{step.disabled.then(|| view! { " "<span class="badge plain">"Turned off"</span> })}</p>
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
    let (has_gemini, computer_use) = (use_gemini(), RwSignal::new(ComputerUse::default()));
    let run = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (name, vars) =
            (plan.name.clone(), fields.iter().map(|(name, value)| (name.clone(), value.get_untracked())).collect());
        work.start(async move {
            let started = api::start_run(
                name,
                Some(vars),
                chosen_profile(profile),
                Some(computer_use.get_untracked()),
                Some(true),
            )
            .await?;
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
            {move || has_gemini.get().then(|| computer_use_field(computer_use))}
            {work.error_view()}
            <button class="button primary" disabled=move || work.is_blocked()>{Icon::Play.view()}{move || if work.is_busy() { "Starting…" } else { "Run" }}</button>
        </form>
    }
}

fn computer_use_field(choice: RwSignal<ComputerUse>) -> AnyView {
    const CHOICES: [(ComputerUse, &str); 3] = [
        (ComputerUse::Fallback, "When an element is not found"),
        (ComputerUse::Always, "For every step"),
        (ComputerUse::Never, "Never"),
    ];
    let choose = move |event| {
        CHOICES
            .iter()
            .filter(|(_, label)| *label == event_target_value(&event))
            .for_each(|(chosen, _)| choice.set(*chosen))
    };
    view! {
        <div class="field">
            <label for="computer-use">"Ask Computer Use"</label>
            <select id="computer-use" aria-describedby="computer-use-hint" on:change=choose>{CHOICES.map(|(_, label)| view! { <option>{label}</option> })}</select>
            <small id="computer-use-hint">{SENT_WHEN_RUNNING}</small>
        </div>
    }
    .into_any()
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
