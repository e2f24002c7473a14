//! The chart of the page that scores a model, as a download.

use axum::Extension;
use axum::response::Response;

use super::staging::{Staging, UploadQuery};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::charts::by_length;
use crate::server::app::{App, Lane};
use crate::web::error::{Problem, Result};
use crate::web::export::ChartQuery;
use crate::web::extract::Query;
use crate::web::quick;

pub(super) async fn download(
    app: App,
    Extension(staging): Extension<Staging>,
    Query(held): Query<UploadQuery>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let upload = (staging.get(&app, &held.upload)?)
        .ok_or_else(|| Problem::not_found("score a model first"))?;
    let draw = move || {
        let scores = quick::score(&upload)?.assessment.by_length;
        let scores =
            scores.ok_or_else(|| Diagnostic::new("these scores are not known by length"))?;
        query.download("by-length", &by_length(query.size, &scores))
    };
    Ok(app.compute_in(Lane::Files, draw).await??)
}
