//! The schedules, with their next times and how their runs went.

use leptos::prelude::*;
use mynah_model::{Schedule, ScheduleState};

use crate::{
    api,
    components::{Confirm, Empty, PageHead, Work, fetched, job_badge, moment, plan_href},
};

#[component]
pub fn SchedulesPage() -> impl IntoView {
    view! {
        <PageHead title="Schedules" about="Plans that run at set times, for as long as Mynah is running." />
        {schedule_list(None, RwSignal::new(0))}
    }
}

/// Those of one plan, or all. They are loaded again when `changes` does.
pub fn schedule_list(plan: Option<String>, changes: RwSignal<u32>) -> AnyView {
    let load = move || {
        changes.track();
        api::list_schedules()
    };
    fetched(load, move |all| {
        if all.is_empty() && plan.is_none() {
            return view! { <Empty title="No schedules yet" text="Open a plan, and choose its Schedule tab." /> }
                .into_any();
        }
        let own = all.into_iter().filter(|state| plan.as_ref().is_none_or(|plan| *plan == state.schedule.plan));
        own.map(|state| schedule_card(state, changes)).collect_view().into_any()
    })
}

fn schedule_card(state: ScheduleState, changes: RwSignal<u32>) -> AnyView {
    let (work, failure) = (Work::new(), state.failure().map(|job| job.error.clone()));
    let ScheduleState { schedule, next, latest } = state;
    let values: Vec<_> = schedule.vars.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    let about = [schedule.when.clone(), schedule.zone.clone()]
        .into_iter()
        .chain(schedule.sheet.clone())
        .chain(values)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" · ");
    let (plan, paused, schedule) = (schedule.plan.clone(), schedule.paused, StoredValue::new(schedule));
    let changed = move || _ = changes.try_update(|count| *count += 1);
    let toggle = move || {
        work.start(async move {
            api::save_schedule(Schedule { paused: !paused, ..schedule.get_value() }).await.map(|_| changed())
        })
    };
    let delete =
        move |()| work.start(async move { api::delete_schedule(schedule.get_value().id).await.map(|()| changed()) });
    let past = latest.into_iter().take(5).map(|job| view! { <span class="past" title=job.error.clone()>{job_badge(&job)}<small>{moment(job.place)}</small></span> });
    view! {
        <section class="card stack" aria-label=format!("Schedule of {plan}")>
            <div class="between">
                <div><h2><a href=plan_href(&plan)>{plan.clone()}</a></h2><p class="muted">{about}</p></div>
                <div class="actions">{work.button(if paused { "Resume" } else { "Pause" }, toggle)}<Confirm label="Delete" question="Delete this schedule? Its runs are kept." on_yes=delete /></div>
            </div>
            <p>{if paused { "Paused".into() } else { format!("Next: {}", next.join(" · ")) }}</p>
            {failure.map(|error| view! { <p class="notice bad">{format!("The last run failed. {error}")}</p> })}
            <div class="actions pasts">{past.collect_view()}</div>
            {work.error_view()}
        </section>
    }
    .into_any()
}

/// Says so on another page when a schedule's last run has failed.
pub fn schedule_alarm() -> AnyView {
    let failing = RwSignal::new(Vec::new());
    Effect::new(move || {
        leptos::task::spawn_local(async move {
            let all = api::list_schedules().await.unwrap_or_default();
            failing.try_set(
                all.into_iter()
                    .filter(|state| state.failure().is_some() && !state.schedule.paused)
                    .map(|state| state.schedule.plan)
                    .collect(),
            );
        })
    });
    view! {
        <Show when=move || !failing.read().is_empty()>
            <div class="notice bad" role="status"><p>{move || format!("The last scheduled run of {} failed. ", failing.read().join(", "))}<a href="/schedules">"See why"</a></p></div>
        </Show>
    }
    .into_any()
}
