//! The list of experiments, and the buttons on each.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Redirect;

use super::wording;
use super::work::to_page;
use crate::server::app::{App, Experiment, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

const PER_PAGE: u32 = 25;

#[derive(Template, WebTemplate)]
#[template(path = "experiments.html")]
pub(super) struct List {
    experiments: Vec<Experiment>,
    cursor: Option<u64>,
    next: Option<u64>,
    is_live: bool,
}

pub(super) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<List> {
    let page = app.experiments(query.cursor, PER_PAGE).await?;
    Ok(List {
        is_live: page.items.iter().any(|experiment| experiment.status.is_active()),
        experiments: page.items,
        cursor: query.cursor,
        next: page.next,
    })
}

pub(super) fn to_results(experiment: &Experiment) -> Redirect {
    to_page(Work::Experiments, experiment.id)
}

pub(super) async fn retry(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    Ok(to_results(&app.retry(id).await?))
}

pub(super) async fn run_again(app: App, Path(id): Path<i64>) -> Result<Redirect> {
    Ok(to_results(&app.run_again(id, None).await?))
}
