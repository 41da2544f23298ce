//! Components that several pages use.

mod browser_window;
mod clock;
mod feedback;
mod fields;
mod icon;
mod layout;
mod lists;
mod ongoing;
mod paged;
mod panels;
mod pictures;
mod polling;
mod profile_field;
mod recording_tools;
mod run_table;
mod secret_fields;
mod text;

use leptos::prelude::*;
use leptos_router::{
    hooks::{use_navigate, use_params_map},
    location::Url,
};

pub use self::{
    browser_window::*, clock::*, feedback::*, fields::*, icon::*, layout::*, lists::*, ongoing::*, paged::*, panels::*,
    pictures::*, polling::*, profile_field::*, recording_tools::*, run_table::*, secret_fields::*, text::*,
};

/// A part of the page's address.
pub fn param(name: &'static str) -> Memo<String> {
    let params = use_params_map();
    Memo::new(move |_| params.read().get(name).unwrap_or_default())
}

/// Goes to another page of the app.
pub fn use_go() -> Callback<String> {
    let (wanted, navigate) = (RwSignal::new(None::<String>), use_navigate());
    Effect::new(move || _ = wanted.get().inspect(|href| navigate(href, Default::default())));
    Callback::new(move |href| wanted.set(Some(href)))
}

/// Those of the server. They are the defaults until they have come.
pub fn use_settings() -> RwSignal<crate::api::Settings> {
    let settings = RwSignal::new(Default::default());
    Effect::new(move || {
        leptos::task::spawn_local(
            async move { _ = settings.try_set(crate::api::get_settings().await.unwrap_or_default()) },
        )
    });
    settings
}

/// Whether a Gemini key is set.
pub fn use_gemini() -> Signal<bool> {
    let settings = use_settings();
    Signal::derive(move || settings.read().gemini)
}

pub fn plan_href(name: &str) -> String {
    format!("/plans/{}", Url::escape(name))
}

/// The address of a file in the data folder.
pub fn file_href(path: &str) -> String {
    path.split('/').fold("/files".into(), |href, part| format!("{href}/{}", Url::escape(part)))
}
