//! What is around every page.

use leptos::prelude::*;
use leptos_router::{components::Outlet, hooks::use_location};

#[component]
pub fn Layout() -> impl IntoView {
    let path = use_location().pathname;
    let link = move |href: &'static str, section: &'static str, label: &'static str| {
        let current = move || (path.read() == href.to_owned() || path.read().starts_with(section)).then_some("page");
        view! { <a href=href aria-current=current>{label}</a> }
    };
    view! {
        <header class="top">
            <a class="brand" href="/"><img src="/favicon.svg" alt="" />"Mynah"</a>
            <nav aria-label="Main">{link("/", "/plans", "Plans")} {link("/record", "/record/", "Record")} {link("/runs", "/runs", "Runs")} {link("/schedules", "/schedules", "Schedules")} {link("/profiles", "/profiles", "Profiles")} {link("/recipes", "/recipes", "Recipes")} {link("/topics", "/topics", "Topics")}</nav>
        </header>
        <main class="page">{super::ongoing_recordings()}<Outlet /></main>
    }
}

/// A page's heading, which also names the browser's tab. The children are its actions.
#[component]
pub fn PageHead(
    #[prop(into)] title: String,
    #[prop(into, optional)] about: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let tab_title = format!("{title} · Mynah");
    Effect::new(move || document().set_title(&tab_title));
    view! {
        <div class="page-head">
            <div>
                <h1>{title}</h1>
                <p class="muted">{about}</p>
            </div>
            <div class="actions">{children.map(|children| children())}</div>
        </div>
    }
}
