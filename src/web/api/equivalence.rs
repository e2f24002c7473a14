//! The route that compares two models.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::forms::{EquivalenceForm, checked};
use crate::benchmark::report::equivalence::difference_dot;
use crate::models::formats::Compared;
use crate::server::app::App;
use crate::web::equivalence;
use crate::web::error::Result;
use crate::web::sources::SOURCES;
use crate::web::upload::Upload;

#[derive(Serialize, ToSchema)]
#[schema(as = EquivalenceReport)]
pub(super) struct EquivalenceBody {
    #[serde(flatten)]
    compared: Compared,
    /// A diagram of the difference.
    dot: String,
}

/// Say whether two machines or automata are equivalent, and where they differ
///
/// Each of the two is a file or a library item. Nothing is stored.
#[utoipa::path(
    post, path = "/equivalence", tag = "files",
    request_body(content = EquivalenceForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "The verdict and the differences", body = EquivalenceBody)),
)]
pub(super) async fn check_equivalence(app: App, upload: Upload) -> Result<Json<EquivalenceBody>> {
    let upload = checked::<EquivalenceForm>(upload)?;
    SOURCES.iter().try_for_each(|side| side.require_one(&upload))?;
    let compared = equivalence::compare(&app, upload).await?.compared;
    Ok(Json(EquivalenceBody { dot: difference_dot(&compared.comparison), compared }))
}
