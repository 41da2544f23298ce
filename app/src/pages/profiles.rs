//! The browser profiles, and signing in to one.

use leptos::prelude::*;
use leptos_router::location::Url;

use crate::{
    api::{self, ProfileState},
    components::{Confirm, Empty, PageHead, Polled, REFRESH, Work, moment, plan_href, use_settings},
};

const IN_WINDOW: &str =
    "An ordinary Chrome window opens, with nothing attached to it. Sign in there, and then close it.";
const NO_DISPLAY: &str =
    "This computer has no display, so you sign in through the app's own browser. Press Close there when you have.";

#[derive(Clone, Copy)]
struct Actions {
    work: Work,
    changes: RwSignal<u32>,
    has_display: Signal<bool>,
}

impl Actions {
    fn changed(self) {
        self.changes.try_update(|count| *count += 1);
    }

    fn sign_in(self, name: String, url: Option<String>) {
        self.work.start(async move { api::sign_in_to_profile(name, url).await.map(|()| self.changed()) });
    }
}

#[component]
pub fn ProfilesPage() -> impl IntoView {
    let settings = use_settings();
    let actions = Actions {
        work: Work::new(),
        changes: RwSignal::new(0),
        has_display: Signal::derive(move || settings.get().has_display),
    };
    let load = move || {
        actions.changes.track();
        api::profile_states()
    };
    let cards = Polled::new(None, REFRESH, load).view(move |all| match all.is_empty() {
        true => view! { <Empty title="No profiles yet" text="Make one to stay signed in to a site from one run to the next." /> }.into_any(),
        false => all.into_iter().map(|state| card(state, actions)).collect_view().into_any(),
    });
    let elsewhere = || {
        view! {
            <aside class="card stack side"><h2>"New profile"</h2><p class="muted">{NO_DISPLAY}</p><a class="button" href="/record">"Open a site"</a></aside>
        }
    };
    view! {
        <PageHead title="Profiles" about="A profile keeps your logins, for teaching and for runs." />
        {actions.work.error_view()}
        <div class="split">
            <div class="stack">{cards}</div>
            <Show when=move || actions.has_display.get() fallback=elsewhere>{new_profile(actions)}</Show>
        </div>
    }
}

fn new_profile(actions: Actions) -> AnyView {
    let (name, address) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        actions.sign_in(name.get_untracked().trim().into(), Some(address.get_untracked()));
    };
    view! {
        <form class="card stack side" aria-label="New profile" on:submit=submit>
            <h2>"New profile"</h2>
            <p class="muted">{IN_WINDOW}</p>
            <label class="field"><span>"Name"</span><input required placeholder="office" autocomplete="off" bind:value=name /></label>
            <label class="field"><span>"Address of the site (optional)"</span><input placeholder="https://example.com" spellcheck="false" bind:value=address /></label>
            <button class="button primary" disabled=move || actions.work.is_blocked()>"Open a window"</button>
        </form>
    }
    .into_any()
}

fn card(ProfileState { name, used_at, plans, is_signed_out, is_open }: ProfileState, actions: Actions) -> AnyView {
    let own = StoredValue::new(name.clone());
    let delete = move |()| {
        actions.work.start(async move { api::delete_profile(own.get_value()).await.map(|()| actions.changed()) })
    };
    let sign_in = move || match actions.has_display.get() {
        true => actions.work.button("Sign in", move || actions.sign_in(own.get_value(), None)),
        false => {
            view! { <a class="button" href=format!("/record?profile={}", Url::escape(&own.get_value()))>"Sign in"</a> }
                .into_any()
        }
    };
    let link = |(index, plan): (usize, String)| view! { {if index == 0 { "Used by " } else { ", " }}<a href=plan_href(&plan)>{plan.clone()}</a> };
    view! {
        <section class="card stack" aria-label=format!("Profile {name}")>
            <div class="between">
                <div><h2>{name.clone()}</h2><p class="muted">{used_at.map(|at| view! { "You last used it: "{moment(at)} })}</p></div>
                <div class="actions">{(!is_open).then_some(sign_in)}<Confirm label="Delete" question="Delete this profile? You will have to sign in to its sites again." on_yes=delete /></div>
            </div>
            <p>{plans.is_empty().then_some("No plan uses it yet.")}{plans.into_iter().enumerate().map(link).collect_view()}</p>
            {is_open.then(|| view! { <p class="notice busy" role="status">"Its window is open. Sign in there, and close the window to keep the login."</p> })}
            {(is_signed_out && !is_open).then(|| view! { <p class="notice warn">"Its login has run out. A schedule is paused until you sign in again."</p> })}
        </section>
    }
    .into_any()
}
