//! The routes that cross-check two systems.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::forms::{CrosscheckForm, checked};
use crate::benchmark::experiment::MACHINES;
use crate::benchmark::report::equivalence::difference_dot;
use crate::processes::crosscheck::Findings;
use crate::server::app::App;
use crate::web::crosscheck::{self, Outcome};
use crate::web::error::Result;
use crate::web::sources::SOURCES;
use crate::web::upload::Upload;

#[derive(Serialize, ToSchema)]
pub(super) struct CrosscheckReport {
    #[serde(flatten)]
    findings: Findings,
    /// The two learned models as DOT; null after a failure.
    models: [Option<String>; 2],
    /// A diagram of their difference.
    dot: Option<String>,
    warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct CrosscheckSystems {
    /// Each is written `example:NAME`.
    examples: Vec<&'static str>,
    /// Each is written `live:NAME`.
    live: Vec<String>,
}

/// Learn two systems, and look for a sequence of inputs on which they differ
///
/// Each of the two is a file, an example, a library item or a live system that the operator has
/// named. If a system fails or a limit is reached, `equivalent` is null and `failure` says why.
/// Nothing is stored.
#[utoipa::path(
    post, path = "/crosscheck", tag = "files",
    request_body(content = CrosscheckForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "The verdict and each stage", body = CrosscheckReport)),
)]
pub(super) async fn crosscheck_systems(app: App, upload: Upload) -> Result<Json<CrosscheckReport>> {
    let upload = checked::<CrosscheckForm>(upload)?;
    SOURCES.iter().try_for_each(|side| side.require_one(&upload))?;
    let Outcome { findings, models, warnings, .. } = crosscheck::check(&app, upload).await?;
    let dot = findings.comparison.as_ref().map(difference_dot);
    Ok(Json(CrosscheckReport { findings, models, dot, warnings }))
}

/// Name the example machines and the live systems that can be cross-checked
#[utoipa::path(
    get, path = "/crosscheck/systems", tag = "files",
    responses((status = 200, description = "Their names", body = CrosscheckSystems)),
)]
pub(super) async fn name_systems(app: App) -> Result<Json<CrosscheckSystems>> {
    let examples = MACHINES.iter().map(|machine| machine.name).collect();
    Ok(Json(CrosscheckSystems { examples, live: app.live_systems()? }))
}
