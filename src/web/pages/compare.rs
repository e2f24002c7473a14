//! The comparison of miners, learners or oracles, and the choice of experiments for it.

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Response;

use super::experiments::{Listed, ReplayMark};
use super::form::Form;
use super::menus::Menu;
use super::ranks::Ranks;
use crate::benchmark::report::comparison::{Comparison, Conditions, Sections, Selection};
use crate::server::app::{App, Challenge, Submission};
use crate::web::compared::{Chosen, Compared};
use crate::web::error::Result;
use crate::web::extract::Query;
use crate::web::fields::Fields;
use crate::web::query::PageQuery;

const OFFERED: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "compare.html")]
struct ComparePage {
    form: Form,
    compared: Compared,
    /// The chosen ones first.
    experiments: Vec<Listed>,
    /// Where the list of the others starts, and where the older ones go on.
    cursor: Option<u64>,
    next: Option<u64>,
    /// A challenge and its submissions, if those are compared instead of experiments.
    entered: Option<(Challenge, Vec<Submission>)>,
    report: Option<Report>,
}

impl ComparePage {
    /// What the page compares, in the plural.
    fn entrants(&self) -> String {
        format!("{}s", self.report.as_ref().map_or("result", |report| report.entrant))
    }
}

struct Report {
    /// It is `miner`, `learner`, `oracle` or `pairing`.
    entrant: &'static str,
    ranks: Ranks,
    menus: Vec<Menu>,
    query: String,
    sections: Sections,
}

impl Report {
    fn new(
        comparison: &Comparison,
        chosen: &Chosen,
        conditions: &Conditions,
        selection: &Selection,
    ) -> Self {
        let pool = &comparison.pool;
        let counts = Vec::from_iter(comparison.trace_counts().iter().map(u32::to_string));
        let mut menus = Menu::of_conditions(pool, conditions);
        if !counts.is_empty() {
            let traces = comparison.traces().map(|count| count.to_string());
            let menu = Menu::new("traces", "Traces", &counts, traces.as_deref());
            menus.insert(2, menu.or_all_of(pool));
        }
        menus.insert(0, Menu::of_metrics(pool, Some(comparison.metric)));
        if comparison.can_be_tuned {
            menus.extend(Menu::of_tuning(conditions));
        }
        if pool.plan().hidden_group().is_none() {
            let miner = selection.miner.as_deref();
            menus.push(Menu::new("miner", "Head to head", pool.miners(), miner).or("the best"));
        }
        let entrant = pool.vocabulary().entrant;
        let ranks = Ranks::new("/compare", pool, chosen, conditions, selection.metric.as_deref());
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(chosen.parameters())
            .extend_pairs(ranks.chosen.map(|rank| ("rank", rank.to_string())))
            .extend_pairs(Menu::settled(&menus))
            .finish();
        // Each download of curves names its own metric, so this menu is no part of their query.
        let sections = comparison.sections(Some(query.clone()));
        let offer = &comparison.curves_offer;
        if offer.sweeps.is_empty() {
            return Self { entrant, ranks, sections, menus, query };
        }
        let plots = Menu {
            options: offer.metrics.iter().map(|it| (it.name.to_owned(), it.heading())).collect(),
            ..Menu::new("plot", "Curves", &[], selection.plot.as_deref())
        };
        let query =
            if plots.chosen.is_empty() { query } else { format!("{query}&plot={}", plots.chosen) };
        menus.push(plots.or("the metric and CPU time"));
        Self { entrant, ranks, sections, menus, query }
    }
}

pub(super) async fn show(
    app: App,
    mut compared: Compared,
    Query(selection): Query<Selection>,
    Query(PageQuery { cursor, .. }): Query<PageQuery>,
) -> Result<Response> {
    let mut experiments = Vec::new();
    let mut entered = None;
    let mut next = None;
    let chosen = &mut compared.chosen;
    if chosen.is_of_challenge() {
        let found = app.chosen_submissions(chosen.challenge, &chosen.submissions).await?;
        // The page's downloads must be of these, also after others have taken the lead.
        chosen.submissions = found.1.iter().map(|submission| submission.id).collect();
        entered = Some(found);
    } else {
        for &id in &chosen.experiments {
            experiments.push(app.experiment(id).await?);
        }
        let others = app.experiments(cursor, OFFERED).await?;
        next = others.next;
        experiments
            .extend(others.items.into_iter().filter(|it| !chosen.experiments.contains(&it.id)));
    }
    let (mut form, mut report) = (Form::default(), None);
    if !compared.chosen.is_empty() {
        let asked = compared.clone();
        let selected = selection.clone();
        let write = move |comparison| {
            Ok(Report::new(&comparison, &asked.chosen, &asked.conditions, &selected))
        };
        match compared.compare(&app, "", selection, write).await {
            Ok(written) => report = Some(written),
            Err(error) => form = Form::refused(Fields::default(), error)?,
        }
    }
    let experiments = Listed::all(&app, experiments).await?;
    Ok(form.respond(|form| ComparePage {
        form,
        compared,
        experiments,
        cursor,
        next,
        entered,
        report,
    }))
}
