//! The web app: pages, components and server functions. It knows the engine only as a `Backend`.
#![recursion_limit = "256"]

pub mod api;
#[cfg(feature = "ssr")]
mod backend;
mod capture;
mod components;
mod pages;
#[cfg(feature = "ssr")]
mod router;
mod socket;
mod viewport;

use leptos::prelude::*;
use leptos_router::{
    SsrMode,
    components::{ParentRoute, Route, Router, Routes},
    path,
};

#[cfg(feature = "ssr")]
pub use crate::{backend::Backend, router::router};
use crate::{
    components::Layout,
    pages::{
        BatchPage, BrowsePage, LibraryPage, MissingPage, PlanPage, ProfilesPage, RecipePage, RecipesPage, RecordPage,
        RecordingsPage, RunPage, RunsPage, SchedulesPage, StartPage, TopicPage, TopicsPage,
    },
    viewport::{BrowserViewport, RunViewport},
};

#[component]
pub fn App() -> impl IntoView {
    // Tells scripts that the page now reacts.
    Effect::new(|| _ = document().body().map(|body| body.set_attribute("data-ready", "")));
    view! {
        <Router>
            <Routes fallback=MissingPage>
                <Route path=path!("/viewport/browsers/:id") view=BrowserViewport />
                <Route path=path!("/viewport/runs/:id") view=RunViewport />
                <ParentRoute path=path!("") view=Layout ssr=SsrMode::Async>
                    <Route path=path!("") view=LibraryPage />
                    <Route path=path!("/record") view=StartPage />
                    <Route path=path!("/record/:id") view=RecordPage />
                    <Route path=path!("/browse/:id") view=BrowsePage />
                    <Route path=path!("/plans/:name") view=PlanPage />
                    <Route path=path!("/recordings") view=RecordingsPage />
                    <Route path=path!("/batches/:id") view=BatchPage />
                    <Route path=path!("/schedules") view=SchedulesPage />
                    <Route path=path!("/profiles") view=ProfilesPage />
                    <Route path=path!("/recipes") view=RecipesPage />
                    <Route path=path!("/recipes/:name") view=RecipePage />
                    <Route path=path!("/topics") view=TopicsPage />
                    <Route path=path!("/topics/:id") view=TopicPage />
                    <Route path=path!("/runs") view=RunsPage />
                    <Route path=path!("/runs/:id") view=RunPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
