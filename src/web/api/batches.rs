//! Routes for many experiments and submissions at once.

use axum::Json;
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::Warnings;
use super::events::{ProgressEvent, Tally, follow};
use super::experiments::{ExperimentBody, idempotency_key};
use super::rows::{Filter, JSON_LINES, json_lines, streamed};
use super::submissions::SubmissionBody;
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::models::formats::{decode, json};
use crate::server::app::{App, Batch, BatchSpec, Page, Status};
use crate::web::body::{Limited, download};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;
use crate::web::upload::MAX_UPLOAD_BYTES;

/// A value such as `{}` takes hundreds of times its length once it is read.
const MAX_VALUES: usize = 200_000;

#[derive(Serialize, ToSchema)]
#[schema(as = Batch)]
pub(super) struct BatchBody {
    id: i64,
    #[serde(flatten)]
    tally: Tally,
    #[schema(format = DateTime)]
    created_at: String,
    /// In the order of the request, without those that were deleted.
    experiments: Vec<ExperimentBody>,
    submissions: Vec<SubmissionBody>,
}

impl BatchBody {
    fn new(app: &App, batch: Batch) -> Json<Self> {
        Json(Self {
            id: batch.id,
            tally: tally(&batch),
            created_at: batch.created_at.to_string(),
            experiments: batch
                .experiments
                .into_iter()
                .map(|it| ExperimentBody::new(app, it))
                .collect(),
            submissions: batch.submissions.into_iter().map(SubmissionBody::from).collect(),
        })
    }
}

/// The counts are of its experiments. It is active while any member is, and `done` only if all are.
fn tally(Batch { experiments, submissions, .. }: &Batch) -> Tally {
    let all =
        || experiments.iter().map(|it| it.status).chain(submissions.iter().map(|it| it.status));
    let first = [Status::Running, Status::Queued, Status::Failed, Status::Cancelled]
        .into_iter()
        .find(|&status| all().any(|other| other == status));
    Tally {
        status: first.unwrap_or(Status::Done),
        completed: experiments.iter().map(|it| it.completed).sum(),
        failed: experiments.iter().map(|it| it.failed).sum(),
        total: experiments.iter().map(|it| it.total).sum(),
    }
}

/// Start up to 1,000 experiments and submissions
///
/// All are queued, or none. The request may have 64 MB.
#[utoipa::path(
    post, path = "/batches", tag = "batches", request_body = BatchSpec,
    params(("Idempotency-Key" = Option<String>, Header, description = "A request that repeats a key gets the first one's batch")),
    responses((status = 202, description = "It is queued", body = BatchBody, headers(("Location" = String)))),
)]
pub(super) async fn create_batch(
    app: App,
    headers: HeaderMap,
    warnings: Warnings,
    Limited(body): Limited<MAX_UPLOAD_BYTES>,
) -> Result<Response> {
    let parse = move || {
        let text = decode(&body)?.reporting(|warning| warnings.add(warning));
        if json::comma_count(&text) >= MAX_VALUES {
            let message = format!("a batch has at most {} values; split it", grouped(MAX_VALUES));
            return Err(Diagnostic::new(message));
        }
        json::parse::<BatchSpec>(&text)
    };
    let spec = app.compute(parse).await??;
    let batch = app.submit_batch(spec, idempotency_key(&headers)?).await?;
    let location = [(LOCATION, format!("/api/v1/batches/{}", batch.id))];
    Ok((StatusCode::ACCEPTED, location, BatchBody::new(&app, batch)).into_response())
}

#[derive(Serialize, ToSchema)]
#[schema(as = BatchOutline)]
pub(super) struct OutlineBody {
    id: i64,
    /// How many experiments and submissions it has.
    members: u64,
    /// The members that are queued or running.
    active: u64,
    #[schema(format = DateTime)]
    created_at: String,
}

/// List your batches, newest first
#[utoipa::path(get, path = "/batches", tag = "batches", params(PageQuery), responses((status = 200, description = "A page of batches", body = Page<OutlineBody>)))]
pub(super) async fn list_batches(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<OutlineBody>>> {
    Ok(Json(app.batches(query.cursor, query.limit()?).await?.map(|batch| OutlineBody {
        id: batch.id,
        members: batch.members,
        active: batch.active,
        created_at: batch.created_at.to_string(),
    })))
}

/// Get a batch's progress, and its members
#[utoipa::path(get, path = "/batches/{id}", tag = "batches", responses((status = 200, description = "The batch", body = BatchBody)))]
pub(super) async fn get_batch(app: App, Path(id): Path<i64>) -> Result<Json<BatchBody>> {
    Ok(BatchBody::new(&app, app.batch(id).await?))
}

/// Delete a batch with its members
#[utoipa::path(delete, path = "/batches/{id}", tag = "batches", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_batch(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    app.delete_batch(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Cancel the members that have not ended, and keep the results so far
#[utoipa::path(post, path = "/batches/{id}/cancel", tag = "batches", responses((status = 200, description = "The batch", body = BatchBody)))]
pub(super) async fn cancel_batch(app: App, Path(id): Path<i64>) -> Result<Json<BatchBody>> {
    Ok(BatchBody::new(&app, app.cancel_batch(id).await?))
}

/// Run the failed and missing trials of each experiment that has ended
#[utoipa::path(post, path = "/batches/{id}/retry", tag = "batches", responses((status = 200, description = "The batch", body = BatchBody)))]
pub(super) async fn retry_batch(app: App, Path(id): Path<i64>) -> Result<Json<BatchBody>> {
    Ok(BatchBody::new(&app, app.retry_batch(id).await?))
}

/// Follow a batch's progress
#[utoipa::path(
    get, path = "/batches/{id}/events", tag = "batches",
    responses((status = 200, description = "A stream of events", body = ProgressEvent, content_type = "text/event-stream")),
)]
pub(super) async fn batch_events(app: App, Path(id): Path<i64>) -> Result<Response> {
    let first = tally(&app.batch(id).await?);
    Ok(follow(app, first, move |app| async move { Ok(tally(&app.batch(id).await?)) }))
}

/// Download the rows of all its experiments as JSON Lines
#[utoipa::path(
    get, path = "/batches/{id}/results.jsonl", tag = "batches", params(Filter),
    responses((status = 200, description = "Every row so far, streamed, each with its `experiment`", body = String, content_type = "application/jsonl")),
)]
pub(super) async fn batch_results(
    app: App,
    Path(id): Path<i64>,
    Query(filter): Query<Filter>,
) -> Result<Response> {
    let body = streamed(app.batch(id).await?.experiments, filter, json_lines, app)?;
    Ok(download(&format!("batch-{id}-results.jsonl"), JSON_LINES, body))
}
