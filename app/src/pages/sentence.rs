//! The box that takes a task in a sentence.

use leptos::prelude::*;
use mynah_model::{Fit, ProblemKind, SENT_WHEN_RUNNING, StoredPlan, Vars};

use crate::{
    api::{self, Manner},
    components::{Work, fetched, plan_href, secret_field, use_gemini, use_go},
};

pub fn sentence_box() -> AnyView {
    let (work, go, has_gemini) = (Work::new(), use_go(), use_gemini());
    let (sentence, fits) = (RwSignal::new(String::new()), RwSignal::new(None::<Vec<Fit>>));
    let ask = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        fits.set(None);
        work.start(async move {
            let found = api::match_task(sentence.get_untracked()).await?;
            if found.is_empty() && !has_gemini.get_untracked() {
                return Err(ProblemKind::NotFound
                    .because("No plan or recipe fits. Say it another way, or teach the task.")
                    .into());
            }
            fits.try_set(Some(found));
            Ok(())
        });
    };
    let explore = move || {
        work.start(async move {
            api::explore_task(sentence.get_untracked()).await.map(|name| _ = go.try_run(plan_href(&name)))
        })
    };
    let offers = move |fits: Vec<Fit>| {
        match fits.is_empty() {
        false => fits.into_iter().map(|fit| offer(fit, work, go)).collect_view().into_any(),
        true => view! {
            <div class="notice busy"><div class="between"><p>"No plan fits. Gemini can try the task, if the sentence has the site's address. "{SENT_WHEN_RUNNING}</p>{work.button("Try it", explore)}</div></div>
        }
        .into_any(),
    }
    };
    view! {
        <form class="fields" on:submit=ask>
            <div class="field"><input required autocomplete="off" aria-label="What should Mynah do?" placeholder="Say what to do, such as “pay the invoice from Acme”" bind:value=sentence on:input=move |_| fits.set(None) /></div>
            <button class="button" disabled=move || work.is_blocked()>"Find the task"</button>
        </form>
        {work.error_view()}
        {move || fits.get().map(offers)}
    }
    .into_any()
}

fn offer(fit: Fit, work: Work, go: Callback<String>) -> AnyView {
    if fit.is_recipe {
        return offer_form(fit, None, work, go);
    }
    let name = fit.name.clone();
    let form =
        fetched(move || api::get_plan(name.clone()), move |stored| offer_form(fit.clone(), Some(stored), work, go));
    view! { <div class="quiet">{form}</div> }.into_any()
}

/// A recipe has no `plan`.
fn offer_form(
    Fit { name, values, defaults, doubt, .. }: Fit,
    plan: Option<StoredPlan>,
    work: Work,
    go: Callback<String>,
) -> AnyView {
    // Words that were not understood may have been meant for a variable, so then no default is taken unasked.
    let kept =
        |(name, value): (&String, &String)| (name.clone(), if doubt.is_some() { String::new() } else { value.clone() });
    let given = RwSignal::new(values.into_iter().chain(defaults.iter().map(kept)).collect::<Vars>());
    let field = |(name, value): (String, String)| {
        let (key, default) = (name.clone(), defaults.get(&name));
        let set = move |event| _ = given.write().insert(key.clone(), event_target_value(&event));
        let hint = default.map(|default| format!("You showed “{default}”"));
        view! { <label class="field"><span>{name}</span><input autocomplete="off" required=default.is_none_or(|it| !it.is_empty()) value=value placeholder=hint on:input=set /></label> }
    };
    let fields = given.get_untracked().into_iter().map(field).collect_view();
    let secrets = plan
        .iter()
        .flat_map(|stored| stored.plan.secrets.iter().filter(|name| !stored.plan.is_code(name)))
        .map(|name| secret_field(name.clone(), false, given))
        .collect_view();
    let task = StoredValue::new((name.clone(), plan.map(|stored| (stored.revision, stored.plan.profile))));
    let run = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let ((name, plan), values) = (task.get_value(), Some(given.get_untracked()));
        work.start(async move {
            let href = match plan {
                None => api::run_recipe(name.clone(), values, None).await.map(|_| format!("/recipes/{name}"))?,
                Some((revision, profile)) => {
                    let manner = Manner { hold: true, pictures: true, revision: Some(revision), ..Manner::default() };
                    format!(
                        "/runs/{}",
                        api::start_run(name, values, profile, None, Some(true), Some(manner)).await?.run_id
                    )
                }
            };
            go.try_run(href);
            Ok(())
        })
    };
    view! {
        <form class=if doubt.is_some() { "notice warn" } else { "notice busy" } role="group" aria-label=name.clone() on:submit=run>
            <p class="strong">{name.clone()}</p>
            {doubt.clone().map(|doubt| view! { <p>{doubt}</p> })}
            <div class="fields">{fields}{secrets}<button class="button" disabled=move || work.is_blocked()>"Run"</button></div>
        </form>
    }
    .into_any()
}
