//! Beside a browser that is being recorded: what can be pointed at, and the steps so far.

use leptos::prelude::*;
use mynah_model::Pointing;

use super::{Remote, button, count};

pub fn recording_tools(remote: Remote) -> AnyView {
    let steps = Memo::new(move |_| remote.view.read().steps.clone());
    let list = NodeRef::<leptos::html::Ol>::new();
    Effect::new(move || {
        steps.track();
        request_animation_frame(move || {
            _ = list.try_get_untracked().flatten().inspect(|list| list.set_scroll_top(list.scroll_height()))
        });
    });
    view! {
        <div class="actions">{button("Add a check", move || remote.point(Some(Pointing::Check)))}</div>
        <h2>{move || count(steps.read().len(), "step")}" so far"</h2>
        <ol node_ref=list class="steps compact" aria-label="Steps so far" tabindex="0">
            {move || steps.get().into_iter().zip(1..).map(|(title, number)| view! { <li><span class="mark">{number}</span><div>{title}</div></li> }).collect_view()}
        </ol>
    }
    .into_any()
}
