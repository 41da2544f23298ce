//! What the plan will send, and which values go where. A fixed value can be allowed to differ.

use leptos::prelude::*;
use mynah_model::{ExpectedChange, FieldRule, Plan};

use super::draft::Draft;
use crate::components::sentence;

pub fn changes_view(draft: Draft) -> AnyView {
    let content = move || {
        let plan = draft.plan.get();
        let of_steps = plan.steps.iter().enumerate().filter(|(_, step)| !step.disabled);
        let changes: Vec<_> = of_steps
            .flat_map(|(step, own)| own.changes().iter().enumerate().map(move |(place, change)| (step, place, change)))
            .filter(|(_, _, change)| !change.optional)
            .map(|(step, place, change)| change_view(draft, &plan, (step, place), change))
            .collect();
        let about = match () {
            () if !changes.is_empty() => {
                "A run holds each of these in the browser, and lets it go only if it agrees with this."
            }
            () if plan.steps.iter().any(|step| step.traffic.is_some()) => {
                "The demonstration sent no change that Mynah can read, so a run is checked by its pages alone."
            }
            () => {
                "This plan does not know its changes yet, so a run is checked by its pages alone. Run it once, and accept what that run proposes."
            }
        };
        view! { <p class="muted">{about}</p>{(!changes.is_empty()).then(|| view! { <ol class="steps changes">{changes}</ol> })} }
    };
    view! { <section class="card stack" aria-label="What it sends"><h2>"What it sends"</h2>{content}</section> }
        .into_any()
}

fn change_view(draft: Draft, plan: &Plan, (step, place): (usize, usize), change: &ExpectedChange) -> AnyView {
    let field = |(index, rule): (usize, &FieldRule)| {
        let (words, title) = (rule.describe(plan)?, rule.title().to_owned());
        let free = move |_| {
            draft.edit(|plan| {
                let change = plan.steps[step].traffic.as_mut().and_then(|traffic| traffic.changes.get_mut(place));
                change.and_then(|change| change.fields.get_mut(index)).into_iter().for_each(|rule| rule.shown = None);
            })
        };
        let label = format!("Let it differ: {title}");
        let button = rule
            .from
            .is_empty()
            .then(|| view! { " "<button class="link" aria-label=label on:click=free>"Let it differ"</button> });
        Some(view! { <dt>{title}</dt><dd>{sentence(&words, &draft.shown.read())}{button}</dd> })
    };
    let kind = if change.is_sign_in { "signs in with" } else { "sends" };
    view! {
        <li>
            <div class="stack">
                <dl>{change.fields.iter().enumerate().filter_map(field).collect_view()}</dl>
                <p class="detail">{format!("Step {} {kind} {}", step + 1, change.endpoint.describe())}</p>
            </div>
        </li>
    }
    .into_any()
}
