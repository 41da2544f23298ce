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

/// Whether a Gemini key is set.
pub fn use_gemini() -> RwSignal<bool> {
    let has_key = RwSignal::new(false);
    Effect::new(move || {
        leptos::task::spawn_local(async move {
            _ = has_key.try_set(crate::api::get_settings().await.is_ok_and(|settings| settings.gemini))
        })
    });
    has_key
}

pub fn plan_href(name: &str) -> String {
    format!("/plans/{}", Url::escape(name))
}

/// The address of a file in the data folder.
pub fn file_href(path: &str) -> String {
    path.split('/').fold("/files".into(), |href, part| format!("{href}/{}", Url::escape(part)))
}
