//! Routes for one trial.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::benchmark::experiment::{Rebuilt, Rerun};
use crate::benchmark::report::{ResultRecord, charts};
use crate::learning::Assurance;
use crate::mining::programs::pseudocode;
use crate::mining::scoring::{LengthScore, UnsharedLabels, WrongTraces};
use crate::models::formats::{self, Content, Target, dot, traces::lines};
use crate::server::app::{App, AppError, Detail, RunDetail, Wanted};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::export::ChartQuery;

#[derive(Serialize, ToSchema)]
#[schema(as = Trial)]
pub(super) struct TrialBody {
    /// One for each measure.
    results: Vec<ResultRecord>,
    by_length: Option<Vec<LengthScore>>,
    wrong_traces: Option<WrongTraces>,
    /// Null if there is no mined model. For a log, the held-out traces stand in for the reference.
    unshared_labels: Option<UnsharedLabels>,
    /// Why `by_length` and `wrong_traces` are null, if they are.
    unavailable: Option<String>,
    /// The model as a program, if its miner makes one.
    pseudocode: Option<String>,
    /// Why a learner's model was accepted.
    assurance: Option<Assurance>,
    /// A shortest word that a learner's model answers wrongly.
    counterexample: Option<Vec<String>>,
}

fn of_learner(detail: &RunDetail) -> TrialBody {
    let record = |row| ResultRecord::new(&detail.plan, detail.experiment.versions, row);
    let rerun = detail.rerun.as_ref();
    TrialBody {
        results: detail.rows.iter().map(record).collect(),
        by_length: None,
        wrong_traces: None,
        unshared_labels: None,
        unavailable: Some(rerun.err().map_or("they are for miners", String::as_str).to_owned()),
        pseudocode: None,
        assurance: rerun.ok().map(|rerun| rerun.assurance),
        counterexample: rerun
            .ok()
            .and_then(|rerun| rerun.difference.as_ref()?.counterexample.clone()),
    }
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
    let detail = match app.trial(id, trial, Wanted::Everything).await? {
        Detail::Mined(detail) => detail,
        Detail::Learned(detail) => return Ok(Json(of_learner(&detail))),
    };
    let record = |row| ResultRecord::new(&detail.plan, detail.experiment.versions, row);
    let examination = detail
        .examination
        .as_ref()
        .map_err(String::as_str)
        .and_then(|found| found.as_ref().ok_or("a log has no reference"));
    Ok(Json(TrialBody {
        results: detail.rows.iter().map(record).collect(),
        by_length: examination.ok().and_then(|found| found.by_length.clone()),
        wrong_traces: examination.ok().map(|found| found.wrong_traces.clone()),
        unshared_labels: detail.rebuilt.as_ref().ok().and_then(|it| it.unshared_labels.clone()),
        unavailable: examination.err().map(String::from),
        pseudocode: detail.rebuilt.as_ref().ok().and_then(|rebuilt| rebuilt.pseudocode.clone()),
        assurance: None,
        counterexample: None,
    }))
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
    let examination = match app.trial(id, trial, Wanted::Everything).await? {
        Detail::Mined(detail) => detail.examination,
        Detail::Learned(_) => Ok(None),
    };
    let scores = examination.and_then(|found| {
        found
            .and_then(|found| found.by_length)
            .ok_or("its scores are not known by length".to_owned())
    });
    let scores =
        scores.map_err(|cause| AppError::Conflict(format!("the chart cannot be made: {cause}")))?;
    let name = format!("experiment-{id}-trial-{trial}-by-length");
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
}

const NO_PROGRAM: &str = "this system has no program";

fn written(content: &Content, target: Target) -> std::result::Result<String, String> {
    formats::write(content, target).map_err(|error| error.to_string())
}

impl TrialFile {
    fn of_miner(self, rebuilt: Rebuilt) -> std::result::Result<String, String> {
        let system = rebuilt.system.as_ref().ok_or("a log has no reference or program");
        let is_spaced = |label: &str| label.is_empty() || label.contains(char::is_whitespace);
        Ok(match self {
            Self::Program => pseudocode(system?.program.as_ref().ok_or(NO_PROGRAM)?),
            Self::Traces if rebuilt.traces.alphabet.labels().any(is_spaced) => {
                Err("its labels contain white space; take traces.json")?
            }
            Self::Traces => lines::write(&rebuilt.traces),
            Self::TracesAsJson => written(&Content::Traces(rebuilt.traces), Target::Json)?,
            Self::Reference => dot::write(&system?.reference),
            Self::Model => dot::write(&rebuilt.model.map_err(|failure| failure.detail)?),
        })
    }

    fn of_learner(self, rerun: Rerun) -> std::result::Result<String, String> {
        match self {
            Self::Program => Ok(pseudocode(rerun.program.as_ref().ok_or(NO_PROGRAM)?)),
            Self::Traces | Self::TracesAsJson => Err("a learner is given no traces".to_owned()),
            Self::Reference => written(&Content::Mealy(rerun.system), Target::Dot),
            Self::Model => written(&Content::Mealy(rerun.model), Target::Dot),
        }
    }
}

/// Download a trial's program, traces, reference or mined model
#[utoipa::path(
    get, path = "/experiments/{id}/trials/{trial}/{file}", tag = "trials",
    responses((status = 200, description = "The file", body = String, content_type = "text/plain")),
)]
pub(super) async fn trial_file(
    app: App,
    Path((id, trial, file)): Path<(i64, u64, TrialFile)>,
) -> Result<Response> {
    let wanted = if matches!(file, TrialFile::Model) { Wanted::Everything } else { Wanted::Inputs };
    let detail = app.trial(id, trial, wanted).await?;
    let write = move || match detail {
        Detail::Mined(detail) => file.of_miner(detail.rebuilt?),
        Detail::Learned(detail) => file.of_learner(detail.rerun?),
    };
    let text = (app.compute(write).await?)
        .map_err(|cause| AppError::Conflict(format!("the file cannot be made: {cause}")))?;
    let name =
        format!("experiment-{id}-trial-{trial}-{}", std::fmt::from_fn(|f| file.serialize(f)));
    Ok(download(&name, "text/plain; charset=utf-8", text))
}
