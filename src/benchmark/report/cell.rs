//! The trials of one setting under one measure, gathered a row at a time.

use std::collections::BTreeMap;

use super::aggregator::{Aggregator, Counted, Failures, Reading, running_mean};
use super::price::{Price, USUAL_MIN_CORRECT, is_priced};
use super::runs::Runs;
use crate::base::stats::{Interval, Mean};
use crate::benchmark::experiment::{CORRECT, Outcome, Plan, Row, describes_trial};
use crate::mining::scoring::{Metric, PRECISION};

/// A histogram has so many bars.
pub(super) const BINS: usize = 10;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cell {
    pub scored: u64,
    pub failures: BTreeMap<Outcome, u64>,
    /// The trials that are in the mean scores and costs.
    pub counted: u64,
    /// Failed trials that are in those means, with the worst value.
    pub zeroed: u64,
    /// Scored trials with no precision: of a log, or of a model with no trace within the bound.
    pub undefined_precision: u64,
    /// Scored trials whose scores are estimates.
    pub estimated: u64,
    pub label_gaps: LabelGaps,
    pub runs: Runs,
    tallies: Vec<Tally>,
    failure_rule: Failures,
}

/// The trials of a cell in which one side has labels that the other lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelGaps {
    pub only_in_reference: u64,
    pub only_in_model: u64,
}

/// The values of one metric.
#[derive(Clone, Debug)]
struct Tally {
    metric: &'static Metric,
    finite: Mean,
    infinite: u64,
    forfeited: u64,
    /// It is empty unless the metric's range is finite.
    histogram: Vec<u64>,
    /// A cost that ranks has this in the place of all the above.
    price: Option<Price>,
}

impl Tally {
    fn add(&mut self, counted: Counted) {
        self.forfeited += u64::from(matches!(counted, Counted::Forfeited(_)));
        let value = counted.value();
        if value.is_infinite() {
            self.infinite += 1;
            return;
        }
        self.finite.add(value);
        let [least, most] = self.metric.range;
        let bin = ((value - least) / (most - least) * BINS as f64) as usize;
        if let Some(count) = self.histogram.get_mut(bin.min(BINS - 1)) {
            *count += 1;
        }
    }
}

impl Cell {
    pub(super) fn new(plan: &Plan, class: usize, measure: usize, failure_rule: Failures) -> Self {
        // Folds share most of their traces, so an interval over them would be too narrow.
        let are_independent = !plan.is_log(class);
        let tally = |metric: &'static Metric| {
            let bins = if metric.range.iter().all(|end| end.is_finite()) { BINS } else { 0 };
            let finite = running_mean(metric, are_independent);
            let price = is_priced(plan, metric).then(Price::default);
            Tally { metric, finite, infinite: 0, forfeited: 0, histogram: vec![0; bins], price }
        };
        Self {
            scored: 0,
            failures: BTreeMap::new(),
            counted: 0,
            zeroed: 0,
            undefined_precision: 0,
            estimated: 0,
            label_gaps: LabelGaps::default(),
            runs: Runs::new(plan),
            tallies: plan.metrics_in(class, measure).into_iter().map(tally).collect(),
            failure_rule,
        }
    }

    pub fn failed(&self) -> u64 {
        self.failures.values().sum()
    }

    fn tally(&self, metric: &Metric) -> Option<&Tally> {
        self.tallies.iter().find(|tally| tally.metric == metric)
    }

    fn price(&self, metric: &Metric) -> Option<Price> {
        self.tally(metric)?.price.filter(|price| price.runs > 0)
    }

    /// The mean of each trial's value. It is empty if the cell lacks the metric, if it is infinite,
    /// and for a cost that ranks.
    pub fn mean(&self, metric: &Metric) -> Mean {
        let finite = self.tally(metric).filter(|tally| tally.infinite == 0);
        finite.map(|tally| tally.finite).unwrap_or_default()
    }

    /// As [`Cell::mean`], as a number that may be infinite. Of a cost that ranks it is the price.
    pub fn value(&self, metric: &Metric) -> Option<f64> {
        if let Some(price) = self.price(metric) {
            return Some(price.value(self.failure_rule));
        }
        if self.is_infinite(metric) { metric.failure } else { self.mean(metric).value() }
    }

    /// The ends of the mean's 95% interval, within the metric's range.
    pub fn ends(&self, metric: &Metric) -> [Option<f64>; 2] {
        Interval::ends(self.interval(metric))
    }

    pub(super) fn interval(&self, metric: &Metric) -> Option<Interval> {
        match self.price(metric) {
            Some(price) => price.interval(self.failure_rule),
            None => self.mean(metric).interval().map(|interval| metric.clamp(interval)),
        }
    }

    /// Whether the metric is a cost, and too few runs were correct for it to count.
    pub(super) fn is_unreliable(&self, metric: &Metric) -> bool {
        self.price(metric).is_some_and(|price| price.share() < USUAL_MIN_CORRECT)
    }

    pub fn is_infinite(&self, metric: &Metric) -> bool {
        self.tally(metric).is_some_and(|tally| tally.infinite > 0)
    }

    /// Trials that gave a model, and are in the metric's mean with its worst value.
    pub fn forfeited(&self, metric: &Metric) -> u64 {
        self.tally(metric).map_or(0, |tally| tally.forfeited)
    }

    /// Failed trials that are in the mean of a metric that nothing is ranked by. Where it exists,
    /// every scored trial has it.
    pub(super) fn failed_in_mean(&self, metric: &Metric) -> u64 {
        self.mean(metric).count().saturating_sub(self.scored)
    }

    /// How many values lie in each tenth of the metric's range. It is empty unless that is finite.
    pub fn histogram(&self, metric: &Metric) -> &[u64] {
        self.tally(metric).map_or(&[], |tally| &tally.histogram)
    }

    /// Takes in what describes a row, whether or not it counts.
    pub(super) fn describe(&mut self, row: &Row) {
        match &row.result {
            Ok(scores) => {
                self.scored += 1;
                self.estimated += u64::from(!scores.exact);
                self.undefined_precision += u64::from(scores.value(&PRECISION).is_none());
            }
            Err(failure) => *self.failures.entry(failure.outcome).or_default() += 1,
        }
        if let Some(counts) = row.unshared_labels {
            self.label_gaps.only_in_reference += u64::from(counts.only_in_reference > 0);
            self.label_gaps.only_in_model += u64::from(counts.only_in_model > 0);
        }
        self.runs.describe(row);
        for tally in self.tallies.iter_mut().filter(|it| describes_trial(it.metric)) {
            if let Some(value) = row.value(tally.metric) {
                tally.add(Counted::Measured(value));
            }
        }
    }

    /// Takes in the scores and costs of a row that counts.
    pub(super) fn count(&mut self, plan: &Plan, row: &Row) {
        self.counted += 1;
        self.zeroed += u64::from(row.result.is_err());
        self.runs.count(row);
        let is_wrong = row.value(&CORRECT) == Some(0.0);
        for tally in self.tallies.iter_mut().filter(|it| !describes_trial(it.metric)) {
            let aggregator = Aggregator { metric: tally.metric, failures: self.failure_rule };
            if let Some(price) = &mut tally.price {
                price.add(row.value(tally.metric), row.result.is_ok() && !is_wrong);
            } else if let Some(counted) = aggregator.count(Reading::of(plan, row, tally.metric)) {
                tally.add(counted);
            }
        }
    }
}
