//! The server's half of the app: the HTML around each page, and the routes.

use std::sync::Arc;

use axum::Router;
use leptos::prelude::*;
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_to_stream_with_context};

use crate::{App, backend::Backend};

pub fn router(backend: Backend) -> Router {
    let backend = Arc::new(backend);
    let options = LeptosOptions::builder().output_name("mynah").env(Env::PROD).build();
    let context = move || backend.provide();
    let page = {
        let options = options.clone();
        move || shell(options.clone())
    };
    Router::new()
        .leptos_routes_with_context(&options, generate_route_list(App), context.clone(), page.clone())
        .fallback(render_app_to_stream_with_context(context, page))
        .with_state(options)
}

fn shell(options: LeptosOptions) -> impl IntoView {
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>"Mynah"</title>
                <link rel="icon" href="/favicon.svg" />
                <link rel="stylesheet" href="/pkg/mynah.css" />
                <HydrationScripts options />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}
