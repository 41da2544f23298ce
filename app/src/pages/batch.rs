//! A batch: how far it is, its rows, and its results.

use std::time::Duration;

use leptos::prelude::*;
use mynah_model::{Batch, Job, JobState, ProblemKind, Tempo, Vars, shorten};

use crate::{
    api::{self, BatchState},
    components::{
        Confirm, Icon, PageHead, Polled, Work, choice_field, job_badge, lacking_secret_fields, loaded, moment, paged,
        param, plan_href, use_go,
    },
};

fn badge(batch: &Batch) -> AnyView {
    let (class, label) = match () {
        () if batch.left() > 0 && batch.is_going => ("badge busy", "Running"),
        () if batch.left() > 0 => ("badge warn", "Paused"),
        () if batch.failed > 0 => ("badge bad", "Done, with failures"),
        () => ("badge good", "Done"),
    };
    view! { <span class=class>{label}</span> }.into_any()
}

pub fn batch_table(batches: Vec<Batch>) -> AnyView {
    let row = |batch: Batch| {
        view! {
            <tr>
                <td><a class="strong" href=format!("/batches/{}", batch.id)>{format!("{} with {}", batch.plan, batch.file)}</a><div class="muted">{batch.tally()}</div></td>
                <td>{badge(&batch)}</td>
                <td class="muted">{moment(batch.started_at)}</td>
            </tr>
        }
        .into_any()
    };
    (!batches.is_empty()).then(|| paged(&["Batch", "State", "Started"], Signal::stored(batches), row)).into_any()
}

#[component]
pub fn BatchPage() -> impl IntoView {
    let id = param("id");
    loaded(Resource::new(move || id.get(), api::get_batch), batch_view)
}

fn batch_view(first: BatchState) -> AnyView {
    let (id, plan, file) =
        (StoredValue::new(first.batch.id.clone()), first.batch.plan.clone(), first.batch.file.clone());
    let (work, go, secrets) = (Work::new(), use_go(), RwSignal::new(Vars::new()));
    let tempo = RwSignal::new(first.tempo);
    let polled = Polled::new(Some(first.clone()), Duration::from_millis(700), move || api::get_batch(id.get_value()));
    let state = Memo::new(move |_| polled.latest.get().unwrap_or_else(|| first.clone()));
    let (batch, rows) = (Memo::new(move |_| state.get().batch), Memo::new(move |_| state.get().rows));
    let abort = move || {
        work.start(async move {
            api::pause_batch(id.get_value()).await?;
            // A row has no run to abort until its browser has started.
            while let Some(own) = id.try_get_value()
                && let Some(job) =
                    api::get_batch(own).await?.rows.into_iter().find(|job| job.state == JobState::Running)
            {
                match api::abort_run(job.id).await {
                    Err(error) if error.0.kind != ProblemKind::NotFound => return Err(error),
                    _ => crate::socket::sleep(Duration::from_millis(300)).await,
                }
            }
            Ok(())
        })
    };
    let can_retry = Memo::new(move |_| {
        let is_safe = |job: &Job| job.state.is_failure() && job.state != JobState::Invalid && !job.may_have_sent();
        !batch.read().is_going && rows.read().iter().any(is_safe)
    });
    let retry = move || {
        work.start(api::retry_batch(id.get_value(), Some(secrets.get_untracked()), Some(tempo.get_untracked())))
    };
    let stage = Memo::new(move |_| batch.with(|batch| (batch.left() > 0).then_some(batch.is_going)));
    let steer = move || {
        match stage.get() {
        Some(true) => view! { {work.button("Pause", move || work.start(api::pause_batch(id.get_value())))}{work.button("Abort", abort)} }.into_any(),
        Some(false) => work.primary("Resume", move || work.start(api::resume_batch(id.get_value(), Some(secrets.get_untracked()), Some(tempo.get_untracked())))),
        None => ().into_any(),
    }
    };
    let (can_start, name) = (Memo::new(move |_| can_retry.get() || stage.get() == Some(false)), plan.clone());
    let secret_fields =
        move || (can_start.get() && !name.is_empty()).then(|| untrack(|| lacking_secret_fields(name.clone(), secrets)));
    let delete = move |()| {
        work.start(async move { api::delete_batch(id.get_value()).await.map(|()| _ = go.try_run("/runs".into())) })
    };
    view! {
        <PageHead title=format!("Batch of {plan}") about=file>
            <span role="status">{move || badge(&batch.read())}</span>
            {steer}
            {move || can_retry.get().then(|| work.button("Retry the failed rows", retry))}
            <a class="button" href=format!("/export/batches/{}", id.get_value()) download>{Icon::Download.view()}"Results"</a>
            <Confirm label="Delete" question="Delete this batch? Its runs are kept. The same sheet would then be run from its first row." on_yes=delete />
            <a class="button" href=plan_href(&plan)>"Open the plan"</a>
        </PageHead>
        {work.error_view()}
        {polled.problem_view()}
        {secret_fields}
        {move || can_start.get().then(|| untrack(|| tempo_fields(tempo)))}
        {move || state.get().trouble.map(|why| view! { <p class="notice bad">{format!("The batch is paused. {why}")}</p> })}
        <div class="card stack">
            <p class="strong">{move || batch.read().tally()}</p>
            {move || state.read().rate.map(|rate| view! { <p class="muted">{rate.to_string()}</p> })}
            <progress aria-label="Rows that are done" max=move || batch.read().rows value=move || batch.with(|batch| batch.rows - batch.left()) />
        </div>
        {paged(&["Row", "Result"], rows.into(), job_row)}
    }
    .into_any()
}

pub fn tempo_fields(tempo: RwSignal<Tempo>) -> AnyView {
    let label = |jobs| if jobs == 1 { "1, in the sheet's order".into() } else { format!("{jobs}") };
    let choices = (1..=Tempo::MOST_JOBS).map(|jobs| (jobs, label(jobs))).collect();
    let set_pace = move |event| tempo.write().pace = event_target_value(&event).parse().ok();
    view! {
        <div class="fields">
            {choice_field("Rows side by side", choices, move || tempo.get().jobs, move |jobs| tempo.write().jobs = jobs)}
            <label class="field"><span>"Most rows a minute"</span><input type="number" min="0" step="any" placeholder="No limit" value=tempo.get_untracked().pace on:input=set_pace /></label>
        </div>
    }
    .into_any()
}

fn job_row(job: Job) -> AnyView {
    let values = job.vars.values().map(String::as_str).collect::<Vec<_>>().join(", ");
    let error = Some(job.error.clone()).filter(|_| job.state != JobState::Waiting);
    view! {
        <tr><td><span class="strong">{format!("Row {}", job.place)}</span>" "{shorten(&values, 80)}<div class="muted">{error}</div></td><td>{job_badge(&job)}</td></tr>
    }
    .into_any()
}
