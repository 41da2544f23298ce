//! A plan's variables, and the fixed values that could become ones.

use leptos::prelude::*;
use mynah_model::{Day, date::Date, shorten, template};

use super::draft::Draft;
use crate::{
    api,
    components::{Confirm, button, fetched, optional_choice, own_now, text_field, tick_field},
};

const MOST_LITERALS: usize = 100;

pub fn variables_panel(draft: Draft) -> AnyView {
    let names = Memo::new(move |_| {
        draft.plan.with(|plan| plan.inputs().chain(plan.captured_names()).map(String::from).collect::<Vec<_>>())
    });
    let unused = Memo::new(move |_| draft.plan.read().unused_variables());
    let literals = Memo::new(move |_| {
        let of_step =
            |(index, step): (usize, &mynah_model::Step)| step.literals().into_iter().map(move |text| (index, text));
        draft.plan.read().steps.iter().enumerate().flat_map(of_step).take(MOST_LITERALS).collect::<Vec<_>>()
    });
    view! {
        <section class="card stack" aria-label="Variables">
            <h2>"Variables"</h2>
            <p class="muted">{move || if names.read().is_empty() { "This plan has none, so every run does the same." } else { "A run can be given another value for each. A new name is used everywhere." }}</p>
            <For each=move || 0..names.read().len() key=|index| *index children=move |index| variable_row(draft, unused, Memo::new(move |_| names.read().get(index).cloned().unwrap_or_default())) />
        </section>
        <section class="card stack" aria-label="Fixed values" class:hidden=move || literals.read().is_empty()>
            <h2>"Fixed values"</h2>
            {move || literals.get().into_iter().map(|(index, text)| literal_row(draft, index, text)).collect_view()}
        </section>
    }
    .into_any()
}

fn variable_row(draft: Draft, unused: Memo<Vec<String>>, name: Memo<String>) -> AnyView {
    let has_default = Memo::new(move |_| draft.plan.read().vars.contains_key(&name.get()));
    let is_dated = Memo::new(move |_| draft.plan.read().dates.contains_key(&name.get()));
    let set_dated = move |on| {
        draft.edit(|plan| {
            let name = name.get_untracked();
            let format =
                plan.vars.get(&name).and_then(|example| Date::format_like(example)).unwrap_or("DD/MM/YYYY".into());
            _ = if on { plan.dates.insert(name, Day { format, ..Day::default() }) } else { plan.dates.remove(&name) };
        })
    };
    let conceal = move |()| {
        draft.work.start(async move {
            draft.save().await?;
            api::conceal_variable(draft.name(), name.get_untracked(), draft.saved.get_untracked().revision).await?;
            draft.refresh().await?;
            draft.forget_history();
            Ok(())
        });
    };
    let rest = move || match has_default.get() {
        true => {
            let default = move || draft.plan.read().vars.get(&name.get()).cloned().unwrap_or_default();
            let question = "Its values are removed from every revision, run and recording of this plan. Their pictures, video and sound may show it, so those are deleted. This cannot be undone.";
            view! {
                {move || if is_dated.get() { untrack(|| day_fields(draft, name)) } else {
                    untrack(|| text_field("Default", default, move |value| draft.edit(|plan| _ = plan.vars.insert(name.get_untracked(), value))))
                }}
                <div class="actions whole">{tick_field("From today's date", move || is_dated.get(), set_dated)}
                {button("Make fixed", move || draft.edit(|plan| plan.make_literal(&name.get_untracked())))}
                <Confirm label="Make secret" question on_yes=conceal>{sharers_warning(draft)}</Confirm></div>
            }
            .into_any()
        }
        false => {
            let is_secret = draft.plan.read().secrets.contains(&name.get());
            let set_code = move |is_on: bool| {
                draft.edit(|plan| {
                    plan.codes.retain(|code| *code != name.get_untracked());
                    plan.codes.extend(is_on.then(|| name.get_untracked()));
                })
            };
            view! {
                <p class="field muted note">{if is_secret { "A secret: given for each run, and never stored" } else { "Read from the page, or worked out, in each run" }}</p>
                {is_secret.then(|| view! { <div class="actions whole">{tick_field("It is a one-time code", move || draft.plan.read().is_code(&name.get()), set_code)}</div> })}
            }
            .into_any()
        }
    };
    view! {
        <div class="fields" role="group" aria-label=move || format!("Variable {}", name.get())>
            {text_field("Name", move || name.get(), move |new| draft.try_edit(|plan| plan.rename_variable(&name.get_untracked(), new.trim())))}
            {rest}
            <Show when=move || unused.read().contains(&name.get())><small class="whole new">"No step uses this variable, so a run does not ask for it."</small></Show>
        </div>
    }
    .into_any()
}

fn day_fields(draft: Draft, name: Memo<String>) -> AnyView {
    let day = Memo::new(move |_| draft.plan.read().dates.get(&name.get()).cloned().unwrap_or_default());
    let set = move |day: Day| draft.edit(|plan| _ = plan.dates.insert(name.get_untracked(), day));
    let named = Day::NAMED.map(|(name, month, offset)| ((month, offset), name.to_owned()));
    let chosen = move || {
        Day::NAMED
            .iter()
            .map(|(_, month, offset)| (*month, *offset))
            .find(|own| *own == (day.read().month, day.read().offset))
    };
    let choose = move |own: Option<(Option<i32>, i32)>| {
        own.into_iter().for_each(|(month, offset)| set(Day { month, offset, ..day.get_untracked() }))
    };
    let example = move || {
        own_now()
            .and_then(|now| day.read().from(now.date().into()))
            .map(|text| format!("A run today would enter {text}"))
    };
    view! {
        {optional_choice("Day", "Another day", named.into(), chosen, choose)}
        {text_field("Days to add", move || day.read().offset.to_string(), move |text| text.trim().parse().into_iter().for_each(|offset| set(Day { offset, ..day.get_untracked() })))}
        {text_field("Written as", move || day.get().format, move |format| set(Day { format, ..day.get_untracked() }))}
        <small class="whole" role="status">{example}</small>
    }
    .into_any()
}

fn literal_row(draft: Draft, index: usize, text: String) -> AnyView {
    let shown = shorten(&text, 70);
    let make = move || {
        draft.try_edit(|plan| {
            let step = &plan.steps[index];
            let field =
                step.target.locators().find_map(|locator| locator.template()).filter(|_| step.value().is_some());
            let words = template::render(field.map_or("value", String::as_str), &Default::default()).to_lowercase();
            let stem = words
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .take(4)
                .collect::<Vec<_>>()
                .join("_");
            plan.make_variable(index, &text, &plan.free_name(&stem))
        })
    };
    view! {
        <div class="between" role="group" aria-label=format!("Fixed value {shown}")>
            <p><span class="muted">{format!("Step {}: ", index + 1)}</span>{shown.clone()}</p>
            {button("Make a variable", make)}
        </div>
    }
    .into_any()
}

fn sharers_warning(draft: Draft) -> AnyView {
    let warning = |ties: api::Ties| {
        let text = format!(
            "These plans were learned from the same recording, and lose its pictures too: {}.",
            ties.sharers.join(", ")
        );
        (!ties.sharers.is_empty()).then(|| view! { <p class="notice warn">{text}</p> }).into_any()
    };
    view! { <div class="quiet">{fetched(move || api::plan_ties(draft.name()), warning)}</div> }.into_any()
}
