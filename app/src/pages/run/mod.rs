//! One run, live or past: the viewport, each step's state, and why it stopped.

use std::collections::HashMap;

use leptos::{html::Li, prelude::*};
use mynah_model::{Failure, Run, RunEvent, RunStatus, RunSummary, Step, Vars};

use crate::{
    api,
    parts::{Icon, PageHead, Work, duration, file_href, loaded, param, plan_href, sentence, status_badge},
    socket::Socket,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Waiting,
    Running,
    Passed,
    Skipped,
    Failed,
}

#[derive(Clone, Default, PartialEq)]
struct Progress {
    state: State,
    notes: Vec<String>,
}

/// Each step's progress, by its id.
#[derive(Clone)]
struct Board(HashMap<String, RwSignal<Progress>>);

impl Board {
    fn note(&self, event: &RunEvent) {
        let (step, state, note) = match event {
            // A socket that connects again tells the whole run from its start.
            RunEvent::RunStarted { .. } => {
                return self.0.values().for_each(|progress| progress.set(Progress::default()));
            }
            RunEvent::StepStarted { step_id, .. } => (step_id, State::Running, None),
            RunEvent::Healed { step_id, details } => (step_id, State::Running, Some(format!("Healed: {details}"))),
            RunEvent::ModelTurn { step_id, calls, .. } if !calls.is_empty() => {
                let deeds: Vec<_> =
                    calls.iter().filter_map(|call| call["args"]["intent"].as_str().or(call["name"].as_str())).collect();
                (step_id, State::Running, Some(format!("Computer Use: {}", deeds.join("; "))))
            }
            RunEvent::StepSkipped { step_id, details } => (step_id, State::Skipped, Some(details.clone())),
            RunEvent::AssertPassed { step_id, .. } => (step_id, State::Passed, None),
            RunEvent::AssertFailed { step_id, .. } => (step_id, State::Failed, None),
            _ => return,
        };
        if let Some(progress) = self.0.get(step) {
            progress.update(|progress| {
                progress.state = state;
                progress.notes.extend(note);
            });
        }
    }
}

#[component]
pub fn RunPage() -> impl IntoView {
    let id = param("id");
    let run = Resource::new(move || id.get(), api::get_run);
    loaded(run, move |loaded| view! { <RunView run=loaded on_finish=move |()| run.refetch() /> }.into_any())
}

#[component]
fn RunView(run: Run, #[prop(into)] on_finish: Callback<()>) -> impl IntoView {
    let Run { summary, followed, events, proposal } = run;
    let is_live = summary.status == RunStatus::Running;
    let board = Board(followed.steps.iter().map(|step| (step.id.clone(), RwSignal::default())).collect());
    events.iter().for_each(|event| board.note(event));
    let values = followed.shown_values(&summary.vars.clone().into_iter().chain(summary.captured.clone()).collect());
    let steps = followed
        .steps
        .iter()
        .zip(1..)
        .map(|(step, number)| step_view(step, number, &values, board.0[&step.id], is_live))
        .collect_view();

    let (work, id) = (Work::new(), StoredValue::new(summary.run_id.clone()));
    let question = RwSignal::new(None::<String>);
    if is_live {
        let on_event = move |socket: Socket, event| {
            board.note(&event);
            match event {
                RunEvent::ConfirmationNeeded { details, .. } => question.set(Some(details)),
                RunEvent::ConfirmationGiven { .. } => question.set(None),
                RunEvent::RunFinished { .. } => {
                    socket.close();
                    on_finish.run(());
                }
                _ => {}
            }
        };
        let socket = Socket::open(format!("/runs/{}/stream?frames=false", summary.run_id), on_event, drop);
        Effect::new(move || {
            _ = socket
                .is_lost
                .get()
                .then(|| work.error.set(Some("Mynah does not answer. Start it again, and reload this page.".into())))
        });
    }
    let abort = move |_| work.start(api::abort_run(id.get_value()));
    let answer = move |allow| work.start(api::confirm_run(id.get_value(), allow));
    let asking = move |details: String| {
        view! {
            <section class="notice warn" role="alert">
                <h2>"Gemini asks before it goes on"</h2>
                <p>{details}</p>
                <div class="actions">
                    <button class="button primary" on:click=move |_| answer(true)>"Allow"</button>
                    <button class="button" on:click=move |_| answer(false)>"Stop the run"</button>
                </div>
            </section>
        }
    };
    let cost = if summary.cost_usd > 0.0 { format!(" Gemini cost ${:.3}.", summary.cost_usd) } else { String::new() };
    let about = match summary.status {
        RunStatus::Passed => format!("Every step was done and checked, in {}.", duration(summary.duration_ms)),
        RunStatus::Running => "You can leave this page. The run goes on.".into(),
        _ => "The run did not reach the end.".into(),
    };
    let (status, plan) = (summary.status, plan_href(&summary.plan));
    view! {
        <PageHead title=format!("Run of {}", summary.plan) about=about + &cost>
            <span role="status">{status_badge(status)}</span>
            {is_live.then(|| view! { <button class="button danger" disabled=move || work.is_blocked() on:click=abort>{Icon::Stop.view()}"Abort"</button> })}
            <a class="button" href=plan>"Open the plan"</a>
        </PageHead>
        {work.error_view()}
        <div class="split">
            <div class="stack">
                {summary.failure.clone().map(failure_view)}
                {move || question.get().map(asking)}
                {proposal.filter(|_| summary.ok).map(|_| proposal_view(id))}
                {screen(&summary)}
            </div>
            <aside class="card stack">
                <h2>"Steps"</h2>
                <ol class="steps compact" aria-label="Steps" tabindex="0">{steps}</ol>
                {results(&summary)}
            </aside>
        </div>
    }
}

fn proposal_view(run: StoredValue<String>) -> AnyView {
    let (work, is_saved) = (Work::new(), RwSignal::new(false));
    let accept = move |_| {
        work.start(async move {
            api::accept_proposal(run.get_value()).await?;
            is_saved.try_set(true);
            Ok(())
        });
    };
    view! {
        <section class="notice busy">
            <h2>"The site has changed"</h2>
            <p>"Mynah found its way, and says how beside each step. If that is right, the plan can remember it."</p>
            <div class="actions">
                <button class="button primary" disabled=move || work.is_blocked() || is_saved.get() on:click=accept>"Update the plan"</button>
                <span role="status">{move || is_saved.get().then_some("The plan is updated.")}</span>
            </div>
            {work.error_view()}
        </section>
    }
    .into_any()
}

fn screen(run: &RunSummary) -> Option<AnyView> {
    let content = match (run.status, &run.screenshot) {
        (RunStatus::Running, _) => {
            view! { <iframe class="screen" title="Viewport" src=format!("/viewport/runs/{}", run.run_id) /> }.into_any()
        }
        (_, Some(path)) => {
            view! { <img class="screen" src=file_href(path) alt="The page at the end of the run" /> }.into_any()
        }
        (_, None) => return None,
    };
    Some(view! { <div class="card window">{content}</div> }.into_any())
}

fn failure_view(Failure { step_title, sought, found, advice, .. }: Failure) -> AnyView {
    let rows =
        [("Sought", sought), ("Found", found), ("Next", advice)].into_iter().filter(|(_, text)| !text.is_empty());
    view! {
        <section class="notice bad" role="alert">
            <h2>{if step_title.is_empty() { "The run ended".into() } else { format!("Stopped at: {step_title}") }}</h2>
            <dl>{rows.map(|(label, text)| view! { <dt>{label}</dt><dd>{text}</dd> }).collect_view()}</dl>
        </section>
    }
    .into_any()
}

fn step_view(step: &Step, number: usize, values: &Vars, progress: RwSignal<Progress>, is_live: bool) -> AnyView {
    let state = Memo::new(move |_| progress.read().state);
    let look = move || match state.get() {
        State::Waiting => ("waiting", "Not started", None),
        State::Running if is_live => ("running", "Running", None),
        State::Running => ("skipped", "Cut off", Some(Icon::Skip)),
        State::Passed => ("passed", "Passed", Some(Icon::Tick)),
        State::Skipped => ("skipped", "Skipped", Some(Icon::Skip)),
        State::Failed => ("failed", "Stopped", Some(Icon::Cross)),
    };
    let item = NodeRef::<Li>::new();
    Effect::new(move || {
        if let (State::Running | State::Failed, Some(item)) = (state.get(), item.get())
            && let Some(list) = item.parent_element()
        {
            list.set_scroll_top(item.offset_top() - list.client_height() / 2);
        }
    });
    view! {
        <li node_ref=item data-state=move || look().0>
            <span class="mark" role="img" aria-label=move || look().1>{move || look().2.map_or_else(|| number.into_any(), Icon::view)}</span>
            <div>
                <p>{sentence(&step.heading(), values)}</p>
                {move || progress.get().notes.into_iter().map(|note| view! { <p class="detail">{note}</p> }).collect_view()}
            </div>
        </li>
    }
    .into_any()
}

fn results(run: &RunSummary) -> Option<AnyView> {
    let captured = run.captured.clone().into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> });
    let files = run.downloads.iter().map(|path| {
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        view! { <a class="button" href=file_href(path) download>{Icon::Download.view()}{name}</a> }
    });
    let has_any = !run.captured.is_empty() || !run.downloads.is_empty();
    has_any.then(|| view! { <h2>"Results"</h2><dl>{captured.collect_view()}</dl>{files.collect_view()} }.into_any())
}
