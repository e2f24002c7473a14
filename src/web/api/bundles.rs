//! Routes that pack an experiment, and run a packed one again.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::experiments::{ExperimentBody, KEY_HELP, accepted, idempotency_key};
use super::forms::{ReplayForm, checked};
use crate::benchmark::bundle::Verdict;
use crate::server::app::{App, Replaying};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::upload::{FILES, Upload};

/// Download the spec, versions, inputs, results and kept models as a bundle
///
/// A miner or system that you may not see is named in it, but left out with its models.
#[utoipa::path(
    get, path = "/experiments/{id}/bundle.zip", tag = "bundles",
    responses((status = 200, description = "The bundle", content_type = "application/zip")),
)]
pub(super) async fn bundle(app: App, Path(id): Path<i64>) -> Result<Response> {
    let zip = app.bundle(&app.experiment(id).await?).await?;
    Ok(download(&format!("experiment-{id}-bundle.zip"), "application/zip", zip))
}

/// Start an experiment that runs a bundle again
#[utoipa::path(
    post, path = "/replays", tag = "bundles",
    params(("Idempotency-Key" = Option<String>, Header, description = KEY_HELP)),
    request_body(content = ReplayForm, content_type = "multipart/form-data"),
    responses((status = 202, description = "It is queued", body = ExperimentBody, headers(("Location" = String)))),
)]
pub(super) async fn start_replay(app: App, headers: HeaderMap, upload: Upload) -> Result<Response> {
    let upload = checked::<ReplayForm>(upload)?;
    let may_run = upload.fields.number_or("run_programs", "true or false", false)?;
    Ok(accepted(&app, app.replay(upload.files(FILES), may_run, idempotency_key(&headers)?).await?))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Replay)]
pub(super) struct ReplayBody {
    /// Whether the experiment was started from a bundle.
    is_replay: bool,
    /// Null until it has ended.
    verdict: Option<Verdict>,
}

/// Say whether a replay got the numbers of its bundle
#[utoipa::path(
    get, path = "/experiments/{id}/replay", tag = "bundles",
    responses((status = 200, description = "The verdict, if there is one", body = ReplayBody)),
)]
pub(super) async fn replay(app: App, Path(id): Path<i64>) -> Result<Json<ReplayBody>> {
    let (is_replay, verdict) = match app.replaying(&app.experiment(id).await?).await? {
        Replaying::No => (false, None),
        Replaying::Running => (true, None),
        Replaying::Ended(verdict) => (true, Some(verdict)),
    };
    Ok(Json(ReplayBody { is_replay, verdict }))
}
