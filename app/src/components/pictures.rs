//! Pictures of pages, and the heals that they show.

use leptos::prelude::*;
use mynah_model::{Proposal, Shot};

use super::{Work, file_href};
use crate::api;

pub fn shot_view(caption: &'static str, shot: Option<Shot>) -> AnyView {
    let picture = match shot {
        Some(Shot { picture, outline }) => {
            let place = |parts: [f64; 4]| {
                let [left, top, width, height] = parts.map(|part| 100.0 * part);
                format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
            };
            view! {
                <a class="shot" href=file_href(&picture) target="_blank">
                    <img src=file_href(&picture) alt=format!("{caption}: the page, full size") />
                    {outline.map(|parts| view! { <span class="outline" style=place(parts) /> })}
                </a>
            }
            .into_any()
        }
        None => view! { <p class="shot none">"No picture"</p> }.into_any(),
    };
    view! { <figure>{picture}<figcaption>{caption}</figcaption></figure> }.into_any()
}

/// `on_accept` is called once the plan has its new revision.
pub fn proposal_view(proposal: Proposal, on_accept: Callback<()>) -> AnyView {
    let (work, run, verdict) = (Work::new(), StoredValue::new(proposal.run_id), RwSignal::new(None));
    let accept = move || {
        work.start(async move {
            api::accept_proposal(run.get_value()).await?;
            verdict.try_set(Some("The plan is updated."));
            on_accept.try_run(());
            Ok(())
        });
    };
    let reject = move || {
        work.start(async move {
            api::reject_proposal(run.get_value()).await?;
            verdict.try_set(Some("The plan stays as it was."));
            Ok(())
        });
    };
    let (title, about) = match proposal.heals.iter().all(|heal| heal.is_lesson) {
        true => (
            "This plan can check what it sends",
            "Look at the site. If the run did the right thing, later runs can be held to it.",
        ),
        false => (
            "The site has changed",
            "Mynah found its way, and the run passed. If it took the right element, the plan can remember that.",
        ),
    };
    let heals = proposal.heals.into_iter().map(|heal| {
        view! {
            <p class="strong">{heal.title}</p>
            <p class="muted">{heal.evidence.join(" ").replace("Healed: ", "")}</p>
            {(!heal.is_lesson).then(|| view! {
                <div class="pair">{shot_view("When it was taught", heal.before)}{shot_view("In this run", heal.after)}</div>
            })}
        }
    });
    view! {
        <section class="notice busy" aria-label="Proposal" class:hidden=move || verdict.read().is_some()>
            <h2>{title}</h2>
            <p>{about}</p>
            {heals.collect_view()}
            <div class="actions">{work.primary("Update the plan", accept)}{work.button("Reject", reject)}</div>
            {work.error_view()}
        </section>
        {move || verdict.get().map(|words| view! { <p class="notice good" role="status">{words}</p> })}
    }
    .into_any()
}
