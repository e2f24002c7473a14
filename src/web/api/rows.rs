//! Routes that give rows of results: filtered, and paged or streamed.

use std::collections::VecDeque;

use axum::Json;
use axum::body::Body;
use axum::response::Response;
use futures_util::stream::try_unfold;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Outcome, Plan, Row};
use crate::benchmark::report::{ResultRecord, results_csv};
use crate::server::app::{App, AppError, Experiment, Page};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

pub(super) const CSV: &str = "text/csv; charset=utf-8";
pub(super) const JSON_LINES: &str = "application/jsonl";
/// A page whose filter matches little ends after this many trials, so that it comes soon.
const TRIALS_SEARCHED: u64 = 20_000;
const TRIALS_PER_READ: usize = 2000;

/// A row must match all that are given. Names are as the rows spell them.
#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Filter {
    class: Option<String>,
    /// The strategy, or for learners the oracle.
    strategy: Option<String>,
    traces: Option<u32>,
    /// The miner or learner.
    miner: Option<String>,
    measure: Option<String>,
    #[param(inline)]
    outcome: Option<Outcome>,
    /// Only rows without a score, or only rows with one.
    failed: Option<bool>,
}

impl Filter {
    fn names(&self) -> [(&'static str, &Option<String>); 4] {
        [
            ("class", &self.class),
            ("strategy", &self.strategy),
            ("miner", &self.miner),
            ("measure", &self.measure),
        ]
    }

    fn matches(&self, plan: &Plan, row: &Row) -> bool {
        let setting = plan.trial(row.trial).setting;
        let mut names = self.names().into_iter().zip(plan.labels(setting, row.measure));
        names.all(|((_, wanted), label)| wanted.as_ref().is_none_or(|wanted| wanted == label))
            && self.traces.is_none_or(|traces| traces == plan.most_traces(setting))
            && self.outcome.is_none_or(|outcome| outcome == row.outcome())
            && self.failed.is_none_or(|failed| failed == row.result.is_err())
    }

    /// A misspelt name would otherwise pass for a lack of results.
    fn check<'a>(
        &self,
        plans: impl Iterator<Item = &'a Plan> + Clone,
    ) -> std::result::Result<(), Diagnostic> {
        for (index, (field, wanted)) in self.names().into_iter().enumerate() {
            let Some(wanted) = wanted else { continue };
            let labels = |plan: &'a Plan| {
                (0..plan.setting_count()).map(|number| plan.setting(number)).flat_map(
                    move |setting| {
                        plan.measures_of(setting.class)
                            .map(move |measure| plan.labels(setting, measure)[index])
                    },
                )
            };
            if !plans.clone().flat_map(labels).any(|label| label == wanted) {
                let known = std::collections::BTreeSet::from_iter(plans.flat_map(labels));
                let known = Vec::from_iter(known.into_iter().take(40)).join(", ");
                let cause = format!("no row can have {}; choose from {known}", quoted(wanted));
                return Err(Diagnostic::new(cause).in_field(field));
            }
        }
        let has = |plan: &Plan, count: u32| {
            (0..plan.setting_count()).any(|number| plan.most_traces(plan.setting(number)) == count)
        };
        match self.traces {
            Some(count) if !plans.clone().any(|plan| has(plan, count)) => {
                Err(Diagnostic::new(format!("no row can have {count}")).in_field("traces"))
            }
            _ => Ok(()),
        }
    }
}

/// List results, a row for each trial and measure
///
/// While the experiment runs, or with a filter, a page may be short or empty, and `next` says where to go on.
#[utoipa::path(
    get, path = "/experiments/{id}/results", tag = "results", params(PageQuery, Filter),
    responses((status = 200, description = "A page of rows", body = Page<ResultRecord>)),
)]
pub(super) async fn results(
    app: App,
    Path(id): Path<i64>,
    Query(query): Query<PageQuery>,
    Query(filter): Query<Filter>,
) -> Result<Json<Page<ResultRecord>>> {
    let experiment = app.experiment(id).await?;
    let plan = experiment.plan()?;
    let first = query.cursor.unwrap_or(0);
    let limit = query.limit()? as usize;
    filter.check([&plan].into_iter())?;
    let mut found = Page { items: Vec::new(), next: Some(first) };
    let mut trials = 0;
    let mut step = limit;
    while let Some(from) =
        found.next.filter(|&next| trials < limit && next - first < TRIALS_SEARCHED)
    {
        let mut page = app.results(&experiment, from, step).await?;
        (found.next, step) = (page.next, TRIALS_PER_READ);
        page.items.retain(|row| filter.matches(&plan, row));
        for rows in page.items.chunk_by(|a, b| a.trial == b.trial) {
            if trials == limit {
                found.next = Some(rows[0].trial);
                break;
            }
            found.items.extend(rows.iter().map(|row| ResultRecord::new(&plan, row)));
            trials += 1;
        }
        if page.next == Some(from) {
            break;
        }
    }
    Ok(Json(found))
}

/// Download the rows that `minerbench run` writes
#[utoipa::path(
    get, path = "/experiments/{id}/results.csv", tag = "results", params(Filter),
    responses((status = 200, description = "Every row so far, streamed", body = String, content_type = "text/csv")),
)]
pub(super) async fn results_as_csv(
    app: App,
    Path(id): Path<i64>,
    Query(filter): Query<Filter>,
) -> Result<Response> {
    let write: Writer = |_, plan, rows, is_first| results_csv(plan, rows, is_first);
    let body = streamed(vec![app.experiment(id).await?], filter, write, app)?;
    Ok(download(&format!("experiment-{id}-results.csv"), CSV, body))
}

/// Download the rows as JSON Lines
#[utoipa::path(
    get, path = "/experiments/{id}/results.jsonl", tag = "results", params(Filter),
    responses((status = 200, description = "Every row so far, streamed, each with its `experiment`", body = String, content_type = "application/jsonl")),
)]
pub(super) async fn results_as_lines(
    app: App,
    Path(id): Path<i64>,
    Query(filter): Query<Filter>,
) -> Result<Response> {
    let body = streamed(vec![app.experiment(id).await?], filter, json_lines, app)?;
    Ok(download(&format!("experiment-{id}-results.jsonl"), JSON_LINES, body))
}

/// Spells some rows. It is told whether they are an experiment's first.
type Writer = fn(&Experiment, &Plan, &[Row], bool) -> Vec<u8>;

pub(super) fn json_lines(experiment: &Experiment, plan: &Plan, rows: &[Row], _: bool) -> Vec<u8> {
    #[derive(Serialize)]
    struct Line {
        experiment: i64,
        #[serde(flatten)]
        record: ResultRecord,
    }
    let mut text = Vec::new();
    for record in rows.iter().map(|row| ResultRecord::new(plan, row)) {
        serde_json::to_writer(&mut text, &Line { experiment: experiment.id, record })
            .expect("a record can be written to memory");
        text.push(b'\n');
    }
    text
}

/// If an experiment is deleted or retried meanwhile, or the client loses access to it, the download
/// breaks and does not look complete.
pub(super) fn streamed(
    experiments: Vec<Experiment>,
    filter: Filter,
    write: Writer,
    app: App,
) -> Result<Body> {
    let planned = experiments.into_iter().map(|it| Ok((it.plan()?, it)));
    let left = planned.collect::<Result<VecDeque<_>>>()?;
    filter.check(left.iter().map(|(plan, _)| plan))?;
    let pieces = try_unfold(
        (app, filter, left, 0),
        move |(app, filter, mut left, mut next_trial)| async move {
            let Some((plan, experiment)) = left.front() else { return Ok::<_, AppError>(None) };
            let is_first = next_trial == 0;
            let mut rows = app.read_on(experiment, &mut next_trial).await?;
            let is_last = rows.is_empty();
            rows.retain(|row| filter.matches(plan, row));
            let piece = write(experiment, plan, &rows, is_first);
            app.refreshed().await?.check_unchanged(experiment).await?;
            if is_last {
                left.pop_front();
                next_trial = 0;
            }
            Ok(Some((piece, (app, filter, left, next_trial))))
        },
    );
    Ok(Body::from_stream(pieces))
}
