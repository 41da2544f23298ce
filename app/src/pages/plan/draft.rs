//! A plan while it is being edited: its changes, undoing them, and saving.

use std::collections::HashMap;

use leptos::{ev, prelude::*};
use mynah_model::{Plan, PlanError, ProblemKind, Rehearsed, Step, StoredPlan, Vars};
use wasm_bindgen::JsCast;

use crate::{
    api::{self, ApiError},
    components::Work,
};

const MOST_UNDOS: usize = 100;
const TEXT_FIELDS: &str = "input:not([type=checkbox]), textarea";
const CHANGED_ELSEWHERE: &str =
    "This plan was changed elsewhere, so nothing was started. It is now shown as it is. Look it over, and try again.";

#[derive(Clone, Copy)]
pub struct Draft {
    pub plan: RwSignal<Plan>,
    /// The revision that the edits began from.
    pub saved: RwSignal<StoredPlan>,
    /// A newer revision, which a save has met.
    pub rival: RwSignal<Option<StoredPlan>>,
    pub is_changed: Memo<bool>,
    /// The id of the step that is open.
    pub selected: RwSignal<Option<String>>,
    pub rehearsed: RwSignal<Vec<Rehearsed>>,
    /// The defaults, with secrets masked.
    pub shown: Memo<Vars>,
    pub work: Work,
    /// The number of the step that keeps the plan from being saved, and what it lacks.
    pub fault: Memo<Option<(usize, String)>>,
    places: Memo<HashMap<String, usize>>,
    past: RwSignal<Vec<Plan>>,
    future: RwSignal<Vec<Plan>>,
}

impl Draft {
    pub fn new(stored: StoredPlan) -> Self {
        let (plan, saved) = (RwSignal::new(stored.plan.clone()), RwSignal::new(stored));
        let draft = Self {
            plan,
            saved,
            rival: RwSignal::default(),
            is_changed: Memo::new(move |_| *plan.read() != saved.read().plan),
            selected: RwSignal::default(),
            rehearsed: RwSignal::default(),
            shown: Memo::new(move |_| {
                plan.with(|plan| {
                    plan.shown_values(&plan.dates.iter().map(|(name, day)| (name.clone(), day.name())).collect())
                })
            }),
            work: Work::new(),
            fault: Memo::new(move |_| match plan.read().validate() {
                Err(ref error @ PlanError::Step { step, .. }) => Some((step, error.to_string())),
                _ => None,
            }),
            places: Memo::new(move |_| {
                plan.read().steps.iter().enumerate().map(|(index, step)| (step.id.clone(), index)).collect()
            }),
            past: RwSignal::default(),
            future: RwSignal::default(),
        };
        Effect::new(move |began: Option<()>| draft.keep_in_tab(began.is_none()));
        Effect::new(move || {
            let keys = window_event_listener(ev::keydown, move |event| draft.shortcut(&event));
            let is_typing = StoredValue::new(false);
            let in_panel = |event: web_sys::Event| {
                event_target::<web_sys::Element>(&event).closest("[role=tabpanel]").is_ok_and(|it| it.is_some())
            };
            let listeners = [
                keys,
                window_event_listener_untyped("input", move |event| is_typing.set_value(in_panel(event))),
                window_event_listener_untyped("change", move |_| is_typing.set_value(false)),
                window_event_listener_untyped("focusout", move |_| is_typing.set_value(false)),
                window_event_listener_untyped("beforeunload", move |event| {
                    if is_typing.get_value() || draft.is_changed.get_untracked() {
                        event.prevent_default();
                    }
                }),
            ];
            on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        });
        draft
    }

    /// Edits that are not saved outlive a reload, and a visit to another page.
    fn keep_in_tab(self, is_first: bool) {
        let Ok(Some(storage)) = window().session_storage() else { return };
        let key = format!("draft {}", self.name());
        let kept = storage.get_item(&key).ok().flatten().filter(|_| is_first);
        if let Some((base, plan)) = kept.and_then(|json| serde_json::from_str(&json).ok()) {
            self.saved.set(base);
            self.edit(|own| *own = plan);
        }
        match self.is_changed.get() {
            true => storage
                .set_item(&key, &serde_json::to_string(&(&*self.saved.read(), &*self.plan.read())).unwrap_or_default())
                .ok(),
            false => storage.remove_item(&key).ok(),
        };
    }

    fn shortcut(self, event: &web_sys::KeyboardEvent) {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let field = target.filter(|target| target.matches(TEXT_FIELDS).unwrap_or(false));
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            _ if !event.ctrl_key() && !event.meta_key() => return,
            ("s", _) => {
                // A field reports its text when it is left.
                field.map(JsCast::unchecked_into::<web_sys::HtmlElement>).map(|field| field.blur().and(field.focus()));
                self.work.start(self.save())
            }
            _ if field.is_some() => return,
            ("z", false) => self.undo(),
            ("z", true) | ("y", _) => self.redo(),

            _ => return,
        }
        event.prevent_default();
    }

    pub fn name(self) -> String {
        self.saved.read_untracked().plan.name.clone()
    }

    pub fn place_of(self, id: &str) -> Option<usize> {
        self.places.read().get(id).copied()
    }

    /// A step that has been deleted stays as it last was, until its view has gone.
    pub fn step(self, id: String) -> Memo<Step> {
        Memo::new(move |last: Option<&Step>| {
            let now = self.place_of(&id).and_then(|index| self.plan.read().steps.get(index).cloned());
            now.or(last.cloned()).unwrap_or_default()
        })
    }

    pub fn try_edit(self, change: impl FnOnce(&mut Plan) -> Result<(), PlanError>) {
        let mut plan = self.plan.get_untracked();
        let refusal = change(&mut plan).err();
        plan.settle_depths();
        self.work.error.set(refusal.as_ref().map(ToString::to_string));
        if refusal.is_none() && plan != *self.plan.read_untracked() {
            let before = self.show(plan);
            self.past.update(|past| {
                past.push(before);
                past.drain(..past.len().saturating_sub(MOST_UNDOS));
            });
            self.future.write().clear();
        }
    }

    pub fn edit(self, change: impl FnOnce(&mut Plan)) {
        self.try_edit(|plan| {
            change(plan);
            Ok(())
        });
    }

    pub fn edit_step(self, step: Memo<Step>, change: impl FnOnce(&mut Step)) {
        let id = step.read_untracked().id.clone();
        self.edit(|plan| _ = plan.steps.iter_mut().find(|step| step.id == id).map(|step| step.edit(change)));
    }

    /// Gives the plan that was shown before. An element that is moved in the page loses the focus, and gets it back.
    fn show(self, plan: Plan) -> Plan {
        let focused = document().active_element().and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok());
        request_animation_frame(move || {
            let is_lost = document().active_element().is_some_and(|element| element.tag_name() == "BODY");
            focused.filter(|_| is_lost).map(|element| element.focus());
        });
        self.rehearsed.write().clear();
        std::mem::replace(&mut *self.plan.write(), plan)
    }

    pub fn can_undo(self) -> bool {
        !self.past.read().is_empty()
    }

    pub fn can_redo(self) -> bool {
        !self.future.read().is_empty()
    }

    pub fn undo(self) {
        self.travel(self.past, self.future);
    }

    pub fn redo(self) {
        self.travel(self.future, self.past);
    }

    fn travel(self, from: RwSignal<Vec<Plan>>, to: RwSignal<Vec<Plan>>) {
        let plan = from.write().pop();
        to.write().extend(plan.map(|plan| self.show(plan)));
    }

    /// Does nothing if nothing has changed.
    pub async fn save(self) -> Result<(), ApiError> {
        if !self.is_changed.get_untracked() {
            return Ok(());
        }
        let (plan, base) = (self.plan.get_untracked(), self.saved.get_untracked());
        // A number alone is not enough: a new plan of this name counts from 1 again.
        let saved = match api::get_plan(self.name()).await? {
            newest if newest != base => Err(newest),
            _ => match api::save_plan(plan.clone(), Some(base.revision), Some("Edited".into())).await {
                Err(error) if error.0.kind == ProblemKind::Conflict => Err(api::get_plan(self.name()).await?),
                saved => Ok(saved?.revision),
            },
        };
        match saved {
            Ok(revision) => _ = self.saved.try_set(StoredPlan { plan, revision }),
            Err(rival) => {
                self.rival.try_set(Some(rival));
                return Err(ProblemKind::Conflict.because("Nothing was saved yet.").into());
            }
        }
        Ok(())
    }

    /// Saves, and gives the revision on screen. If the plan has another by now, that is shown and nothing may start.
    pub async fn revision_on_screen(self) -> Result<u32, ApiError> {
        self.save().await?;
        let newest = api::get_plan(self.name()).await?;
        if self.saved.try_with_untracked(|saved| saved.plan == newest.plan) == Some(true) {
            return Ok(newest.revision);
        }
        self.adopt(newest);
        Err(ProblemKind::Conflict.because(CHANGED_ELSEWHERE).into())
    }

    /// Takes a revision that was saved elsewhere as the one to edit. Undo leads back from it.
    pub fn adopt(self, stored: StoredPlan) {
        if !self.plan.is_disposed() {
            self.edit(|plan| plan.clone_from(&stored.plan));
            self.saved.set(stored);
            self.rival.set(None);
        }
    }

    /// Shows the newest revision, unless that would hide the user's edits.
    pub async fn refresh(self) -> Result<(), ApiError> {
        let stored = api::get_plan(self.name()).await?;
        match self.is_changed.try_get_untracked() {
            Some(true) if stored.revision != self.saved.read_untracked().revision => self.rival.set(Some(stored)),
            Some(false) => self.adopt(stored),
            _ => {}
        }
        Ok(())
    }

    pub fn forget_history(self) {
        self.past.try_set(Vec::new());
        self.future.try_set(Vec::new());
    }
}
