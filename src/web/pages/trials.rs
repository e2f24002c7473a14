//! The trials behind one cell of the table.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{Path, Query};
use serde::Deserialize;

use super::wording;
use crate::benchmark::experiment::{Plan, Row, Setting};
use crate::benchmark::report::View;
use crate::server::app::{App, Experiment, TrialOrder};
use crate::web::error::Result;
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
    fn has_scores(&self) -> bool {
        !self.plan.classes()[self.setting.class].value.is_machine()
    }

    fn headings(&self) -> Vec<&'static str> {
        let mut headings = vec!["Trial"];
        if self.plan.has_learners() {
            headings.extend(["Model", "Learning symbols", "Testing symbols", "Until correct"]);
        }
        if self.has_scores() {
            headings.extend(["Recall", "Precision", "F1"]);
        }
        headings.extend(["Model states", "Reference states", "CPU time"]);
        headings
    }

    fn address(&self, is_worst_first: &bool, page: u64) -> String {
        let order = if *is_worst_first { "worst" } else { "program" };
        format!("?{}&order={order}&page={page}", cell_query(self.setting, self.view.measure))
    }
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
    let setting = view.setting(view.class, index("miner", query.miner, plan.miner_count())?);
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
