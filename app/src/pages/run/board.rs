//! Each step's state in a run, and the details of how it went.

use std::collections::{HashMap, VecDeque};

use leptos::{html::Li, prelude::*};
use mynah_model::{Plan, RunEvent, Step, StepProgress, StepState, Vars};

use crate::components::{Icon, file_href, sentence};

const MOST_DETAILS: usize = 1000;

#[derive(Clone, Copy)]
pub struct Board {
    /// By the step's id, with its number.
    steps: StoredValue<HashMap<String, (usize, RwSignal<StepProgress>)>>,
    details: RwSignal<VecDeque<String>>,
}

impl Board {
    pub fn new(plan: &Plan) -> Self {
        let steps = plan.steps.iter().zip(1..).map(|(step, number)| (step.id.clone(), (number, RwSignal::default())));
        Self { steps: StoredValue::new(steps.collect()), details: RwSignal::default() }
    }

    /// Gives the line that the event adds to the details.
    pub fn note(self, event: &RunEvent) -> Option<String> {
        // A socket that connects again tells the whole run from its start.
        if let RunEvent::RunStarted { .. } = event {
            self.steps.read_value().values().for_each(|(_, progress)| progress.set(StepProgress::default()));
            self.details.write().clear();
        }
        let step = event.step_id().and_then(|id| self.steps.read_value().get(id).copied());
        step.inspect(|(_, progress)| progress.write().note(event));
        let line = step.map_or(String::new(), |(number, _)| format!("Step {number} · ")) + &event.detail()?;
        self.details.update(|lines| {
            lines.push_back(line.clone());
            lines.drain(..lines.len().saturating_sub(MOST_DETAILS));
        });
        Some(line)
    }

    pub fn steps_view(self, plan: &Plan, values: &Vars, is_live: bool) -> AnyView {
        let steps = plan
            .steps
            .iter()
            .filter_map(|step| Some(step_view(step, *self.steps.read_value().get(&step.id)?, values, is_live)));
        view! { <ol class="steps compact" aria-label="Steps" tabindex="0">{steps.collect_view()}</ol> }.into_any()
    }

    pub fn details_view(self) -> AnyView {
        let is_open = RwSignal::new(false);
        let lines = move || {
            is_open.get().then(|| self.details.get().into_iter().map(|line| view! { <p>{line}</p> }).collect_view())
        };
        view! {
            <details class="card details" on:toggle=move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))>
                <summary>"Run details"</summary>
                <div class="log" role="group" aria-label="Run details" tabindex="0">{lines}</div>
            </details>
        }
        .into_any()
    }
}

fn step_view(
    step: &Step,
    (number, progress): (usize, RwSignal<StepProgress>),
    values: &Vars,
    is_live: bool,
) -> AnyView {
    let state = Memo::new(move |_| progress.read().state);
    let look = move || match state.get() {
        StepState::Running if !is_live => ("skipped", "Cut off", Some(Icon::Skip)),
        state @ StepState::Passed => (state.as_str(), state.label(), Some(Icon::Tick)),
        state @ StepState::Skipped => (state.as_str(), state.label(), Some(Icon::Skip)),
        state @ StepState::Failed => (state.as_str(), state.label(), Some(Icon::Cross)),
        state => (state.as_str(), state.label(), None),
    };
    let item = NodeRef::<Li>::new();
    Effect::new(move || {
        if let (StepState::Running | StepState::Failed, Some(item)) = (state.get(), item.get())
            && let Some(list) = item.parent_element()
        {
            list.set_scroll_top(item.offset_top() - list.client_height() / 2);
        }
    });
    let picture = Memo::new(move |_| progress.read().measures.screenshot.as_deref().map(file_href));
    view! {
        <li node_ref=item style=format!("--depth:{}", step.depth) data-state=move || look().0>
            <span class="mark" role="img" aria-label=move || look().1>{move || look().2.map_or_else(|| number.into_any(), Icon::view)}</span>
            <div>
                <p>{sentence(&step.heading(), values)}</p>
                {move || progress.read().notes.iter().map(|note| view! { <p class="detail">{note.clone()}</p> }).collect_view()}
            </div>
            {move || picture.get().map(|href| view! { <a href=href.clone() target="_blank"><img class="keyframe small" src=href.clone() loading="lazy" alt=format!("The page after step {number}") /></a> })}
        </li>
    }
    .into_any()
}
