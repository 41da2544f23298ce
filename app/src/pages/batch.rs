//! A batch: how far it is, its rows, and its results.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{Batch, Job, JobState, shorten};

use crate::{
    api::{self, BatchState},
    components::{Confirm, Icon, PageHead, Work, job_badge, loaded, moment, paged, param, plan_href, use_go},
    socket::sleep,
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
    let (state, work, go) = (RwSignal::new(first), Work::new(), use_go());
    Effect::new(move || {
        spawn_local(async move {
            while let Some(own) = id.try_get_value()
                && state.read_untracked().batch.left() > 0
            {
                api::get_batch(own).await.into_iter().for_each(|now| _ = state.try_set(now));
                sleep(Duration::from_millis(700)).await;
            }
        })
    });
    let (batch, rows) = (Memo::new(move |_| state.get().batch), Memo::new(move |_| state.get().rows));
    let stage = Memo::new(move |_| batch.with(|batch| (batch.left() > 0).then_some(batch.is_going)));
    let steer = move || match stage.get() {
        Some(true) => work.button("Pause", move || work.start(api::pause_batch(id.get_value()))),
        Some(false) => work.primary("Resume", move || work.start(api::resume_batch(id.get_value(), None))),
        None => ().into_any(),
    };
    let delete = move |()| {
        work.start(async move { api::delete_batch(id.get_value()).await.map(|()| _ = go.try_run("/runs".into())) })
    };
    view! {
        <PageHead title=format!("Batch of {plan}") about=file>
            <span role="status">{move || badge(&batch.read())}</span>
            {steer}
            <a class="button" href=format!("/export/batches/{}", id.get_value()) download>{Icon::Download.view()}"Results"</a>
            <Confirm label="Delete" question="Delete this batch? Its runs are kept. The same sheet would then be run from its first row." on_yes=delete />
            <a class="button" href=plan_href(&plan)>"Open the plan"</a>
        </PageHead>
        {work.error_view()}
        {move || state.get().trouble.map(|why| view! { <p class="notice bad">{format!("The batch is paused. {why}")}</p> })}
        <div class="card stack">
            <p class="strong">{move || batch.read().tally()}</p>
            <progress aria-label="Rows that are done" max=move || batch.read().rows value=move || batch.with(|batch| batch.rows - batch.left()) />
        </div>
        {paged(&["Row", "Result"], rows.into(), job_row)}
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
