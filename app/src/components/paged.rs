//! A table that draws more of its rows on request.

use leptos::prelude::*;

use super::button;

const PAGE: usize = 50;

pub fn paged<T: Clone + Send + Sync + 'static>(
    headings: &[&str],
    items: Signal<Vec<T>>,
    row: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    let limit = RwSignal::new(PAGE);
    let rows = move || {
        let shown: Vec<_> = items.read().iter().take(limit.get()).cloned().collect();
        untrack(|| shown.into_iter().map(&row).collect_view())
    };
    let rest = Memo::new(move |_| items.read().len().saturating_sub(limit.get()));
    let more = move || view! { <div class="actions">{button("Show more", move || *limit.write() += 4 * PAGE)}<small>{rest}" not shown"</small></div> };
    view! {
        <div class="card scroller" role="group" aria-label=headings.first().map(|first| first.to_string()) tabindex="0">
            <table class="list"><thead><tr>{headings.iter().map(|heading| view! { <th>{heading.to_string()}</th> }).collect_view()}</tr></thead><tbody>{rows}</tbody></table>
        </div>
        <Show when={move || rest.get() > 0}>{more}</Show>
    }
    .into_any()
}
