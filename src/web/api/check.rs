//! The route that checks traces.

use axum::Json;

use super::forms::{CheckForm, checked};
use crate::mining::checking::Checked;
use crate::server::app::App;
use crate::web::check::check;
use crate::web::error::Result;
use crate::web::sources::{CHECKED_MODEL, CHECKED_TRACES};
use crate::web::upload::Upload;

/// Say which traces a model rejects and why, or what each of two logs does that the other does not
///
/// Each of the two is a file or a library item. Nothing is stored.
#[utoipa::path(
    post, path = "/check", tag = "files",
    request_body(content = CheckForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "The scores, and the traces that do not conform", body = Checked)),
)]
pub(super) async fn check_traces(app: App, upload: Upload) -> Result<Json<Checked>> {
    let upload = checked::<CheckForm>(upload)?;
    CHECKED_MODEL.require_one(&upload)?;
    CHECKED_TRACES.require_one(&upload)?;
    Ok(Json(check(&app, upload).await?.checked))
}
