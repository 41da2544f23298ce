//! Showing a plan's task again, exporting the plan, and deleting it.

use leptos::prelude::*;
use leptos_router::location::Url;
use mynah_model::{PlanFormat, ProblemKind};

use super::{Page, draft::Draft};
use crate::{
    api,
    components::{Confirm, Icon, choice_field, chosen_profile, fetched, labelled, modal, tick_field, use_go},
};

const FORMATS: [((PlanFormat, &str), &str); 3] = [
    ((PlanFormat::Json, "json"), "Mynah plan (JSON)"),
    ((PlanFormat::Recorder, "recorder"), "Chrome DevTools Recorder flow"),
    ((PlanFormat::Playwright, "playwright"), "Playwright test"),
];

pub fn again_button(Page { draft, form, .. }: Page) -> AnyView {
    let go = use_go();
    draft.work.button("Show it again", move || {
        draft.work.start(async move {
            draft.save().await?;
            let url = draft.plan.read_untracked().start_address();
            let url = url
                .ok_or_else(|| ProblemKind::Invalid.because("This plan opens no address. Insert a step that does."))?;
            let browser = api::open_browser(url, chosen_profile(form.profile)).await?.browser;
            go.try_run(format!("/record/{browser}?again={}", Url::escape(&draft.name())));
            Ok(())
        })
    })
}

pub fn export_button(draft: Draft) -> AnyView {
    let (is_open, format) = (RwSignal::new(false), RwSignal::new(FORMATS[0].0));
    let open = move || {
        draft.work.start(async move {
            draft.save().await?;
            is_open.try_set(true);
            Ok(())
        })
    };
    let content = move || {
        let losses = fetched(
            move || api::export_plan(draft.name(), format.get().0),
            |exported| {
                let lines = exported.losses.iter().map(|loss| view! { <p>{loss.clone()}</p> }).collect_view();
                match exported.losses.is_empty() {
                    true => view! { <p class="notice good">"The whole plan is in this file."</p> }.into_any(),
                    false => view! { <div class="notice warn"><h2>"What this format cannot hold"</h2>{lines}</div> }
                        .into_any(),
                }
            },
        );
        let href = move || format!("/export/plans/{}/{}", Url::escape(&draft.name()), format.get().1);
        view! {
            {choice_field("Format", labelled(&FORMATS), move || format.get(), move |chosen| format.set(chosen))}
            {losses}
            <div class="actions"><a class="button primary" href=href download>{Icon::Download.view()}"Download"</a></div>
        }
        .into_any()
    };
    view! { {draft.work.button("Export", open)}{move || is_open.get().then(|| untrack(|| modal("Export the plan", false, move || is_open.set(false), content())))} }.into_any()
}

pub fn delete_button(draft: Draft) -> AnyView {
    let (go, with_history) = (use_go(), RwSignal::new(true));
    let delete = move |()| {
        draft.work.start(async move {
            if with_history.get_untracked() {
                api::purge_plan(draft.name()).await?
            } else {
                api::delete_plan(draft.name()).await?
            }
            draft.adopt(draft.saved.get_untracked());
            go.try_run("/".into());
            Ok(())
        });
    };
    view! {
        <Confirm label="Delete" question=format!("Delete the plan “{}”, with all its versions?", draft.name()) on_yes=delete>
            {tick_field("Its runs and recordings too, with their files", move || with_history.get(), move |on| with_history.set(on))}
        </Confirm>
    }
    .into_any()
}
