//! Routes for cover automata of Event-B machines, and their test suites.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::forms::{CoverForm, ProjectForm, checked};
use super::library::ItemBody;
use super::rows::CSV;
use super::work;
use super::work::created;
use crate::benchmark::report::charts::pareto;
use crate::formal::cover::{Coverage, Request, Suite, SuiteReport, Summary};
use crate::formal::eventb::MachineOutline;
use crate::models::formats::dot;
use crate::server::app::{App, CoverJob, Ownership, Page, Status, Work};
use crate::web::body::download;
use crate::web::cover;
use crate::web::error::{Problem, Result};
use crate::web::export::ChartQuery;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;
use crate::web::upload::Upload;

#[derive(Serialize, ToSchema)]
#[schema(as = Cover)]
pub(super) struct CoverBody {
    id: i64,
    options: Request,
    /// The cover whose table it went on from.
    from: Option<i64>,
    status: Status,
    /// Why it failed.
    error: Option<String>,
    /// What `minerbench cover --json` prints, once it is done.
    result: Option<Summary>,
    #[serde(flatten)]
    ownership: Ownership,
    #[schema(format = DateTime)]
    created_at: String,
}

impl From<CoverJob> for CoverBody {
    fn from(
        CoverJob { id, request, earlier, status, error, summary, ownership, created_at, .. }: CoverJob,
    ) -> Self {
        Self {
            id,
            options: request,
            from: earlier,
            status,
            error,
            result: summary,
            ownership,
            created_at: created_at.to_string(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct ProjectOutline {
    machines: Vec<MachineOutline>,
    /// Why some files cannot be read.
    warnings: Vec<String>,
}

/// Name the machines of a Rodin project, with their sets and constants
#[utoipa::path(
    post, path = "/covers/machines", tag = "covers",
    request_body(content = ProjectForm, content_type = "multipart/form-data"),
    responses((status = 200, description = "Its machines", body = ProjectOutline)),
)]
pub(super) async fn name_machines(app: App, upload: Upload) -> Result<Json<ProjectOutline>> {
    let upload = checked::<ProjectForm>(upload)?;
    let project = app.read_project(cover::files(&app, &upload).await?).await?;
    let warnings = project.warnings();
    Ok(Json(ProjectOutline { machines: app.compute(move || project.machines()).await?, warnings }))
}

/// Learn the cover automaton of an Event-B machine, and make its test suites
#[utoipa::path(
    post, path = "/covers", tag = "covers",
    request_body(content = CoverForm, content_type = "multipart/form-data"),
    responses((status = 202, description = "It is queued", body = CoverBody, headers(("Location" = String)))),
)]
pub(super) async fn create_cover(app: App, upload: Upload) -> Result<Response> {
    let upload = checked::<CoverForm>(upload)?;
    let job = cover::start(&app, &upload).await?;
    let location = [(LOCATION, format!("/api/v1/covers/{}", job.id))];
    Ok((StatusCode::ACCEPTED, location, Json(CoverBody::from(job))).into_response())
}

/// List covers, newest first
#[utoipa::path(get, path = "/covers", tag = "covers", params(PageQuery), responses((status = 200, description = "A page of covers", body = Page<CoverBody>)))]
pub(super) async fn list_covers(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<CoverBody>>> {
    Ok(Json(app.covers(query.cursor, query.limit()?).await?.map(CoverBody::from)))
}

/// Get a cover's status and result
#[utoipa::path(get, path = "/covers/{id}", tag = "covers", responses((status = 200, description = "The cover", body = CoverBody)))]
pub(super) async fn get_cover(app: App, Path(id): Path<i64>) -> Result<Json<CoverBody>> {
    Ok(Json(app.cover(id).await?.into()))
}

/// Delete a cover, which also stops it
#[utoipa::path(delete, path = "/covers/{id}", tag = "covers", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_cover(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Covers, id).await
}

/// Download the automaton, without its rejecting sink
#[utoipa::path(
    get, path = "/covers/{id}/model.dot", tag = "covers",
    responses((status = 200, description = "The automaton", body = String, content_type = "text/plain")),
)]
pub(super) async fn cover_automaton(app: App, Path(id): Path<i64>) -> Result<Response> {
    let result = app.cover_result(&app.cover(id).await?).await?;
    Ok(download(
        &format!("cover-{id}.dot"),
        "text/plain; charset=utf-8",
        dot::write(&result.table.automaton()),
    ))
}

/// Download the Pareto chart of the suites for one coverage
#[utoipa::path(
    get, path = "/covers/{id}/pareto/{coverage}", tag = "covers", params(ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), (String = "application/pdf"), (String = "image/png")))),
)]
pub(super) async fn cover_chart(
    app: App,
    Path((id, coverage)): Path<(i64, Coverage)>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let summary = app.cover_result(&app.cover(id).await?).await?.summary;
    let front = summary.coverage.iter().find(|front| front.coverage == coverage);
    let svg = pareto(
        query.size,
        &summary,
        front.ok_or_else(|| Problem::not_found("it has no such suites"))?,
        |_| None,
    );
    Ok(app.compute(move || query.download(format!("cover-{id}-{coverage}"), &svg)).await??)
}

async fn suite(app: &App, id: i64, name: &str) -> Result<Suite> {
    let result = app.cover_result(&app.cover(id).await?).await?;
    name.parse()
        .and_then(|name| result.suite(&name))
        .map_err(|error| Problem::not_found(error.message))
}

/// Get a suite: `conformance`, `state`, `transition`, `event`, or one that the result names
#[utoipa::path(get, path = "/covers/{id}/suites/{suite}/tests.json", tag = "covers", responses((status = 200, description = "Its tests", body = Suite)))]
pub(super) async fn cover_suite(
    app: App,
    Path((id, name)): Path<(i64, String)>,
) -> Result<Json<Suite>> {
    suite(&app, id, &name).await.map(Json)
}

/// Download a suite with a row for each step
#[utoipa::path(
    get, path = "/covers/{id}/suites/{suite}/tests.csv", tag = "covers",
    responses((status = 200, description = "Its tests", body = String, content_type = "text/csv")),
)]
pub(super) async fn cover_suite_as_csv(
    app: App,
    Path((id, name)): Path<(i64, String)>,
) -> Result<Response> {
    let suite = suite(&app, id, &name).await?;
    Ok(download(
        &format!("cover-{id}-{}.csv", suite.name),
        CSV,
        app.compute(move || suite.csv()).await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct SystemQuery {
    /// A machine of the project, or `live:NAME`. Without it, the suite's own machine.
    system: Option<String>,
}

/// Run a suite on a machine of the project, or on a live system that the operator has named
#[utoipa::path(
    post, path = "/covers/{id}/suites/{suite}/test", tag = "covers", params(SystemQuery),
    responses((status = 200, description = "The tests that failed", body = SuiteReport)),
)]
pub(super) async fn test_suite(
    app: App,
    Path((id, name)): Path<(i64, String)>,
    Query(query): Query<SystemQuery>,
) -> Result<Json<SuiteReport>> {
    let suite = suite(&app, id, &name).await?;
    let system = query.system.unwrap_or_default();
    Ok(Json(app.test_suite(&app.cover(id).await?, suite, &system).await?))
}

/// Add the automaton of the machine's feasible sequences to the library, for experiments
#[utoipa::path(post, path = "/covers/{id}/library", tag = "covers", responses((status = 201, description = "The new item", body = ItemBody)))]
pub(super) async fn add_machine(app: App, Path(id): Path<i64>) -> Result<Response> {
    let item = app.add_machine_to_library(&app.cover(id).await?).await?;
    Ok(created(Work::Library, item.id, ItemBody::from(item)))
}
