//! What a plan remembers as done: by what it knows it, and the entries.

use leptos::prelude::*;
use mynah_model::{Plan, Remembered, template};

use super::draft::Draft;
use crate::{
    api,
    components::{Confirm, Empty, Work, count, fetched, moment, optional_choice, paged},
};

/// `names` are the variables that may tell one from another. A template that is none of them stays on offer.
pub fn remember_field(
    label: &str,
    names: Vec<String>,
    by: Signal<Option<String>>,
    set: impl Fn(Option<String>) + Send + 'static,
) -> AnyView {
    let mut options: Vec<_> =
        names.into_iter().map(|name| (template::placeholder(&name), format!("By {name}"))).collect();
    let own = by.get_untracked().filter(|by| options.iter().all(|(known, _)| known != by));
    options.extend(own.map(|by| (by.clone(), format!("By {by}"))));
    optional_choice(label, "No, do it each time", options, move || by.get(), set)
}

pub fn memory_panel(draft: Draft) -> AnyView {
    let changes = RwSignal::new(0);
    let load = move || {
        changes.track();
        draft.saved.track();
        api::list_memory(draft.name())
    };
    view! {
        <section class="card stack" aria-label="Skip what is already done">
            <h2>"Skip what is already done"</h2>
            <p class="muted">"The plan remembers each run or row that it has done, and never does it again. Nothing is forgotten unless you say so."</p>
            {choices(draft)}
        </section>
        {fetched(load, move |entries| entries_view(draft, entries, changes))}
    }
    .into_any()
}

fn choices(draft: Draft) -> AnyView {
    let plan = draft.plan.get_untracked();
    let by = Signal::derive(move || draft.plan.read().remember.clone());
    let of_runs = (!plan.vars.is_empty()).then(|| {
        remember_field("Skip a run", plan.vars.keys().cloned().collect(), by, move |by| {
            draft.edit(|plan| plan.remember = by)
        })
    });
    let loops = plan
        .steps
        .iter()
        .zip(1..)
        .filter(|(step, number)| step.action.list().is_some() && plan.end_of(number - 1) > *number);
    let of_loops: Vec<_> = loops
        .map(|(step, number)| loop_choice(draft, &format!("Skip a row of step {number}"), draft.step(step.id.clone())))
        .collect();
    let is_empty = of_runs.is_none() && of_loops.is_empty();
    view! {
        <div class="fields">{of_runs}{of_loops}</div>
        {is_empty.then(|| view! { <p>"This plan has no variable and no loop, so nothing tells one of its runs from another."</p> })}
    }
    .into_any()
}

pub fn loop_choice(draft: Draft, label: &str, step: Memo<mynah_model::Step>) -> AnyView {
    let names = step.read_untracked().captures().map(String::from).collect();
    let by = Signal::derive(move || step.read().action.list()?.remember.clone());
    remember_field(label, names, by, move |by| {
        draft.edit_step(step, |step| _ = step.action.list_mut().map(|list| list.remember = by))
    })
}

fn entries_view(draft: Draft, entries: Vec<Remembered>, changes: RwSignal<u32>) -> AnyView {
    if entries.is_empty() {
        let is_on = |plan: &Plan| plan.memories().next().is_some();
        let text = if is_on(&draft.saved.read_untracked().plan) {
            "What a run does will be listed here."
        } else {
            "Choose above what tells one from another, and save."
        };
        return view! { <Empty title="Nothing is remembered" text /> }.into_any();
    }
    let (work, changed) = (Work::new(), move |()| _ = changes.try_update(|count| *count += 1));
    let (title, all, sought) =
        (count(entries.len(), "item") + " remembered", StoredValue::new(entries), RwSignal::new(String::new()));
    let shown = Signal::derive(move || {
        let sought = sought.read().to_lowercase();
        all.read_value().iter().filter(|entry| entry.key.to_lowercase().contains(&sought)).cloned().collect()
    });
    let row = move |Remembered { key, is_done, run_id, at }| {
        let own = StoredValue::new(key.clone());
        let forget = move || work.start(async move { api::forget(draft.name(), own.get_value()).await.map(changed) });
        let confirm =
            move || work.start(async move { api::mark_done(draft.name(), own.get_value()).await.map(changed) });
        let when = if run_id.is_empty() {
            view! { {moment(at)}", by you" }.into_any()
        } else {
            view! { <a href=format!("/runs/{run_id}")>{moment(at)}</a> }.into_any()
        };
        view! {
            <tr>
                <td><span class="strong">{key}</span>{(!is_done).then(|| view! { <div class="muted">"Its run did not see it through. Look at the site."</div> })}</td>
                <td><span class=if is_done { "badge good" } else { "badge warn" }>{if is_done { "Done" } else { "In doubt" }}</span></td>
                <td class="muted">{when}</td>
                <td><div class="actions">{(!is_done).then(|| work.button("It is done", confirm))}{work.button("Forget", forget)}</div></td>
            </tr>
        }
        .into_any()
    };
    let forget_all = move |()| work.start(async move { api::forget_all(draft.name()).await.map(changed) });
    view! {
        <section class="stack" aria-label="Memory">
            <div class="between">
                <h2>{title}</h2>
                <div class="actions searching">
                    <input type="search" aria-label="Find an entry" placeholder="Find an entry" on:input=move |event| sought.set(event_target_value(&event)) />
                    <Confirm label="Forget all" question="Forget every entry? The next run will do them all again." on_yes=forget_all />
                </div>
            </div>
            {work.error_view()}
            {paged(&["Known by", "State", "When", "Change"], shown, row)}
        </section>
    }
    .into_any()
}
