//! An experiment's progress, table and charts.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Response};

use super::wording;
use crate::app::{App, Experiment, Replaying, Status};
use crate::experiment::Plan;
use crate::report::charts::Chart;
use crate::report::charts::Size;
use crate::report::comparison::labels;
use crate::report::{Summary, View, html_table};
use crate::web::error::Result;
use crate::web::query::{NamedView, ViewQuery, cell_query, view_query};

#[derive(Template, WebTemplate)]
#[template(path = "results.html")]
pub(super) struct Results {
    experiment: Experiment,
    replaying: Replaying,
    time_left: Option<String>,
    summary: Summary,
    query: String,
    /// The same view as the API and the comparison take it.
    named: String,
    switches: Vec<Switch>,
    /// As HTML.
    table: String,
    charts: Vec<(Chart, String)>,
}

/// The switch that stands above the charts, and not above the table.
const OF_CHARTS: &str = "System";

/// Links to the views that differ from this one in one respect.
struct Switch {
    title: &'static str,
    chosen: usize,
    /// Each with its query.
    options: Vec<(String, String)>,
}

fn switches(plan: &Plan, view: View) -> Vec<Switch> {
    let switch = |title, chosen, labels: Vec<String>, with: fn(View, usize) -> View| Switch {
        title,
        chosen,
        options: (0..)
            .zip(labels)
            .map(|(index, label)| (label, view_query(with(view, index))))
            .collect(),
    };
    let traces = plan.trace_counts().iter().map(wording::grouped).collect();
    let classes = if plan.has_learners() { labels(plan.classes()) } else { Vec::new() };
    let all = [
        switch("Strategy", view.strategy, labels(plan.strategies()), |view, strategy| View {
            strategy,
            ..view
        }),
        switch("Traces", view.traces, traces, |view, traces| View { traces, ..view }),
        switch("Measure", view.measure, labels(plan.measures()), |view, measure| View {
            measure,
            ..view
        }),
        switch(OF_CHARTS, view.class, classes, |view, class| View { class, ..view }),
    ];
    all.into_iter().filter(|switch| switch.options.len() > 1).collect()
}

pub(super) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<ViewQuery>,
) -> Result<Results> {
    results(&app, app.experiment(id).await?, query).await
}

/// What the page polls while the experiment is active. At its end the page loads afresh.
pub(super) async fn progress(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<ViewQuery>,
) -> Result<Response> {
    match app.experiment(id).await.ok().filter(|experiment| experiment.status.is_active()) {
        Some(experiment) => Ok(results(&app, experiment, query).await?.into_response()),
        None => Ok([("hx-refresh", "true")].into_response()),
    }
}

async fn results(app: &App, experiment: Experiment, query: ViewQuery) -> Result<Results> {
    let summary = app.summary(&experiment).await?;
    let view = query.view(summary.plan())?;
    let time_left = app.time_left(&experiment).map(wording::duration);
    let replaying = app.replaying(&experiment).await?;
    let page = move || {
        let query = view_query(view);
        let link = |setting| {
            Some(format!(
                "/experiments/{}/trials?{}",
                experiment.id,
                cell_query(setting, view.measure)
            ))
        };
        let charts = Chart::of(summary.plan()).iter();
        Results {
            switches: switches(summary.plan(), view),
            named: NamedView::query(summary.plan(), view),
            table: html_table(&summary, view, link),
            charts: charts.map(|&chart| (chart, chart.svg(&summary, view, Size::Screen))).collect(),
            experiment,
            replaying,
            time_left,
            summary,
            query,
        }
    };
    Ok(app.compute(page).await?)
}
