//! Asking for a plan's secrets where no Run form does.

use leptos::prelude::*;
use mynah_model::{Vars, secret_variable};

use super::{Work, fetched};
use crate::api;

pub fn secret_field(name: String, values: RwSignal<Vars>) -> AnyView {
    let key = name.clone();
    let set = move |event| _ = values.write().insert(key.clone(), event_target_value(&event));
    view! { <label class="field"><span>{name}</span><input type="password" required autocomplete="off" placeholder="A secret" on:input=set /></label> }.into_any()
}

/// A field for each secret that is neither in the environment nor in the keyring.
pub fn lacking_secret_fields(plan: String, values: RwSignal<Vars>) -> AnyView {
    let fields =
        move |names: Vec<String>| names.into_iter().map(|name| secret_field(name, values)).collect_view().into_any();
    view! { <div class="quiet">{fetched(move || api::lacking_secrets(plan.clone()), fields)}</div> }.into_any()
}

/// Says which secrets a run that nobody attends would lack, and puts them in the keyring.
pub fn keyring_offer(plan: String) -> AnyView {
    let (plan, values, work, kept) =
        (StoredValue::new(plan), RwSignal::new(Vars::new()), Work::new(), RwSignal::new(0));
    let keep = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        work.start(async move {
            for (name, value) in values.get_untracked() {
                api::keep_secret(plan.get_value(), name, value).await?;
            }
            kept.try_update(|count| *count += 1);
            Ok(())
        })
    };
    let load = move || {
        kept.track();
        api::lacking_secrets(plan.get_value())
    };
    let offer = move |names: Vec<String>| {
        let Some(first) = names.first() else { return ().into_any() };
        let why = format!(
            "Nobody is there to enter a secret at a set time. Keep it in this computer's keyring, or set {}.",
            secret_variable(first)
        );
        view! {
            <form class="notice warn" aria-label="Missing secrets" on:submit=keep>
                <p>{why}</p>
                <div class="fields">{names.into_iter().map(|name| secret_field(name, values)).collect_view()}<button class="button">"Keep it in the keyring"</button></div>
                {work.error_view()}
            </form>
        }
        .into_any()
    };
    view! { <div class="quiet">{fetched(load, offer)}</div> }.into_any()
}
