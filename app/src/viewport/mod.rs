//! The page inside the app's iframe: a live picture of a backend browser.

mod input;
mod picture;
mod prompts;

use leptos::prelude::*;
use mynah_model::{Prompt, RunEvent, ViewerUpdate};

use self::{input::InputLayer, picture::Picture, prompts::PromptCard};
use crate::{components::param, socket::Socket};

/// A browser in which the person acts.
#[component]
pub fn BrowserViewport() -> impl IntoView {
    let (picture, prompt) = (Picture::new(), RwSignal::new(None::<Prompt>));
    let on_update = move |_, update| match update {
        ViewerUpdate::View(view) if view.prompt != prompt.get_untracked() => prompt.set(view.prompt),
        ViewerUpdate::Copied { text } => drop(window().navigator().clipboard().write_text(&text)),
        _ => {}
    };
    let socket = Socket::open(format!("/browsers/{}/stream", param("id").get_untracked()), on_update, move |jpeg| {
        picture.show(jpeg)
    });
    view! {
        <main class="viewport">
            {picture.view()}
            <InputLayer socket is_blocked=Signal::derive(move || prompt.read().is_some()) />
            {move || prompt.get().map(|prompt| view! { <PromptCard socket prompt /> })}
        </main>
    }
}

/// A run, to watch.
#[component]
pub fn RunViewport() -> impl IntoView {
    let picture = Picture::new();
    let on_event = |socket: Socket, event| {
        if let RunEvent::RunFinished { .. } = event {
            socket.close();
        }
    };
    Socket::open(format!("/runs/{}/stream", param("id").get_untracked()), on_event, move |jpeg| picture.show(jpeg));
    view! { <main class="viewport">{picture.view()}</main> }
}
