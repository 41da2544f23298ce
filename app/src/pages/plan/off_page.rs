//! The fields of what a step does beyond its page: a value that is worked out, a message, another plan, or a saved file.

use leptos::prelude::*;
use mynah_model::{Action, CheckKind, Compute, Operation, PlanCall, Step, template};

use super::draft::Draft;
use crate::{
    api,
    components::{choice_field, fetched, labelled, optional_text, text_field},
};

/// The variables that a text may hold, as a hint.
pub fn names_hint(draft: Draft) -> AnyView {
    let names = move || {
        draft.plan.with(|plan| {
            plan.vars
                .keys()
                .map(String::as_str)
                .chain(plan.captured_names())
                .map(template::placeholder)
                .collect::<Vec<_>>()
        })
    };
    (move || {
        Some(names())
            .filter(|names| !names.is_empty())
            .map(|names| view! { <small>{format!("You can use {}.", names.join(", "))}</small> })
    })
    .into_any()
}

pub fn off_page_fields(draft: Draft, step: Memo<Step>) -> Option<AnyView> {
    let own = step.get_untracked();
    let fields = match own.action {
        Action::Compute(_) => compute_fields(draft, step),
        Action::Call(_) => call_fields(draft, step),
        Action::Message(_) => text_field(
            "To (a webhook or a mail address)",
            move || if let Action::Message(message) = &step.read().action { message.to.clone() } else { String::new() },
            move |to| {
                let Some(index) = untrack(|| draft.place_of(&step.read().id)) else { return };
                draft.edit(|plan| _ = plan.address_message(index, to.trim().into()))
            },
        ),
        _ if own.checks().any(|check| check.kind == CheckKind::Download) => optional_text(
            "Save the file as (such as Reports/report-{day}.csv)",
            move || step.read().save_as.clone(),
            move |path| draft.edit_step(step, |step| step.save_as = path),
        ),
        _ => return None,
    };
    Some(view! { <div class="fields times">{fields}</div>{names_hint(draft)} }.into_any())
}

fn compute_fields(draft: Draft, step: Memo<Step>) -> AnyView {
    let own = Memo::new(move |_| {
        if let Action::Compute(compute) = &step.read().action { compute.clone() } else { Compute::default() }
    });
    let set = move |new: Compute| draft.edit_step(step, |step| step.action = Action::Compute(new));
    let takes_two = Memo::new(move |_| own.read().how.takes_two());
    let with =
        move || text_field("With", move || own.get().with, move |with| set(Compute { with, ..own.get_untracked() }));
    view! {
        {choice_field("How", labelled(&Operation::ALL), move || own.read().how, move |how| set(Compute { how, ..own.get_untracked() }))}
        {move || takes_two.get().then(|| untrack(with))}
        {text_field("Keep the result as", move || own.get().into, move |new| draft.try_edit(|plan| plan.rename_variable(&own.get_untracked().into, new.trim())))}
    }
    .into_any()
}

fn call_fields(draft: Draft, step: Memo<Step>) -> AnyView {
    let own = Memo::new(
        move |_| if let Action::Call(call) = &step.read().action { call.clone() } else { PlanCall::default() },
    );
    let set = move |new: PlanCall| draft.edit_step(step, |step| step.action = Action::Call(new));
    let name = Memo::new(move |_| own.get().value);
    let field = move |variable: String| {
        let key = StoredValue::new(variable.clone());
        let has_namesake =
            draft.plan.with_untracked(|plan| plan.inputs().chain(plan.captured_names()).any(|known| known == variable));
        let value = move || {
            own.read()
                .params
                .get(&key.get_value())
                .cloned()
                .or_else(|| has_namesake.then(|| template::placeholder(&key.get_value())))
        };
        let change = move |value: Option<String>| {
            let mut call = own.get_untracked();
            call.params.remove(&key.get_value());
            call.params.extend(value.map(|value| (key.get_value(), value)));
            set(call);
        };
        optional_text(&format!("Its {variable}"), value, change)
    };
    let load = move || {
        let name = name.get();
        async move {
            let others: Vec<_> = api::list_plans()
                .await?
                .into_iter()
                .map(|plan| plan.name)
                .filter(|other| *other != draft.name())
                .collect();
            let chosen = if others.contains(&name) {
                api::get_plan(name).await?.plan.vars.into_keys().collect()
            } else {
                Vec::new()
            };
            Ok((others, chosen))
        }
    };
    let inputs = fetched(load, move |(others, variables): (Vec<String>, Vec<String>)| {
        let options = [(String::new(), "Choose a plan…".into())]
            .into_iter()
            .chain(others.into_iter().map(|other| (other.clone(), other)))
            .collect();
        let choose = move |value| set(PlanCall { value, params: Default::default(), ..own.get_untracked() });
        view! { {choice_field("Plan", options, move || name.get(), choose)}{variables.into_iter().map(field).collect_view()} }.into_any()
    });
    view! { {inputs}{optional_text("Its browser profile (optional)", move || own.get().profile, move |profile| set(PlanCall { profile, ..own.get_untracked() }))} }.into_any()
}
