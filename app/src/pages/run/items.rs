//! What became of a run's rows, and what it saved and sent beyond its site.

use leptos::prelude::*;
use mynah_model::{LeftItem, RunSummary, Sent};

use crate::components::paged;

pub fn items_view(run: &RunSummary) -> Option<AnyView> {
    let row = |LeftItem { label, link, why, sent }| {
        let name = if link.starts_with("http") {
            view! { <a class="strong outward" href=link target="_blank" rel="noreferrer">{label}</a> }.into_any()
        } else {
            label.into_any()
        };
        let sent = match sent {
            Sent::No => "Nothing was sent",
            Sent::Maybe => "A change may have been sent",
            Sent::Yes => "A change was sent",
        };
        view! { <tr><td>{name}<div class="muted">{why}</div></td><td>{sent}</td></tr> }.into_any()
    };
    let left = (!run.items.left.is_empty())
        .then(|| paged(&["Left for you", "Sent"], Signal::stored(run.items.left.clone()), row));
    run.items.describe().map(|tally| {
        view! { <section class="card stack" aria-label="Rows"><h2>{format!("Rows: {tally}")}</h2>{left}</section> }
            .into_any()
    })
}

pub fn deliveries_view(run: &RunSummary) -> Option<AnyView> {
    let lines = run.deliveries.iter().map(|line| view! { <p>{line.clone()}</p> }).collect_view();
    (!run.deliveries.is_empty()).then(|| view! { <section class="card stack" aria-label="Files and messages"><h2>"Files and messages"</h2>{lines}</section> }.into_any())
}
