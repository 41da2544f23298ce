//! The schedules, with their next times and how their runs went.

use leptos::prelude::*;
use mynah_model::{Schedule, ScheduleState};

use crate::{
    api,
    components::{Confirm, Empty, PageHead, Polled, REFRESH, Work, job_badge, keyring_offer, moment, plan_href},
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
    let polled = Polled::new(None, REFRESH, load);
    let plans = Memo::new(move |_| {
        polled
            .latest
            .read()
            .iter()
            .flatten()
            .map(|state| state.schedule.plan.clone())
            .collect::<indexmap::IndexSet<_>>()
    });
    let named_offer = |plan: String| view! { <div class="quiet" role="group" aria-label=format!("Secrets of {plan}")>{keyring_offer(plan.clone())}</div> };
    let offers = plan.is_none().then_some(move || plans.get().into_iter().map(named_offer).collect_view());
    let cards = polled.view(move |all| {
        if all.is_empty() && plan.is_none() {
            return view! { <Empty title="No schedules yet" text="Open a plan, and choose its Schedule tab." /> }
                .into_any();
        }
        let own = all.into_iter().filter(|state| plan.as_ref().is_none_or(|plan| *plan == state.schedule.plan));
        own.map(|state| schedule_card(state, changes)).collect_view().into_any()
    });
    view! { {offers}{cards} }.into_any()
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
    let renewal = schedule.renewal();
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
            {renewal.map(|text| view! { <p class="notice warn" role="status">{text}</p> })}
            {failure.map(|error| view! { <p class="notice bad">{format!("The last run failed. {error}")}</p> })}
            <div class="actions pasts">{past.collect_view()}</div>
            {work.error_view()}
        </section>
    }
    .into_any()
}
