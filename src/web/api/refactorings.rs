//! Routes for checking refactorings of Z specifications.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::forms::{RefactoringForm, checked};
use super::library::ItemBody;
use super::work;
use super::work::created;
use crate::formal::refactoring::{Options, Report};
use crate::server::app::{App, Ownership, Page, Refactoring, Status, Work};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;
use crate::web::refactoring::request;
use crate::web::upload::Upload;

#[derive(Serialize, ToSchema)]
#[schema(as = Refactoring)]
pub(super) struct RefactoringBody {
    id: i64,
    /// The name of its state schema.
    name: String,
    options: Options,
    status: Status,
    /// Why it failed.
    error: Option<String>,
    /// What `minerbench refactor --json` prints, once it is done.
    result: Option<Report>,
    #[serde(flatten)]
    ownership: Ownership,
    #[schema(format = DateTime)]
    created_at: String,
}

impl From<Refactoring> for RefactoringBody {
    fn from(job: Refactoring) -> Self {
        let Refactoring { id, name, options, status, error, report, ownership, created_at } = job;
        Self {
            id,
            name,
            options,
            status,
            error,
            result: report,
            ownership,
            created_at: created_at.to_string(),
        }
    }
}

/// Check that a refactoring of a Z specification preserves its behaviour
#[utoipa::path(
    post, path = "/refactorings", tag = "refactorings",
    request_body(content = RefactoringForm, content_type = "multipart/form-data"),
    responses((status = 202, description = "It is queued", body = RefactoringBody, headers(("Location" = String)))),
)]
pub(super) async fn create_refactoring(app: App, upload: Upload) -> Result<Response> {
    app.writer()?;
    let upload = checked::<RefactoringForm>(upload)?;
    let job = app.start_refactoring(request(&upload)?).await?;
    let location = [(LOCATION, format!("/api/v1/refactorings/{}", job.id))];
    Ok((StatusCode::ACCEPTED, location, Json(RefactoringBody::from(job))).into_response())
}

/// List refactorings, newest first
#[utoipa::path(get, path = "/refactorings", tag = "refactorings", params(PageQuery), responses((status = 200, description = "A page of refactorings", body = Page<RefactoringBody>)))]
pub(super) async fn list_refactorings(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<RefactoringBody>>> {
    Ok(Json(app.refactorings(query.cursor, query.limit()?).await?.map(RefactoringBody::from)))
}

/// Get a refactoring's status and result
#[utoipa::path(get, path = "/refactorings/{id}", tag = "refactorings", responses((status = 200, description = "The refactoring", body = RefactoringBody)))]
pub(super) async fn get_refactoring(
    app: App,
    Path(id): Path<i64>,
) -> Result<Json<RefactoringBody>> {
    Ok(Json(app.refactoring(id).await?.into()))
}

/// Delete a refactoring, which also stops its check
#[utoipa::path(delete, path = "/refactorings/{id}", tag = "refactorings", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_refactoring(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Refactorings, id).await
}

/// Download the conditions as a model for the Alloy Analyzer
#[utoipa::path(
    get, path = "/refactorings/{id}/model.als", tag = "refactorings",
    responses((status = 200, description = "The model", body = String, content_type = "text/plain")),
)]
pub(super) async fn alloy_model(app: App, Path(id): Path<i64>) -> Result<Response> {
    let model = app.alloy_model(&app.refactoring(id).await?).await?;
    Ok(download(&format!("refactoring-{id}.als"), "text/plain; charset=utf-8", model))
}

/// Add the automaton of the specification before the refactoring to the library, for experiments
#[utoipa::path(post, path = "/refactorings/{id}/library", tag = "refactorings", responses((status = 201, description = "The new item", body = ItemBody)))]
pub(super) async fn add_specification(app: App, Path(id): Path<i64>) -> Result<Response> {
    let item = app.add_specification_to_library(&app.refactoring(id).await?).await?;
    Ok(created(Work::Library, item.id, ItemBody::from(item)))
}
