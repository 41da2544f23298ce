//! What a person can do while a run waits for them.

use leptos::prelude::*;
use mynah_model::{Failure, Receipt, Sent, Steer, Step, Vars};

use super::receipt::fields_view;
use crate::{api, components::Work};

#[derive(Clone, PartialEq)]
pub struct Wait {
    pub step: Step,
    pub failure: Option<Failure>,
    pub can_retry: bool,
}

pub fn failure_view(
    Failure { step_title, sought, found, advice, sent, .. }: Failure,
    actions: Option<AnyView>,
) -> AnyView {
    let rows =
        [("Sought", sought), ("Found", found), ("Sent", sent.map_or("", Sent::sentence).into()), ("Next", advice)]
            .into_iter()
            .filter(|(_, text)| !text.is_empty());
    view! {
        <section class="notice bad" role="alert">
            <h2>{if step_title.is_empty() { "The run ended".into() } else { format!("Stopped at: {step_title}") }}</h2>
            <dl>{rows.map(|(label, text)| view! { <dt>{label}</dt><dd>{text}</dd> }).collect_view()}</dl>
            {actions}
        </section>
    }
    .into_any()
}

pub fn wait_view(run: StoredValue<String>, values: Vars, Wait { step, failure, can_retry }: Wait) -> AnyView {
    let work = Work::new();
    let order = move |order: Steer| move || work.start(api::steer_run(run.get_value(), order.clone()));
    let Some(failure) = failure else {
        return view! {
            <section class="notice busy">
                <h2>"The browser is yours"</h2>
                <p>"Log in, enter a code, or just look. The run goes on from its next step."</p>
                <div class="actions">{work.primary("Resume", order(Steer::Resume))}{work.button("Do one step", order(Steer::Step))}</div>
                {work.error_view()}
            </section>
        }
        .into_any();
    };
    let can_point = can_retry && step.target.locator.is_some();
    let point = move || {
        let pointing = api::point_for_step(run.get_value(), Box::new(step.clone()), values.clone());
        work.start(async move {
            let (run, Some(step)) = (run.get_value(), pointing.await?) else { return Ok(()) };
            api::steer_run(run, Steer::Repair { step: Box::new(step) }).await
        });
    };
    let actions = view! {
        <p>"The browser is still open, and you can use it."</p>
        <div class="actions">
            {can_point.then(|| work.primary("Point at the right element", point))}
            {can_retry.then(|| work.button("Try again", order(Steer::Resume)))}
            {work.button("It is done: go on", order(Steer::Skip))}
            {work.button("End the run", order(Steer::End))}
        </div>
        {work.error_view()}
    };
    failure_view(failure, Some(actions.into_any()))
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Safety(String),
    Approval(Receipt),
}

pub fn question_view(run: StoredValue<String>, question: Question) -> AnyView {
    let work = Work::new();
    let answer = move |allow| move || work.start(api::confirm_run(run.get_value(), allow));
    let (title, content, yes) = match question {
        Question::Safety(details) => ("Gemini asks before it goes on", view! { <p>{details}</p> }.into_any(), "Allow"),
        Question::Approval(change) => {
            let content = view! { {fields_view(&change)}<p class="muted">{format!("It waits in the browser: {}", change.request)}</p> };
            ("Send this change?", content.into_any(), "Send it")
        }
    };
    view! {
        <section class="notice warn" role="alert">
            <h2>{title}</h2>
            {content}
            <div class="actions">{work.primary(yes, answer(true))}{work.button("Stop the run", answer(false))}</div>
            {work.error_view()}
        </section>
    }
    .into_any()
}
