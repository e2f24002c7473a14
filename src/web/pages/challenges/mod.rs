//! Challenges, their leaderboards, and the report on a submission.

mod run_wording;

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::form::Form;
use super::wording;
use super::work::to_page;
use crate::base::parameters::descriptions;
use crate::benchmark::challenge::{Entry, EntryStatus, Figures, Instance, MetricMean, Standing};
use crate::benchmark::report::comparison::MAX_EXPERIMENTS;
use crate::learning::LEARNERS;
use crate::mining::miners::MINERS;
use crate::mining::scoring::Metric;
use crate::processes::external::Role;
use crate::server::app::{App, Board, Challenge, Page, Report, Status, Submission, Work};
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
    /// Whether the viewer could enter as a client, once logged in.
    takes_clients: bool,
    board: Page<Submission>,
    unranked: Vec<Submission>,
    /// It ranks by the first.
    metrics: Vec<&'static Metric>,
    /// The submissions that are ticked for a comparison.
    usual: Vec<i64>,
    /// What can be entered with `miner`.
    miners: Vec<String>,
    query: BoardQuery,
    form: Form,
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
        let is_shown = |id: &i64| self.board.items.iter().any(|shown| shown.id == *id);
        self.usual.iter().copied().filter(|id| !is_shown(id)).collect()
    }

    /// Equal scores share a place.
    fn place(&self, submission: &Submission) -> usize {
        let is_ahead = |other: &&Submission| other.standing.merit() > submission.standing.merit();
        self.query.cursor as usize + 1 + self.board.items.iter().filter(is_ahead).count()
    }
}

async fn page(app: &App, id: i64, query: BoardQuery, form: Form) -> Result<Response> {
    let challenge = app.challenge(id).await?;
    let board = app.board(&challenge, Board::Ranked, query.cursor.into(), PER_PAGE).await?;
    let unranked = app.board(&challenge, Board::Unranked, 0, 2 * PER_PAGE).await?.items;
    let usual = app.usually_compared(&challenge).await?;
    let metrics = challenge.rules.metrics()?;
    let uploaded = app.miners(None, PER_PAGE).await?.items;
    let has_learners = challenge.rules.learning.is_some();
    let built_in = if has_learners { descriptions(LEARNERS) } else { descriptions(MINERS) };
    let built_in = built_in.iter().map(|description| description.name.to_owned());
    let role = if has_learners { Role::Learner } else { Role::Miner };
    let uploaded = uploaded.iter().filter(|program| program.version.manifest.kind == role);
    let miners = uploaded.map(|miner| miner.version.full_name()).chain(built_in).collect();
    let shows_references = app.shows_references(&challenge).await?;
    let takes_clients = has_learners && app.challenge_for_clients(id).await.is_ok();
    Ok(form.respond(|form| ChallengePage {
        challenge,
        shows_references,
        takes_clients,
        board,
        unranked,
        metrics,
        usual,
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
    /// The leaderboard ranks by the first.
    metrics: Vec<&'static Metric>,
    /// What it is compared with unless others are chosen. It is among them.
    compared: String,
    shows_references: bool,
}

impl SubmissionPage {
    /// Broken files first, then those with notes, then missing ones, then the rest from the worst up.
    /// Each has the number of its trial.
    fn entries(&self) -> Vec<(&Instance, &Entry, u64)> {
        let urgency = |entry: &Entry| match entry.status {
            EntryStatus::Unreadable | EntryStatus::Failed | EntryStatus::Unscored => 0,
            EntryStatus::Scored if entry.run.as_ref().is_some_and(|run| !run.correct) => 1,
            EntryStatus::Scored if !entry.notes.is_empty() => 1,
            EntryStatus::Missing => 2,
            EntryStatus::Scored => 3,
        };
        let ranking = self.metrics[0];
        let merit = |entry: &Entry| entry.value(ranking).map_or(f64::MIN, |it| ranking.merit(it));
        let rules = &self.report.challenge.rules;
        let all = rules.instances.iter().zip(&self.report.entries).zip(rules.trial_numbers());
        let mut entries = Vec::from_iter(all.map(|((instance, entry), at)| (instance, entry, at)));
        entries.sort_by(|(_, a, _), (_, b, _)| {
            urgency(a).cmp(&urgency(b)).then(merit(a).total_cmp(&merit(b)))
        });
        entries
    }
}

pub(super) async fn submission(app: App, Path(id): Path<i64>) -> Result<SubmissionPage> {
    let report = app.report(id).await?;
    let mut compared = app.usually_compared(&report.challenge).await?;
    if !compared.contains(&id) {
        compared.insert(0, id);
        compared.truncate(MAX_EXPERIMENTS);
    }
    Ok(SubmissionPage {
        metrics: report.challenge.rules.metrics()?,
        compared: Vec::from_iter(compared.iter().map(i64::to_string)).join(","),
        shows_references: app.shows_references(&report.challenge).await?,
        report,
    })
}
