//! One plan: reading it, editing it, and running it.

mod browser;
mod changes;
mod columns;
mod dialogs;
mod draft;
mod editor;
mod history;
mod learning;
mod locators;
mod loops;
mod memory;
mod off_page;
mod revisions;
mod run_form;
mod scheduling;
mod sheet;
mod steps;
mod timeline;
mod variables;
mod workshop;

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{Progress, Proposal, Rehearsed, StoredPlan, template};

use self::{draft::Draft, run_form::RunForm, timeline::Recorded, workshop::Job};
use crate::{
    api,
    components::{Icon, PageHead, count, loaded, param, proposal_view, tabs, text_field},
};

/// What the parts of the page share.
#[derive(Clone, Copy)]
struct Page {
    draft: Draft,
    form: RunForm,
    timeline: Recorded,
    /// What is being done in a live browser.
    job: RwSignal<Option<Job>>,
}

#[component]
pub fn PlanPage() -> impl IntoView {
    let name = param("name");
    let load = async |name: String| {
        Ok((
            api::plan_progress(name.clone()).await?,
            api::get_plan(name.clone()).await?,
            api::list_proposals(name).await?,
        ))
    };
    loaded(Resource::new(move || name.get(), load), |(progress, stored, proposals)| {
        plan_view(stored, progress, proposals)
    })
}

fn plan_view(stored: StoredPlan, progress: Option<Progress>, proposals: Vec<Proposal>) -> AnyView {
    let draft = Draft::new(stored);
    let page = Page { draft, form: RunForm::new(draft), timeline: Recorded::follow(draft), job: RwSignal::new(None) };
    let goal = Signal::derive(move || template::render(&draft.plan.read().goal, &draft.shown.read()));
    let refresh = Callback::new(move |()| spawn_local(async move { _ = draft.refresh().await }));
    let panel = move |tab| {
        match tab {
        0 => view! { {page.timeline.view(draft)}{toolbar(draft)}{steps::step_list(page)}{changes::changes_view(draft)} }.into_any(),
        1 => view! {
            <div class="card stack">
                {text_field("Goal", move || draft.plan.read().goal.clone(), move |goal| draft.edit(|plan| plan.goal = goal))}
                {text_field("WAV file for the page's microphone (optional)", move || draft.plan.read().microphone.clone().unwrap_or_default(),
                    move |path| draft.edit(|plan| plan.microphone = Some(path).filter(|path| !path.is_empty())))}
            </div>
            {variables::variables_panel(draft)}
            {browser::browser_panel(draft)}
        }
        .into_any(),
        2 => revisions::revisions_panel(draft),
        3 => history::history_panel(draft.name()),
        4 => sheet::sheet_panel(page),
        5 => scheduling::schedule_panel(page),
_ => memory::memory_panel(draft),
    }
    };
    view! {
        <PageHead title=draft.name() about=goal>{dialogs::again_button(page)}{dialogs::naming_buttons(draft)}{dialogs::export_button(draft)}{dialogs::delete_button(draft)}</PageHead>
        {learning::learning_view(draft, progress)}
        <div class="split">
            <div class="stack">
                {proposals.into_iter().map(|proposal| proposal_view(proposal, refresh)).collect_view()}
                {consent_view(draft)}
                {loops::loop_offer(draft)}
                {tabs(&["Steps", "Variables", "Versions", "History", "Batch", "Schedule", "Memory"], RwSignal::new(0), panel)}
                {save_bar(draft)}
            </div>
            {page.form.view()}
        </div>
        {move || page.job.get().map(|job| untrack(|| workshop::workshop(page, job)))}
    }
    .into_any()
}

fn consent_view(draft: Draft) -> AnyView {
    let liberties = Memo::new(move |_| {
        draft.plan.with(|plan| if plan.needs_consent { plan.liberties(&Default::default()) } else { Vec::new() })
    });
    let allow = move || {
        draft.edit(|plan| plan.needs_consent = false);
        draft.work.start(draft.save());
    };
    view! {
        <Show when=move || !liberties.read().is_empty()>
            <div class="notice warn">
                <p>{move || format!("This plan was imported, and would {}. Allow that only if you trust it.", liberties.read().join(", and "))}</p>
                <div class="actions">{draft.work.button("Allow", allow)}</div>
            </div>
        </Show>
    }
    .into_any()
}

fn toolbar(draft: Draft) -> AnyView {
    let rehearse = move || {
        draft.work.start(async move {
            api::dry_run(draft.plan.get_untracked()).await.map(|results| _ = draft.rehearsed.try_set(results))
        })
    };
    let about = move || match draft.rehearsed.read() {
        results if results.is_empty() => {
            format!("{}. Choose one to see or change it.", count(draft.plan.read().steps.len(), "step"))
        }
        results => summary_of(&results),
    };
    view! { <div class="between"><p class="muted" aria-live="polite">{about}</p><div class="actions">{learning::narration_button(draft)}{draft.work.button("Dry run", rehearse)}</div></div> }.into_any()
}

fn summary_of(results: &[Rehearsed]) -> String {
    let counted =
        |ok| results.iter().filter(|result| result.ok == ok && (ok == Some(true) || !result.is_spare)).count();
    format!(
        "On the recorded pages, {} passed, {} failed, and {} could not be tried.",
        counted(Some(true)),
        counted(Some(false)),
        counted(None)
    )
}

/// It stays in view, so that an error or an unsaved change is never missed.
fn save_bar(draft: Draft) -> AnyView {
    let is_needed = move || draft.can_undo() || draft.can_redo() || draft.work.error.read().is_some();
    let state = move || {
        if draft.is_changed.get() {
            "Changes not saved".into()
        } else {
            format!("Saved as version {}", draft.saved.read().revision)
        }
    };
    view! {
        <div class="card save-bar" class:hidden=move || !is_needed()>
            {move || draft.rival.get().map(|rival| revisions::rival_view(draft, rival))}
            {draft.work.error_view()}
            <div class="actions">
                <button class="icon-button" aria-label="Undo" title="Undo" disabled=move || !draft.can_undo() on:click=move |_| draft.undo()>{Icon::Undo.view()}</button>
                <button class="icon-button" aria-label="Redo" title="Redo" disabled=move || !draft.can_redo() on:click=move |_| draft.redo()>{Icon::Redo.view()}</button>
                <p class="muted grow" aria-live="polite">{state}</p>
                <button class="button primary" disabled=move || draft.work.is_blocked() || !draft.is_changed.get() on:click=move |_| draft.work.start(draft.save())>"Save"</button>
            </div>
        </div>
    }
    .into_any()
}
