//! Beside a browser that is being recorded: what can be pointed at, and the steps so far.

use leptos::prelude::*;
use mynah_model::{Filter, Listing, Pointing, Remark};

use super::{Remote, button, count, filters_editor, own_now, rows_view, text_field};

pub fn recording_tools(remote: Remote) -> AnyView {
    let steps = Memo::new(move |_| {
        remote.view.with(|view| view.steps.iter().cloned().zip(view.depths.clone()).collect::<Vec<_>>())
    });
    let list = NodeRef::<leptos::html::Ol>::new();
    Effect::new(move || {
        steps.track();
        request_animation_frame(move || {
            _ = list.try_get_untracked().flatten().inspect(|list| list.set_scroll_top(list.scroll_height()))
        });
    });
    let point = move |label, pointing: Pointing| button(label, move || remote.point(Some(pointing.clone())));
    let (attribute, is_listening) =
        (RwSignal::new("title".to_owned()), Memo::new(move |_| remote.view.read().is_listening));
    let listen = move |_| {
        remote.remark(if is_listening.get_untracked() { Remark::StopListening } else { Remark::Listen });
    };
    let step = |((title, depth), number): ((String, usize), usize)| {
        view! { <li style=format!("--depth:{depth}")><span class="mark">{number}</span><div>{title}</div></li> }
    };
    view! {
        <div class="actions tools">
            {point("Add a check", Pointing::Check)}
            {point("For each item", Pointing::Each)}
            <Show when={move || remote.view.read().open_loops > 0}>{button("End the loop", move || remote.remark(Remark::EndLoop))}</Show>
        </div>
        <details>
            <summary>"Capture"</summary>
            <div class="stack">
                <div class="actions tools">
                    {point("Text", Pointing::Text)}
                    {point("Link", Pointing::Attribute { name: "href".into() })}
                    {point("Whole list", Pointing::List)}
                    <button class="button" on:click=listen>{move || if is_listening.get() { "Stop the sound" } else { "Sound" }}</button>
                </div>
                <div class="fields tools">
                    {text_field("Or the attribute", move || attribute.get(), move |name| attribute.set(name))}
                    {button("Point", move || remote.point(Some(Pointing::Attribute { name: attribute.get_untracked().trim().into() })))}
                </div>
            </div>
        </details>
        <h2>{move || count(steps.read().len(), "step")}" so far"</h2>
        <ol node_ref=list class="steps compact" aria-label="Steps so far" tabindex="0">{move || steps.get().into_iter().zip(1..).map(step).collect_view()}</ol>
    }
    .into_any()
}

/// The list that was last pointed at, as a run would read it.
pub fn list_preview(remote: Remote) -> AnyView {
    let has_pager = Memo::new(move |_| remote.view.read().listing.as_ref().is_some_and(|listing| listing.has_pager));
    let listing =
        Memo::new(move |_| remote.view.read().listing.clone().map(|listing| Listing { has_pager: false, ..listing }));
    let preview = move |listing: Listing| {
        let names: Vec<_> = listing.list.fields.iter().map(|field| field.name.clone()).collect();
        let (filters, listing) =
            (RwSignal::new(remote.view.read_untracked().filters.clone()), StoredValue::new(listing));
        let set = Callback::new(move |all: Vec<Filter>| {
            remote.remark(Remark::Filters { filters: all.clone() });
            filters.set(all);
        });
        let rows = Memo::new(move |_| wanted_rows(&listing.read_value(), &filters.read()));
        let size = move || size_of(&listing.read_value(), rows.read().len(), has_pager.get());
        view! {
            <section class="card stack" aria-label="The list">
                <div class="between"><h2>"The list"</h2><small role="status">{size}</small></div>
                <div class="actions">{button("Point at the pager", move || remote.point(Some(Pointing::Pager)))}</div>
                {filters_editor(Signal::stored(names.clone()), filters.into(), set)}
                {move || rows_view(&names, rows.get())}
            </section>
        }
    };
    (move || listing.get().map(|listing| untrack(|| preview(listing)))).into_any()
}

fn wanted_rows(listing: &Listing, filters: &[Filter]) -> Vec<Vec<String>> {
    let now = own_now();
    let passes = |row: &Vec<String>, filter: &Filter| {
        let text = listing
            .list
            .fields
            .iter()
            .zip(row)
            .find(|(field, _)| field.name == filter.field)
            .map_or("", |(_, text)| text);
        now.as_ref().is_none_or(|now| filter.test.passes(text, &filter.value, now) == Ok(true))
    };
    listing.preview.iter().filter(|row| filters.iter().all(|filter| passes(row, filter))).cloned().collect()
}

/// As in "2 of 5 rows here, and 3 pages with 12 rows in all".
fn size_of(listing: &Listing, wanted: usize, has_pager: bool) -> String {
    let here = match listing.preview.len() {
        all if all == wanted => format!("{} here", count(listing.count, "row")),
        all if all == listing.count => format!("{wanted} of {} here", count(all, "row")),
        some => format!("{wanted} of the first {some} of {} here", count(listing.count, "row")),
    };
    let total = listing
        .total
        .filter(|total| *total > listing.count)
        .map(|total| format!(" with {total} rows in all"))
        .unwrap_or_default();
    match listing.pages.filter(|pages| *pages > 1) {
        _ if !has_pager && listing.pages.max(listing.total.filter(|total| *total > listing.count)) > Some(1) => {
            format!("{here}. There are more, and no pager was found")
        }
        _ if !has_pager => format!("{here}, on one page"),
        Some(pages) => format!("{here}, and {pages} pages{total}"),
        None => format!("{here}, and more pages{total}"),
    }
}
