//! Routes that give an experiment's results, as far as it has got.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::response::Response;
use futures_util::stream::try_unfold;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::{App, AppError, Page};
use crate::report::charts::Chart;
use crate::report::{
    ResultRecord, SummaryRecord, html_report, results_csv, scores_table, summary_csv,
};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::export::{ChartQuery, TableQuery};
use crate::web::query::{PageQuery, ViewQuery};

const CSV: &str = "text/csv; charset=utf-8";

/// List results, a row for each trial and measure
///
/// While the experiment runs, a page may be short or empty, and `next` says where to go on.
#[utoipa::path(
    get, path = "/experiments/{id}/results", tag = "results", params(PageQuery),
    responses((status = 200, description = "A page of rows", body = Page<ResultRecord>)),
)]
pub(super) async fn results(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<ResultRecord>>> {
    let experiment = app.experiment(id).await?;
    let plan = experiment.plan()?;
    let page = app.results(&experiment, query.cursor.unwrap_or(0), query.limit()? as usize).await?;
    Ok(Json(page.map(|row| ResultRecord::new(&plan, experiment.versions, &row))))
}

/// Download the rows that `minerbench run` writes
#[utoipa::path(
    get, path = "/experiments/{id}/results.csv", tag = "results",
    responses((status = 200, description = "Every row so far, streamed", body = String, content_type = "text/csv")),
)]
pub(super) async fn results_as_csv(app: App, Path(id): Path<i64>) -> Result<Response> {
    let experiment = app.experiment(id).await?;
    let source = Arc::new((experiment.plan()?, experiment, app));
    let pieces = try_unfold((0, true), move |(mut next_trial, is_first)| {
        let source = source.clone();
        async move {
            let (plan, experiment, app) = &*source;
            let rows = app.read_on(experiment, &mut next_trial).await?;
            if rows.is_empty() && !is_first {
                // If it was deleted meanwhile, the download must break and not look complete.
                return app.experiment(id).await.map(|_| None);
            }
            Ok::<_, AppError>(Some((
                results_csv(plan, experiment.versions, &rows, is_first),
                (next_trial, false),
            )))
        }
    });
    Ok(download(&format!("experiment-{id}-results.csv"), CSV, Body::from_stream(pieces)))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Summary)]
pub(super) struct SummaryBody {
    /// How many trials it covers.
    trials: u64,
    /// One for each class, strategy, number of traces, miner and measure.
    cells: Vec<SummaryRecord>,
}

/// Get the means over programs, with their intervals
#[utoipa::path(
    get, path = "/experiments/{id}/summary", tag = "results",
    responses((status = 200, description = "The summary", body = SummaryBody)),
)]
pub(super) async fn summary(app: App, Path(id): Path<i64>) -> Result<Json<SummaryBody>> {
    let summary = app.summary(&app.experiment(id).await?).await?;
    let body = move || SummaryBody {
        trials: summary.trials(),
        cells: SummaryRecord::all(&summary).collect(),
    };
    Ok(Json(app.compute(body).await?))
}

/// Download the summary that `minerbench run` writes
#[utoipa::path(
    get, path = "/experiments/{id}/summary.csv", tag = "results",
    responses((status = 200, description = "The summary", body = String, content_type = "text/csv")),
)]
pub(super) async fn summary_as_csv(app: App, Path(id): Path<i64>) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?).await?;
    Ok(download(
        &format!("experiment-{id}-summary.csv"),
        CSV,
        app.compute(move || summary_csv(&gathered)).await?,
    ))
}

/// Download a chart
#[utoipa::path(
    get, path = "/experiments/{id}/charts/{chart}", tag = "results", params(ViewQuery, ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn chart(
    app: App,
    Path((id, chart)): Path<(i64, Chart)>,
    Query(query): Query<ViewQuery>,
    Query(format): Query<ChartQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?).await?;
    let view = query.view(gathered.plan())?;
    let charts = Chart::of(gathered.plan());
    if !charts.contains(&chart) {
        let names: Vec<_> = charts.iter().map(|chart| chart.slug().to_string()).collect();
        let (chart, names) = (chart.slug(), names.join(", "));
        return Err(AppError::NotFound(format!(
            "experiment {id} has no chart {chart}, only {names}"
        ))
        .into());
    }
    let name = format!("experiment-{id}-{}", chart.file_stem(gathered.plan(), view));
    Ok(app.compute(move || format.download(name, &chart.svg(&gathered, view))).await??)
}

/// Download the table of scores, or of learners' costs
#[utoipa::path(
    get, path = "/experiments/{id}/table", tag = "results", params(ViewQuery, TableQuery),
    responses((status = 200, description = "The table", content((String = "text/csv"), (String = "application/x-tex")))),
)]
pub(super) async fn scores(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<ViewQuery>,
    Query(format): Query<TableQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?).await?;
    let view = query.view(gathered.plan())?;
    let name = format!("experiment-{id}-scores{}", view.file_suffix(gathered.plan(), true));
    Ok(app.compute(move || format.download(name, &scores_table(&gathered, view))).await?)
}

/// Download every table and chart as one page
#[utoipa::path(
    get, path = "/experiments/{id}/report.html", tag = "results",
    responses((status = 200, description = "The report", body = String, content_type = "text/html")),
)]
pub(super) async fn report(app: App, Path(id): Path<i64>) -> Result<Response> {
    let experiment = app.experiment(id).await?;
    let gathered = app.summary(&experiment).await?;
    let html = app.compute(move || html_report(&gathered, experiment.versions)).await?;
    Ok(download(&format!("experiment-{id}-report.html"), "text/html; charset=utf-8", html))
}
