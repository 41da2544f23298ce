//! Dialogs and tabs.

use leptos::{html::Dialog, prelude::*};
use wasm_bindgen::JsCast;

use super::{Icon, icon_button};

/// A dialog that is open for as long as it is in the page.
pub fn modal(
    title: impl Into<String>,
    is_wide: bool,
    close: impl Fn() + Clone + Send + 'static,
    content: AnyView,
) -> AnyView {
    let (dialog, title) = (NodeRef::<Dialog>::new(), title.into());
    Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal()));
    let shut = move || _ = dialog.get_untracked().inspect(|dialog| dialog.close());
    view! {
        <dialog node_ref=dialog class=if is_wide { "wide" } else { "roomy" } aria-label=title.clone() on:close=move |_: web_sys::Event| close()>
            <div class="stack">
                <div class="between"><h2>{title.clone()}</h2>{icon_button(Icon::Cross, "Close", shut)}</div>
                {content}
            </div>
        </dialog>
    }
    .into_any()
}

/// `panel` draws the tab of that index.
pub fn tabs(
    labels: &'static [&'static str],
    chosen: RwSignal<usize>,
    panel: impl Fn(usize) -> AnyView + Send + 'static,
) -> AnyView {
    let move_on = move |event: web_sys::KeyboardEvent| {
        let by = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => labels.len() - 1,
            _ => return,
        };
        chosen.update(|index| *index = (*index + by) % labels.len());
        let tab = document().get_element_by_id(&format!("tab-{}", chosen.get_untracked()));
        tab.map(|tab| tab.unchecked_into::<web_sys::HtmlElement>().focus());
    };
    let buttons = labels.iter().enumerate().map(|(index, label)| {
        let is_chosen = move || chosen.get() == index;
        view! {
            <button role="tab" id=format!("tab-{index}") aria-selected=move || is_chosen().to_string() tabindex=move || if is_chosen() { "0" } else { "-1" } on:click=move |_| chosen.set(index)>{*label}</button>
        }
    });
    let shown = Memo::new(move |_| chosen.get());
    view! {
        <div class="tab-list" role="tablist" on:keydown=move_on>{buttons.collect_view()}</div>
        <div class="stack" role="tabpanel" aria-labelledby=move || format!("tab-{}", shown.get())>{move || { let index = shown.get(); untrack(|| panel(index)) }}</div>
    }
    .into_any()
}
