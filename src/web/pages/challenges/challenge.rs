//! A challenge's page: the ways to enter it, and its leaderboard.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Response;
use serde::Deserialize;

use super::lists::PER_PAGE;
use super::{run_wording, terms_wording};
use crate::base::parameters::descriptions;
use crate::benchmark::challenge::{Figures, MetricMean, Phase, Standing};
use crate::learning::LEARNERS;
use crate::mining::miners::MINERS;
use crate::mining::scoring::Metric;
use crate::processes::external::Role;
use crate::server::app::{
    App, Board, Challenge, Lead, Leaderboard, MAX_TESTED_ROWS, Page, Status, Submission,
};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::pages::form::Form;
use crate::web::pages::wording;

/// So many submissions without a place are named. A link leads to the others.
const UNRANKED_SHOWN: u32 = 20;
const MINERS_PER_QUERY: u32 = 500;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::web::pages) struct BoardQuery {
    by_strategy: bool,
    cursor: u32,
}

/// The page's forms. Only the one that was sent shows what was typed.
#[derive(Default)]
pub(super) struct Forms {
    pub upload: Form,
    /// The files of a refused upload, which a browser cannot put back in the form.
    pub held: Option<HeldFiles>,
    pub run: Form,
    pub terms: Form,
}

pub(super) struct HeldFiles {
    pub key: String,
    pub description: String,
}

#[derive(Template, WebTemplate)]
#[template(path = "challenge.html")]
struct ChallengePage {
    challenge: Challenge,
    shows_references: bool,
    /// Whether the viewer could enter as a client, once logged in.
    takes_clients: bool,
    is_host: bool,
    entries_left: Option<u32>,
    board: Leaderboard,
    unranked: Page<Submission>,
    has_unfinished: bool,
    /// It ranks by the first.
    metrics: Vec<&'static Metric>,
    /// The submissions that are ticked for a comparison.
    usual: Vec<i64>,
    /// What can be entered with `miner`.
    miners: Vec<String>,
    query: BoardQuery,
    sent: Forms,
    /// The one of those that was refused, if one was.
    refused: Form,
}

impl ChallengePage {
    fn groups<'a>(&self, standing: &'a Standing) -> &'a [Figures] {
        if standing.overall.runs.is_some() && standing.by_class.len() == 1 {
            // Its column would only repeat the mean.
            return &[];
        }
        if self.query.by_strategy { &standing.by_strategy } else { &standing.by_class }
    }

    /// On the miners that can be entered.
    fn caveat_on_negatives(&self) -> Option<String> {
        self.challenge.rules.caveat_on_negatives(self.miners.iter().map(String::as_str))
    }

    /// Where the interval and the mean lie in their metric's range, from 0 to 1, if that is finite.
    fn marks(mean: &MetricMean) -> Option<(f64, f64, f64)> {
        let interval = mean.interval?;
        let at = |value| mean.metric.quality(value);
        Some((at(interval.low)?, at(mean.value())?, at(interval.high)?))
    }

    /// The usual submissions that this page of the leaderboard has no box for.
    fn usual_elsewhere(&self) -> Vec<i64> {
        let is_shown = |id: &i64| self.board.page.items.iter().any(|it| it.submission.id == *id);
        self.usual.iter().copied().filter(|id| !is_shown(id)).collect()
    }

    fn has_leads(&self) -> bool {
        self.board.page.items.iter().any(|row| row.ahead_of.is_some())
    }

    fn has_practice_column(&self) -> bool {
        self.board.page.items.iter().any(|row| row.submission.practice.is_some())
    }

    /// Why the viewer cannot enter, if that is so.
    fn obstacle(&self) -> Option<&'static str> {
        if self.challenge.rules.phase().is_some_and(|phase| phase != Phase::Open) {
            return Some("The deadline has passed, so it takes no more entries.");
        }
        (self.entries_left == Some(0)).then_some("You have no entries left.")
    }

    /// The seconds after which it is fetched again, unless nothing is expected to change.
    fn refresh_seconds(&self) -> Option<u32> {
        match self.challenge.rules.phase() {
            _ if self.has_unfinished => Some(2),
            Some(Phase::Closing) => Some(2),
            Some(Phase::Open) => Some(10),
            Some(Phase::Closed) | None => None,
        }
    }

    /// The page itself from some row on. A refused form is shown at another address.
    fn address(&self, cursor: &u64) -> String {
        let (id, by_strategy) = (self.challenge.id, self.query.by_strategy);
        format!("/challenges/{id}?by_strategy={by_strategy}&cursor={cursor}")
    }

    fn cursor(&self) -> u64 {
        self.query.cursor.into()
    }

    fn earlier_cursor(&self) -> Option<u64> {
        (self.query.cursor > 0).then(|| self.query.cursor.saturating_sub(PER_PAGE).into())
    }
}

/// Every uploaded one that the viewer sees, and then the built-in ones if they are allowed.
async fn offered_miners(app: &App, challenge: &Challenge) -> Result<Vec<String>> {
    let (role, built_in) = match challenge.rules.learning {
        Some(_) => (Role::Learner, descriptions(LEARNERS)),
        None => (Role::Miner, descriptions(MINERS)),
    };
    let mut names = Vec::new();
    let mut cursor = None;
    loop {
        let Page { items, next } = app.miners(cursor, MINERS_PER_QUERY).await?;
        let fitting = items.iter().filter(|program| program.version.manifest.kind == role);
        names.extend(fitting.map(|program| program.version.full_name()));
        cursor = next;
        if cursor.is_none() {
            break;
        }
    }
    if challenge.rules.takes_built_in() {
        names.extend(built_in.iter().map(|description| description.name.to_owned()));
    }
    Ok(names)
}

pub(super) async fn page(app: &App, id: i64, query: BoardQuery, sent: Forms) -> Result<Response> {
    let challenge = app.challenge(id).await?;
    // In this order, an entry that ends meanwhile is on the board, or makes the page ask again.
    let has_unfinished = !app.board(&challenge, Board::Unfinished, 0, 1).await?.items.is_empty();
    let unranked = app.board(&challenge, Board::Unranked, 0, UNRANKED_SHOWN).await?;
    let board = app.leaderboard(&challenge, query.cursor.into(), PER_PAGE).await?;
    let usual = app.usually_compared(&challenge).await?;
    let metrics = challenge.rules.metrics()?;
    let miners = offered_miners(app, &challenge).await?;
    let shows_references = app.shows_references(&challenge).await?;
    let has_learners = challenge.rules.learning.is_some();
    let takes_clients = has_learners && app.challenge_for_clients(id).await.is_ok();
    let entries_left = app.entries_left(&challenge).await?;
    let refused =
        [&sent.upload, &sent.run, &sent.terms].into_iter().find(|it| it.problem.is_some());
    Ok(refused.cloned().unwrap_or_default().respond(|refused| ChallengePage {
        is_host: app.hosts(&challenge),
        challenge,
        shows_references,
        takes_clients,
        entries_left,
        board,
        unranked,
        has_unfinished,
        metrics,
        usual,
        miners,
        query,
        sent,
        refused,
    }))
}

pub(in crate::web::pages) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<BoardQuery>,
) -> Result<Response> {
    page(&app, id, query, Forms::default()).await
}
