//! What is still being added to a taught plan, and what could not be.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use mynah_model::Progress;

use super::draft::Draft;
use crate::{
    api,
    components::{Work, button, fetched, modal, use_settings},
    socket::sleep,
};

pub fn learning_view(draft: Draft, progress: Option<Progress>) -> AnyView {
    let (progress, settings) = (RwSignal::new(progress), use_settings());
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
                {move || settings.get().sent_when_teaching.map(|text| view! { <small>{text}</small> })}
            </div>
        }
        .into_any(),
    };
    content.into_any()
}

pub fn narration_button(draft: Draft) -> AnyView {
    let is_open = RwSignal::new(false);
    let form = move |heard: String| {
        let (work, text) = (Work::new(), RwSignal::new(heard));
        let learn = move || {
            work.start(async move {
                let revision = draft.revision_on_screen().await?;
                api::correct_narration(draft.name(), text.get_untracked(), Some(revision)).await?;
                draft.refresh().await?;
                is_open.try_set(false);
                Ok(())
            })
        };
        view! {
            <label class="field">"What you said"
                <textarea rows="6" prop:value=text on:input=move |event| text.set(event_target_value(&event))></textarea>
            </label>
            <p class="muted">"The plan is learned anew from your recording and these words. Edits and branches stay only in its earlier versions."</p>
            {work.error_view()}
            <div class="actions">{work.primary("Learn from these words", learn)}</div>
        }
        .into_any()
    };
    let dialog = move || {
        modal(
            "Correct the narration",
            false,
            move || is_open.set(false),
            fetched(move || api::get_narration(draft.name()), form),
        )
    };
    let is_taught = draft.plan.read_untracked().recording.is_some();
    view! { {is_taught.then(|| button("Correct the narration", move || is_open.set(true)))}{move || is_open.get().then(|| untrack(dialog))} }.into_any()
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
        Progress::AskingGemini => "Asking the model to improve the plan.".into(),
    };
    let done = move || {
        if let Progress::Downloading { done, total } = progress.get() { Some(done as f64 / total as f64) } else { None }
    };
    view! { <div class="notice busy" role="status"><p>{text}</p><progress value=done aria-label="Progress" /></div> }
}
