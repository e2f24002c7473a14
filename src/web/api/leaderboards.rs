//! Routes for a challenge's leaderboard, and the other lists of its submissions.

use axum::Json;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::submissions::SubmissionBody;
use crate::server::app::{App, Board, Lead, Page, Placed};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

#[derive(Serialize, ToSchema)]
#[schema(as = LeaderboardRow)]
pub(super) struct RowBody {
    /// Equal scores share one. It is null for a competition's baseline, and while no score is shown.
    place: Option<usize>,
    /// Its lead over the next row. It is null for the last, and where there is no test.
    lead: Option<Lead>,
    /// The ids of the lower rows that it is significantly better than. It is null without tests.
    ahead_of: Option<Vec<i64>>,
    #[serde(flatten)]
    submission: SubmissionBody,
}

impl From<Placed> for RowBody {
    fn from(Placed { submission, place, lead, ahead_of, .. }: Placed) -> Self {
        Self { place, lead, ahead_of, submission: submission.into() }
    }
}

/// List the published submissions and your own, best first
///
/// A competition has one row for each entrant, and its owner sees them all.
#[utoipa::path(
    get, path = "/challenges/{id}/leaderboard", tag = "challenges", params(PageQuery),
    responses((status = 200, description = "A page of rows", body = Page<RowBody>)),
)]
pub(super) async fn leaderboard(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<RowBody>>> {
    let challenge = app.challenge(id).await?;
    let board = app.leaderboard(&challenge, query.cursor.unwrap_or(0), query.limit()?).await?;
    Ok(Json(board.page.map(RowBody::from)))
}

/// Download the whole leaderboard
#[utoipa::path(
    get, path = "/challenges/{id}/leaderboard.csv", tag = "challenges",
    responses((status = 200, description = "The rows that you may see, best first", content_type = "text/csv")),
)]
pub(super) async fn leaderboard_as_csv(app: App, Path(id): Path<i64>) -> Result<Response> {
    let csv = app.leaderboard_as_csv(id).await?;
    Ok(download(&format!("leaderboard-{id}.csv"), "text/csv; charset=utf-8", csv))
}

/// List the submissions that have no place on the leaderboard
///
/// They have no scores, have those of another version of the measure or oracle, or come from a user
/// who had queried the hidden machines.
#[utoipa::path(
    get, path = "/challenges/{id}/unranked", tag = "challenges", params(PageQuery),
    responses((status = 200, description = "A page of submissions", body = Page<SubmissionBody>)),
)]
pub(super) async fn unranked(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<SubmissionBody>>> {
    list(&app, id, Board::Unranked, &query).await
}

/// List all the submissions that you may see, newest first
///
/// The owner of a competition sees every entry.
#[utoipa::path(
    get, path = "/challenges/{id}/submissions", tag = "challenges", params(PageQuery),
    responses((status = 200, description = "A page of submissions", body = Page<SubmissionBody>)),
)]
pub(super) async fn list_submissions(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<SubmissionBody>>> {
    list(&app, id, Board::All, &query).await
}

async fn list(
    app: &App,
    id: i64,
    board: Board,
    query: &PageQuery,
) -> Result<Json<Page<SubmissionBody>>> {
    let challenge = app.challenge(id).await?;
    let page = app.board(&challenge, board, query.cursor.unwrap_or(0), query.limit()?).await?;
    let counting = app.counting_entries(&challenge).await?;
    Ok(Json(page.map(|submission| {
        let counts = submission.counts_among(counting.as_ref());
        SubmissionBody::new(submission, counts)
    })))
}
