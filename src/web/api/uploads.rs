//! Routes that hand out an experiment's traces, and take the models that were mined from them.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::Response;

use super::experiments::{ExperimentBody, KEY_HELP, accepted, idempotency_key};
use super::forms::{ModelsForm, checked};
use crate::server::app::{App, Page};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::identity::own_address;
use crate::web::upload::{FILES, Upload};

/// Download the traces that an experiment's miners get, with a README and an example miner
#[utoipa::path(
    get, path = "/experiments/{id}/traces.zip", tag = "uploads",
    responses((status = 200, description = "The archive", content_type = "application/zip")),
)]
pub(super) async fn experiment_traces(
    app: App,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response> {
    let address = format!("{}/api/v1/experiments/{id}", own_address(&headers));
    let zip = app.experiment_traces(id, address).await?;
    Ok(download(&format!("experiment-{id}-traces.zip"), "application/zip", zip))
}

/// Upload models that were mined from an experiment's traces
///
/// They become a new experiment on the same instances. Once that is `done`, compare the two.
/// Its `uploads` have notes on the files. A missing or unreadable model is a failed trial.
#[utoipa::path(
    post, path = "/experiments/{id}/uploads", tag = "uploads",
    params(("Idempotency-Key" = Option<String>, Header, description = KEY_HELP)),
    request_body(content = ModelsForm, content_type = "multipart/form-data"),
    responses((status = 202, description = "It is queued", body = ExperimentBody, headers(("Location" = String)))),
)]
pub(super) async fn upload_models(
    app: App,
    Path(id): Path<i64>,
    headers: HeaderMap,
    upload: Upload,
) -> Result<Response> {
    let upload = checked::<ModelsForm>(upload)?;
    let name = upload.fields.get("name").trim();
    let files = upload.files(FILES).to_vec();
    let key = idempotency_key(&headers)?;
    Ok(accepted(&app, app.upload_models(id, name, files, upload.options("")?, key).await?))
}

/// List the 100 newest uploads that were made for an experiment
#[utoipa::path(
    get, path = "/experiments/{id}/uploads", tag = "uploads",
    responses((status = 200, description = "Those that you may see", body = Page<ExperimentBody>)),
)]
pub(super) async fn list_uploads(
    app: App,
    Path(id): Path<i64>,
) -> Result<Json<Page<ExperimentBody>>> {
    let items = app.uploads_for(&app.experiment(id).await?).await?;
    Ok(Json(Page { items, next: None }.map(|upload| ExperimentBody::new(&app, upload))))
}
