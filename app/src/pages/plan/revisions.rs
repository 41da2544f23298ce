//! A plan's saved revisions, what each changed, and a save that has met a newer one.

use leptos::prelude::*;
use mynah_model::{Change, Plan, Revision, StoredPlan};

use super::draft::Draft;
use crate::{
    api,
    components::{Confirm, fetched, moment},
};

const MOST_CHANGES: usize = 200;

fn changes_view(changes: Vec<Change>) -> AnyView {
    if changes.is_empty() {
        return view! { <p class="muted">"Nothing differs."</p> }.into_any();
    }
    let more = changes.len().saturating_sub(MOST_CHANGES);
    let rows = changes.into_iter().take(MOST_CHANGES).map(|Change { subject, before, after }| {
        view! { <dt>{subject}</dt><dd>{before.map(|text| view! { <del>{text}</del> })}{after.map(|text| view! { <ins>{text}</ins> })}</dd> }
    });
    view! { <dl class="changes">{rows.collect_view()}</dl>{(more > 0).then(|| view! { <p class="muted">{format!("And {more} more.")}</p> })} }.into_any()
}

pub fn revisions_panel(draft: Draft) -> AnyView {
    let newest = Memo::new(move |_| draft.saved.read().revision);
    let load = move || {
        newest.get();
        api::list_revisions(draft.name())
    };
    fetched(load, move |revisions| {
        let rows = revisions.into_iter().enumerate().map(|(index, revision)| revision_row(draft, revision, index == 0));
        view! { <ol class="card steps" aria-label="Revisions">{rows.collect_view()}</ol> }.into_any()
    })
}

fn revision_row(draft: Draft, Revision { revision, note, saved_at }: Revision, is_newest: bool) -> AnyView {
    let is_open = RwSignal::new(is_newest);
    let compare = move || async move {
        let older = if revision > 1 { api::get_revision(draft.name(), revision - 1).await? } else { Plan::default() };
        Ok(api::get_revision(draft.name(), revision).await?.changes_from(&older))
    };
    let restore = move || {
        draft.work.start(async move {
            api::restore_revision(draft.name(), revision, Some(draft.saved.get_untracked().revision)).await?;
            draft.adopt(api::get_plan(draft.name()).await?);
            Ok(())
        });
    };
    let restore_button = move || {
        match draft.is_changed.get() {
        true => view! { <Confirm label="Restore" question="You have changes that are not saved. Restore this version in their place?" on_yes=move |()| restore() /> }.into_any(),
        false => draft.work.button("Restore", restore),
    }
    };
    view! {
        <li>
            <span class="mark">{revision}</span>
            <div class="stack">
                <div class="between">
                    <button class="title" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>{note}" "<small>{moment(saved_at)}</small></button>
                    {if is_newest { view! { <span class="badge plain">"Current"</span> }.into_any() } else { restore_button.into_any() }}
                </div>
                {move || is_open.get().then(|| fetched(compare, changes_view))}
            </div>
        </li>
    }
    .into_any()
}

pub fn rival_view(draft: Draft, rival: StoredPlan) -> AnyView {
    let changes = rival.plan.changes_from(&draft.saved.read_untracked().plan);
    let rival = StoredValue::new(rival);
    let overwrite = move || {
        draft.saved.set(rival.get_value());
        draft.work.start(draft.save());
        draft.rival.set(None);
    };
    view! {
        <section class="notice warn" role="alert">
            <h2>"This plan was changed elsewhere while you edited it"</h2>
            {changes_view(changes)}
            <p>"If you save yours, that version stays under Versions. If you take that one, Undo brings yours back."</p>
            <div class="actions">{draft.work.button("Save mine over it", overwrite)}{draft.work.button("Take that version", move || draft.adopt(rival.get_value()))}</div>
        </section>
    }
    .into_any()
}
