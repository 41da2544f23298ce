//! Asking for a plan's secrets where no Run form does.

use leptos::prelude::*;
use mynah_model::{Vars, secret_variable};

use super::{Work, fetched};
use crate::api;

/// A one-time code may be left out.
pub fn secret_field(name: String, is_code: bool, values: RwSignal<Vars>) -> AnyView {
    let (key, hint) = (name.clone(), if is_code { "Its otpauth:// address or key" } else { "A secret" });
    let set = move |event| _ = values.write().insert(key.clone(), event_target_value(&event));
    view! { <label class="field"><span>{name}</span><input type="password" required=!is_code autocomplete="off" placeholder=hint on:input=set /></label> }.into_any()
}

/// The secrets that are neither in the environment nor in the keyring, and whether each is a one-time code.
async fn lacking(plan: String) -> Result<Vec<(String, bool)>, api::ApiError> {
    let (names, plan) = (api::lacking_secrets(plan.clone()).await?, api::get_plan(plan).await?.plan);
    Ok(names.into_iter().map(|name| (name.clone(), plan.is_code(&name))).collect())
}

fn secret_fields(secrets: Vec<(String, bool)>, values: RwSignal<Vars>) -> AnyView {
    secrets.into_iter().map(|(name, is_code)| secret_field(name, is_code, values)).collect_view().into_any()
}

pub fn lacking_secret_fields(plan: String, values: RwSignal<Vars>) -> AnyView {
    view! { <div class="quiet">{fetched(move || lacking(plan.clone()), move |secrets| secret_fields(secrets, values))}</div> }.into_any()
}

/// Says which secrets a run that nobody attends would lack, and puts them in the keyring.
pub fn keyring_offer(plan: String) -> AnyView {
    let (plan, values, work, kept) =
        (StoredValue::new(plan), RwSignal::new(Vars::new()), Work::new(), RwSignal::new(0));
    let keep = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        work.start(async move {
            for (name, value) in values.get_untracked().into_iter().filter(|(_, value)| !value.is_empty()) {
                api::keep_secret(plan.get_value(), name, value).await?;
            }
            kept.try_update(|count| *count += 1);
            Ok(())
        })
    };
    let load = move || {
        kept.track();
        lacking(plan.get_value())
    };
    let offer = move |names: Vec<(String, bool)>| {
        let Some((first, _)) = names.first() else { return ().into_any() };
        let why = format!(
            "Nobody is there to enter a secret at a set time. Keep it in this computer's keyring, or set {}.",
            secret_variable(first)
        );
        view! {
            <form class="notice warn" aria-label="Missing secrets" on:submit=keep>
                <p>{why}</p>
                <div class="fields">{secret_fields(names, values)}<button class="button">"Keep it in the keyring"</button></div>
                {work.error_view()}
            </form>
        }
        .into_any()
    };
    view! { <div class="quiet">{fetched(load, offer)}</div> }.into_any()
}
