//! Routes that compare the miners, learners or oracles of experiments, or the submissions to a challenge.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::Response;

use crate::benchmark::report::CurvesOffer;
use crate::benchmark::report::charts::ComparisonChart;
use crate::benchmark::report::comparison::{
    Advice, Comparison, ComparisonRecord, ComparisonTable, Conditions, Question, Selection,
};
use crate::server::app::App;
use crate::web::body::download;
use crate::web::compared::{Chosen, Compared};
use crate::web::error::Result;
use crate::web::export::{ChartQuery, TableQuery};
use crate::web::extract::{Path, Query};
use crate::web::identity::own_address;

/// Compare miners, learners or oracles with paired tests
///
/// The experiments must be on the same instances, and the submissions to one challenge. A failed trial counts as the worst score or as a wrong run, unless `failures` says otherwise.
#[utoipa::path(
    get, path = "/comparison", tag = "comparisons", params(Chosen, Conditions, Selection),
    responses((status = 200, description = "The comparison", body = ComparisonRecord)),
)]
pub(super) async fn comparison(
    app: App,
    headers: HeaderMap,
    compared: Compared,
    Query(selection): Query<Selection>,
) -> Result<Json<ComparisonRecord>> {
    let record = |comparison: Comparison| Ok(comparison.record());
    Ok(Json(compared.compare(&app, &own_address(&headers), selection, record).await?))
}

/// Download a chart of a comparison
#[utoipa::path(
    get, path = "/comparison/charts/{comparison_chart}", tag = "comparisons",
    params(("comparison_chart" = ComparisonChart, Path), Chosen, Conditions, Selection, ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn comparison_chart(
    app: App,
    headers: HeaderMap,
    Path(comparison_chart): Path<ComparisonChart>,
    compared: Compared,
    Query(selection): Query<Selection>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let draw = move |comparison| {
        query.download(comparison_chart, &comparison_chart.svg(&comparison, query.size)?)
    };
    Ok(compared.compare(&app, &own_address(&headers), selection, draw).await?)
}

/// Download a chart of any metric against a swept value
///
/// Without `plot` it shows the compared metric, and without `against` the first swept value.
#[utoipa::path(
    get, path = "/comparison/curves", tag = "comparisons", params(Chosen, Conditions, Selection, ChartQuery),
    responses((status = 200, description = "The chart", content((String = "image/svg+xml"), ("application/pdf"), ("image/png")))),
)]
pub(super) async fn comparison_curves(
    app: App,
    compared: Compared,
    Query(selection): Query<Selection>,
    Query(query): Query<ChartQuery>,
) -> Result<Response> {
    let draw = move |comparison: Comparison| {
        let curves = comparison.curves.first().ok_or_else(CurvesOffer::lack)?;
        query.download(curves.stem_in_comparison(), &curves.of_comparison(&comparison, query.size)?)
    };
    Ok(compared.compare(&app, "", selection, draw).await?)
}

/// Download a table of a comparison
#[utoipa::path(
    get, path = "/comparison/tables/{table}", tag = "comparisons",
    params(("table" = ComparisonTable, Path), Chosen, Conditions, Selection, TableQuery),
    responses((status = 200, description = "The table", content((String = "text/csv"), (String = "application/x-tex")))),
)]
pub(super) async fn comparison_table(
    app: App,
    Path(table): Path<ComparisonTable>,
    compared: Compared,
    Query(selection): Query<Selection>,
    Query(query): Query<TableQuery>,
) -> Result<Response> {
    let write = move |comparison| Ok(query.download(table, &table.grid(&comparison)));
    Ok(compared.compare(&app, "", selection, write).await?)
}

/// Download a comparison as one page
#[utoipa::path(
    get, path = "/comparison/report.html", tag = "comparisons", params(Chosen, Conditions, Selection),
    responses((status = 200, description = "The report", body = String, content_type = "text/html")),
)]
pub(super) async fn comparison_report(
    app: App,
    headers: HeaderMap,
    compared: Compared,
    Query(selection): Query<Selection>,
) -> Result<Response> {
    let write = |comparison: Comparison| Ok(comparison.html());
    let html = compared.compare(&app, &own_address(&headers), selection, write).await?;
    Ok(download("comparison.html", "text/html; charset=utf-8", html))
}

/// Name the best miner for a class and a budget of traces, or the cheapest reliable learner or oracle
#[utoipa::path(
    get, path = "/advice", tag = "comparisons", params(Chosen, Conditions, Question),
    responses((status = 200, description = "The advice", body = Advice)),
)]
pub(super) async fn advice(
    app: App,
    compared: Compared,
    Query(question): Query<Question>,
) -> Result<Json<Advice>> {
    let advise = move |pool, conditions: &Conditions| Advice::new(&pool, conditions, question);
    Ok(Json(compared.with_pool(&app, "", advise).await?))
}
