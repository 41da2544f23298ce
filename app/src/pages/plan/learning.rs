//! What is still being added to a taught plan, and what could not be.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{Progress, SENT_WHEN_TEACHING};

use super::draft::Draft;
use crate::{
    api,
    components::{button, use_gemini},
    socket::sleep,
};

pub fn learning_view(draft: Draft, progress: Option<Progress>) -> AnyView {
    let (progress, has_gemini) = (RwSignal::new(progress), use_gemini());
    let notes = Memo::new(move |_| draft.plan.read().notes.clone());
    let done = move |()| {
        spawn_local(async move {
            draft.refresh().await.ok();
            progress.try_set(None);
        })
    };
    let improve = move || {
        draft.work.start(async move {
            api::improve_plan(draft.name()).await?;
            progress.try_set(Some(Progress::Listening));
            Ok(())
        });
    };
    let content = move || match progress.get() {
        Some(progress) => view! { <Improving name=draft.name() progress on_done=done /> }.into_any(),
        None if notes.read().is_empty() => ().into_any(),
        None => view! {
            <div class="notice warn">
                {notes.get().into_iter().map(|note| view! { <p>{note}</p> }).collect_view()}
                <div class="actions">
                    {draft.plan.read_untracked().recording.is_some().then(|| draft.work.button("Learn again", improve))}
                    {button("Dismiss", move || draft.edit(|plan| plan.notes.clear()))}
                </div>
                {move || has_gemini.get().then(|| view! { <small>{SENT_WHEN_TEACHING}</small> })}
            </div>
        }
        .into_any(),
    };
    content.into_any()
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
