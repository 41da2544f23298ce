//! The recordings that are under way, on every page but their own.

use leptos::prelude::*;
use leptos_router::{hooks::use_location, location::Url};

use super::{Polled, REFRESH, Work, plan_href, use_go};
use crate::api::{self, ApiError, Ongoing};

/// Learns a recording as a new plan, or merges it into the plan `again`. Gives the plan's name.
pub async fn plan_from(recording: String, again: Option<String>) -> Result<String, ApiError> {
    if let Some(name) = again {
        return api::merge_recording(name.clone(), recording).await.map(|_| name);
    }
    let name = api::learn_recording(recording).await?;
    api::improve_plan(name.clone()).await.map(|()| name)
}

pub fn ongoing_recordings() -> AnyView {
    let (path, work, go) = (use_location().pathname, Work::new(), use_go());
    let all = Polled::new(None, REFRESH, move || {
        let asked_on = path.get();
        async move { Ok((asked_on, api::ongoing_recordings().await?)) }
    });
    let banner = move |Ongoing { browser, name, is_again }| {
        let query = if is_again { format!("?again={}", Url::escape(&name)) } else { String::new() };
        let (href, own) =
            (format!("/record/{browser}{query}"), StoredValue::new((browser, is_again.then(|| name.clone()))));
        let end = move || {
            let (browser, again) = own.get_value();
            work.start(async move {
                let recording = api::stop_recording(browser, None).await?.recording;
                plan_from(recording, again).await.map(|name| _ = go.try_run(plan_href(&name)))
            })
        };
        view! {
            <section class="notice warn between" aria-label="Recording under way">
                <p>{format!("“{name}” is still being recorded. End keeps what you have shown.")}</p>
                <div class="actions"><a class="button" href=href>"Resume"</a>{work.button("End", end)}</div>
            </section>
        }
    };
    // What was known on the page before may have ended there.
    let others = Memo::new(move |_| {
        let known = all.latest.get().filter(|(asked_on, _)| path.read() == *asked_on).map(|(_, known)| known);
        known.into_iter().flatten().filter(|it| !path.read().ends_with(&it.browser)).collect::<Vec<_>>()
    });
    view! { {move || others.get().into_iter().map(banner).collect_view()}{work.error_view()} }.into_any()
}
