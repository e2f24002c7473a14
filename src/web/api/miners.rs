//! Routes for uploaded miners.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::forms::{MinerForm, checked};
use super::work;
use super::work::created;
use crate::benchmark::experiment::{Failure, LearnerTryout, Outcome, Tried, Tryout};
use crate::learning::Report;
use crate::mining::scoring::Assessment;
use crate::models::formats::dot;
use crate::processes::external::{Manifest, Starter};
use crate::server::app::{App, AppError, Ownership, Page, UploadedMiner, Work};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;
use crate::web::upload::Upload;

/// One version of a miner.
#[derive(Serialize, ToSchema)]
#[schema(as = Miner)]
pub(super) struct MinerBody {
    id: i64,
    name: String,
    /// What a spec's `miners`, `learners` or `oracles` call exactly this version.
    miner: String,
    /// The SHA-256 of its files and their paths.
    hash: String,
    manifest: Manifest,
    #[serde(flatten)]
    ownership: Ownership,
    #[schema(format = DateTime)]
    created_at: String,
}

impl From<UploadedMiner> for MinerBody {
    fn from(UploadedMiner { id, version, ownership, created_at, .. }: UploadedMiner) -> Self {
        let name = version.manifest.name.clone();
        let miner = version.full_name();
        Self {
            id,
            name,
            miner,
            hash: version.hash,
            manifest: version.manifest,
            ownership,
            created_at: created_at.to_string(),
        }
    }
}

/// Upload a miner, learner or oracle, or a new version of one
///
/// The same files give the same version, and the same `id`.
#[utoipa::path(
    post, path = "/miners", tag = "miners",
    request_body(content = MinerForm, content_type = "multipart/form-data"),
    responses((status = 201, description = "The version", body = MinerBody, headers(("Location" = String)))),
)]
pub(super) async fn upload_miner(app: App, upload: Upload) -> Result<Response> {
    let upload = checked::<MinerForm>(upload)?;
    let name = upload.fields.get("name").trim();
    let warn = |warning| upload.warnings.add(warning);
    let miner = app.upload_miner(upload.miner_files(), name, warn).await?;
    Ok(created(Work::Miners, miner.id, MinerBody::from(miner)))
}

/// List the versions of uploaded miners, newest first
#[utoipa::path(get, path = "/miners", tag = "miners", params(PageQuery), responses((status = 200, description = "A page of versions", body = Page<MinerBody>)))]
pub(super) async fn list_miners(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<MinerBody>>> {
    Ok(Json(app.miners(query.cursor, query.limit()?).await?.map(MinerBody::from)))
}

/// Get a version of a miner
#[utoipa::path(get, path = "/miners/{id}", tag = "miners", responses((status = 200, description = "The version", body = MinerBody)))]
pub(super) async fn get_miner(app: App, Path(id): Path<i64>) -> Result<Json<MinerBody>> {
    Ok(Json(app.miner(id).await?.into()))
}

/// Delete a version; experiments that use it keep their copy
#[utoipa::path(delete, path = "/miners/{id}", tag = "miners", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_miner(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Miners, id).await
}

/// Download a version's files
#[utoipa::path(get, path = "/miners/{id}/files.zip", tag = "miners", responses((status = 200, description = "The archive", content_type = "application/zip")))]
pub(super) async fn miner_files(app: App, Path(id): Path<i64>) -> Result<Response> {
    let miner = app.miner(id).await?;
    Ok(download(
        &format!("{}.zip", miner.version.full_name()),
        "application/zip",
        app.miner_zip(&miner).await?,
    ))
}

/// Download an example miner, learner or oracle to start from
#[utoipa::path(get, path = "/starters/{starter}", tag = "miners", params(("starter" = Starter, Path)), responses((status = 200, description = "The archive", content_type = "application/zip")))]
pub(super) async fn starter(Path(starter): Path<Starter>) -> Result<Response> {
    let zip = starter.to_zip().map_err(|error| AppError::Internal(error.to_string()))?;
    Ok(download(starter.file_name(), "application/zip", zip))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct TestQuery {
    /// The parameters to run it with, as in `k=3,x=1`.
    #[serde(default)]
    parameters: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = MinerTest)]
pub(super) struct TestBody {
    outcome: Outcome,
    /// What went wrong.
    detail: Option<String>,
    /// What followed the program on its command line.
    arguments: Vec<String>,
    /// The end of what it printed.
    log: String,
    /// The start of the file that a miner wrote, or of the dialogue with a learner or oracle.
    output: Option<String>,
    /// The model as it was read.
    dot: Option<String>,
    /// The scores of the model, if the program is a miner.
    scores: Option<Assessment>,
    /// The run of a learner. If the program is an oracle, it is the run of `ttt` with that oracle.
    run: Option<Report>,
    cpu_seconds: f64,
    memory_bytes: u64,
}

fn outcome_of<T>(result: &std::result::Result<T, Failure>) -> (Outcome, Option<String>) {
    match result {
        Ok(_) => (Outcome::Scored, None),
        Err(failure) => (failure.outcome, Some(failure.detail.clone())),
    }
}

impl From<Tryout> for TestBody {
    fn from(test: Tryout) -> Self {
        let (outcome, detail) = outcome_of(&test.result);
        Self {
            outcome,
            detail,
            arguments: test.arguments,
            log: test.log,
            output: test.output,
            dot: test.model.as_ref().map(dot::write),
            scores: test.result.ok(),
            run: None,
            cpu_seconds: test.cpu_seconds,
            memory_bytes: test.memory_bytes,
        }
    }
}

impl From<LearnerTryout> for TestBody {
    fn from(test: LearnerTryout) -> Self {
        let (outcome, detail) = outcome_of(&test.model);
        Self {
            outcome,
            detail,
            arguments: test.record.arguments,
            log: test.record.log,
            output: Some(test.record.transcript),
            dot: test.model.as_ref().ok().map(dot::write_mealy),
            scores: None,
            run: Some(test.report),
            cpu_seconds: test.cpu_seconds,
            memory_bytes: test.memory_bytes,
        }
    }
}

/// Run a miner, learner or oracle on one small instance
///
/// A miner that fails is an `outcome`, not an error.
#[utoipa::path(post, path = "/miners/{id}/test", tag = "miners", params(TestQuery), responses((status = 200, description = "What it did", body = TestBody)))]
pub(super) async fn test_miner(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<TestQuery>,
) -> Result<Json<TestBody>> {
    Ok(Json(match app.test_miner(&app.miner(id).await?, &query.parameters).await? {
        Tried::Miner(test) => (*test).into(),
        Tried::Learner(test) => (*test).into(),
    }))
}
