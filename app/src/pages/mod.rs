//! One module for each page.

mod batch;
mod library;
mod overview;
mod plan;
mod profiles;
mod recipes;
mod record;
mod recordings;
mod run;
mod runs;
mod schedules;
mod sentence;
mod start;
mod topics;

use leptos::prelude::*;

pub use self::{
    batch::*, library::*, plan::*, profiles::*, recipes::*, record::*, recordings::*, run::*, runs::*, schedules::*,
    start::*, topics::*,
};
use crate::components::Empty;

#[component]
pub fn MissingPage() -> impl IntoView {
    #[cfg(feature = "ssr")]
    use_context::<leptos_axum::ResponseOptions>()
        .inspect(|response| response.set_status(axum::http::StatusCode::NOT_FOUND));
    view! {
        <main class="page">
            <Empty title="There is no such page" text="Check the address."><a class="button" href="/">"Go to the plans"</a></Empty>
        </main>
    }
}
