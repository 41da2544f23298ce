//! A live browser over the plan, for pointing at a step's element or recording from a step on.

use leptos::{prelude::*, task::spawn_local};
use mynah_model::{ActionKind, Plan, ProblemKind, Step, template};

use super::Page;
use crate::{
    api,
    components::{
        BrowserWindow, Confirm, NOTHING_RECORDED, Remote, Work, chosen_profile, fetched, held_modal, list_preview,
        recording_tools, sentence, tick_field,
    },
};

/// Each has the index of its step.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Point(usize),
    Record(usize),
}

pub fn workshop(page: Page, job: Job) -> AnyView {
    let (Job::Point(index) | Job::Record(index)) = job;
    let (plan, values) = (page.draft.plan.get_untracked(), page.form.values());
    let first = plan
        .steps
        .iter()
        .find(|step| step.kind() == ActionKind::Navigate)
        .and_then(|step| step.action.value().cloned());
    let open = move || {
        let url = first.as_ref().map(|url| template::render(url, &values));
        let profile = chosen_profile(page.form.profile);
        let wish =
            api::BrowserWish { settings: page.draft.plan.read_untracked().browser.clone(), ..Default::default() };
        async move {
            let url = url
                .ok_or_else(|| ProblemKind::Invalid.because("This plan opens no address. Insert a step that does."))?;
            let browser = api::open_browser(url, profile, Some(wish)).await?.browser;
            if page.job.try_get_untracked().flatten().is_none() {
                api::close_browser(browser.clone()).await?;
            }
            Ok(browser)
        }
    };
    let title = if job == Job::Point(index) { "Pick the element of step" } else { "Record from step" };
    let is_held = RwSignal::new(false);
    held_modal(
        format!("{title} {}", index + 1),
        true,
        is_held.into(),
        move || page.job.set(None),
        fetched(open, move |browser| bench(page, job, browser, is_held)),
    )
}

fn bench(page: Page, job: Job, browser: String, is_held: RwSignal<bool>) -> AnyView {
    let (Job::Point(index) | Job::Record(index)) = job;
    let (remote, work, draft) = (Remote::connect(browser.clone()), Work::new(), page.draft);
    on_cleanup(move || spawn_local(async { _ = api::close_browser(browser).await }));
    let is_recording = Memo::new(move |_| remote.view.read().recording);
    Effect::new(move || is_held.set(is_recording.get() && !remote.socket.is_lost.get()));
    let (has_advanced, keeps_later) = (RwSignal::new(index == 0), RwSignal::new(false));
    let advance = move || {
        let mut plan: Plan = draft.plan.get_untracked();
        let depth = plan.steps[index].depth;
        plan.steps.truncate(index);
        // Inside a loop, the step's page is reached with the first item.
        let around =
            (0..depth).filter_map(|level| plan.steps.iter().rposition(|step| step.depth == level)).collect::<Vec<_>>();
        around
            .into_iter()
            .for_each(|outer| plan.steps[outer].action.list_mut().into_iter().for_each(|list| list.first = Some(1)));
        plan.drop_unused_variables();
        let mut values = page.form.values();
        values.retain(|name, _| plan.inputs().any(|known| known == name));
        work.start(async move {
            api::advance_browser(remote.id.get_value(), plan, values).await?;
            has_advanced.try_set(true);
            Ok(())
        });
    };
    let point = move || async move {
        let step = draft.plan.read_untracked().steps[index].clone();
        if let Some(mut aimed) =
            api::point_for_step(remote.id.get_value(), Box::new(step), page.form.plain_values()).await?
        {
            let name = |step: &Step| step.target.fingerprint.as_ref().map(|print| print.name.clone());
            draft.edit(|plan| {
                if name(&aimed) != name(&plan.steps[index]) {
                    aimed.forget_demonstration();
                }
                plan.steps[index] = aimed
            });
            page.job.set(None);
        }
        Ok(())
    };
    let record = move || async move {
        let name = format!("{} from step {}", draft.name().chars().take(60).collect::<String>(), index + 1);
        api::start_recording(remote.id.get_value(), name).await.map(drop)
    };
    let finish = move || async move {
        let (plan, browser) = (draft.plan.get_untracked(), remote.id.get_value());
        let end = if keeps_later.get_untracked() { index + 1 } else { plan.steps.len() };
        if !remote.has_steps().await {
            return Err(ProblemKind::Invalid.because(NOTHING_RECORDED).into());
        }
        remote.flush().await;
        let recording = api::stop_recording(browser, None).await?.recording;
        let spliced = api::splice_plan(plan, index, end, recording).await?;
        draft.edit(|plan| *plan = spliced);
        page.job.set(None);
        Ok(())
    };
    let getting_there = move || {
        let about = "Get to the page of this step by hand, or let Mynah do the steps before it. They act on the real site, with the values in the Run form.";
        (!has_advanced.get()).then(|| view! { <p class="muted">{about}</p><div class="actions">{work.button("Do the earlier steps", advance)}</div> })
    };
    let side = move || {
        match job {
        Job::Point(_) => view! { {getting_there}<div class="actions">{work.primary("Point at the element", move || work.start(point()))}</div> }.into_any(),
        Job::Record(_) if !is_recording.get() => {
            view! { {getting_there}<div class="actions">{work.primary("Record", move || work.start(record()))}</div> }.into_any()
        }
        Job::Record(_) => view! {
            {tick_field("Keep the steps after this one", move || keeps_later.get(), move |on| keeps_later.set(on))}
            <div class="actions">{work.primary("Stop", move || work.start(finish()))}<Confirm label="Discard" question="Discard this recording? The plan stays as it is." on_yes=move |()| page.job.set(None) /></div>
            {recording_tools(remote)}
        }
        .into_any(),
    }
    };
    let title = sentence(&draft.plan.read_untracked().steps[index].heading(), &draft.shown.get_untracked());
    view! { <div class="split"><div class="stack"><BrowserWindow remote />{list_preview(remote)}</div><div class="stack"><p class="strong">{title}</p>{side}{work.error_view()}</div></div> }.into_any()
}
