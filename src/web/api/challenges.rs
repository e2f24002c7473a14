//! Routes for challenges.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::Warnings;
use super::work;
use super::work::created;
use crate::benchmark::challenge::{ChallengeSpec, Rules};
use crate::benchmark::experiment::MAX_SPEC_BYTES;
use crate::models::formats::{decode, json};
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
}

impl From<Challenge> for ChallengeBody {
    fn from(Challenge { id, rules, ownership, created_at }: Challenge) -> Self {
        Self { id, rules, ownership, created_at: created_at.to_string() }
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
    let text = decode(&body)?.reporting(|warning| warnings.add(warning));
    let challenge = app.create_challenge(json::parse(&text)?).await?;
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
    Ok(Json(app.challenge(id).await?.into()))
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
