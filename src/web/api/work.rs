//! Routes that every kind of work has.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::server::app::{App, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Inputs {
    /// The inputs to publish too, with commas between them: `library:7`, `miner:3`, `sources`
    /// for a cover's project or a refactoring's documents, or `models` for those of a submission.
    with: Option<String>,
}

/// Let everyone see a piece of work
///
/// Its inputs stay private unless `with` names them.
#[utoipa::path(post, path = "/{work}/{id}/publish", tag = "accounts", params(Inputs), responses((status = 204, description = "It is published")))]
pub(super) async fn publish(
    app: App,
    Path((work, id)): Path<(Work, i64)>,
    Query(inputs): Query<Inputs>,
) -> Result<StatusCode> {
    let named = inputs.with.iter().flat_map(|list| list.split(',')).map(str::trim);
    app.publish(work, id, &Vec::from_iter(named.filter(|key| !key.is_empty()))).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a piece of work private again
///
/// If an administrator does this to another's work, its owner cannot publish it again.
#[utoipa::path(post, path = "/{work}/{id}/unpublish", tag = "accounts", responses((status = 204, description = "It is private")))]
pub(super) async fn unpublish(app: App, Path((work, id)): Path<(Work, i64)>) -> Result<StatusCode> {
    app.unpublish(work, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn delete(app: &App, work: Work, id: i64) -> Result<StatusCode> {
    app.delete(work, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
pub(super) struct Account {
    name: String,
    is_admin: bool,
    bytes_used: u64,
    quota_megabytes: u32,
}

/// Get the account that a token belongs to
#[utoipa::path(get, path = "/account", tag = "accounts", responses((status = 200, description = "The account", body = Account)))]
pub(super) async fn account(app: App) -> Result<Json<Account>> {
    let user = app.user()?;
    let (name, is_admin, quota_megabytes) =
        (user.name.clone(), user.is_admin, user.quota_megabytes);
    Ok(Json(Account { name, is_admin, bytes_used: app.bytes_used().await?, quota_megabytes }))
}

pub(super) fn created(work: Work, id: i64, body: impl serde::Serialize) -> Response {
    (StatusCode::CREATED, [(LOCATION, format!("/api/v1/{work}/{id}"))], Json(body)).into_response()
}
