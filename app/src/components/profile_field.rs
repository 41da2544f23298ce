//! The choice of a browser, and of its profile.

use leptos::{prelude::*, task::spawn_local};
use mynah_model::Venue;

use super::{choice_field, labelled, use_settings};
use crate::api;

/// `None` for a clean browser.
pub fn chosen_profile(profile: RwSignal<String>) -> Option<String> {
    Some(profile.get_untracked().trim().to_owned()).filter(|name| !name.is_empty())
}

#[component]
pub fn ProfileField(profile: RwSignal<String>, hint: &'static str) -> impl IntoView {
    let known = RwSignal::new(None::<Vec<String>>);
    let is_new = move || {
        let name = profile.read().trim().to_owned();
        !name.is_empty() && known.read().as_ref().is_some_and(|known| !known.contains(&name))
    };
    Effect::new(move || spawn_local(async move { _ = known.try_set(api::list_profiles().await.ok()) }));
    view! {
        <div class="field">
            <label for="profile">"Browser profile"</label>
            <input id="profile" list="profiles" placeholder="None: start clean" autocomplete="off" aria-describedby="profile-hint" bind:value=profile />
            <datalist id="profiles">{move || known.get().into_iter().flatten().map(|name: String| view! { <option value=name /> }).collect_view()}</datalist>
            <small id="profile-hint" class:new=is_new aria-live="polite">{move || if is_new() { "There is no profile of this name. A new one will be made, with no logins." } else { hint }}</small>
        </div>
    }
}

/// Where the browser is. Only a machine with a display has a choice.
pub fn venue_field(venue: RwSignal<Venue>) -> AnyView {
    const VENUES: [(Venue, &str); 3] =
        [(Venue::InApp, "Here in the app"), (Venue::Window, "A Chrome window"), (Venue::OwnChrome, "My own Chrome")];
    let settings = use_settings();
    let field = move || choice_field("Browser", labelled(&VENUES), move || venue.get(), move |new| venue.set(new));
    view! {
        {move || settings.get().has_display.then(field)}
        <Show when=move || venue.get() == Venue::OwnChrome>
            <small>"In Chrome, open chrome://inspect/#remote-debugging and turn remote debugging on. Chrome then asks whether to let Mynah in."</small>
        </Show>
    }
    .into_any()
}
