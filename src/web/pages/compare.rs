//! The comparison of miners, and the choice of experiments for it.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Response;

use super::form::Form;
use super::menus::Menu;
use crate::benchmark::report::comparison::{Comparison, Conditions, Sections, Selection};
use crate::server::app::{App, Experiment};
use crate::web::compared::Compared;
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;

const OFFERED: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "compare.html")]
struct ComparePage {
    form: Form,
    compared: Compared,
    /// The chosen ones first.
    experiments: Vec<Experiment>,
    report: Option<Report>,
}

struct Report {
    menus: Vec<Menu>,
    query: String,
    sections: Sections,
}

impl Report {
    fn new(
        comparison: &Comparison,
        list: &str,
        conditions: &Conditions,
        miner: Option<&str>,
    ) -> Self {
        let pool = &comparison.pool;
        let counts = Vec::from_iter(comparison.trace_counts().iter().map(u32::to_string));
        let mut menus = Menu::of_conditions(pool, conditions);
        if let Some(traces) = comparison.traces() {
            menus.insert(2, Menu::new("traces", "Traces", &counts, Some(&traces.to_string())));
        }
        let scores = Menu {
            options: pool.metrics().iter().map(|it| (it.name.to_owned(), it.heading())).collect(),
            ..Menu::new("metric", "Metric", &[], Some(comparison.metric.name))
        };
        menus.insert(0, scores);
        menus.push(Menu::new("miner", "Head to head", pool.miners(), miner).or("the best"));
        let chosen = menus.iter().filter(|menu| !menu.chosen.is_empty());
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair("experiments", list)
            .extend_pairs(chosen.map(|menu| (menu.name, &menu.chosen)))
            .finish();
        Self { sections: comparison.sections(Some(query.clone())), menus, query }
    }
}

pub(super) async fn show(
    app: App,
    compared: Compared,
    Query(selection): Query<Selection>,
) -> Result<Response> {
    let mut experiments = Vec::new();
    for &id in &compared.ids {
        experiments.push(app.experiment(id).await?);
    }
    let newest = app.experiments(None, OFFERED).await?.items;
    experiments.extend(newest.into_iter().filter(|other| !compared.ids.contains(&other.id)));
    let (mut form, mut report) = (Form::default(), None);
    if !compared.ids.is_empty() {
        let (asked, miner) = (compared.clone(), selection.miner.clone());
        let write = move |comparison| {
            Ok(Report::new(&comparison, &asked.list(), &asked.conditions, miner.as_deref()))
        };
        match compared.compare(&app, "", selection, write).await {
            Ok(written) => report = Some(written),
            Err(error) => form = Form::refused(Fields::default(), error)?,
        }
    }
    Ok(form.respond(|form| ComparePage { form, compared, experiments, report }))
}
