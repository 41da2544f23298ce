//! Loading, empty and error states, and work that a button starts.

use leptos::{html::Dialog, prelude::*, task::spawn_local};
use mynah_model::{Evidence, Job, JobState, RunStatus, RunSummary};
use serde::{Serialize, de::DeserializeOwned};

use crate::api::ApiError;

/// Shows `ready` once the resource has loaded, or why it has not.
pub fn loaded<T>(
    resource: Resource<Result<T, ApiError>>,
    ready: impl Fn(T) -> AnyView + Clone + Send + Sync + 'static,
) -> AnyView
where
    T: Clone + Send + Sync + Serialize + DeserializeOwned + 'static,
{
    let content = move || {
        resource.get().map(|result| match result {
            Ok(value) => untrack(|| ready(value)),
            Err(error) => view! { <Empty title="This cannot be shown" text=error.to_string()><a class="button" href="/">"Go to the plans"</a></Empty> }.into_any(),
        })
    };
    view! { <Transition fallback=|| view! { <p class="loading" role="status">"Loading…"</p> }>{content}</Transition> }
        .into_any()
}

/// As `loaded`, for what is asked for only once the page is in the browser. It is asked for again when a signal that
/// `load` reads has changed.
pub fn fetched<T, F>(load: impl Fn() -> F + 'static, ready: impl Fn(T) -> AnyView + Send + 'static) -> AnyView
where
    T: Clone + Send + Sync + 'static,
    F: Future<Output = Result<T, ApiError>> + 'static,
{
    let (answer, turn) = (RwSignal::new(None), StoredValue::new(0));
    Effect::new(move || {
        *turn.write_value() += 1;
        let (asking, own) = (load(), turn.get_value());
        spawn_local(async move {
            let answered = asking.await;
            if turn.try_get_value() == Some(own) {
                answer.set(Some(answered));
            }
        });
    });
    let content = move || match answer.get() {
        None => view! { <p class="loading">"Loading…"</p> }.into_any(),
        Some(Ok(value)) => untrack(|| ready(value)),
        Some(Err(error)) => view! { <p class="notice bad" role="alert">{error.to_string()}</p> }.into_any(),
    };
    content.into_any()
}

#[component]
pub fn Empty(
    title: &'static str,
    #[prop(into)] text: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="card empty">
            <h2>{title}</h2>
            <p class="muted">{text}</p>
            {children.map(|children| children())}
        </div>
    }
}

/// One request at a time, with its error kept for showing.
#[derive(Clone, Copy)]
pub struct Work {
    is_busy: RwSignal<bool>,
    pub error: RwSignal<Option<String>>,
    /// Until the client has loaded, a button would do nothing.
    is_ready: RwSignal<bool>,
}

impl Work {
    pub fn new() -> Self {
        let is_ready = RwSignal::new(false);
        Effect::new(move || is_ready.set(true));
        Self { is_busy: RwSignal::new(false), error: RwSignal::new(None), is_ready }
    }

    pub fn is_busy(self) -> bool {
        self.is_busy.get()
    }

    pub fn is_blocked(self) -> bool {
        self.is_busy() || !self.is_ready.get()
    }

    pub fn start(self, task: impl Future<Output = Result<(), ApiError>> + 'static) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.error.set(None);
        spawn_local(async move {
            self.error.try_set(task.await.err().map(|error| error.to_string()));
            self.is_busy.try_set(false);
        });
    }

    /// A button that cannot be pressed while work goes on.
    pub fn button(self, label: &'static str, press: impl Fn() + Send + 'static) -> AnyView {
        self.button_as("button", label, Box::new(press))
    }

    pub fn primary(self, label: &'static str, press: impl Fn() + Send + 'static) -> AnyView {
        self.button_as("button primary", label, Box::new(press))
    }

    fn button_as(self, class: &'static str, label: &'static str, press: Box<dyn Fn() + Send>) -> AnyView {
        view! { <button type="button" class=class disabled=move || self.is_blocked() on:click=move |_| press()>{label}</button> }.into_any()
    }

    pub fn error_view(self) -> AnyView {
        (move || self.error.get().map(|message| view! { <p class="notice bad" role="alert">{message}</p> })).into_any()
    }
}

pub fn status_badge(status: RunStatus) -> AnyView {
    let tone = match status {
        RunStatus::Running => "busy",
        RunStatus::Passed => "good",
        RunStatus::Stopped => "bad",
        RunStatus::Aborted => "plain",
        RunStatus::Interrupted => "warn",
    };
    view! { <span class=format!("badge {tone}")>{status.label()}</span> }.into_any()
}

/// A run that passed is not called that if it was a rehearsal, or if nothing confirmed it.
pub fn run_badge(run: &RunSummary) -> AnyView {
    match run.status {
        RunStatus::Running if run.is_waiting => view! { <span class="badge warn">"Waits for you"</span> }.into_any(),
        RunStatus::Passed if run.rehearsal => view! { <span class="badge plain">"Rehearsed"</span> }.into_any(),
        RunStatus::Passed if run.evidence == Some(Evidence::None) => {
            view! { <span class="badge warn">"Not confirmed"</span> }.into_any()
        }
        status => status_badge(status),
    }
}

/// It leads to the job's run, if there is one.
pub fn job_badge(job: &Job) -> AnyView {
    let other = |class: &'static str, label: &'static str| view! { <span class=class>{label}</span> }.into_any();
    let status = match job.state {
        JobState::Waiting | JobState::Queued => return other("badge plain", "Waiting"),
        JobState::Skipped if job.earlier.is_empty() => return other("badge plain", "Skipped"),
        JobState::Skipped => return view! { <a class="bare" href=format!("/runs/{}", job.earlier)>{other("badge plain", "Done before")}</a> }.into_any(),
        JobState::Invalid => return other("badge bad", "Refused"),
        JobState::Running => RunStatus::Running,
        JobState::Passed => RunStatus::Passed,
        JobState::Stopped => RunStatus::Stopped,
        JobState::Aborted => RunStatus::Aborted,
        JobState::Interrupted => RunStatus::Interrupted,
    };
    view! { <a class="bare" href=format!("/runs/{}", if job.earlier.is_empty() { &job.id } else { &job.earlier })>{status_badge(status)}</a> }.into_any()
}

/// A button for what cannot be undone. It asks first.
#[component]
pub fn Confirm(
    label: &'static str,
    #[prop(into)] question: String,
    #[prop(into)] on_yes: Callback<()>,
    #[prop(into, optional)] on_ask: Option<Callback<()>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    let ask = move |_| {
        on_ask.inspect(|on_ask| on_ask.run(()));
        dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    let close = move || dialog.get_untracked().inspect(|dialog| dialog.close());
    view! {
        <button class="button" on:click=ask>{label}</button>
        <dialog node_ref=dialog aria-label=label>
            <p class="message">{question}</p>
            {children.map(|children| children())}
            <div class="actions">
                <button class="button danger" on:click=move |_| { close(); on_yes.run(()) }>{label}</button>
                <button class="button" autofocus on:click=move |_| _ = close()>"Cancel"</button>
            </div>
        </dialog>
    }
}
