//! Choosing the site on which to teach a task.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use mynah_model::{BrowserSettings, DEMO_HOST, Venue};

use crate::{
    api::{self, BrowserWish},
    components::{PageHead, ProfileField, Work, chosen_profile, use_go, venue_field},
};

/// The site is to see the person's language and clock, wherever Mynah runs.
fn own_settings() -> BrowserSettings {
    let options = js_sys::Intl::DateTimeFormat::default().resolved_options();
    let time_zone = js_sys::Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string());
    BrowserSettings { locale: window().navigator().language(), time_zone, ..BrowserSettings::default() }
}

pub(super) fn wish_for(venue: Venue, settings: BrowserSettings) -> BrowserWish {
    BrowserWish { venue, settings, app_origin: window().location().origin().ok() }
}

#[component]
pub fn StartPage() -> impl IntoView {
    let named = use_query_map().get_untracked().get("profile");
    let (address, profile, work) =
        (RwSignal::new(String::new()), RwSignal::new(named.unwrap_or_default()), Work::new());
    let (go, venue) = (use_go(), RwSignal::new(Venue::default()));
    let is_own = move || venue.get() == Venue::OwnChrome;
    let open = move |url: String| {
        work.start(async move {
            let opened =
                api::open_browser(url, chosen_profile(profile), Some(wish_for(venue.get_untracked(), own_settings())))
                    .await?;
            go.try_run(format!("/record/{}", opened.browser));
            Ok(())
        });
    };
    view! {
        <div class="narrow">
            <PageHead title="Teach a task" about="Open the site, press Record, and do the task once while you say what you are doing." />
            <form class="card stack" on:submit=move |event| { event.prevent_default(); open(address.get_untracked()) }>
                <div class="field">
                    <label for="site">"Address of the site"</label>
                    <input id="site" required=move || !is_own() autofocus placeholder=move || if is_own() { "None: choose one of your tabs" } else { "https://example.com" } spellcheck="false" bind:value=address />
                </div>
                {venue_field(venue)}
                <div class:hidden=is_own><ProfileField profile hint="A profile keeps your logins for later runs. Type a new name to make one." /></div>
                {work.error_view()}
                <div class="actions">
                    <button class="button primary" disabled=move || work.is_blocked()>{move || if work.is_busy() { "Opening…" } else { "Open" }}</button>
                    <button type="button" class="button" class:hidden=is_own disabled=move || work.is_blocked() on:click=move |_| open(format!("http://{DEMO_HOST}/"))>
                        "Try the demo shop"
                    </button>
                </div>
            </form>
        </div>
    }
}
