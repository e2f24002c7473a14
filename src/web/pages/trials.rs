//! The trials behind one cell of the table.

use askama::Template;
use askama_web::WebTemplate;
use serde::Deserialize;

use super::wording;
use crate::benchmark::experiment::{
    CORRECT, Failure, LEARNING_SYMBOLS, Plan, Row, SYMBOLS_UNTIL_CORRECT, Setting, TESTING_SYMBOLS,
};
use crate::benchmark::report::View;
use crate::mining::scoring::Metric;
use crate::server::app::{App, Experiment, TrialOrder};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::{ViewQuery, cell_query, index, view_query};

const PER_PAGE: u64 = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CellQuery {
    miner: usize,
    order: TrialOrder,
    page: u32,
}

#[derive(Template, WebTemplate)]
#[template(path = "trials.html")]
pub(super) struct Trials {
    experiment: Experiment,
    plan: Plan,
    setting: Setting,
    view: View,
    is_worst_first: bool,
    page: u64,
    has_more: bool,
    rows: Vec<Row>,
}

impl Trials {
    /// The costs that the list has room for.
    fn costs(&self) -> Vec<&'static Metric> {
        let listed = [&CORRECT, &LEARNING_SYMBOLS, &TESTING_SYMBOLS, &SYMBOLS_UNTIL_CORRECT];
        listed.into_iter().filter(|metric| self.plan.cost_metrics().contains(metric)).collect()
    }

    fn scores(&self) -> &'static [&'static Metric] {
        self.plan.scores_in(self.setting.class, self.view.measure)
    }

    fn headings(&self) -> Vec<String> {
        let costs = self.costs().into_iter().map(|metric| metric.abbreviation.to_owned());
        let scores = self.scores().iter().map(|metric| metric.heading());
        let sizes = ["Model states", "Reference states", "CPU time"].map(String::from);
        let times = self.parts_of_time().iter().map(|metric| metric.heading());
        let headings = ["Trial".to_owned()].into_iter().chain(costs).chain(scores);
        headings.chain(sizes).chain(times).collect()
    }

    fn parts_of_time(&self) -> &'static [&'static Metric] {
        if self.plan.miner_info(self.setting.entrant).is_some() {
            self.plan.parts_of_time()
        } else {
            &[]
        }
    }

    fn description(&self) -> String {
        if self.plan.is_log(self.setting.class) {
            let is_cut = self.plan.is_cross_validated(self.setting.class);
            let traces = if is_cut { "Cross-validation" } else { "Given traces" };
            format!(
                "{traces}, {} measure",
                self.plan.measure_label(self.setting, self.view.measure)
            )
        } else if self.scores().is_empty() {
            let evidence = self.plan.evidence_label(self.setting);
            format!("{evidence} {}", self.plan.vocabulary().evidence)
        } else {
            self.view.describe(&self.plan)
        }
    }

    fn address(&self, is_worst_first: &bool, page: u64) -> String {
        let order = if *is_worst_first { "worst" } else { "program" };
        format!("?{}&order={order}&page={page}", cell_query(self.setting, self.view.measure))
    }
}

/// A run whose model could not be scored still has its costs to show.
fn failure_without_run(row: &Row) -> Option<&Failure> {
    row.result.as_ref().err().filter(|_| row.learned.is_none())
}

pub(super) async fn list(
    app: App,
    Path(id): Path<i64>,
    Query(view): Query<ViewQuery>,
    Query(query): Query<CellQuery>,
) -> Result<Trials> {
    let experiment = app.experiment(id).await?;
    let plan = experiment.plan()?;
    let view = view.view(&plan)?;
    let setting = view.setting(view.class, index("miner", query.miner, plan.entrants().len())?);
    let page = u64::from(query.page);
    let one_too_many = page * PER_PAGE..(page + 1) * PER_PAGE + 1;
    let mut rows = app
        .trials_of_cell(&experiment, &plan, (setting, view.measure), query.order, one_too_many)
        .await?;
    let has_more = rows.len() as u64 > PER_PAGE;
    rows.truncate(PER_PAGE as usize);
    Ok(Trials {
        experiment,
        plan,
        setting,
        view,
        is_worst_first: query.order == TrialOrder::Worst,
        page,
        has_more,
        rows,
    })
}
