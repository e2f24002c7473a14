//! The list of challenges, and that of one challenge's submissions.

use std::collections::HashSet;

use askama::Template;
use askama_web::WebTemplate;

use super::terms_wording;
use crate::benchmark::challenge::Phase;
use crate::mining::scoring::Metric;
use crate::server::app::{App, Board, Challenge, Page, Status, Submission};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::pages::wording;
use crate::web::query::PageQuery;

pub(super) const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "challenges.html")]
pub(in crate::web::pages) struct List {
    page: Page<Challenge>,
    cursor: Option<u64>,
}

pub(in crate::web::pages) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<List> {
    Ok(List { page: app.challenges(query.cursor, PER_PAGE).await?, cursor: query.cursor })
}

#[derive(Template, WebTemplate)]
#[template(path = "challenge/entries.html")]
pub(in crate::web::pages) struct Entries {
    challenge: Challenge,
    page: Page<Submission>,
    cursor: Option<u64>,
    counting: Option<HashSet<i64>>,
    is_host: bool,
    metric: &'static Metric,
}

impl Entries {
    fn counts(&self, submission: &Submission) -> bool {
        submission.counts_among(self.counting.as_ref()) == Some(true)
    }

    fn is_live(&self) -> bool {
        self.challenge.rules.phase() == Some(Phase::Closing)
            || self.page.items.iter().any(|submission| submission.status.is_active())
    }
}

pub(in crate::web::pages) async fn entries(
    app: App,
    Path(id): Path<i64>,
    Query(PageQuery { cursor, .. }): Query<PageQuery>,
) -> Result<Entries> {
    let challenge = app.challenge(id).await?;
    Ok(Entries {
        page: app.board(&challenge, Board::All, cursor.unwrap_or(0), PER_PAGE).await?,
        cursor,
        counting: app.counting_entries(&challenge).await?,
        is_host: app.hosts(&challenge),
        metric: challenge.rules.metrics()?[0],
        challenge,
    })
}
