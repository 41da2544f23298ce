//! Files that are made when they are asked for: the schema, an exported plan, a run's report and a batch's results.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use mynah_app::api::PlansApi;
use mynah_model::PlanFormat;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{error::Result, mynah::Mynah, runs::ReportFormat};

pub fn routes(mynah: Arc<Mynah>) -> Router {
    Router::new()
        .route(
            "/plan.schema.json",
            get(async || ([(header::CONTENT_TYPE, "application/schema+json")], mynah_formats::schema())),
        )
        .route("/export/plans/{name}/{format}", get(plan))
        .route("/export/runs/{id}/{format}", get(report))
        .route(
            "/export/batches/{id}",
            get(async |State::<Arc<Mynah>>(mynah), Path::<String>(id)| attachment(mynah.batches.results(&id).await)),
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

async fn plan(State(mynah): State<Arc<Mynah>>, Path((name, format)): Path<(String, PlanFormat)>) -> Response {
    attachment(mynah.plans.export_plan(name, format).await.map(|file| (file.file_name, file.content.into())))
}

async fn report(State(mynah): State<Arc<Mynah>>, Path((id, format)): Path<(String, ReportFormat)>) -> Response {
    attachment(mynah.runs.report(&id, format).await)
}
