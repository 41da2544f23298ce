//! The box that takes a task in a sentence.

use leptos::prelude::*;
use mynah_model::{Fit, ProblemKind, SENT_WHEN_RUNNING};

use crate::{
    api::{self, Manner},
    components::{Work, plan_href, use_gemini, use_go},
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
    let run = move |Fit { name, is_recipe, values, .. }: Fit| {
        work.start(async move {
            let href = if is_recipe {
                api::run_recipe(name.clone(), Some(values), None).await.map(|_| format!("/recipes/{name}"))?
            } else {
                let manner = Manner { hold: true, pictures: true, ..Manner::default() };
                format!(
                    "/runs/{}",
                    api::start_run(name, Some(values), None, None, Some(true), Some(manner)).await?.run_id
                )
            };
            go.try_run(href);
            Ok(())
        })
    };
    let explore = move || {
        work.start(async move {
            api::explore_task(sentence.get_untracked()).await.map(|name| _ = go.try_run(plan_href(&name)))
        })
    };
    let offer = move |fit: Fit| {
        let given = fit.values.iter().map(|(name, value)| format!("{name}: {value}"));
        let values: Vec<_> =
            given.chain(fit.defaults.iter().map(|(name, value)| format!("{name}: {value} (its default)"))).collect();
        let class = if fit.doubt.is_some() { "notice warn" } else { "notice busy" };
        let (name, doubt) = (fit.name.clone(), fit.doubt.clone());
        view! {
            <div class=class role="group" aria-label=name.clone()>
                <div class="between"><div><p class="strong">{name.clone()}</p><p>{values.join(" · ")}</p><p>{doubt}</p></div>{work.button("Run", move || run(fit.clone()))}</div>
            </div>
        }
    };
    let offers = move |fits: Vec<Fit>| {
        match fits.is_empty() {
        false => fits.into_iter().map(offer).collect_view().into_any(),
        true => view! {
            <div class="notice busy"><div class="between"><p>"No plan fits. Gemini can try the task, if the sentence has the site's address. "{SENT_WHEN_RUNNING}</p>{work.button("Try it", explore)}</div></div>
        }
        .into_any(),
    }
    };
    view! {
        <form class="fields" on:submit=ask>
            <div class="field"><input required autocomplete="off" aria-label="What should Mynah do?" placeholder="Say what to do, such as “pay the invoice from Acme”" bind:value=sentence /></div>
            <button class="button" disabled=move || work.is_blocked()>"Find the task"</button>
        </form>
        {work.error_view()}
        {move || fits.get().map(offers)}
    }
    .into_any()
}
