//! The route that compares two models.

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use super::forms::{EquivalenceForm, checked};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::equivalence::difference_dot;
use crate::models::formats::Compared;
use crate::server::app::App;
use crate::web::equivalence::{self, SOURCES, SideFields};
use crate::web::error::Result;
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
    for SideFields { file, system, .. } in SOURCES {
        if !upload.files(file).is_empty() && !upload.fields.get(system).is_empty() {
            return Err(Diagnostic::new(format!("give either this or `{file}`"))
                .in_field(system)
                .into());
        }
    }
    let compared = equivalence::compare(&app, upload).await?.compared;
    Ok(Json(EquivalenceBody { dot: difference_dot(&compared.comparison), compared }))
}
