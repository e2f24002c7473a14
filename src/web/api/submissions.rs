//! Routes for entering challenges, and for the reports on submissions.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::Warnings;
use super::forms::{SubmissionForm, checked};
use super::json_body::read;
use super::work;
use super::work::created;
use crate::benchmark::challenge::{Entry, Standing};
use crate::benchmark::experiment::MAX_SPEC_BYTES;
use crate::processes::sandbox::Confinement;
use crate::server::app::{App, Ownership, Report, Status, Submission, Work};
use crate::web::body::Limited;
use crate::web::error::Result;
use crate::web::extract::Path;
use crate::web::upload::{FILES, Upload};

#[derive(Serialize, ToSchema)]
#[schema(as = Submission)]
pub(super) struct SubmissionBody {
    id: i64,
    challenge: i64,
    name: String,
    /// Whether it was made with the challenge.
    baseline: bool,
    /// Whether its learner ran elsewhere, and sent its queries.
    client: bool,
    /// The miner or learner with its version and parameters, if the server runs it.
    miner: Option<String>,
    /// The version of a built-in one.
    miner_version: Option<u32>,
    confinement: Option<Confinement>,
    status: Status,
    /// How many instances are done.
    completed: u64,
    /// Why it failed.
    error: Option<String>,
    /// Its fields are there once the status is `done`. In a competition they are of the practice
    /// instances, and once it is closed of the final ones.
    #[serde(flatten)]
    #[schema(value_type = StandingOnceDone)]
    standing: Option<Standing>,
    /// Its figures on the practice instances, once its competition is closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    practice: Option<Standing>,
    /// Whether it is the entry of its entrant that counts. The reports and the list of submissions
    /// of a competition have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<bool>,
    #[serde(flatten)]
    ownership: Ownership,
    /// The version of the challenge's measure, or oracle, that scored it.
    scorer_version: Option<u32>,
    #[schema(format = DateTime)]
    created_at: String,
}

/// The derived schema of a flattened option would ask for all of its fields, or for null.
struct StandingOnceDone;

impl PartialSchema for StandingOnceDone {
    fn schema() -> RefOr<Schema> {
        let mut schema = Standing::schema();
        if let RefOr::T(Schema::Object(object)) = &mut schema {
            object.required.clear();
        }
        schema
    }
}

impl ToSchema for StandingOnceDone {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        Standing::schemas(schemas);
    }
}

impl From<Submission> for SubmissionBody {
    fn from(submission: Submission) -> Self {
        Self::new(submission, None)
    }
}

impl SubmissionBody {
    pub fn new(submission: Submission, counts: Option<bool>) -> Self {
        let entrant = submission.entrant;
        let is_done = submission.status == Status::Done;
        Self {
            id: submission.id,
            challenge: submission.challenge,
            name: submission.name,
            baseline: submission.is_baseline,
            client: submission.is_client,
            confinement: entrant
                .as_ref()
                .and_then(|entrant| Some(entrant.own.as_ref()?.confinement)),
            miner_version: entrant.as_ref().and_then(|entrant| entrant.version),
            miner: entrant.map(|entrant| entrant.miner),
            status: submission.status,
            completed: submission.completed,
            error: submission.error,
            standing: is_done.then_some(submission.standing),
            practice: submission.practice,
            counts,
            ownership: submission.ownership,
            scorer_version: is_done.then_some(submission.scorer_version),
            created_at: submission.created_at.to_string(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = SubmissionReport)]
pub(super) struct ReportBody {
    #[serde(flatten)]
    submission: SubmissionBody,
    /// One for each instance. With hidden machines there are none.
    entries: Vec<Entry>,
    /// Files that are no instance's model.
    ignored_files: Vec<String>,
    /// Why its scores have no place on the leaderboard, if that is so.
    outdated: Option<String>,
    /// Why it cannot be put to paired tests, if it cannot.
    not_comparable: Option<String>,
    /// The number of each instance's trial, in the order of `entries`.
    trials: Vec<u64>,
    /// Such as that its miner lacks the negative traces that it needs. It is left out if empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    warnings: Vec<String>,
}

impl From<Report> for ReportBody {
    fn from(report: Report) -> Self {
        let rules = &report.challenge.rules;
        let warnings = [
            report.submission.caveat_on_negatives(rules),
            rules.warning_on_final_gaps(&report.entries),
        ];
        Self {
            outdated: report.submission.why_unranked(rules),
            not_comparable: report.submission.why_not_comparable(rules),
            trials: rules.trial_numbers(),
            warnings: warnings.into_iter().flatten().collect(),
            submission: SubmissionBody::new(report.submission, report.counts),
            entries: report.entries,
            ignored_files: report.ignored_files,
        }
    }
}

/// Submit models to a challenge
///
/// A missing or unreadable model counts as the worst value. The models are kept, and stay private
/// unless you publish the submission `with=models`.
#[utoipa::path(
    post, path = "/challenges/{id}/submissions", tag = "challenges",
    request_body(content = SubmissionForm, content_type = "multipart/form-data"),
    responses((status = 201, description = "The scores, with a report on each file", body = ReportBody, headers(("Location" = String)))),
)]
pub(super) async fn submit(app: App, Path(id): Path<i64>, upload: Upload) -> Result<Response> {
    let upload = checked::<SubmissionForm>(upload)?;
    let name = upload.fields.get("name").trim();
    let publish = upload.fields.number_or("publish", "true or false", false)?;
    let report =
        app.enter(id, name, upload.files(FILES).to_vec(), upload.options("")?, publish).await?;
    Ok(created(Work::Submissions, report.submission.id, ReportBody::from(report)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewEntrant {
    /// Built in or uploaded, as in a spec. The key may also be `learner`.
    #[serde(alias = "learner")]
    miner: String,
    /// What the leaderboard calls it, if not the same.
    #[serde(default)]
    name: String,
    #[serde(default)]
    publish: bool,
}

/// Let the server run a miner or learner on a challenge
///
/// Follow `Location` until the `status` is `done`.
#[utoipa::path(
    post, path = "/challenges/{id}/runs", tag = "challenges", request_body = NewEntrant,
    responses((status = 202, description = "The submission, still without scores", body = ReportBody, headers(("Location" = String)))),
)]
pub(super) async fn enter_miner(
    app: App,
    Path(id): Path<i64>,
    warnings: Warnings,
    Limited(body): Limited<MAX_SPEC_BYTES>,
) -> Result<(StatusCode, Response)> {
    app.challenge(id).await?;
    let new: NewEntrant = read(&body, &warnings)?;
    let report = app.enter_miner(id, new.name.trim(), new.miner.trim(), new.publish).await?;
    Ok((
        StatusCode::ACCEPTED,
        created(Work::Submissions, report.submission.id, ReportBody::from(report)),
    ))
}

/// Make one of your earlier entries the one that counts in a competition
///
/// Otherwise your newest finished entry counts. A later entry takes the place of the chosen one.
#[utoipa::path(post, path = "/submissions/{id}/choose", tag = "challenges", responses((status = 204, description = "It counts")))]
pub(super) async fn choose_entry(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    app.choose_entry(id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Get a submission's report
#[utoipa::path(get, path = "/submissions/{id}", tag = "challenges", responses((status = 200, description = "The report", body = ReportBody)))]
pub(super) async fn get_submission(app: App, Path(id): Path<i64>) -> Result<Json<ReportBody>> {
    Ok(Json(app.report(id).await?.into()))
}

/// Delete a submission
///
/// In a competition this gives no entry back, and is refused after the deadline.
#[utoipa::path(delete, path = "/submissions/{id}", tag = "challenges", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_submission(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Submissions, id).await
}
