//! Routes for a learner that takes part in a challenge from elsewhere.

use axum::Json;
use axum::extract::{FromRequest, Request as HttpRequest};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Warnings;
use super::json_body::read;
use super::work::created;
use crate::benchmark::challenge::client::{ClientState, MAX_REQUEST_BYTES, Request};
use crate::benchmark::experiment::MAX_SPEC_BYTES;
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

/// The body of one of a client's moves.
trait MoveBody: DeserializeOwned + Send {
    fn into_turn_and_request(self) -> (u64, Request);
}

/// A move of the entry in the address, with all that it takes to answer it.
pub(super) struct Move<Body> {
    app: App,
    id: i64,
    body: Body,
}

impl<Body: MoveBody> FromRequest<App> for Move<Body> {
    type Rejection = Response;

    async fn from_request(
        request: HttpRequest,
        state: &App,
    ) -> std::result::Result<Self, Response> {
        let (app, Path(id), warnings, Limited(bytes)) =
            <(App, Path<i64>, Warnings, Limited<MAX_REQUEST_BYTES>)>::from_request(request, state)
                .await?;
        let read_if_visible = async {
            app.submission(id).await?;
            read(&bytes, &warnings)
        };
        let body = read_if_visible.await.map_err(IntoResponse::into_response)?;
        Ok(Self { app, id, body })
    }
}

async fn play<Body: MoveBody>(Move { app, id, body }: Move<Body>) -> Result<Json<ClientBody>> {
    let (turn, request) = body.into_turn_and_request();
    Ok(Json(app.play(id, turn, request).await?.into()))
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
    /// The `turn` of the latest answer.
    turn: u64,
    /// Each is a list of inputs, which starts with a reset. They are asked in this order.
    #[schema(min_items = 1, max_items = 100_000)]
    queries: Vec<Vec<String>>,
    /// Lets the first query go on, without a reset, from the last one of the request before.
    #[serde(default)]
    go_on: bool,
}

impl MoveBody for ClientQueries {
    fn into_turn_and_request(self) -> (u64, Request) {
        (self.turn, Request::Queries { queries: self.queries, go_on: self.go_on })
    }
}

/// Ask queries as a client
#[utoipa::path(
    post, path = "/submissions/{id}/client/queries", tag = "challenges", params(("id" = i64, Path)), request_body = ClientQueries,
    responses((status = 200, description = "The `outputs`, or that the run has `ended` at a limit", body = ClientBody)),
)]
pub(super) async fn ask_queries(sent: Move<ClientQueries>) -> Result<Json<ClientBody>> {
    play(sent).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClientHypothesis {
    /// The `turn` of the latest answer.
    turn: u64,
    /// The text of a Mealy machine in any format that is read, such as LearnLib's DOT.
    model: String,
}

impl MoveBody for ClientHypothesis {
    fn into_turn_and_request(self) -> (u64, Request) {
        (self.turn, Request::Hypothesis(self.model))
    }
}

/// Offer a hypothesis as a client
#[utoipa::path(
    post, path = "/submissions/{id}/client/hypotheses", tag = "challenges", params(("id" = i64, Path)), request_body = ClientHypothesis,
    responses((status = 200, description = "A `counterexample` in `instance`, or that the run has `ended`", body = ClientBody)),
)]
pub(super) async fn offer_hypothesis(sent: Move<ClientHypothesis>) -> Result<Json<ClientBody>> {
    play(sent).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ClientTurn {
    /// The `turn` of the latest answer.
    turn: u64,
}

impl MoveBody for ClientTurn {
    fn into_turn_and_request(self) -> (u64, Request) {
        (self.turn, Request::GiveUp)
    }
}

/// Give up an instance as a client
///
/// The run counts as unfinished, and the next instance begins.
#[utoipa::path(
    post, path = "/submissions/{id}/client/give-up", tag = "challenges", params(("id" = i64, Path)), request_body = ClientTurn,
    responses((status = 200, description = "The next instance", body = ClientBody)),
)]
pub(super) async fn give_up(sent: Move<ClientTurn>) -> Result<Json<ClientBody>> {
    play(sent).await
}
