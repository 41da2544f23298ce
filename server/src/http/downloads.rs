//! Files that are made when they are asked for.

use axum::{
    Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use mynah_model::PlanFormat;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Mynah, ReportFormat, Result};

pub fn routes(mynah: Mynah) -> Router {
    Router::new()
        .route(
            "/plan.schema.json",
            get(async || ([(header::CONTENT_TYPE, "application/schema+json")], mynah_formats::schema())),
        )
        .route("/export/plans/{name}/{format}", get(plan))
        .route("/export/runs/{id}/{format}", get(report))
        .route(
            "/export/batches/{id}",
            get(async |State::<Mynah>(mynah), Path::<String>(id)| attachment(mynah.batch_results(&id).await)),
        )
        .with_state(mynah)
}

fn attachment(file: Result<(String, Vec<u8>)>) -> Response {
    match file {
        Ok((name, content)) => {
            let disposition = format!("attachment; filename*=UTF-8''{}", utf8_percent_encode(&name, NON_ALPHANUMERIC));
            ([(header::CONTENT_DISPOSITION, disposition)], content).into_response()
        }
        Err(problem) => (StatusCode::NOT_FOUND, problem.message).into_response(),
    }
}

async fn plan(State(mynah): State<Mynah>, Path((name, format)): Path<(String, PlanFormat)>) -> Response {
    attachment(mynah.export_plan(&name, format).await.map(|file| (file.file_name, file.content.into())))
}

async fn report(State(mynah): State<Mynah>, Path((id, format)): Path<(String, ReportFormat)>) -> Response {
    attachment(mynah.report(&id, format).await)
}
