//! Keeping what a page shows up to date while it is open.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};

use crate::{api::ApiError, socket::sleep};

pub const NO_ANSWER: &str = "Mynah does not answer, so this may be out of date. The page catches up once it does.";

/// Something that is asked for again and again.
pub struct Polled<T: 'static> {
    pub latest: RwSignal<Option<T>>,
    problem: RwSignal<Option<String>>,
}

impl<T> Clone for Polled<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Polled<T> {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Polled<T> {
    /// It is asked for at once when a signal that `load` reads has changed.
    pub fn new<F>(first: Option<T>, every: Duration, load: impl Fn() -> F + Clone + 'static) -> Self
    where
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        let (polled, turn) = (Self { latest: RwSignal::new(first), problem: RwSignal::new(None) }, StoredValue::new(0));
        Effect::new(move || {
            *turn.write_value() += 1;
            let (first, load, own) = (load(), load.clone(), turn.get_value());
            spawn_local(async move {
                let mut answer = first.await;
                while turn.try_get_value() == Some(own) {
                    polled.take(answer);
                    sleep(every).await;
                    if turn.try_get_value() != Some(own) {
                        break;
                    }
                    answer = untrack(&load).await;
                }
            });
        });
        polled
    }

    fn take(self, answer: Result<T, ApiError>) {
        let is_unreachable = |error: &ApiError| {
            error.0.kind == mynah_model::ProblemKind::Failed && self.latest.read_untracked().is_some()
        };
        let problem =
            answer.as_ref().err().map(|error| if is_unreachable(error) { NO_ANSWER.into() } else { error.to_string() });
        if problem != self.problem.get_untracked() {
            self.problem.set(problem);
        }
        // Drawing anew would take an open question away.
        let is_asking = document().query_selector("dialog[open]").is_ok_and(|dialog| dialog.is_some());
        if let Some(new) = answer.ok().filter(|new| !is_asking && self.latest.read_untracked().as_ref() != Some(new)) {
            self.latest.set(Some(new));
        }
    }

    pub fn problem_view(self) -> AnyView {
        (move || self.problem.get().map(|why| view! { <p class="notice warn" role="status">{why}</p> })).into_any()
    }

    pub fn view(self, ready: impl Fn(T) -> AnyView + Send + 'static) -> AnyView {
        let content = move || match self.latest.get() {
            Some(value) => untrack(|| ready(value)),
            None => self.problem.read().is_none().then(|| view! { <p class="loading">"Loading…"</p> }).into_any(),
        };
        view! { {self.problem_view()}{content} }.into_any()
    }
}

/// How often a list is asked for.
pub const REFRESH: Duration = Duration::from_secs(2);
