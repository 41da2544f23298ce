//! Setting the times at which a plan runs.

use leptos::prelude::*;
use mynah_model::{ProblemKind, Schedule};

use super::Page;
use crate::{
    api,
    components::{Work, chosen_profile, fetched, keyring_offer, optional_text, text_field, tick_field},
    pages::schedule_list,
};

fn own_zone() -> Option<String> {
    let options = js_sys::Intl::DateTimeFormat::new(&js_sys::Array::new(), &js_sys::Object::new()).resolved_options();
    js_sys::Reflect::get(&options, &"timeZone".into()).ok()?.as_string()
}

pub fn schedule_panel(page: Page) -> AnyView {
    let (work, name, changes) = (Work::new(), page.draft.name(), RwSignal::new(0));
    let new = RwSignal::new(Schedule { plan: name.clone(), when: "0 9 * * MON-FRI".into(), ..Schedule::default() });
    Effect::new(move || new.write().zone = own_zone().unwrap_or_default());
    let times = Memo::new(move |_| {
        new.with(|new| Schedule { when: new.when.clone(), zone: new.zone.clone(), ..Schedule::default() })
    });
    let add = move || {
        let schedule = Schedule {
            vars: page.form.changed_values(),
            profile: chosen_profile(page.form.profile),
            ..new.get_untracked()
        };
        work.start(async move {
            page.draft.revision_on_screen().await?;
            let (lacking, codes) =
                (api::lacking_secrets(schedule.plan.clone()), page.draft.plan.read_untracked().codes.clone());
            // A site may ask for no code while its profile is signed in.
            if let Some(name) = lacking.await?.iter().find(|name| !codes.contains(name)) {
                return Err(ProblemKind::Invalid
                    .because(format!("Its runs would lack the secret “{name}”. Keep that first."))
                    .into());
            }
            api::save_schedule(schedule).await.map(|_| _ = changes.try_update(|count| *count += 1))
        });
    };
    view! {
        {keyring_offer(name.clone())}
        {schedule_list(Some(name), changes)}
        <section class="card stack" aria-label="New schedule">
            <h2>"New schedule"</h2>
            <p class="muted">"It runs while Mynah does, with the values and the profile in the Run form. Secrets come from the environment or the keyring."</p>
            <div class="fields">
                {text_field("When", move || new.get().when, move |when| new.write().when = when)}
                {text_field("Time zone", move || new.get().zone, move |zone| new.write().zone = zone)}
            </div>
            <small>"An interval such as “every 15 minutes”, or a cron line: minute, hour, day, month, weekday."</small>
            <div class="times" aria-live="polite">{fetched(move || api::next_times(times.get()), |times| view! { <p>{format!("Next: {}", times.join(" · "))}</p> }.into_any())}</div>
            {optional_text("Path of a sheet to run (optional)", move || new.get().sheet, move |path| new.write().sheet = path)}
            <Show when=move || new.read().sheet.is_some()>{tick_field("Run all of its rows each time, and not only the new ones", move || new.read().all_rows, move |on| new.write().all_rows = on)}</Show>
            {text_field("Webhook for failures (optional)", move || new.get().webhook.unwrap_or_default(), move |address| new.write().webhook = Some(address).filter(|address| !address.is_empty()))}
            {tick_field("If times were missed, make up for them with one run", move || new.read().catch_up, move |on| new.write().catch_up = on)}
            {work.error_view()}
            <div class="actions">{work.primary("Add the schedule", add)}</div>
        </section>
    }
    .into_any()
}
