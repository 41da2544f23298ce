//! The list of a plan's steps. One of them is open for editing.

use leptos::prelude::*;
use mynah_model::{Confidence, Rehearsed, Step};

use super::{Page, editor::step_editor};
use crate::components::{Icon, file_href, sentence};

pub fn step_list(page: Page) -> AnyView {
    let ids = Memo::new(move |_| page.draft.plan.read().steps.iter().map(|step| step.id.clone()).collect::<Vec<_>>());
    view! { <ol class="card steps" aria-label="Steps"><For each=move || ids.get() key=String::clone children=move |id| step_row(page, id) /></ol> }
        .into_any()
}

fn step_row(page: Page, id: String) -> AnyView {
    let (draft, step, id) = (page.draft, page.draft.step(id.clone()), StoredValue::new(id));
    let number = Memo::new(move |_| draft.place_of(&id.read_value()).unwrap_or_default() + 1);
    let is_open = Memo::new(move |_| draft.selected.read().as_ref() == Some(&*id.read_value()));
    let toggle = move |_| draft.selected.set((!is_open.get_untracked()).then(|| id.get_value()));
    let results = Memo::new(move |_| {
        draft.rehearsed.read().iter().filter(|one| one.step_id == *id.read_value()).cloned().collect::<Vec<_>>()
    });
    let keyframe = Memo::new(move |_| {
        step.read().keyframe.as_deref().map(file_href).filter(|_| !is_open.get() && page.timeline.has_pictures.get())
    });
    let headings = Memo::new(move |_| {
        let (plan, index) = (draft.plan.read(), number.get() - 1);
        if step.read().branch.is_some() && index < plan.steps.len() { plan.branch_headings(index) } else { Vec::new() }
    });
    let heading = move || {
        let lines = headings.get().into_iter().map(|line| view! { <p>{sentence(&line, &draft.shown.read())}</p> });
        let style = format!("--depth:{}", step.read().depth);
        (!headings.read().is_empty()).then(
            || view! { <li class="branch" style=style>{Icon::Forward.view()}<div>{lines.collect_view()}</div></li> },
        )
    };
    view! {
        {heading}
        <li class:in-branch=move || step.read().branch.is_some() class:off=move || step.read().disabled class:open=is_open style=move || format!("--depth:{}", step.read().depth)>
            <span class="mark">{number}</span>
            <div>
                <div class="between">
                    <button class="title" aria-expanded=move || is_open.get().to_string() on:click=toggle>{move || sentence(&step.read().heading(), &draft.shown.read())}</button>
                    {move || badges(&step.read())}
                </div>
                {move || details(&step.read(), &draft.shown.read())}
                {move || draft.fault.get().filter(|(own, _)| *own == number.get()).map(|(_, fault)| view! { <p class="finding bad">{fault}</p> })}
                {move || rehearsal(results.get(), is_open.get())}
                {move || is_open.get().then(|| untrack(|| step_editor(page, step)))}
            </div>
            {move || keyframe.get().map(|source| view! { <img class="keyframe" src=source loading="lazy" alt=move || format!("The page after step {}", number.get()) on:click=toggle /> })}
        </li>
    }
    .into_any()
}

fn badges(step: &Step) -> AnyView {
    let (tone, confidence) = match step.confidence() {
        Confidence::Strong => ("badge good", "Strong"),
        Confidence::Fair => ("badge warn", "Fair"),
        Confidence::Weak => ("badge bad", "Weak"),
    };
    let state = if step.disabled { Some("Turned off") } else { step.optional.then_some("Optional") };
    view! {
        <span class="actions">
            {state.map(|state| view! { <span class="badge plain">{state}</span> })}
            <span class=tone title="How surely this step finds its element and proves its effect">{confidence}</span>
        </span>
    }
    .into_any()
}

fn detail(icon: Icon, content: AnyView) -> AnyView {
    view! { <p class="detail">{icon.view()}<span>{content}</span></p> }.into_any()
}

fn details(step: &Step, values: &mynah_model::Vars) -> AnyView {
    let said = step.voice_snippet.clone().map(|words| detail(Icon::Voice, view! { <q>{words}</q> }.into_any()));
    let unsaid =
        step.checks().map(|check| format!("Check that {}", check.describe())).filter(|words| *words != step.title);
    let checks = unsaid.map(|words| detail(Icon::Tick, sentence(&words, values)));
    let doubts = step.doubts().into_iter().map(|(_, why)| detail(Icon::Doubt, why.into_any()));
    let remarks = step.remarks().into_iter().map(|remark| detail(Icon::Forward, sentence(&remark, values)));
    said.into_iter().chain(checks).chain(remarks).chain(doubts).collect_view().into_any()
}

/// A closed step shows only what matters to it.
fn rehearsal(results: Vec<Rehearsed>, is_open: bool) -> AnyView {
    let shown = results.into_iter().filter(|result| is_open || result.ok != Some(true) && !result.is_spare);
    let line = |result: Rehearsed| {
        let tone = match result.ok {
            Some(true) => "finding good",
            Some(false) if !result.is_spare => "finding bad",
            _ => "finding plain",
        };
        view! { <p class=tone>{format!("{}: {}.", result.subject, result.details.trim_end_matches('.'))}</p> }
    };
    shown.map(line).collect_view().into_any()
}
