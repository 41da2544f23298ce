//! Editing loops and conditions, and the offer of a loop.

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{Branch, Check, CheckKind, List, Step, template};

use super::draft::Draft;
use crate::{
    api,
    components::{button, choice_field, filters_editor, labelled, text_field, tick_field},
};

const CONDITIONS: [(Option<bool>, &str); 3] =
    [(None, "Always"), (Some(true), "If the page says"), (Some(false), "Unless the page says")];

pub fn loop_editor(draft: Draft, step: Memo<Step>) -> AnyView {
    let list = Memo::new(move |_| step.read().action.list().cloned().unwrap_or_default());
    let change = move |change: &dyn Fn(&mut List)| {
        draft.edit_step(step, |step| step.action.list_mut().into_iter().for_each(change))
    };
    let names = Memo::new(move |_| list.read().fields.iter().map(|field| field.name.clone()).collect::<Vec<_>>());
    let number = move |label, read: fn(&List) -> Option<usize>, write: fn(&mut List, Option<usize>)| {
        let shown = move || read(&list.read()).map(|number| number.to_string()).unwrap_or_default();
        text_field(label, shown, move |text| {
            change(&|list| write(list, text.trim().parse().ok().filter(|number| *number > 0)))
        })
    };
    let column = move |index: usize| {
        let field = Memo::new(move |_| list.read().fields.get(index).cloned().unwrap_or_default());
        let rename =
            move |new: String| draft.try_edit(|plan| plan.rename_variable(&field.get_untracked().name, new.trim()));
        view! {
            <div class="fields" role="group" aria-label=move || format!("Column {}", field.read().name)>
                {text_field(&format!("Column {}", index + 1), move || field.get().name, rename)}
                {tick_field("In the results", move || !field.read().hidden, move |on| change(&|list| list.fields[index].hidden = !on))}
            </div>
        }
    };
    let count = Memo::new(move |_| names.read().len());
    view! {
        {filters_editor(names.into(), Signal::derive(move || list.get().filters), Callback::new(move |all: Vec<_>| change(&|list| list.filters.clone_from(&all))))}
        <div class="fields">
            {number("Only the first", |list| list.first, |list, first| list.first = first)}
            {tick_field("Only the last", move || list.read().last, move |on| change(&|list| list.last = on))}
            {number("Stop if there are more than", |list| list.cap, |list, cap| list.cap = cap)}
            {tick_field("Follow Next and “load more”", move || !list.read().one_page, move |on| change(&|list| list.one_page = !on))}
        </div>
        <details><summary>"What is read from each row"</summary><div class="stack"><For each=move || 0..count.get() key=|index| *index children=column /></div></details>
    }
    .into_any()
}

/// Nothing for a plan that has no branches.
pub fn branch_editor(draft: Draft, step: Memo<Step>) -> Option<AnyView> {
    let (plan, values) = (draft.plan.read_untracked(), draft.shown.read_untracked());
    let situation =
        |it: &Branch| (Some(it.id.clone()), template::render(&format!("If {}", it.when.describe()), &values));
    let options: Vec<_> = [(None, "None".into())].into_iter().chain(plan.branches.iter().map(situation)).collect();
    let set = move |branch: Option<String>| draft.edit_step(step, |step| step.branch = branch);
    (options.len() > 1).then(|| choice_field("Branch", options, move || step.read().branch.clone(), set))
}

pub fn condition_editor(draft: Draft, step: Memo<Step>) -> AnyView {
    let wanted = Memo::new(move |_| step.read().condition().map(|(_, wanted)| wanted));
    let text = move || step.read().condition().map(|(check, _)| check.expect.clone()).unwrap_or_default();
    let set = move |wanted: Option<bool>, text: Option<String>| {
        draft.edit_step(step, |step| {
            let mut check = step.r#if.take().or(step.unless.take()).unwrap_or(Check::new(CheckKind::VisibleText, ""));
            check.expect = text.unwrap_or(check.expect);
            *(if wanted == Some(true) { &mut step.r#if } else { &mut step.unless }) = wanted.map(|_| check);
        })
    };
    view! {
        {choice_field("Do it", labelled(&CONDITIONS), move || wanted.get(), move |wanted| set(wanted, None))}
        <Show when=move || wanted.read().is_some()>{untrack(|| text_field("These words", text, move |text| set(wanted.get_untracked(), Some(text))))}</Show>
    }
    .into_any()
}

/// Only the first step after a loop can join it, and only its last can leave it.
pub fn depth_buttons(draft: Draft, step: Memo<Step>) -> AnyView {
    let moves = Memo::new(move |_| {
        let (plan, depth) = (draft.plan.read(), step.read().depth);
        let Some(index) = draft.place_of(&step.read().id).filter(|index| *index < plan.steps.len()) else {
            return (false, false);
        };
        (
            depth < plan.room_at(index),
            depth > 0 && plan.steps.get(plan.end_of(index)).is_none_or(|next| next.depth < depth),
        )
    });
    let shift = move |by: isize| {
        draft.edit(|plan| {
            let Some(index) = untrack(|| draft.place_of(&step.read().id)) else { return };
            (index..plan.end_of(index))
                .for_each(|inner| plan.steps[inner].depth = plan.steps[inner].depth.saturating_add_signed(by));
        })
    };
    view! { {move || moves.get().0.then(|| button("Move into the loop", move || shift(1)))}{move || moves.get().1.then(|| button("Move out of the loop", move || shift(-1)))} }
        .into_any()
}

pub fn loop_offer(draft: Draft) -> AnyView {
    let (offer, revision) = (RwSignal::new(None), Memo::new(move |_| draft.saved.read().revision));
    Effect::new(move || {
        let (_, asking) = (revision.get(), api::offered_loop(draft.name()));
        spawn_local(async move { _ = offer.try_set(asking.await.ok().flatten()) });
    });
    let accept = move || offer.get_untracked().into_iter().for_each(|looped| draft.edit(|plan| *plan = looped));
    view! {
        <Show when=move || offer.read().is_some() && !draft.is_changed.get()>
            <section class="notice busy">
                <h2>"You did the same for more than one row"</h2>
                <p>"Mynah can do those steps for every row of that list."</p>
                <div class="actions">{draft.work.primary("Make it a loop", accept)}{button("Leave it", move || offer.set(None))}</div>
            </section>
        </Show>
    }
    .into_any()
}
