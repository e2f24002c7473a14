//! Routes for challenges.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::Warnings;
use super::json_body::read;
use super::work;
use super::work::created;
use crate::benchmark::challenge::{ChallengeSpec, CompetitionChange, Rules};
use crate::benchmark::experiment::MAX_SPEC_BYTES;
use crate::server::app::{App, Challenge, Ownership, Page, Work};
use crate::web::body::{Limited, download};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::identity::own_address;
use crate::web::query::PageQuery;

#[derive(Serialize, ToSchema)]
#[schema(as = Challenge)]
pub(super) struct ChallengeBody {
    id: i64,
    #[serde(flatten)]
    rules: Rules,
    #[serde(flatten)]
    ownership: Ownership,
    #[schema(format = DateTime)]
    created_at: String,
    /// How many more entries you may make. A user gets it with a single competition.
    #[serde(skip_serializing_if = "Option::is_none")]
    entries_left: Option<u32>,
}

impl From<Challenge> for ChallengeBody {
    fn from(Challenge { id, rules, ownership, created_at }: Challenge) -> Self {
        Self { id, rules, ownership, created_at: created_at.to_string(), entries_left: None }
    }
}

/// Make a challenge
///
/// Its instances are drawn and its built-in miners are run before this answers. Other baselines are queued.
#[utoipa::path(
    post, path = "/challenges", tag = "challenges", request_body = ChallengeSpec,
    responses((status = 201, description = "The challenge", body = ChallengeBody, headers(("Location" = String)))),
)]
pub(super) async fn create_challenge(
    app: App,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<Response> {
    let challenge = app.create_challenge(read(&body, &warnings)?).await?;
    if let Some(caveat) = app.caveat_on_baselines(&challenge).await? {
        warnings.add(caveat);
    }
    Ok(created(Work::Challenges, challenge.id, ChallengeBody::from(challenge)))
}

/// List challenges, newest first
#[utoipa::path(
    get, path = "/challenges", tag = "challenges", params(PageQuery),
    responses((status = 200, description = "A page of challenges", body = Page<ChallengeBody>)),
)]
pub(super) async fn list_challenges(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<ChallengeBody>>> {
    Ok(Json(app.challenges(query.cursor, query.limit()?).await?.map(ChallengeBody::from)))
}

/// Get a challenge and the list of its instances
#[utoipa::path(get, path = "/challenges/{id}", tag = "challenges", responses((status = 200, description = "The challenge", body = ChallengeBody)))]
pub(super) async fn get_challenge(app: App, Path(id): Path<i64>) -> Result<Json<ChallengeBody>> {
    let challenge = app.challenge(id).await?;
    let entries_left = app.entries_left(&challenge).await?;
    Ok(Json(ChallengeBody { entries_left, ..challenge.into() }))
}

/// Move a competition's deadline, or change its limit on entries
///
/// The deadline `now` ends it. Nothing can be changed once its final scores are shown.
#[utoipa::path(
    post, path = "/challenges/{id}/competition", tag = "challenges", request_body = CompetitionChange,
    responses((status = 200, description = "The challenge", body = ChallengeBody)),
)]
pub(super) async fn change_competition(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<Json<ChallengeBody>> {
    app.challenge(id).await?;
    Ok(Json(app.change_competition(id, &read(&body, &warnings)?).await?.into()))
}

/// Delete a challenge with everyone's submissions to it
#[utoipa::path(delete, path = "/challenges/{id}", tag = "challenges", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_challenge(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Challenges, id).await
}

/// Download a challenge's traces, with a README and an example miner
///
/// For learners it has an example client, and the machines unless they are hidden.
#[utoipa::path(
    get, path = "/challenges/{id}/traces.zip", tag = "challenges",
    responses((status = 200, description = "The archive", content_type = "application/zip")),
)]
pub(super) async fn challenge_traces(
    app: App,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response> {
    let zip =
        app.challenge_kit(id, format!("{}/api/v1/challenges/{id}", own_address(&headers))).await?;
    Ok(download(&format!("challenge-{id}.zip"), "application/zip", zip))
}
