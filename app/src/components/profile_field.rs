//! The choice of a browser profile.

use leptos::{prelude::*, task::spawn_local};

use crate::api;

/// `None` for a clean browser.
pub fn chosen_profile(profile: RwSignal<String>) -> Option<String> {
    Some(profile.get_untracked().trim().to_owned()).filter(|name| !name.is_empty())
}

#[component]
pub fn ProfileField(profile: RwSignal<String>, hint: &'static str) -> impl IntoView {
    let known = RwSignal::new(Vec::new());
    Effect::new(move || spawn_local(async move { _ = known.try_set(api::list_profiles().await.unwrap_or_default()) }));
    view! {
        <div class="field">
            <label for="profile">"Browser profile"</label>
            <input id="profile" list="profiles" placeholder="None: start clean" autocomplete="off" aria-describedby="profile-hint" bind:value=profile />
            <datalist id="profiles">{move || known.get().into_iter().map(|name: String| view! { <option value=name /> }).collect_view()}</datalist>
            <small id="profile-hint">{hint}</small>
        </div>
    }
}
