//! Routes that sum up an experiment's results, as far as it has got.

use axum::Json;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::rows::CSV;
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::{
    CurvesOffer, SummaryRecord, html_report, scores_table, summary_csv,
};
use crate::server::app::{App, AppError, Lane};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::export::{ChartQuery, TableQuery};
use crate::web::extract::{Path, Query};
use crate::web::query::{CurvesQuery, FailuresQuery, NamedView};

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
    get, path = "/experiments/{id}/summary", tag = "results", params(FailuresQuery),
    responses((status = 200, description = "The summary", body = SummaryBody)),
)]
pub(super) async fn summary(
    app: App,
    Path(id): Path<i64>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
) -> Result<Json<SummaryBody>> {
    let summary = app.summary(&app.experiment(id).await?, failures).await?;
    let body = move || SummaryBody {
        trials: summary.trials(),
        cells: SummaryRecord::all(&summary).collect(),
    };
    Ok(Json(app.compute_in(Lane::Pages, body).await?))
}

/// Download the summary that `minerbench run` writes
#[utoipa::path(
    get, path = "/experiments/{id}/summary.csv", tag = "results", params(FailuresQuery),
    responses((status = 200, description = "The summary", body = String, content_type = "text/csv")),
)]
pub(super) async fn summary_as_csv(
    app: App,
    Path(id): Path<i64>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?, failures).await?;
    Ok(download(
        &format!("experiment-{id}-summary.csv"),
        CSV,
        app.compute_in(Lane::Pages, move || summary_csv(&gathered)).await?,
    ))
}

/// Download a chart
#[utoipa::path(
    get, path = "/experiments/{id}/charts/{chart}", tag = "results", params(NamedView, FailuresQuery, ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn chart(
    app: App,
    Path((id, chart)): Path<(i64, Chart)>,
    Query(query): Query<NamedView>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
    Query(format): Query<ChartQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?, failures).await?;
    let view = query.view(gathered.plan())?;
    let charts = Chart::of(gathered.plan(), view);
    if !charts.contains(&chart) {
        let names: Vec<_> = charts.iter().map(|chart| chart.slug().to_string()).collect();
        let chart = chart.slug();
        let names = names.join(", ");
        return Err(AppError::NotFound(format!(
            "experiment {id} has no chart {chart}, only {names}"
        ))
        .into());
    }
    let name = format!("experiment-{id}-{}", chart.file_stem(gathered.plan(), view));
    Ok(app
        .compute_in(Lane::Pages, move || {
            format.download(name, &chart.svg(&gathered, view, format.size))
        })
        .await??)
}

/// Download a chart of any metric against a swept value
#[utoipa::path(
    get, path = "/experiments/{id}/curves", tag = "results", params(CurvesQuery, NamedView, FailuresQuery, ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn curves(
    app: App,
    Path(id): Path<i64>,
    Query(choice): Query<CurvesQuery>,
    Query(query): Query<NamedView>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
    Query(format): Query<ChartQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?, failures).await?;
    let view = query.view(gathered.plan())?;
    let offer = CurvesOffer::of_plan(gathered.plan(), view.measure);
    let chosen = choice.among(&offer)?.into_iter().next().ok_or_else(CurvesOffer::lack)?;
    let name = format!("experiment-{id}-{}", chosen.file_stem(gathered.plan(), view));
    let draw = move || format.download(name, &chosen.of_summary(&gathered, view, format.size)?);
    Ok(app.compute_in(Lane::Pages, draw).await??)
}

/// Download the table of scores, or of learners' costs
#[utoipa::path(
    get, path = "/experiments/{id}/table", tag = "results", params(NamedView, FailuresQuery, TableQuery),
    responses((status = 200, description = "The table", content((String = "text/csv"), (String = "application/x-tex")))),
)]
pub(super) async fn scores(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<NamedView>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
    Query(format): Query<TableQuery>,
) -> Result<Response> {
    let gathered = app.summary(&app.experiment(id).await?, failures).await?;
    let view = query.view(gathered.plan())?;
    let name = format!("experiment-{id}-scores{}", view.file_suffix(gathered.plan(), true));
    Ok(app
        .compute_in(Lane::Pages, move || format.download(name, &scores_table(&gathered, view)))
        .await?)
}

/// Download every table and chart as one page
#[utoipa::path(
    get, path = "/experiments/{id}/report.html", tag = "results", params(FailuresQuery),
    responses((status = 200, description = "The report", body = String, content_type = "text/html")),
)]
pub(super) async fn report(
    app: App,
    Path(id): Path<i64>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
) -> Result<Response> {
    let experiment = app.experiment(id).await?;
    let gathered = app.summary(&experiment, failures).await?;
    let html = app.compute_in(Lane::Gathering, move || html_report(&gathered)).await?;
    Ok(download(&format!("experiment-{id}-report.html"), "text/html; charset=utf-8", html))
}
