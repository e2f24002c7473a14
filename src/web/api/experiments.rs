//! Routes that start, show and end experiments.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::Warnings;
use super::events::{ProgressEvent, Tally, follow};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Versions;
use crate::benchmark::experiment::{MAX_SPEC_BYTES, Spec, UploadInfo};
use crate::models::formats::decode;
use crate::server::app::{App, Experiment, Ownership, Page, Status, Work};
use crate::web::body::{Limited, download};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

const MAX_KEY_LENGTH: usize = 255;
pub(super) const KEY_HELP: &str = "A request that repeats a key gets the first one's experiment";

#[derive(Serialize, ToSchema)]
#[schema(as = Experiment)]
pub(super) struct ExperimentBody {
    id: i64,
    name: String,
    status: Status,
    /// Trials that have ended, failed ones included.
    completed: u64,
    /// Completed trials that lack a score.
    failed: u64,
    total: u64,
    /// An estimate, while it runs.
    seconds_left: Option<f64>,
    /// Why the status is `failed`.
    error: Option<String>,
    #[schema(format = DateTime)]
    created_at: String,
    #[schema(format = DateTime)]
    finished_at: Option<String>,
    #[serde(flatten)]
    ownership: Ownership,
    /// The latest version among its generators.
    generator_version: u32,
    /// The latest version among its measures.
    scorer_version: u32,
    /// The version of each algorithm, under a key such as `miner ktail`. One that is left out is 1.
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    versions: Versions,
    spec: Spec,
    /// The sets of uploaded models among its miners, with notes on their files.
    uploads: Vec<UploadInfo>,
    /// The experiment from whose traces those were mined.
    made_for: Option<i64>,
    /// Such as that a miner lacks the negative traces that it needs. It is left out if empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    warnings: Vec<String>,
}

impl ExperimentBody {
    pub fn new(app: &App, experiment: Experiment) -> Self {
        let caveat = experiment.plan().ok().and_then(|plan| plan.caveat_on_negatives());
        Self {
            warnings: Vec::from_iter(caveat),
            seconds_left: app.time_left(&experiment).map(|left| left.as_secs_f64()),
            id: experiment.id,
            name: experiment.spec.name.clone(),
            status: experiment.status,
            completed: experiment.completed,
            failed: experiment.failed,
            total: experiment.total,
            error: experiment.error,
            created_at: experiment.created_at.to_string(),
            finished_at: experiment.finished_at.map(|time| time.to_string()),
            ownership: experiment.ownership,
            generator_version: experiment.versions.latest()[0],
            scorer_version: experiment.versions.latest()[1],
            versions: experiment.versions.clone(),
            spec: experiment.spec,
            uploads: experiment.uploads,
            made_for: experiment.made_for,
        }
    }
}

pub(super) fn accepted(app: &App, experiment: Experiment) -> Response {
    let location = [(LOCATION, format!("/api/v1/experiments/{}", experiment.id))];
    (StatusCode::ACCEPTED, location, Json(ExperimentBody::new(app, experiment))).into_response()
}

pub(super) fn idempotency_key(headers: &HeaderMap) -> Result<Option<&str>> {
    let key = headers.get("idempotency-key").map(|key| {
        key.to_str().ok().filter(|key| (1..=MAX_KEY_LENGTH).contains(&key.len())).ok_or_else(|| {
            Diagnostic::new(format!("must be 1 to {MAX_KEY_LENGTH} ASCII characters"))
                .in_field("Idempotency-Key")
        })
    });
    Ok(key.transpose()?)
}

/// Start an experiment
///
/// The spec is JSON or TOML, of at most 64 KB. An unknown key is an error.
#[utoipa::path(
    post, path = "/experiments", tag = "experiments", operation_id = "create_experiment",
    params(("Idempotency-Key" = Option<String>, Header, description = KEY_HELP)),
    request_body(content((Spec = "application/json"), (String = "application/toml"))),
    responses((status = 202, description = "It is queued", body = ExperimentBody, headers(("Location" = String)))),
)]
pub(super) async fn create(
    app: App,
    headers: HeaderMap,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<Response> {
    let text = decode(&body)?.reporting(|warning| warnings.add(warning));
    let says_json = headers
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    let spec = if says_json { Spec::from_json(&text) } else { Spec::parse(&text) }?;
    Ok(accepted(&app, app.submit(spec, idempotency_key(&headers)?).await?))
}

/// List experiments, newest first
#[utoipa::path(
    get, path = "/experiments", tag = "experiments", operation_id = "list_experiments", params(PageQuery),
    responses((status = 200, description = "A page of experiments", body = Page<ExperimentBody>)),
)]
pub(super) async fn list(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<ExperimentBody>>> {
    let page = app.experiments(query.cursor, query.limit()?).await?;
    Ok(Json(page.map(|experiment| ExperimentBody::new(&app, experiment))))
}

/// Get an experiment's status and progress
#[utoipa::path(
    get, path = "/experiments/{id}", tag = "experiments", operation_id = "get_experiment",
    responses((status = 200, description = "The experiment", body = ExperimentBody)),
)]
pub(super) async fn show(app: App, Path(id): Path<i64>) -> Result<Json<ExperimentBody>> {
    Ok(Json(ExperimentBody::new(&app, app.experiment(id).await?)))
}

/// Delete an experiment and its results
#[utoipa::path(
    delete, path = "/experiments/{id}", tag = "experiments", operation_id = "delete_experiment",
    responses((status = 204, description = "It is gone")),
)]
pub(super) async fn delete(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    super::work::delete(&app, Work::Experiments, id).await
}

/// Cancel an experiment, and keep its results so far
///
/// One that has ended stays as it is.
#[utoipa::path(
    post, path = "/experiments/{id}/cancel", tag = "experiments",
    responses((status = 200, description = "The experiment", body = ExperimentBody)),
)]
pub(super) async fn cancel(app: App, Path(id): Path<i64>) -> Result<Json<ExperimentBody>> {
    Ok(Json(ExperimentBody::new(&app, app.cancel(id).await?)))
}

/// Run the failed and missing trials, and keep the other results
///
/// One that is still running, or that lacks nothing, stays as it is.
#[utoipa::path(
    post, path = "/experiments/{id}/retry", tag = "experiments",
    responses((status = 200, description = "The experiment", body = ExperimentBody)),
)]
pub(super) async fn retry(app: App, Path(id): Path<i64>) -> Result<Json<ExperimentBody>> {
    Ok(Json(ExperimentBody::new(&app, app.retry(id).await?)))
}

/// Follow an experiment's progress
#[utoipa::path(
    get, path = "/experiments/{id}/events", tag = "experiments",
    responses((status = 200, description = "A stream of events", body = ProgressEvent, content_type = "text/event-stream")),
)]
pub(super) async fn events(app: App, Path(id): Path<i64>) -> Result<Response> {
    let tally = |Experiment { status, completed, failed, total, .. }| Tally {
        status,
        completed,
        failed,
        total,
    };
    let first = tally(app.experiment(id).await?);
    Ok(follow(app, first, move |app| async move { app.experiment(id).await.map(tally) }))
}

/// Start a new experiment with the same spec, systems and versions of miners
#[utoipa::path(
    post, path = "/experiments/{id}/run-again", tag = "experiments",
    params(("Idempotency-Key" = Option<String>, Header, description = KEY_HELP)),
    responses((status = 202, description = "The new one is queued", body = ExperimentBody, headers(("Location" = String)))),
)]
pub(super) async fn run_again(
    app: App,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response> {
    Ok(accepted(&app, app.run_again(id, idempotency_key(&headers)?).await?))
}

/// Download the spec with every default filled in
#[utoipa::path(
    get, path = "/experiments/{id}/spec.toml", tag = "experiments",
    responses((status = 200, description = "A file for `minerbench run`", body = String, content_type = "application/toml")),
)]
pub(super) async fn spec(app: App, Path(id): Path<i64>) -> Result<Response> {
    let plan = app.experiment(id).await?.plan()?;
    Ok(download(&format!("experiment-{id}.toml"), "application/toml", plan.to_toml()))
}
