//! What a table or chart of a summary rests on.

use super::aggregator::note_on_mean;
use super::counting::{caveat, description_caveats, sample_size};
use super::figures::worst;
use super::price::{USUAL_MIN_CORRECT, is_priced, key_to_infinity, price_rule};
use super::{Cell, Summary, View};
use crate::base::diagnostic::grouped;
use crate::benchmark::experiment::STATES;
use crate::mining::scoring::{Metric, PRECISION};

/// The cells that one table or chart shows.
pub(super) struct Extent<'a> {
    summary: &'a Summary,
    /// Each with its class.
    cells: Vec<(usize, &'a Cell)>,
    scores: Vec<&'static Metric>,
}

impl<'a> Extent<'a> {
    pub fn of_view(summary: &'a Summary, view: View) -> Self {
        Self::new(summary, view, false)
    }

    pub fn of_all_strategies(summary: &'a Summary, view: View) -> Self {
        Self::new(summary, view, true)
    }

    fn new(summary: &'a Summary, view: View, has_all_strategies: bool) -> Self {
        let plan = summary.plan();
        let shown = summary.cells().filter(|&(setting, measure, _)| {
            let has_strategy = has_all_strategies
                || setting.evidence == view.strategy
                || plan.is_log(setting.class);
            has_strategy
                && setting.traces == view.traces
                && measure == plan.measure_in(setting.class, view.measure)
        });
        let cells = shown.map(|(setting, _, cell)| (setting.class, cell)).collect();
        Self { summary, cells, scores: plan.scores_of(view.measure) }
    }

    /// Any cells, each with its class, in a chart of one metric.
    pub fn of_cells(
        summary: &'a Summary,
        cells: Vec<(usize, &'a Cell)>,
        metric: &'static Metric,
    ) -> Self {
        Self { summary, cells, scores: vec![metric] }
    }

    /// The part that a chart of some classes and metrics shows.
    pub fn narrowed(mut self, classes: &[usize], scores: &[&'static Metric]) -> Self {
        self.cells.retain(|(class, _)| classes.contains(class));
        Self { scores: scores.to_vec(), ..self }
    }

    /// Such as `29 programs a class`.
    pub fn sample_size(&self) -> String {
        let counts = self.cells.iter().map(|&(class, cell)| (class, cell.counted));
        sample_size(self.summary.plan(), counts)
    }

    fn total(&self, count: impl Fn(&Cell) -> u64) -> u64 {
        self.cells.iter().map(|(_, cell)| count(cell)).sum()
    }

    /// A sentence on each way in which the mean scores are not those of all planned trials, or
    /// not what a reader would take them for.
    pub fn score_caveats(&self) -> Vec<String> {
        let zeroed = self.total(|cell| cell.zeroed);
        let failed = self.total(Cell::failed);
        let partners = self.total(|cell| cell.scored + cell.zeroed - cell.counted);
        let is_cost = self.scores.iter().any(|metric| is_priced(self.summary.plan(), metric));
        let as_worst =
            if is_cost { "Counted as wrong".to_owned() } else { counted_as(&self.scores) };
        let is_flawed = is_cost && self.total(|cell| cell.runs.counted - cell.runs.correct) > 0;
        let sentences = [
            self.incompleteness(),
            is_flawed.then(|| price_rule(self.summary.failure_rule()).to_owned()),
            is_flawed.then(|| key_to_infinity(USUAL_MIN_CORRECT)),
            caveat(&as_worst, zeroed, "failed trial", ""),
            caveat("Left out", failed - zeroed, "failed trial", ""),
            caveat("Left out", partners, "trial", " beside one that failed or has not run"),
            caveat("Estimated", self.total(|cell| cell.estimated), "score", ""),
        ];
        let plan = self.summary.plan();
        let on_entrants = plan.upload_caveats().chain(plan.caveat_on_negatives());
        let on_means = self.scores.iter().filter_map(|metric| note_on_mean(metric));
        sentences.into_iter().flatten().chain(on_means).chain(on_entrants).collect()
    }

    /// A sentence on each score that some models lack through a fault of their own.
    pub fn forfeit_caveats(&self) -> Vec<String> {
        let describe = |&metric: &&'static Metric| {
            let how = format!("{} counted as {}", metric.heading(), worst(metric));
            let why = if *metric == PRECISION { " without a trace" } else { " without a value" };
            caveat(&how, self.total(|cell| cell.forfeited(metric)), "model", why)
        };
        self.scores.iter().filter_map(describe).collect()
    }

    /// As [`Extent::score_caveats`], for mean sizes.
    pub fn size_caveats(&self) -> Vec<String> {
        let missing = self.total(|cell| cell.scored + cell.failed() - cell.mean(&STATES).count());
        let sentences = [self.incompleteness(), caveat("Left out", missing, "failed trial", "")];
        sentences.into_iter().flatten().collect()
    }

    /// As [`Extent::sample_size`], for a metric that nothing is ranked by.
    pub fn size_of_description(&self, metric: &Metric) -> String {
        let counts = self.cells.iter().map(|&(class, cell)| (class, cell.mean(metric).count()));
        sample_size(self.summary.plan(), counts.filter(|&(_, count)| count > 0))
    }

    /// As [`Extent::score_caveats`], for such a metric.
    pub fn description_caveats(&self, metric: &Metric) -> Vec<String> {
        let failed = self.total(|cell| cell.failed_in_mean(metric));
        let wrong = self.total(|cell| cell.runs.wrong());
        let lacking = self.total(|cell| cell.scored + cell.failed() - cell.mean(metric).count());
        self.incompleteness()
            .into_iter()
            .chain(description_caveats(failed, wrong, lacking))
            .collect()
    }

    fn incompleteness(&self) -> Option<String> {
        incompleteness(self.summary).map(|it| format!("{it} Over {}.", self.sample_size()))
    }
}

/// Such as `Counted as 0`, if a failure counts alike in all these metrics.
pub(super) fn counted_as(metrics: &[&Metric]) -> String {
    match metrics {
        [first, others @ ..] if others.iter().all(|other| other.failure == first.failure) => {
            format!("Counted as {}", worst(first))
        }
        _ => "Counted as the worst value".to_owned(),
    }
}

/// Such as `Incomplete: 58 of 10,000 trials.`, unless all have run.
pub(super) fn incompleteness(summary: &Summary) -> Option<String> {
    let planned = summary.plan().trial_count();
    (summary.trials() < planned).then(|| {
        format!("Incomplete: {} of {} trials.", grouped(summary.trials()), grouped(planned))
    })
}
