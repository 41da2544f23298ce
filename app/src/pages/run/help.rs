//! What a person can do while a run waits for them.

use leptos::prelude::*;
use mynah_model::{Failure, Receipt, Sent, Steer, Step, Stuck, Then, Vars};

use super::receipt::fields_view;
use crate::{
    api,
    components::{Remote, Work, sentence},
};

#[derive(Clone, PartialEq)]
pub struct Wait {
    pub step: Step,
    pub failure: Option<Failure>,
    pub can_retry: bool,
    pub stuck: Option<Stuck>,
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

/// `remote` is the run's browser, and `plan` the name of its plan.
pub fn wait_view(
    remote: Remote,
    plan: String,
    values: Vars,
    Wait { step, failure, can_retry, stuck }: Wait,
) -> AnyView {
    let run = remote.id;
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
    let is_in_loop = step.depth > 0;
    let can_point = can_retry && step.target.locator.is_some();
    let (aimed, shown) = (RwSignal::new(None), values.clone());
    let point = move || {
        let pointing = api::point_for_step(run.get_value(), Box::new(step.clone()), values.clone());
        work.start(async move { pointing.await.map(|step| _ = aimed.try_set(step)) });
    };
    let confirmation = move |step: Step| {
        let title = sentence(&step.heading(), &shown);
        view! {
            <p>"The step would now be: "<span class="strong">{title}</span></p>
            <p>"It is saved in the plan only if this run passes."</p>
            <div class="actions">{work.primary("Do that", order(Steer::Repair { step: Box::new(step) }))}{work.button("Cancel", move || aimed.set(None))}</div>
        }
    };
    let show = move || work.start(api::start_again(run.get_value(), plan.clone()));
    let is_showing = Memo::new(move |_| remote.view.read().recording);
    let actions = view! {
        {move || stuck.filter(|_| is_showing.get()).map(|stuck| showing_view(remote, stuck, work))}
        <p class:hidden=is_showing>"The browser is still open, and you can use it."</p>
        {move || aimed.get().map(&confirmation)}
        <div class="actions" class:hidden=move || is_showing.get() || aimed.read().is_some()>
            {can_point.then(|| work.primary("Point at the right element", point))}
            {stuck.map(|_| work.button("Show me what to do here", show))}
            {can_retry.then(|| work.button("Try again", order(Steer::Resume)))}
            {work.button("It is done: go on", order(Steer::Skip))}
            {is_in_loop.then(|| work.button("Leave this row, and go on", order(Steer::Leave)))}
            {work.button("End the run", order(Steer::End))}
        </div>
        {work.error_view()}
    };
    failure_view(failure, Some(actions.into_any()))
}

/// While the person shows what to do at a stop.
fn showing_view(remote: Remote, stuck: Stuck, work: Work) -> AnyView {
    let learn = move |then| {
        move || {
            work.start(async move {
                remote.flush().await;
                api::learn_exception(remote.id.get_value(), then).await.map(drop)
            })
        }
    };
    let steps =
        move || remote.view.read().steps.iter().skip(1).map(|title| view! { <li>{title.clone()}</li> }).collect_view();
    let ways = match stuck {
        Stuck::Missing => view! {
            {work.primary("Keep it, and try the step again", learn(Then::Retry))}
            {work.button("Keep it in place of the step", learn(Then::GoOn))}
        }
        .into_any(),
        _ => work.primary("Keep it, and go on", learn(Then::GoOn)),
    };
    view! {
        <p role="status">"Recording. Do what is needed here. Mynah will do the same whenever it meets this situation."</p>
        <ol class="shown-steps" aria-label="Steps so far" tabindex="0">{steps}</ol>
        <div class="actions">
            {ways}
            {(stuck != Stuck::UnknownState).then(|| work.button("Keep it in place of the rest", learn(Then::Finish)))}
            {work.button("End the run", move || work.start(api::steer_run(remote.id.get_value(), Steer::End)))}
        </div>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Safety(String),
    Approval(Receipt),
    Code,
}

fn code_form(run: StoredValue<String>, work: Work) -> AnyView {
    let (code, field) = (RwSignal::new(String::new()), NodeRef::<leptos::html::Input>::new());
    Effect::new(move || _ = field.get().map(|field| field.focus()));
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        work.start(api::give_code(run.get_value(), code.get_untracked()));
    };
    view! {
        <form class="notice warn" role="alert" on:submit=submit>
            <h2>"The site asks for a one-time code"</h2>
            <label class="field"><span>"The code from your phone or mail"</span><input node_ref=field required autocomplete="one-time-code" bind:value=code /></label>
            <div class="actions"><button class="button primary">"Enter it"</button>{work.button("Stop the run", move || work.start(api::confirm_run(run.get_value(), false)))}</div>
            {work.error_view()}
        </form>
    }
    .into_any()
}

pub fn question_view(run: StoredValue<String>, question: Question) -> AnyView {
    let work = Work::new();
    let answer = move |allow| move || work.start(api::confirm_run(run.get_value(), allow));
    let (title, content, yes) = match question {
        Question::Code => return code_form(run, work),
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
