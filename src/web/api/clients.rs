//! Routes for a learner that takes part in a challenge from elsewhere.

use axum::Json;
use axum::response::Response;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Warnings;
use super::work::created;
use crate::benchmark::challenge::client::{ClientState, MAX_REQUEST_BYTES, Request};
use crate::benchmark::experiment::MAX_SPEC_BYTES;
use crate::models::formats::{decode, json};
use crate::server::app::{App, ClientEntry, Work};
use crate::web::body::Limited;
use crate::web::error::Result;
use crate::web::extract::Path;

#[derive(Serialize, ToSchema)]
#[schema(as = ClientEntry)]
pub(super) struct ClientBody {
    /// The id of its submission.
    id: i64,
    /// It is false if you had queried the challenge's hidden machines before.
    ranked: bool,
    #[serde(flatten)]
    state: ClientState,
}

impl From<ClientEntry> for ClientBody {
    fn from(ClientEntry { submission, state }: ClientEntry) -> Self {
        Self { id: submission.id, ranked: !submission.is_repeat, state }
    }
}

fn read<T: DeserializeOwned>(body: &[u8], warnings: &Warnings) -> Result<T> {
    Ok(json::parse(&decode(body)?.reporting(|warning| warnings.add(warning)))?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewClient {
    /// What the leaderboard calls it.
    name: String,
    #[serde(default)]
    publish: bool,
}

/// Enter a challenge for learners as a client
///
/// Learn `instance` with queries and hypotheses until it is null. `Location` then has the report.
#[utoipa::path(
    post, path = "/challenges/{id}/clients", tag = "challenges", request_body = NewClient,
    responses((status = 201, description = "The entry, with its first instance", body = ClientBody, headers(("Location" = String)))),
)]
pub(super) async fn enter_client(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<Response> {
    app.challenge(id).await?;
    let new: NewClient = read(&body, &warnings)?;
    let entry = app.enter_client(id, new.name.trim(), new.publish).await?;
    Ok(created(Work::Submissions, entry.submission.id, ClientBody::from(entry)))
}

/// Get the answer to a client's latest request again
#[utoipa::path(
    get, path = "/submissions/{id}/client", tag = "challenges",
    responses((status = 200, description = "Where the entry stands", body = ClientBody)),
)]
pub(super) async fn get_client(app: App, Path(id): Path<i64>) -> Result<Json<ClientBody>> {
    Ok(Json(app.client_entry(id).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClientQueries {
    /// That of the latest answer.
    turn: u64,
    /// Each is a list of inputs, which starts with a reset. They are asked in this order.
    #[schema(min_items = 1, max_items = 100_000)]
    queries: Vec<Vec<String>>,
    /// Lets the first query go on, without a reset, from the last one of the request before.
    #[serde(default)]
    go_on: bool,
}

/// Ask queries as a client
#[utoipa::path(
    post, path = "/submissions/{id}/client/queries", tag = "challenges", request_body = ClientQueries,
    responses((status = 200, description = "The `outputs`, or that the run has `ended` at a limit", body = ClientBody)),
)]
pub(super) async fn ask_queries(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_REQUEST_BYTES>,
) -> Result<Json<ClientBody>> {
    app.submission(id).await?;
    let ClientQueries { turn, queries, go_on } = read(&body, &warnings)?;
    Ok(Json(app.play(id, turn, Request::Queries { queries, go_on }).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClientHypothesis {
    /// That of the latest answer.
    turn: u64,
    /// The text of a Mealy machine in any format that is read, such as LearnLib's DOT.
    model: String,
}

/// Offer a hypothesis as a client
#[utoipa::path(
    post, path = "/submissions/{id}/client/hypotheses", tag = "challenges", request_body = ClientHypothesis,
    responses((status = 200, description = "A `counterexample` in `instance`, or that the run has `ended`", body = ClientBody)),
)]
pub(super) async fn offer_hypothesis(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_REQUEST_BYTES>,
) -> Result<Json<ClientBody>> {
    app.submission(id).await?;
    let ClientHypothesis { turn, model } = read(&body, &warnings)?;
    Ok(Json(app.play(id, turn, Request::Hypothesis(model)).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClientTurn {
    /// That of the latest answer.
    turn: u64,
}

/// Give up an instance as a client
///
/// The run counts as unfinished, and the next instance begins.
#[utoipa::path(
    post, path = "/submissions/{id}/client/give-up", tag = "challenges", request_body = ClientTurn,
    responses((status = 200, description = "The next instance", body = ClientBody)),
)]
pub(super) async fn give_up(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<Json<ClientBody>> {
    app.submission(id).await?;
    let ClientTurn { turn } = read(&body, &warnings)?;
    Ok(Json(app.play(id, turn, Request::GiveUp).await?.into()))
}
