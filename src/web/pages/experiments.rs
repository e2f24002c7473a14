//! The list of experiments, and the buttons on each.

use std::time::Duration;

use askama::Template;
use askama_web::WebTemplate;
use axum::response::Redirect;
use tokio::time::{Instant, timeout_at};

use super::wording;
use super::work::to_page;
use crate::server::app::{App, Experiment, Replaying, Work};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

const PER_PAGE: u32 = 25;

/// A verdict is worked out when it is first wanted. A list waits only so long for all of its own.
const PATIENCE: Duration = Duration::from_millis(500);

/// What a replay has found, as far as a list tells it.
#[derive(Clone, Copy)]
pub(super) enum ReplayMark {
    /// It is running, or stopped early with no difference so far.
    Undecided,
    /// Its own page works the verdict out.
    Unchecked,
    Same,
    Differs,
}

impl ReplayMark {
    /// `None` if it is no replay.
    pub fn of(replaying: &Replaying) -> Option<Self> {
        Some(match replaying {
            Replaying::No => return None,
            Replaying::Ended(verdict) if verdict.same => Self::Same,
            Replaying::Ended(verdict) if verdict.differing > 0 => Self::Differs,
            Replaying::Running | Replaying::Ended(_) => Self::Undecided,
        })
    }

    /// Whether a green "done" beside it would promise too much.
    pub fn is_doubtful(mark: &Option<Self>) -> bool {
        mark.is_some_and(|mark| !matches!(mark, Self::Same))
    }
}

/// An experiment in a list.
pub(super) struct Listed {
    pub experiment: Experiment,
    pub replay: Option<ReplayMark>,
}

impl Listed {
    pub async fn all(app: &App, experiments: Vec<Experiment>) -> Result<Vec<Self>> {
        let deadline = Instant::now() + PATIENCE;
        let mut listed = Vec::new();
        for experiment in experiments {
            let replay = match app.known_replaying(&experiment).await? {
                Some(known) => ReplayMark::of(&known),
                None => match timeout_at(deadline, app.replaying(&experiment)).await {
                    Ok(Ok(replaying)) => ReplayMark::of(&replaying),
                    _ => Some(ReplayMark::Unchecked),
                },
            };
            listed.push(Self { experiment, replay });
        }
        Ok(listed)
    }
}

#[derive(Template, WebTemplate)]
#[template(path = "experiments.html")]
pub(super) struct List {
    experiments: Vec<Listed>,
    cursor: Option<u64>,
    next: Option<u64>,
    is_live: bool,
}

pub(super) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<List> {
    let page = app.experiments(query.cursor, PER_PAGE).await?;
    Ok(List {
        is_live: page.items.iter().any(|experiment| experiment.status.is_active()),
        experiments: Listed::all(&app, page.items).await?,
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
