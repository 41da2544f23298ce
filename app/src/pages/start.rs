//! Choosing the site on which to teach a task.

use leptos::prelude::*;
use mynah_model::DEMO_HOST;

use crate::{
    api,
    components::{PageHead, ProfileField, Work, chosen_profile, use_go},
};

#[component]
pub fn StartPage() -> impl IntoView {
    let (address, profile, work) = (RwSignal::new(String::new()), RwSignal::new(String::new()), Work::new());
    let go = use_go();
    let open = move |url: String| {
        work.start(async move {
            let opened = api::open_browser(url, chosen_profile(profile)).await?;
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
                    <input id="site" required autofocus placeholder="https://example.com" spellcheck="false" bind:value=address />
                </div>
                <ProfileField profile hint="A profile keeps your logins for later runs. Type a new name to make one." />
                {work.error_view()}
                <div class="actions">
                    <button class="button primary" disabled=move || work.is_blocked()>{move || if work.is_busy() { "Opening…" } else { "Open" }}</button>
                    <button type="button" class="button" disabled=move || work.is_blocked() on:click=move |_| open(format!("http://{DEMO_HOST}/"))>
                        "Try the demo shop"
                    </button>
                </div>
            </form>
        </div>
    }
}
