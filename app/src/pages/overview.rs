//! Whether the scheduled chores ran, what they sent, and what waits for a person.

use leptos::prelude::*;
use mynah_model::{Batch, JobState, RunStatus, RunSummary, ScheduleState, Sent};

use crate::{
    api::{self, ApiError},
    components::{Polled, REFRESH, count, job_badge, moment, paged, plan_href},
};

#[derive(Clone, PartialEq)]
struct Overview {
    /// Each with the last run that it started.
    chores: Vec<(ScheduleState, Option<RunSummary>)>,
    waiting: Vec<RunSummary>,
    paused: Vec<Batch>,
}

async fn load() -> Result<Overview, ApiError> {
    let (schedules, mut runs, mut batches) =
        (api::list_schedules().await?, api::list_runs(None, None).await?, api::list_batches(None).await?);
    let with_run = |state: ScheduleState| {
        let last = state.latest.iter().find(|job| job.state != JobState::Skipped);
        let run = last.and_then(|job| runs.iter().find(|run| run.run_id == job.id)).cloned();
        (state, run)
    };
    let chores = schedules.into_iter().filter(|state| !state.schedule.paused).map(with_run).collect();
    runs.retain(|run| run.is_waiting);
    batches.retain(|batch| batch.left() > 0 && !batch.is_going);
    Ok(Overview { chores, waiting: runs, paused: batches })
}

pub fn overview() -> AnyView {
    let polled = Polled::new(None, REFRESH, load);
    let content = |overview: Overview| {
        let (needs, has_chores) = (needs_view(&overview), !overview.chores.is_empty());
        view! { {needs}{has_chores.then(|| paged(&["Scheduled chore", "Last run", "Next"], Signal::stored(overview.chores), chore_row))} }
    };
    view! { {polled.problem_view()}{move || polled.latest.get().map(|overview| untrack(|| content(overview)))} }
        .into_any()
}

fn needs_view(Overview { chores, waiting, paused }: &Overview) -> Option<AnyView> {
    let waiting = waiting.iter().map(|run| {
        (format!("A run of {} waits for your answer.", run.plan), format!("/runs/{}", run.run_id), "Answer")
    });
    let failed = chores.iter().filter_map(|(state, _)| {
        let job = state.failure()?;
        let has_run = job.state != JobState::Invalid && state.schedule.sheet.is_none();
        let href = if has_run { format!("/runs/{}", job.id) } else { "/schedules".into() };
        Some((format!("The last scheduled run of {} failed.", state.schedule.plan), href, "See why"))
    });
    let paused = paused.iter().map(|batch| {
        (
            format!("The batch of {} is paused, with {} left.", batch.file, count(batch.left(), "row")),
            format!("/batches/{}", batch.id),
            "Open it",
        )
    });
    let line = |(text, href, remedy): (String, String, &'static str)| view! { <div class="between"><p>{text}</p><a class="button" href=href>{remedy}</a></div> };
    let lines: Vec<_> = waiting.chain(failed).chain(paused).map(line).collect();
    (!lines.is_empty()).then(|| {
        view! { <section class="notice warn" aria-label="Needs you"><h2>"Needs you"</h2>{lines}</section> }.into_any()
    })
}

fn chore_row((state, run): (ScheduleState, Option<RunSummary>)) -> AnyView {
    let last = state
        .latest
        .iter()
        .find(|job| job.state != JobState::Skipped)
        .or(state.latest.first())
        .map(|job| view! { <span class="past">{job_badge(job)}<small>{moment(job.place)}</small></span> });
    let sent = |run: RunSummary| {
        let own = run.changes.iter().rfind(|change| !change.is_sign_in).map(ToString::to_string);
        let parts = [
            run.items.describe().map(|tally| format!("Rows: {tally}.")),
            own.or(run.sent.map(|sent| Sent::sentence(sent).into())),
        ];
        mynah_model::shorten(&parts.into_iter().flatten().chain(run.deliveries).collect::<Vec<_>>().join(" "), 200)
    };
    view! {
        <tr>
            <td><a class="strong" href=plan_href(&state.schedule.plan)>{format!("{}, {}", state.schedule.plan, state.schedule.when)}</a><div class="muted">{run.filter(|run| run.status != RunStatus::Running).map(sent)}</div></td>
            <td>{last.map_or_else(|| view! { <span class="muted">"Not yet"</span> }.into_any(), IntoAny::into_any)}</td>
            <td class="muted">{state.next.first().cloned()}</td>
        </tr>
    }
    .into_any()
}
