//! One run, live or past: the viewport, each step's state, and why it stopped.

mod board;
mod by_hand;
mod help;
mod items;
mod receipt;
mod results;

use leptos::prelude::*;
use mynah_model::{Run, RunEvent, RunStatus, RunSummary, Steer, Step};

use self::{
    board::Board,
    help::{Question, Wait},
};
use crate::{
    api,
    components::{
        BrowserWindow, Confirm, Icon, NO_ANSWER, PageHead, Remote, Work, duration, file_href, loaded, param, plan_href,
        proposal_view, run_badge, status_badge, use_go,
    },
    socket::Socket,
};

#[component]
pub fn RunPage() -> impl IntoView {
    let id = param("id");
    let page =
        Resource::new(move || id.get(), async |id| Ok((api::get_run(id.clone()).await?, api::get_proposal(id).await?)));
    loaded(page, move |(run, proposal)| {
        let proposal = proposal.map(|proposal| proposal_view(proposal, Callback::new(drop)));
        run_view(run, proposal, Callback::new(move |()| page.refetch()))
    })
}

/// What a run that goes on is waiting for.
#[derive(Clone, Copy)]
struct Live {
    wait: RwSignal<Option<Wait>>,
    question: RwSignal<Option<Question>>,
    is_pausing: RwSignal<bool>,
}

impl Live {
    fn note(self, event: RunEvent, steps: &[Step]) {
        match event {
            RunEvent::ConfirmationNeeded { details, .. } => self.question.set(Some(Question::Safety(details))),
            RunEvent::ApprovalNeeded { change, .. } => self.question.set(Some(Question::Approval(change))),
            RunEvent::CodeNeeded { .. } => self.question.set(Some(Question::Code)),
            RunEvent::ConfirmationGiven { .. } => self.question.set(None),
            RunEvent::RunPaused { step_id, failure, can_retry, stuck } => {
                self.is_pausing.set(false);
                self.wait.set(steps.iter().find(|step| step.id == step_id).map(|step| Wait {
                    step: step.clone(),
                    failure,
                    can_retry,
                    stuck,
                }));
            }
            RunEvent::RunResumed => self.wait.set(None),
            _ => {}
        }
    }

    fn follow(self, run: &Run, board: Board, work: Work, on_finish: Callback<()>) {
        let steps = run.followed.steps.clone();
        let on_event = move |socket: Socket, event| {
            board.note(&event).inspect(|line| log(line));
            if let RunEvent::RunFinished { .. } = event {
                socket.close();
                on_finish.run(());
            }
            self.note(event, &steps);
        };
        let socket = Socket::open(format!("/runs/{}/stream?frames=false", run.summary.run_id), on_event, drop);
        Effect::new(move || work.error.set((socket.is_cut.get() || socket.is_lost.get()).then(|| NO_ANSWER.into())));
    }
}

fn log(line: &str) {
    web_sys::console::info_2(&"%s".into(), &format!("Mynah: {line}").into());
}

fn run_view(mut run: Run, proposal: Option<AnyView>, on_finish: Callback<()>) -> AnyView {
    for (id, title) in run.summary.repair.iter().flat_map(|repair| &repair.steps) {
        run.followed.steps.iter_mut().filter(|step| step.id == *id).for_each(|step| step.title.clone_from(title));
    }
    let (summary, values, board) = (&run.summary, run.shown_values(), Board::new(&run.followed));
    let (work, id, status) = (Work::new(), StoredValue::new(summary.run_id.clone()), summary.status);
    let live = Live { wait: RwSignal::default(), question: RwSignal::default(), is_pausing: RwSignal::default() };
    let (is_live, lines) =
        (status == RunStatus::Running, run.events.iter().filter_map(|event| board.note(event)).collect::<Vec<_>>());
    if is_live {
        live.follow(&run, board, work, on_finish);
    } else {
        Effect::new(move || lines.iter().for_each(|line| log(line)));
    }
    let ended = StoredValue::new(summary.clone());
    let badge = move || match live.wait.read().as_ref().map(|wait| wait.failure.is_some()) {
        Some(true) => status_badge(RunStatus::Stopped),
        Some(false) => view! { <span class="badge warn">"Paused"</span> }.into_any(),
        None => run_badge(&ended.read_value()),
    };
    let actions = if is_live { live_actions(id, live, work) } else { past_actions(summary, work) };
    let (steps, results, plan) =
        (board.steps_view(&run.followed, &values, is_live), results::results_view(summary), plan_href(&summary.plan));
    let (kind, changes) =
        (if summary.rehearsal { "Rehearsal" } else { "Run" }, receipt::receipt_view(&summary.changes));
    let (by_hand, repair) = (
        by_hand::by_hand_view(summary),
        summary.repair.clone().map(|repair| by_hand::repair_view(summary.plan.clone(), repair, &values)),
    );
    let (items, deliveries) = (items::items_view(summary), items::deliveries_view(summary));
    let (title, about, failure) = (format!("{kind} of {}", summary.plan), about(&run), summary.failure.clone());
    let about = Signal::derive(move || {
        if live.wait.read().is_some() || live.question.read().is_some() {
            "The run is waiting for you.".into()
        } else {
            about.clone()
        }
    });
    let (is_waiting, summary) = (Memo::new(move |_| live.wait.read().is_some()), run.summary.clone());
    let remote = RwSignal::new(None);
    let name = summary.plan.clone();
    let window = move || {
        let own = is_waiting.get().then(|| Remote::connect(id.get_value()));
        remote.set(own);
        own.map_or_else(|| screen(&summary), |remote| Some(view! { <BrowserWindow remote /> }.into_any()))
    };
    view! {
        <PageHead title about>
            <span role="status">{badge}</span>
            {actions}
            <a class="button" href=plan>"Open the plan"</a>
        </PageHead>
        {work.error_view()}
        <div class="split">
            <div class="stack">
                {failure.map(|failure| help::failure_view(failure, None))}
                {move || live.wait.get().zip(remote.get()).map(|(wait, remote)| help::wait_view(remote, name.clone(), values.clone(), wait))}
                {move || live.question.get().map(|question| help::question_view(id, question))}
                {by_hand}
                {repair}
                {items}
                {deliveries}
                {changes}
                {proposal}
                {results}
                {window}
                {board.details_view()}
            </div>
            <aside class="card stack"><h2>"Steps"</h2>{steps}</aside>
        </div>
    }
    .into_any()
}

fn about(run: &Run) -> String {
    let summary = &run.summary;
    let cost = if summary.cost_usd > 0.0 { format!(" Gemini cost ${:.3}.", summary.cost_usd) } else { String::new() };
    let was_helped = run.events.iter().any(|event| matches!(event, RunEvent::RunPaused { failure: Some(_), .. }));
    let result = match summary.status {
        RunStatus::Passed if was_helped && summary.by_hand.is_empty() => {
            "The run reached the end, with your help.".into()
        }
        RunStatus::Passed => format!("{} It took {}.", summary.conclusion(), duration(summary.duration_ms)),
        RunStatus::Running => "You can leave this page. The run goes on.".into(),
        _ if !summary.items.left.is_empty() => "Not every row was done. Those that are left are listed below.".into(),
        _ => "The run did not reach the end.".into(),
    };
    result + &cost
}

fn live_actions(id: StoredValue<String>, live: Live, work: Work) -> AnyView {
    let pause = move |_| {
        live.is_pausing.set(true);
        work.start(api::steer_run(id.get_value(), Steer::Pause));
    };
    view! {
        <button class="button" class:hidden=move || live.wait.read().is_some() disabled=move || work.is_blocked() || live.is_pausing.get() on:click=pause>
            {Icon::Pause.view()}{move || if live.is_pausing.get() { "Pausing after this step…" } else { "Pause" }}
        </button>
        <button class="button danger" class:hidden=move || live.wait.read().as_ref().is_some_and(|wait| wait.failure.is_some()) disabled=move || work.is_blocked()
            on:click=move |_| work.start(api::abort_run(id.get_value()))>{Icon::Stop.view()}"Abort"</button>
    }
    .into_any()
}

fn past_actions(run: &RunSummary, work: Work) -> AnyView {
    let (id, go) = (StoredValue::new(run.run_id.clone()), use_go());
    let delete = move |()| {
        work.start(async move { api::delete_run(id.get_value()).await.map(|()| _ = go.try_run("/runs".into())) })
    };
    let file = |format: &str, label: &'static str| view! { <a class="button" href=format!("/export/runs/{}/{format}", run.run_id) download>{Icon::Download.view()}{label}</a> };
    view! { {file("html", "Report")}{file("junit", "JUnit")}<Confirm label="Delete" question="Delete this run, with its pictures and downloads?" on_yes=delete /> }.into_any()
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
