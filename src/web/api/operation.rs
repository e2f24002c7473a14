//! The queue, and routes for those who look after a server.

use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::server::app::{App, JobState, Queue, Work};
use crate::web::error::Result;
use crate::web::extract::Path;

/// Check that the store is open
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = 200, description = "It is", body = String)))]
pub(super) async fn health(app: App) -> Result<&'static str> {
    app.check_health().await?;
    Ok("ok\n")
}

/// Get metrics for Prometheus
#[utoipa::path(
    get, path = "/metrics", tag = "server",
    responses((status = 200, description = "Totals of all users' work", body = String, content_type = "application/openmetrics-text")),
)]
pub(super) async fn metrics(app: App) -> Result<impl IntoResponse> {
    Ok((
        [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        app.metrics().await?,
    ))
}

/// See the jobs that remain, and the workers that run them
#[utoipa::path(get, path = "/queue", tag = "server", responses((status = 200, description = "The queue", body = Queue)))]
pub(super) async fn queue(app: App) -> Result<Json<Queue>> {
    Ok(Json(app.queue_state().await?))
}

/// Cancel a submission, a cover or a refactoring
///
/// It stays, with the status `cancelled`. One that has ended stays as it is.
#[utoipa::path(post, path = "/{work}/{id}/cancel", tag = "server", responses((status = 200, description = "The job", body = JobState)))]
pub(super) async fn cancel_job(
    app: App,
    Path((work, id)): Path<(Work, i64)>,
) -> Result<Json<JobState>> {
    Ok(Json(app.cancel_job(work, id).await?))
}
