//! Routes for those who look after a server.

use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::server::app::{App, Queue};
use crate::web::error::Result;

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

/// See how much work remains, and the workers that run it
#[utoipa::path(get, path = "/queue", tag = "server", responses((status = 200, description = "The queue", body = Queue)))]
pub(super) async fn queue(app: App) -> Result<Json<Queue>> {
    Ok(Json(app.queue_state().await?))
}
