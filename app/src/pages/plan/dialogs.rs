//! Showing a plan's task again, and exporting, renaming, copying or deleting the plan.

use leptos::prelude::*;
use leptos_router::location::Url;
use mynah_model::{PlanFormat, ProblemKind};

use super::{Page, draft::Draft};
use crate::{
    api,
    components::{
        Confirm, Icon, choice_field, chosen_profile, count, fetched, labelled, modal, name_dialog, plan_href,
        tick_field, use_go,
    },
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
            let wish =
                crate::pages::start::wish_for(form.venue.get_untracked(), draft.plan.read_untracked().browser.clone());
            let browser = api::open_browser(url, chosen_profile(form.profile), Some(wish)).await?.browser;
            go.try_run(format!("/record/{browser}?again={}", Url::escape(&draft.name())));
            Ok(())
        })
    })
}

pub fn export_button(draft: Draft) -> AnyView {
    let (is_open, format) = (RwSignal::new(false), RwSignal::new(FORMATS[0].0));
    let open = move || is_open.set(true);
    let content = move || {
        let losses = fetched(
            move || {
                draft.saved.track();
                api::export_plan(draft.name(), format.get().0)
            },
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
            <Show when=move || draft.is_changed.get()>
                <div class="notice warn between"><p>"The file has the saved version, without your latest changes."</p>{draft.work.button("Save them", move || draft.work.start(draft.save()))}</div>
            </Show>
            {losses}
            <div class="actions"><a class="button primary" href=href download>{Icon::Download.view()}"Download"</a></div>
        }
        .into_any()
    };
    view! { {draft.work.button("Export", open)}{move || is_open.get().then(|| untrack(|| modal("Export the plan", false, move || is_open.set(false), content())))} }.into_any()
}

pub fn delete_button(draft: Draft) -> AnyView {
    let (go, with_history) = (use_go(), RwSignal::new(true));
    let asked = RwSignal::new(0);
    let ties = move || {
        asked.track();
        api::plan_ties(draft.name())
    };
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
        <Confirm label="Delete" question=format!("Delete the plan “{}”, with all its versions?", draft.name()) on_yes=delete on_ask=move |()| *asked.write() += 1>
            <div class="quiet">{fetched(ties, move |ties| (move || losses_of(&ties, with_history.get())).into_any())}</div>
            {tick_field("Its runs and recordings too, with their files", move || with_history.get(), move |on| with_history.set(on))}
        </Confirm>
    }
    .into_any()
}

fn losses_of(ties: &api::Ties, with_history: bool) -> Option<AnyView> {
    let batches = if with_history { ties.batches } else { 0 };
    let kinds = [(ties.schedules, "schedule"), (ties.remembered, "remembered item"), (batches, "sheet")];
    let lost = kinds.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| match noun {
        "sheet" => format!("the results of {}", count(number, noun)),
        _ => count(number, noun),
    });
    let lost = lost.collect::<Vec<_>>().join(", ");
    (!lost.is_empty()).then(|| view! { <p class="notice warn">{format!("This deletes too: {lost}.")}</p> }.into_any())
}

pub fn naming_buttons(draft: Draft) -> AnyView {
    let (is_copy, go) = (RwSignal::new(None), use_go());
    let dialog = move |copies: bool| {
        let (title, about, first) = match copies {
            true => (
                "Copy",
                "The copy has the saved steps and variables, and no runs or schedules.",
                format!("{} copy", draft.name()),
            ),
            false => (
                "Rename",
                "Its versions, runs, schedules and memory follow. Scripts and recipes that name it do not.",
                draft.name(),
            ),
        };
        name_dialog(
            title,
            about.into(),
            first,
            move || _ = is_copy.try_set(None),
            move |to: String| async move {
                if copies {
                    api::copy_plan(draft.name(), to.clone()).await?
                } else {
                    draft.save().await?;
                    api::rename_plan(draft.name(), to.clone()).await?
                }
                go.try_run(plan_href(&to));
                Ok(())
            },
        )
    };
    view! {
        {draft.work.button("Rename", move || is_copy.set(Some(false)))}{draft.work.button("Copy", move || is_copy.set(Some(true)))}
        {move || is_copy.get().map(|copies| untrack(|| dialog(copies)))}
    }
    .into_any()
}
