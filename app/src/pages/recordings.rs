//! The recordings that are kept.

use leptos::prelude::*;
use mynah_model::RecordingSummary;

use crate::{
    api,
    components::{Confirm, Empty, PageHead, Work, loaded, moment, paged, plan_href, use_go},
};

#[component]
pub fn RecordingsPage() -> impl IntoView {
    let (recordings, work, go) = (Resource::new(|| (), |()| api::list_recordings()), Work::new(), use_go());
    let row = move |recording: RecordingSummary| {
        let id = StoredValue::new(recording.id);
        let learn = move || {
            work.start(async move {
                let name = api::learn_recording(id.get_value()).await?;
                api::improve_plan(name.clone()).await?;
                go.try_run(plan_href(&name));
                Ok(())
            })
        };
        let delete = move |()| {
            work.start(async move { api::delete_recording(id.get_value()).await.map(|()| recordings.refetch()) })
        };
        let media = [recording.video.map(|_| "video"), recording.audio.map(|_| "narration")];
        let holds = ["Steps"].into_iter().chain(media.into_iter().flatten()).collect::<Vec<_>>().join(", ");
        view! {
            <tr>
                <td><span class="strong">{recording.name}</span><div class="muted">{holds}</div></td>
                <td class="muted">{moment(recording.started_at)}</td>
                <td><div class="actions end">
                    {work.button("Learn as a new plan", learn)}
                    <Confirm label="Delete" question="Delete this recording, with its pictures, sound and video? Its plan still runs." on_yes=delete />
                </div></td>
            </tr>
        }
        .into_any()
    };
    let table = move |all: Vec<RecordingSummary>| {
        match all.is_empty() {
        true => view! { <Empty title="No recordings yet" text="Each task that you teach is kept here, so that it can be learned again." /> }.into_any(),
        false => paged(&["Recording", "Made", "Actions"], Signal::stored(all), row),
    }
    };
    view! {
        <PageHead title="Recordings" about="What you showed. A plan can be learned again from each." />
        {work.error_view()}
        {loaded(recordings, table)}
    }
}
