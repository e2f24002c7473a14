//! Routes for the bundled and the public suites.

use axum::Json;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::app::{App, SuiteState};
use crate::web::error::Result;
use crate::web::extract::Path;

#[derive(Serialize, ToSchema)]
pub(super) struct SuiteList {
    suites: Vec<SuiteState>,
}

/// List the suites, with their terms and the problems that this server has
#[utoipa::path(get, path = "/suites", tag = "library", responses((status = 200, description = "Every suite", body = SuiteList)))]
pub(super) async fn list_suites(app: App) -> Result<Json<SuiteList>> {
    Ok(Json(SuiteList { suites: app.suites().await? }))
}

/// Download a public suite
///
/// Only an administrator may. It goes on in the background, and the list of suites shows how far it is.
#[utoipa::path(post, path = "/suites/{name}/fetch", tag = "library", responses((status = 202, description = "The suite", body = SuiteState)))]
pub(super) async fn fetch_suite(
    app: App,
    Path(name): Path<String>,
) -> Result<(StatusCode, Json<SuiteState>)> {
    Ok((StatusCode::ACCEPTED, Json(app.fetch_suite(&name).await?)))
}
