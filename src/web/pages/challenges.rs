//! Challenges, their leaderboards, and the report on a submission.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::form::Form;
use super::wording;
use super::work::to_page;
use crate::benchmark::challenge::{Entry, EntryStatus, Figures, Instance, Standing};
use crate::mining::miners::MINERS;
use crate::server::app::{App, Challenge, Page, Report, Status, Submission, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::fields::Fields;
use crate::web::query::PageQuery;
use crate::web::upload::{FILES, Upload};

const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "challenges.html")]
pub(super) struct List {
    page: Page<Challenge>,
    cursor: Option<u64>,
}

pub(super) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<List> {
    Ok(List { page: app.challenges(query.cursor, PER_PAGE).await?, cursor: query.cursor })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct BoardQuery {
    by_strategy: bool,
    cursor: u32,
}

#[derive(Template, WebTemplate)]
#[template(path = "challenge.html")]
struct ChallengePage {
    challenge: Challenge,
    shows_references: bool,
    board: Page<Submission>,
    unscored: Vec<Submission>,
    /// What can be entered with `miner`.
    miners: Vec<String>,
    query: BoardQuery,
    form: Form,
}

impl ChallengePage {
    fn groups<'a>(&self, standing: &'a Standing) -> &'a [Figures] {
        if self.query.by_strategy { &standing.by_strategy } else { &standing.by_class }
    }

    /// Equal scores share a place.
    fn place(&self, submission: &Submission) -> usize {
        let is_ahead =
            |other: &&Submission| other.standing.overall.f1 > submission.standing.overall.f1;
        self.query.cursor as usize + 1 + self.board.items.iter().filter(is_ahead).count()
    }
}

async fn page(app: &App, id: i64, query: BoardQuery, form: Form) -> Result<Response> {
    let challenge = app.challenge(id).await?;
    let board = app.leaderboard(&challenge, query.cursor.into(), PER_PAGE).await?;
    let (unscored, uploaded) =
        (app.unscored_submissions(&challenge).await?, app.miners(None, PER_PAGE).await?.items);
    let built_in = MINERS.iter().map(|kind| kind.description.name.to_owned());
    let uploaded = uploaded.iter().filter(|miner| !miner.version.manifest.is_learner());
    let miners = uploaded.map(|miner| miner.version.full_name()).chain(built_in).collect();
    let shows_references = app.shows_references(&challenge).await?;
    Ok(form.respond(|form| ChallengePage {
        challenge,
        shows_references,
        board,
        unscored,
        miners,
        query,
        form,
    }))
}

pub(super) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<BoardQuery>,
) -> Result<Response> {
    page(&app, id, query, Form::default()).await
}

pub(super) async fn enter(app: App, Path(id): Path<i64>, upload: Upload) -> Result<Response> {
    let fields = &upload.fields;
    let (name, files) = (fields.get("name").trim(), upload.files(FILES).to_vec());
    let entered = async {
        app.enter(id, name, files, upload.options("")?, fields.has("publish", "true")).await
    };
    match entered.await {
        Ok(report) => Ok(to_page(Work::Submissions, report.submission.id).into_response()),
        Err(error) => {
            page(&app, id, BoardQuery::default(), Form::refused(upload.fields, error)?).await
        }
    }
}

pub(super) async fn enter_miner(app: App, Path(id): Path<i64>, fields: Fields) -> Result<Response> {
    let miner = format!("{}:{}", fields.get("miner"), fields.get("parameters").trim());
    match app.enter_miner(id, "", miner.trim_end_matches(':'), fields.has("publish", "true")).await
    {
        Ok(report) => Ok(to_page(Work::Submissions, report.submission.id).into_response()),
        Err(error) => page(&app, id, BoardQuery::default(), Form::refused(fields, error)?).await,
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "submission.html")]
pub(super) struct SubmissionPage {
    report: Report,
}

impl SubmissionPage {
    /// Broken files first, then those with notes, then missing ones, then the rest from the worst up.
    fn entries(&self) -> Vec<(&Instance, &Entry)> {
        let urgency = |entry: &Entry| match entry.status {
            EntryStatus::Unreadable | EntryStatus::Failed | EntryStatus::Unscored => -3.0,
            EntryStatus::Scored if !entry.notes.is_empty() => -2.0,
            EntryStatus::Missing => -1.0,
            EntryStatus::Scored => entry.f1.unwrap_or(0.0),
        };
        let mut entries: Vec<_> =
            self.report.challenge.rules.instances.iter().zip(&self.report.entries).collect();
        entries.sort_by(|a, b| urgency(a.1).total_cmp(&urgency(b.1)));
        entries
    }
}

pub(super) async fn submission(app: App, Path(id): Path<i64>) -> Result<SubmissionPage> {
    Ok(SubmissionPage { report: app.report(id).await? })
}
