//! One run of a learner: its rounds, its model, and where that is wrong.

use askama::Template;
use askama_web::WebTemplate;

use super::drawing::{Drawing, Focus};
use super::wording;
use crate::benchmark::experiment::Row;
use crate::learning::Round;
use crate::mining::programs::pseudocode;
use crate::server::app::RunDetail;
use crate::web::query::cell_query;

/// The last of them is shown too.
const ROUNDS_SHOWN: usize = 200;

#[derive(Template, WebTemplate)]
#[template(path = "run.html")]
pub(super) struct RunPage {
    detail: RunDetail,
    drawings: Vec<Drawing>,
    /// Where its downloads are.
    files: String,
}

impl RunPage {
    pub fn new(detail: RunDetail, files: String, focus: Focus) -> Self {
        let drawings = detail.rerun.iter().flat_map(|rerun| {
            Drawing::machines(&rerun.system, &rerun.model, focus)
                .map(|drawing| drawing.with_download(&files))
        });
        Self { drawings: drawings.collect(), files, detail }
    }

    /// Costs, sizes and time, which every measure's row has alike.
    fn facts(&self) -> &Row {
        &self.detail.rows[0]
    }

    fn list_query(&self) -> String {
        cell_query(self.detail.trial.setting, 0)
    }

    /// Each learner, with its run on the same system and oracle.
    fn rivals(&self) -> impl Iterator<Item = (&str, u64)> {
        let first = self.detail.number - self.detail.trial.setting.miner as u64;
        self.detail.plan.learners().iter().map(|learner| learner.label.as_str()).zip(first..)
    }

    /// Each with its number and its counterexample.
    fn rounds(&self) -> impl Iterator<Item = (usize, &Round, Option<Vec<String>>)> {
        self.detail.rerun.iter().flat_map(|rerun| {
            let numbered = (1..).zip(&rerun.rounds);
            let shown = numbered
                .filter(|&(number, _)| number <= ROUNDS_SHOWN || number == rerun.rounds.len());
            shown.map(|(number, round)| {
                let word =
                    round.counterexample.as_ref().map(|word| rerun.system.inputs().spell(word));
                (number, round, word)
            })
        })
    }

    fn program(&self) -> Option<String> {
        self.detail.rerun.as_ref().ok()?.program.as_ref().map(pseudocode)
    }
}
