//! Dialogs and tabs.

use leptos::{html::Dialog, prelude::*};
use wasm_bindgen::JsCast;

use super::{Icon, Work, icon_button};
use crate::api::ApiError;

/// A dialog that is open for as long as it is in the page.
pub fn modal(
    title: impl Into<String>,
    is_wide: bool,
    close: impl Fn() + Clone + Send + 'static,
    content: AnyView,
) -> AnyView {
    held_modal(title, is_wide, Signal::stored(false), close, content)
}

/// While it `is_held`, neither Escape nor a cross closes it, since that would lose work.
pub fn held_modal(
    title: impl Into<String>,
    is_wide: bool,
    is_held: Signal<bool>,
    close: impl Fn() + Clone + Send + 'static,
    content: AnyView,
) -> AnyView {
    let (dialog, title) = (NodeRef::<Dialog>::new(), title.into());
    Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal()));
    Effect::new(move || {
        _ = dialog
            .get()
            .map(|dialog| dialog.set_attribute("closedby", if is_held.get() { "none" } else { "closerequest" }))
    });
    let cancel = move |event: web_sys::Event| {
        if is_held.get_untracked() {
            event.prevent_default();
        }
    };
    let shut = move || _ = dialog.get_untracked().inspect(|dialog| dialog.close());
    view! {
        <dialog node_ref=dialog class=if is_wide { "wide" } else { "roomy" } aria-label=title.clone() on:cancel=cancel on:close=move |_: web_sys::Event| close()>
            <div class="stack">
                <div class="between"><h2>{title.clone()}</h2><Show when=move || !is_held.get()>{icon_button(Icon::Cross, "Close", shut)}</Show></div>
                {content}
            </div>
        </dialog>
    }
    .into_any()
}

/// A dialog that asks for a plan's name, and then does something with it.
pub fn name_dialog<F>(
    title: &'static str,
    about: String,
    first: String,
    close: impl Fn() + Clone + Send + 'static,
    with: impl Fn(String) -> F + 'static,
) -> AnyView
where
    F: Future<Output = Result<(), ApiError>> + 'static,
{
    let (name, work) = (RwSignal::new(first), Work::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        work.start(with(name.get_untracked().trim().into()));
    };
    let form = view! {
        <form class="stack" on:submit=submit>
            <p class="muted">{about}</p>
            <label class="field"><span>"New name"</span><input required autofocus autocomplete="off" bind:value=name /></label>
            {work.error_view()}
            <div class="actions"><button class="button primary" disabled=move || work.is_busy()>{title}</button></div>
        </form>
    };
    modal(title, false, close, form.into_any())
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
