//! Teaching: the browser, the Record and Stop buttons, and the steps so far.

use leptos::prelude::*;
use leptos_router::hooks::use_query_map;
use mynah_model::{ProblemKind, ViewerInput, validate_name};

use crate::{
    api::{self, ApiError},
    capture::Capture,
    components::{
        BrowserWindow, Confirm, Icon, NOTHING_RECORDED, PageHead, Remote, Work, list_preview, param, plan_from,
        plan_href, recording_tools, use_go, use_settings,
    },
};

const FIRST: &str = "Log in and go to where the task begins. Nothing is recorded until you press Record.";
const AGAIN: &str = "Do the whole task once more, with another row or in another situation. If the page makes you do \
    something else, say what on it tells you so.";

#[derive(Clone, Copy)]
struct Teaching {
    remote: Remote,
    name: RwSignal<String>,
    said: RwSignal<String>,
    capture: Capture,
    /// `name` is that of a plan, whose task is shown once more.
    is_again: bool,
}

impl Teaching {
    async fn start(self) -> Result<(), ApiError> {
        let name = self.name.get_untracked().trim().to_owned();
        validate_name(&name).map_err(mynah_model::Problem::from)?;
        let frame = self.remote.frame.get_untracked().filter(|_| !self.remote.view.read_untracked().has_window);
        match self.is_again {
            true => api::start_again(self.remote.id.get_value(), name).await?,
            false => _ = api::start_recording(self.remote.id.get_value(), name).await?,
        }
        self.capture.start(frame.map(Into::into), self.remote.socket);
        Ok(())
    }

    /// Gives the name of the plan.
    async fn finish(self) -> Result<String, ApiError> {
        if !self.remote.has_steps().await {
            return Err(ProblemKind::Invalid.because(NOTHING_RECORDED).into());
        }
        let (browser, said) = (self.remote.id.get_value(), self.said.get_untracked());
        self.capture.stop().await;
        self.remote.flush().await;
        let recording = api::stop_recording(browser, Some(said)).await?.recording;
        self.remote.socket.close();
        plan_from(recording, self.is_again.then(|| self.name.get_untracked())).await
    }
}

#[component]
pub fn RecordPage() -> impl IntoView {
    let remote = Remote::connect(param("id").get_untracked());
    let again = use_query_map().get_untracked().get("again");
    let (is_again, title) =
        (again.is_some(), again.as_ref().map_or("Teach a task".into(), |name| format!("Show {name} again")));
    let name = RwSignal::new(again.unwrap_or_default());
    let teaching = Teaching { remote, name, said: RwSignal::default(), capture: Capture::new(), is_again };
    let (work, go) = (Work::new(), use_go());
    let settings = use_settings();
    let is_recording = Memo::new(move |_| remote.view.read().recording);
    Effect::new(move || _ = is_recording.get().then(|| teaching.said.set(remote.view.read_untracked().said.clone())));
    let say = move |event| remote.socket.send(ViewerInput::Said { text: event_target_value(&event) });
    let discard = move || {
        work.start(async move {
            api::close_browser(remote.id.get_value()).await?;
            go.run("/".into());
            Ok(())
        });
    };
    let stop = move |_| {
        work.start(async move {
            let name = teaching.finish().await?;
            go.try_run(plan_href(&name));
            Ok(())
        });
    };
    let before = move || {
        view! {
            <form class="stack" on:submit=move |event| { event.prevent_default(); work.start(teaching.start()) }>
                <h2>"Get ready"</h2>
                <p class="muted">{if is_again { AGAIN } else { FIRST }}</p>
                <div class="field" class:hidden=is_again>
                    <label for="name">"Name of the task"</label>
                    <input id="name" required placeholder="pay-invoice" autocomplete="off" bind:value=teaching.name />
                </div>
                <div class="actions">
                    <button class="button primary" disabled=move || work.is_blocked()>{Icon::Record.view()}"Record"</button>
                    <button type="button" class="button" on:click=move |_| discard()>"Close"</button>
                </div>
                <small>"Your browser will ask for this tab and the microphone. Both are optional."</small>
                {move || settings.get().sent_when_teaching.filter(|_| !is_again).map(|text| view! { <p class="notice busy">{text}</p> })}
            </form>
        }
        .into_any()
    };
    let during = move || {
        view! {
            <div class="stack">
                <div class="actions">
                    <button class="button primary" disabled=move || work.is_blocked() on:click=stop>{Icon::Stop.view()}"Stop"</button>
                    <Confirm label="Discard" question="Discard this recording? Its steps are not kept." on_yes=move |()| discard() />
                </div>
                {move || (!work.is_busy()).then(|| teaching.capture.gaps().into_iter().map(|gap| view! { <p class="notice warn" role="status">{gap}</p> }).collect_view())}
                {recording_tools(remote)}
                <div class="field">
                    <label for="said">"Narration in writing"</label>
                    <textarea id="said" rows="2" placeholder="Order the Oolong" aria-describedby="said-hint" bind:value=teaching.said on:input=say />
                    <small id="said-hint">"Say it aloud, or write it here. A row or item that you name becomes a variable."</small>
                </div>
            </div>
        }
        .into_any()
    };
    view! {
        <PageHead title>{move || is_recording.get().then(|| view! { <span class="badge bad live">"Recording"</span> })}</PageHead>
        <div class="split">
            <div class="stack"><BrowserWindow remote />{list_preview(remote)}</div>
            <aside class="card stack" class:hidden=move || remote.socket.is_lost.get() && !work.is_busy() && work.error.read().is_none()>
                {move || if is_recording.get() { during() } else { before() }}
                {work.error_view()}
            </aside>
        </div>
    }
}

/// The browser of `mynah record`, which is stopped in the terminal.
#[component]
pub fn BrowsePage() -> impl IntoView {
    let remote = Remote::connect(param("id").get_untracked());
    view! {
        <PageHead title="Teach a task" about="When you are done, press Ctrl+C in the terminal." />
        <div class="split">
            <div class="stack"><BrowserWindow remote />{list_preview(remote)}</div>
            <aside class="card stack">{recording_tools(remote)}</aside>
        </div>
    }
}
