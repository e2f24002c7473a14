//! An experiment's progress, table and charts.

use std::sync::Arc;

use askama::Template;
use askama_web::WebTemplate;
use axum::response::{IntoResponse, Response};

use super::experiments::ReplayMark;
use super::menus::COST_RULES;
use super::uploads::Uploads;
use super::wording;
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Curves, CurvesOffer, Failures, Layout, Summary, View, html_table};
use crate::server::app::{App, Experiment, Lane, Replaying, Status};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::{CurvesQuery, FailuresQuery, NamedView, ViewQuery, cell_query, view_query};

#[derive(Template, WebTemplate)]
#[template(path = "results.html")]
pub(super) struct Results {
    experiment: Experiment,
    replaying: Replaying,
    uploads: Uploads,
    time_left: Option<String>,
    summary: Arc<Summary>,
    query: String,
    /// The same view as the API and the comparison take it.
    named: String,
    /// The query of its comparison and its advice.
    compared: String,
    switches: Vec<Switch>,
    /// It is HTML.
    table: String,
    charts: Vec<(Chart, String)>,
    /// It chooses the metric of the curves. There is none unless a value is swept.
    plots: Option<Switch>,
    curves: Vec<(Curves, String)>,
}

impl Results {
    fn replay_mark(&self) -> Option<ReplayMark> {
        ReplayMark::of(&self.replaying)
    }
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

fn page_query(view: View, failures: Failures) -> String {
    format!("{}&failures={failures}", view_query(view))
}

fn query_keeping(summary: &Summary, view: View, failures: Failures, plot: Option<&str>) -> String {
    let query = page_query(view, failures);
    let is_offered = |plot: &&str| {
        CurvesOffer::of_plan(summary.plan(), view.measure).metrics.iter().any(|it| it.name == *plot)
    };
    plot.filter(is_offered).map_or(query.clone(), |plot| format!("{query}&plot={plot}"))
}

/// It is offered only where it would change a number.
fn failures_switch(summary: &Summary, view: View, plot: Option<&str>) -> Option<Switch> {
    let has_wrong_runs = summary.cells().any(|(.., cell)| cell.runs.wrong() > 0);
    let (title, labels) = match Layout::of(summary.plan()) {
        Layout::Costs => ("Wrong and failed runs", COST_RULES),
        Layout::Scores => ("Failed trials", ["count as the worst", "leave their programs out"]),
    };
    let rules = [Failures::Zero, Failures::Omit];
    let option =
        |(label, rule): (&str, _)| (label.to_owned(), query_keeping(summary, view, rule, plot));
    (has_wrong_runs || !summary.failures().is_empty()).then(|| Switch {
        title,
        chosen: usize::from(summary.failure_rule() == Failures::Omit),
        options: labels.into_iter().zip(rules).map(option).collect(),
    })
}

fn plots_switch(offer: &CurvesOffer, plot: Option<&str>, query: &str) -> Option<Switch> {
    let usual = (format!("{} and CPU time", offer.metrics[0].heading()), query.to_owned());
    let single = offer.metrics.iter().map(|it| (it.heading(), format!("{query}&plot={}", it.name)));
    let chosen = offer.metrics.iter().position(|metric| Some(metric.name) == plot);
    (!offer.sweeps.is_empty()).then(|| Switch {
        title: "Metric",
        chosen: chosen.map_or(0, |place| place + 1),
        options: [usual].into_iter().chain(single).collect(),
    })
}

/// `plot` is the metric that was chosen for the curves, which stays chosen where a view has it.
fn switches(summary: &Summary, view: View, plot: Option<&str>) -> Vec<Switch> {
    let plan = summary.plan();
    let switch = |title, chosen, labels: Vec<String>, with: fn(View, usize) -> View| Switch {
        title,
        chosen,
        options: (0..)
            .zip(labels)
            .map(|(index, label)| {
                (label, query_keeping(summary, with(view, index), summary.failure_rule(), plot))
            })
            .collect(),
    };
    let traces = plan.trace_counts().iter().map(wording::grouped).collect();
    let classes = labels(Chart::classes(plan));
    let all = [
        switch("Strategy", view.strategy, labels(View::strategies(plan)), |view, strategy| View {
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
    let choices = all.into_iter().filter(|switch| switch.options.len() > 1);
    choices.chain(failures_switch(summary, view, plot)).collect()
}

pub(super) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<ViewQuery>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
    Query(choice): Query<CurvesQuery>,
) -> Result<Results> {
    results(&app, app.experiment(id).await?, query, failures, choice).await
}

/// What the page polls while the experiment is active. At its end the page loads afresh.
pub(super) async fn progress(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<ViewQuery>,
    Query(FailuresQuery { failures }): Query<FailuresQuery>,
    Query(choice): Query<CurvesQuery>,
) -> Result<Response> {
    match app.experiment(id).await.ok().filter(|experiment| experiment.status.is_active()) {
        Some(experiment) => {
            Ok(results(&app, experiment, query, failures, choice).await?.into_response())
        }
        None => Ok([("hx-refresh", "true")].into_response()),
    }
}

async fn results(
    app: &App,
    experiment: Experiment,
    query: ViewQuery,
    failures: Failures,
    choice: CurvesQuery,
) -> Result<Results> {
    let summary = app.summary(&experiment, failures).await?;
    let view = query.view(summary.plan())?;
    let offer = CurvesOffer::of_plan(summary.plan(), view.measure);
    let curves = choice.among(&offer)?;
    let time_left = app.time_left(&experiment).map(wording::duration);
    let replaying = app.replaying(&experiment).await?;
    let uploads = Uploads::of(app, &experiment).await?;
    let page = move || {
        let query = page_query(view, failures);
        let plots = plots_switch(&offer, choice.plot.as_deref(), &query);
        let query = plots.as_ref().map_or(query, |plots| plots.options[plots.chosen].1.clone());
        let draw = |curves: Curves| {
            let svg = curves.of_summary(&summary, view, Size::Screen).ok()?;
            Some((curves, svg))
        };
        let link = |setting| {
            Some(format!(
                "/experiments/{}/trials?{}",
                experiment.id,
                cell_query(setting, view.measure)
            ))
        };
        // A comparison starts with all systems, whichever one the charts show.
        let across = View { class: usize::MAX, ..view };
        let charts = Chart::of(summary.plan(), view).into_iter();
        Results {
            switches: switches(&summary, view, choice.plot.as_deref()),
            named: format!("{}&failures={failures}", NamedView::query(summary.plan(), view)),
            compared: format!("{}&failures={failures}", NamedView::query(summary.plan(), across)),
            table: html_table(&summary, view, link),
            charts: charts.map(|chart| (chart, chart.svg(&summary, view, Size::Screen))).collect(),
            curves: curves.into_iter().filter_map(draw).collect(),
            plots,
            experiment,
            replaying,
            uploads,
            time_left,
            summary,
            query,
        }
    };
    Ok(app.compute_in(Lane::Pages, page).await?)
}
