//! Rows that were read from a list, and the filters that choose among them.

use leptos::prelude::*;
use mynah_model::{Filter, Test, shorten};

use super::{Icon, button, choice_field, icon_button, labelled, paged, text_field};

pub fn rows_view(columns: &[String], rows: Vec<Vec<String>>) -> AnyView {
    let row = |cells: Vec<String>| {
        view! { <tr>{cells.iter().map(|cell| view! { <td>{shorten(cell, 80)}</td> }).collect_view()}</tr> }.into_any()
    };
    view! { <div class="stack data">{paged(&columns.iter().map(String::as_str).collect::<Vec<_>>(), Signal::stored(rows), row)}</div> }.into_any()
}

/// `fields` are the names that a filter may look at.
pub fn filters_editor(
    fields: Signal<Vec<String>>,
    filters: Signal<Vec<Filter>>,
    set: Callback<Vec<Filter>>,
) -> AnyView {
    let change = move |change: &dyn Fn(&mut Vec<Filter>)| {
        let mut all = filters.get_untracked();
        change(&mut all);
        set.run(all);
    };
    let count = Memo::new(move |_| filters.read().len());
    let row = move |index: usize| {
        let filter = Memo::new(move |_| filters.read().get(index).cloned().unwrap_or_default());
        let put = move |new: Filter| change(&|all| all.get_mut(index).into_iter().for_each(|own| own.clone_from(&new)));
        let field = move || {
            let names = fields.get().into_iter().map(|name| (name.clone(), name)).collect();
            choice_field(
                "Only where",
                names,
                move || filter.get().field,
                move |field| put(Filter { field, ..filter.get_untracked() }),
            )
        };
        let is_date = Memo::new(move |_| filter.read().test == Test::Today);
        let value = move || {
            let label = if is_date.get() { "Date format, if unclear" } else { "This text" };
            untrack(|| {
                text_field(
                    label,
                    move || filter.get().value,
                    move |value| put(Filter { value, ..filter.get_untracked() }),
                )
            })
        };
        view! {
            <div class="fields" role="group" aria-label=format!("Filter {}", index + 1)>
                {field}
                {choice_field("Test", labelled(&Test::ALL), move || filter.read().test, move |test| put(Filter { test, ..filter.get_untracked() }))}
                {value}
                {icon_button(Icon::Cross, "Remove the filter", move || change(&|all| _ = all.remove(index)))}
            </div>
        }
    };
    let add = move || {
        change(&|all| {
            all.push(Filter { field: fields.get_untracked().first().cloned().unwrap_or_default(), ..Filter::default() })
        })
    };
    view! { <For each=move || 0..count.get() key=|index| *index children=row /><div class="actions">{button("Add a filter", add)}</div> }.into_any()
}
