//! The values for a run, and the buttons that start it.

use leptos::prelude::*;
use mynah_model::{ComputerUse, Day, SENT_WHEN_RUNNING, Vars, Venue, without_upload_folder};

use super::draft::Draft;
use crate::{
    api::{self, Manner},
    components::{
        Icon, ProfileField, Work, choice_field, chosen_profile, labelled, tick_field, use_gemini, use_go, venue_field,
    },
};

const COMPUTER_USE: [(ComputerUse, &str); 3] = [
    (ComputerUse::Fallback, "When an element is not found"),
    (ComputerUse::Always, "For every step"),
    (ComputerUse::Never, "Never"),
];

#[derive(Clone, Copy)]
pub struct RunForm {
    draft: Draft,
    /// What the user has typed in place of the defaults.
    given: RwSignal<Vars>,
    pub profile: RwSignal<String>,
    pub venue: RwSignal<Venue>,
}

impl RunForm {
    pub fn new(draft: Draft) -> Self {
        Self {
            draft,
            given: RwSignal::default(),
            venue: RwSignal::default(),
            profile: RwSignal::new(draft.plan.read_untracked().profile.clone().unwrap_or_default()),
        }
    }

    pub fn values(self) -> Vars {
        let plan = self.draft.plan.read_untracked();
        let (given, unused) = (self.given.get_untracked().into_iter(), plan.unused_variables());
        let given = given.filter(|(name, _)| plan.inputs().any(|known| known == name) && !unused.contains(name));
        plan.vars.clone().into_iter().filter(|(name, _)| !plan.dates.contains_key(name)).chain(given).collect()
    }

    /// Has the caller run again when a value is typed.
    pub fn track(self) {
        self.given.track();
    }

    pub fn secrets(self) -> Vars {
        self.values().into_iter().filter(|(name, _)| self.draft.plan.read_untracked().secrets.contains(name)).collect()
    }

    /// Those that differ from their defaults, without the secrets.
    pub fn changed_values(self) -> Vars {
        self.plain_values()
            .into_iter()
            .filter(|(name, value)| self.draft.plan.read_untracked().vars.get(name) != Some(value))
            .collect()
    }

    /// Without the secrets.
    pub fn plain_values(self) -> Vars {
        self.values().into_iter().filter(|(name, _)| !self.draft.plan.read_untracked().secrets.contains(name)).collect()
    }

    pub fn view(self) -> AnyView {
        let (draft, work, go) = (self.draft, Work::new(), use_go());
        let (has_gemini, computer_use, paused) =
            (use_gemini(), RwSignal::new(ComputerUse::default()), StoredValue::new(false));
        let (keeps_sound, approves, rehearses) = (RwSignal::new(false), RwSignal::new(false), StoredValue::new(false));
        let can_hold = Memo::new(move |_| draft.plan.read().can_hold_changes());
        let inputs = Memo::new(move |_| {
            draft.plan.with(|plan| {
                let unused = plan.unused_variables();
                let used = plan.inputs().filter(|name| unused.iter().all(|other| other != name));
                used.map(|name| (name.to_owned(), !plan.vars.contains_key(name))).collect::<Vec<_>>()
            })
        });
        let run = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            let manner = Manner {
                hold: true,
                paused: paused.get_value(),
                pictures: true,
                sound: keeps_sound.get_untracked(),
                rehearse: rehearses.get_value(),
                approve: approves.get_untracked() && can_hold.get_untracked(),
                revision: None,
                venue: self.venue.get_untracked(),
            };
            let (name, values, profile, when) =
                (draft.name(), self.values(), chosen_profile(self.profile), computer_use.get_untracked());
            work.start(async move {
                let manner = Manner { revision: Some(draft.revision_on_screen().await?), ..manner };
                let started = api::start_run(name, Some(values), profile, Some(when), Some(true), Some(manner)).await?;
                go.try_run(format!("/runs/{}", started.run_id));
                Ok(())
            });
        };
        let choose = move |is_paused, is_rehearsal| {
            paused.set_value(is_paused);
            rehearses.set_value(is_rehearsal);
        };
        let about = move || {
            if inputs.read().is_empty() {
                "This plan has no variables."
            } else {
                "These are the values that you showed. Change any of them."
            }
        };
        let label = move || match () {
            () if work.is_busy() => "Starting…",
            () if draft.is_changed.get() => "Save and run",
            () => "Run",
        };
        let vision = move || {
            view! {
                {choice_field("Ask Computer Use", labelled(&COMPUTER_USE), move || computer_use.get(), move |when| computer_use.set(when))}
                <small>{SENT_WHEN_RUNNING}</small>
            }
        };
        view! {
            <form class="card stack side" aria-label="Run this plan" on:submit=run>
                <h2>"Run this plan"</h2>
                <p class="muted">{about}</p>
                <For each=move || inputs.get() key=Clone::clone children=move |(name, is_secret)| self.field(name, is_secret) />
                {venue_field(self.venue)}
                <div class:hidden=move || self.venue.get() == Venue::OwnChrome><ProfileField profile=self.profile hint="Choose the profile that you taught in to use its logins." /></div>
                {tick_field("Keep any sound that the page plays", move || keeps_sound.get(), move |on| keeps_sound.set(on))}
                {move || can_hold.get().then(|| tick_field("Ask me before each change is sent", move || approves.get(), move |on| approves.set(on)))}
                {move || has_gemini.get().then(vision)}
                {work.error_view()}
                <button class="button primary" disabled=move || work.is_blocked() on:click=move |_| choose(false, false)>{Icon::Play.view()}{label}</button>
                <Show when=move || can_hold.get()>
                    <button class="button" title="Goes as far as the first change, shows it, and sends nothing" disabled=move || work.is_blocked() on:click=move |_| choose(false, true)>"Rehearse"</button>
                </Show>
                <button class="button" disabled=move || work.is_blocked() on:click=move |_| choose(true, false)>"Go step by step"</button>
            </form>
        }
        .into_any()
    }

    fn field(self, name: String, is_secret: bool) -> AnyView {
        let (id, key) = (format!("var-{name}"), StoredValue::new(name.clone()));
        let value = Memo::new(move |_| {
            let (given, plan, key) = (self.given.read(), self.draft.plan.read(), key.get_value());
            given
                .get(&key)
                .or(plan.vars.get(&key).filter(|_| !plan.dates.contains_key(&key)))
                .cloned()
                .unwrap_or_default()
        });
        let set = move |event| _ = self.given.write().insert(key.get_value(), event_target_value(&event));
        let input = match value.get_untracked() {
            _ if is_secret => {
                let is_code = move || self.draft.plan.read().is_code(&key.get_value());
                let hint = move || if is_code() { "Leave empty to be asked for it" } else { "A secret: never stored" };
                view! { <input id=id.clone() type="password" required=move || !is_code() autocomplete="off" placeholder=hint on:input=set /> }.into_any()
            }
            shown if shown.contains('\n') || self.draft.plan.read_untracked().line_variables().contains(&name.as_str()) => view! { <textarea id=id.clone() rows="3" placeholder="One value a line" prop:value=value on:input=set /> }.into_any(),
            shown => view! { <input id=id.clone() value=shown placeholder=move || self.draft.plan.read().dates.get(&key.get_value()).map(Day::describe) autocomplete="off" prop:value=value on:input=set /> }.into_any(),
        };
        // A file that was chosen while teaching is shown by its name, until another path is typed.
        let default = self.draft.plan.read_untracked().vars.get(&name).cloned().unwrap_or_default();
        let file = Some(without_upload_folder(&default)).filter(|file| *file != default);
        let set_path = move |event| match event_target_value(&event) {
            path if path.is_empty() => _ = self.given.write().shift_remove(&key.get_value()),
            path => _ = self.given.write().insert(key.get_value(), path),
        };
        let input = file.map_or(input, |file| view! { <input id=id.clone() placeholder=format!("{file}, or type a path") autocomplete="off" on:input=set_path /> }.into_any());
        view! { <div class="field"><label for=id>{name}</label>{input}</div> }.into_any()
    }
}
