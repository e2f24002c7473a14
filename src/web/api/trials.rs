//! Routes for one trial.

use axum::Json;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::benchmark::experiment::{Evidence, model_json};
use crate::benchmark::report::{ResultRecord, charts};
use crate::learning::Assurance;
use crate::mining::programs::pseudocode;
use crate::mining::scoring::{Explanation, LengthScore, UnsharedLabels, WrongTraces};
use crate::models::automata::TraceSet;
use crate::models::formats::{self, Content, Target, dot};
use crate::server::app::{App, AppError, TrialDetail, Wanted};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::export::ChartQuery;
use crate::web::extract::{Path, Query};

#[derive(Serialize, ToSchema)]
#[schema(as = Trial)]
pub(super) struct TrialBody {
    /// One for each measure.
    results: Vec<ResultRecord>,
    by_length: Option<Vec<LengthScore>>,
    wrong_traces: Option<WrongTraces>,
    /// Null if there is no model, or it is of a machine that was queried. For a log, the held-out traces stand in for the reference.
    unshared_labels: Option<UnsharedLabels>,
    /// Why `by_length` and `wrong_traces` are null, if they are.
    unavailable: Option<String>,
    /// The model as a program, if its miner makes one.
    pseudocode: Option<String>,
    /// What the miner says of its run, or the doubts about an uploaded model.
    notes: Vec<String>,
    /// Why a learner's model was accepted.
    assurance: Option<Assurance>,
    /// A shortest word that a learner's model answers wrongly.
    counterexample: Option<Vec<String>>,
}

/// The error says why there is none.
fn explanation(detail: &TrialDetail) -> std::result::Result<&Explanation, &str> {
    let is_log = detail.plan.is_log(detail.trial.setting.class);
    let lack = if is_log { "a log has no reference" } else { "a machine has no traces" };
    detail.examination()?.explanation.as_ref().ok_or(lack)
}

/// Get a trial's scores by length and its wrong traces
///
/// `trial` is the number in the `trial` column of the results.
#[utoipa::path(
    get, path = "/experiments/{id}/trials/{trial}", tag = "trials",
    responses((status = 200, description = "The trial", body = TrialBody)),
)]
pub(super) async fn trial(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
) -> Result<Json<TrialBody>> {
    Ok(body(app.trial(id, trial, Wanted::Everything).await?))
}

/// Get one instance of a submission
///
/// `trial` is its number in the report's `trials`. With hidden references it has no scores.
#[utoipa::path(
    get, path = "/submissions/{id}/trials/{trial}", tag = "challenges",
    responses((status = 200, description = "The trial", body = TrialBody)),
)]
pub(super) async fn submitted_trial(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
) -> Result<Json<TrialBody>> {
    Ok(body(app.submitted_trial(id, trial, Wanted::Everything).await?))
}

fn body(detail: TrialDetail) -> Json<TrialBody> {
    let record = |row| ResultRecord::new(&detail.plan, row);
    let attempt = detail.attempt().ok();
    let run = attempt.and_then(|attempt| attempt.run.as_ref());
    let examination = detail.examination().ok();
    let explanation = explanation(&detail);
    Json(TrialBody {
        results: detail.rows.iter().map(record).collect(),
        by_length: explanation.ok().and_then(|found| found.by_length.clone()),
        wrong_traces: explanation.ok().map(|found| found.wrong_traces.clone()),
        unshared_labels: examination.and_then(|found| found.unshared_labels.clone()),
        unavailable: explanation.err().map(String::from),
        pseudocode: attempt.and_then(|attempt| attempt.pseudocode.clone()),
        notes: attempt.map(|attempt| attempt.notes.clone()).unwrap_or_default(),
        assurance: run.map(|run| run.assurance),
        counterexample: examination.and_then(|it| it.difference.as_ref()?.counterexample.clone()),
    })
}

/// Download the chart of a trial's scores by length
#[utoipa::path(
    get, path = "/experiments/{id}/trials/{trial}/chart", tag = "trials", params(ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn trial_chart(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let detail = app.trial(id, trial, Wanted::Everything).await?;
    chart(&app, &detail, &format!("experiment-{id}"), query).await
}

/// Download the chart of a submitted model's scores by length
#[utoipa::path(
    get, path = "/submissions/{id}/trials/{trial}/chart", tag = "challenges", params(ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn submitted_trial_chart(
    app: App,
    Path((id, trial)): Path<(i64, u64)>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let detail = app.submitted_trial(id, trial, Wanted::Everything).await?;
    chart(&app, &detail, &format!("submission-{id}"), query).await
}

/// The file's name starts with `owner`.
async fn chart(
    app: &App,
    detail: &TrialDetail,
    owner: &str,
    query: ChartQuery,
) -> Result<Response> {
    let scores = explanation(detail)
        .and_then(|found| found.by_length.clone().ok_or("its scores are not known by length"));
    let scores =
        scores.map_err(|cause| AppError::Conflict(format!("the chart cannot be made: {cause}")))?;
    let name = format!("{owner}-trial-{}-by-length", detail.number);
    Ok(app.compute(move || query.download(name, &charts::by_length(query.size, &scores))).await??)
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
pub(super) enum TrialFile {
    #[serde(rename = "program.txt")]
    Program,
    #[serde(rename = "traces.txt")]
    Traces,
    #[serde(rename = "traces.json")]
    TracesAsJson,
    #[serde(rename = "reference.dot")]
    Reference,
    #[serde(rename = "model.dot")]
    Model,
    #[serde(rename = "model.json")]
    ModelAsJson,
}

const NO_PROGRAM: &str = "this system has no program, or none that was kept";

fn written(content: &Content, target: Target) -> std::result::Result<String, String> {
    formats::write(content, target).map_err(|error| error.to_string())
}

fn traces_of(evidence: Evidence) -> std::result::Result<TraceSet, &'static str> {
    match evidence {
        Evidence::Traces(traces) => Ok(traces),
        Evidence::Teacher { .. } => Err("a learner is given no traces"),
    }
}

impl TrialFile {
    fn needs(self) -> Wanted {
        match self {
            Self::Program | Self::Traces | Self::TracesAsJson | Self::Reference => Wanted::Inputs,
            Self::Model | Self::ModelAsJson => Wanted::Model,
        }
    }

    fn text(self, detail: TrialDetail) -> std::result::Result<String, String> {
        match self {
            Self::Program => {
                let program = detail.rebuilt?.system.and_then(|system| system.program);
                Ok(pseudocode(&program.ok_or(NO_PROGRAM)?))
            }
            Self::Traces => {
                let traces = traces_of(detail.rebuilt?.evidence)?;
                written(&Content::Traces(traces), Target::Lines)
            }
            Self::TracesAsJson => {
                written(&Content::Traces(traces_of(detail.rebuilt?.evidence)?), Target::Json)
            }
            Self::Reference => {
                let rebuilt = detail.rebuilt?;
                match (rebuilt.machine, rebuilt.system) {
                    (Some(machine), _) => written(&Content::Mealy(machine), Target::Dot),
                    (None, Some(system)) => Ok(dot::write(&system.reference)),
                    (None, None) if detail.plan.is_frozen() => {
                        Err(rebuilt.examination.err().map(|it| it.detail).unwrap_or_default())
                    }
                    (None, None) => Err("a log has no reference or program".to_owned()),
                }
            }
            Self::Model => formats::write_model(&detail.attempt()?.model, Target::Dot)
                .map_err(|error| error.to_string()),
            Self::ModelAsJson => Ok(model_json(&detail.attempt()?.model)),
        }
    }
}

/// Download a trial's program, traces, reference or model
///
/// The model is the one that was scored. No request for a trial runs a user's program.
#[utoipa::path(
    get, path = "/experiments/{id}/trials/{trial}/{file}", tag = "trials",
    responses((status = 200, description = "The file", body = String, content_type = "text/plain")),
)]
pub(super) async fn trial_file(
    app: App,
    Path((id, trial, file)): Path<(i64, u64, TrialFile)>,
) -> Result<Response> {
    let detail = app.trial(id, trial, file.needs()).await?;
    send_file(&app, detail, &format!("experiment-{id}"), file).await
}

/// Download an instance's traces or reference, or the model that was submitted for it
#[utoipa::path(
    get, path = "/submissions/{id}/trials/{trial}/{file}", tag = "challenges",
    responses((status = 200, description = "The file", body = String, content_type = "text/plain")),
)]
pub(super) async fn submitted_trial_file(
    app: App,
    Path((id, trial, file)): Path<(i64, u64, TrialFile)>,
) -> Result<Response> {
    let detail = app.submitted_trial(id, trial, file.needs()).await?;
    send_file(&app, detail, &format!("submission-{id}"), file).await
}

/// The file's name starts with `owner`.
async fn send_file(
    app: &App,
    detail: TrialDetail,
    owner: &str,
    file: TrialFile,
) -> Result<Response> {
    let trial = detail.number;
    let write = move || file.text(detail);
    let text = (app.compute(write).await?)
        .map_err(|cause| AppError::Conflict(format!("the file cannot be made: {cause}")))?;
    let name = format!("{owner}-trial-{trial}-{}", std::fmt::from_fn(|f| file.serialize(f)));
    Ok(download(&name, "text/plain; charset=utf-8", text))
}
