//! Editing loops and conditions, and the offer of a loop.

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{ActionKind, Branch, Check, CheckKind, Comparison, List, Pager, Step, Test, template};

use super::{draft::Draft, memory};
use crate::{
    api,
    components::{button, choice_field, filters_editor, labelled, optional_text, text_field, tick_field},
};

#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Always,
    Page(bool),
    Value,
}

const CONDITIONS: [(Condition, &str); 4] = [
    (Condition::Always, "Always"),
    (Condition::Page(true), "If the page says"),
    (Condition::Page(false), "Unless the page says"),
    (Condition::Value, "If a value"),
];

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
        <div class="fields">
            {optional_text("Name of its pager, if Mynah does not find it", move || list.get().pager.map(|pager| pager.name), move |name| change(&|list| list.pager = name.clone().map(|name| Pager { name, ..Pager::default() })))}
            {memory::loop_choice(draft, "Skip what is already done", step)}
            {tick_field("Go on after a row that fails", move || !list.read().stops_at_failure, move |on| change(&|list| list.stops_at_failure = !on))}
        </div>
        <Show when=move || list.read().wider.is_some()>
            <div class="notice warn">
                <p>"The page has the same kind of rows under other headings. Are they meant too?"</p>
                <div class="actions">{button("Include them", move || change(&List::widen))}{button("Leave them out", move || change(&|list| list.wider = None))}</div>
            </div>
        </Show>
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
    let kind = Memo::new(move |_| match step.read().condition() {
        Some((_, wanted)) => Condition::Page(wanted),
        None if step.read().only_if.is_some() => Condition::Value,
        None => Condition::Always,
    });
    let text = move || step.read().condition().map(|(check, _)| check.expect.clone()).unwrap_or_default();
    let set = move |kind: Condition, text: Option<String>| {
        let last = draft
            .plan
            .with_untracked(|plan| plan.inputs().chain(plan.captured_names()).last().map(template::placeholder));
        draft.edit_step(step, |step| {
            let mut check = step.r#if.take().or(step.unless.take()).unwrap_or(Check::new(CheckKind::VisibleText, ""));
            check.expect = text.unwrap_or(check.expect);
            step.only_if = (kind == Condition::Value)
                .then(|| Comparison { value: last.unwrap_or_default(), ..Comparison::default() });
            if let Condition::Page(wanted) = kind {
                *(if wanted { &mut step.r#if } else { &mut step.unless }) = Some(check);
            }
        })
    };
    let fields = move || match kind.get() {
        Condition::Always => None,
        Condition::Page(_) => {
            Some(untrack(|| text_field("These words", text, move |text| set(kind.get_untracked(), Some(text)))))
        }
        Condition::Value => Some(untrack(|| comparison_fields(draft, step))),
    };
    view! { {choice_field("Do it", labelled(&CONDITIONS), move || kind.get(), move |kind| set(kind, None))}{fields} }
        .into_any()
}

fn comparison_fields(draft: Draft, step: Memo<Step>) -> AnyView {
    let own = Memo::new(move |_| step.read().only_if.clone().unwrap_or_default());
    let set = move |new: Comparison| draft.edit_step(step, |step| step.only_if = Some(new));
    view! {
        {text_field("This value", move || own.get().value, move |value| set(Comparison { value, ..own.get_untracked() }))}
        {choice_field("Comparison", labelled(&Test::ALL), move || own.read().test, move |test| set(Comparison { test, ..own.get_untracked() }))}
        {text_field("Compared with", move || own.get().with, move |with| set(Comparison { with, ..own.get_untracked() }))}
    }
    .into_any()
}

/// What a step can be told because of the loop that it is in.
pub fn place_ticks(draft: Draft, step: Memo<Step>) -> AnyView {
    let around = Memo::new(move |_| {
        let (plan, own) = (draft.plan.read(), step.read());
        let before = plan.steps.get(..draft.place_of(&own.id)?)?;
        before.iter().rfind(|outer| outer.depth < own.depth).filter(|_| own.target.locator.is_some()).map(Step::kind)
    });
    let tick = move |kind| match kind {
        ActionKind::Lines => tick_field(
            "Only from the second line on",
            move || step.read().from_second_line,
            move |on| draft.edit_step(step, |step| step.from_second_line = on),
        ),
        _ => tick_field(
            "Skip the row if this is not there",
            move || step.read().or_skip_item,
            move |on| draft.edit_step(step, |step| step.or_skip_item = on),
        ),
    };
    (move || around.get().map(tick)).into_any()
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
