//! What a learner's runs on a challenge come to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::allowance::MAX_SYMBOLS;
use super::{Graded, Rules};
use crate::base::stats::{Averaging, Interval, Mean};
use crate::benchmark::experiment::{Learned, Outcome};
use crate::benchmark::report::aggregator::coarsened_cost;

/// Systems differ in cost by orders of magnitude, and the largest would decide a sum. A run that
/// spends nothing counts as half a symbol.
const COSTS: Averaging = Averaging::Geometric { floor: 0.5 };

/// The runs of a learner on some instances. With hidden machines, means have three digits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Runs {
    pub count: usize,
    /// Runs that ended in the right model within the budget. The leaderboard ranks by this first.
    pub correct: usize,
    /// Runs in which the oracle accepted a wrong model.
    pub wrong: usize,
    /// How many runs gave no model, by their outcome.
    #[schema(value_type = BTreeMap<String, usize>)]
    pub unfinished: BTreeMap<Outcome, usize>,
    /// The geometric mean of the symbols for learning and testing, in which a run that is not correct
    /// counts as the whole budget. It ranks entries that have as many correct runs.
    pub symbols: f64,
    /// The 95% interval of `symbols`.
    pub interval: Option<Interval>,
    /// The geometric mean of the symbols for learning alone, in the correct runs.
    pub learning_symbols: Option<f64>,
    /// The arithmetic mean of the number of hypotheses, in the correct runs.
    pub hypotheses: Option<f64>,
}

impl Runs {
    /// `instances` are those of whole classes, in order. `budget` is that of one run.
    pub(super) fn new(rules: &Rules, instances: &[Graded], budget: u64) -> Self {
        let shown = |value: f64| if rules.hidden { coarsened_cost(value) } else { value };
        let correct = Vec::from_iter(instances.iter().filter_map(correct_run));
        let mean_if_correct = |averaging: Averaging, read: fn(&Learned) -> u64| {
            averaging.mean(&Vec::from_iter(correct.iter().map(|run| read(run) as f64))).map(shown)
        };
        let mut unfinished = BTreeMap::new();
        for failure in instances.iter().filter_map(|it| it.row.result.as_ref().err()) {
            *unfinished.entry(failure.outcome).or_default() += 1;
        }
        let mut symbols = Mean::default().by(COSTS);
        symbols.extend(independent_costs(rules, instances, budget));
        let interval = symbols.interval().map(|interval| interval.within(0.0, budget as f64));
        Self {
            count: instances.len(),
            correct: correct.len(),
            wrong: instances.len() - correct.len() - unfinished.values().sum::<usize>(),
            unfinished,
            symbols: shown(symbols.value().unwrap_or(budget as f64)),
            interval: interval.map(|it| Interval { low: shown(it.low), high: shown(it.high) }),
            learning_symbols: mean_if_correct(COSTS, |run| run.learning.symbols),
            hypotheses: mean_if_correct(Averaging::Arithmetic, |run| run.rounds),
        }
    }

    /// Higher is better. No saving of symbols makes up for one correct run.
    pub(super) fn merit(&self) -> f64 {
        let beyond_any_budget = COSTS.scaled(MAX_SYMBOLS as f64) + 1.0;
        self.correct as f64 - COSTS.scaled(self.symbols) / beyond_any_budget
    }
}

fn correct_run(instance: &Graded) -> Option<&Learned> {
    instance.row.learned.as_deref().filter(|run| run.correct && instance.row.result.is_ok())
}

/// Beside other classes, the runs on one system are averaged first, and count once.
fn independent_costs(rules: &Rules, instances: &[Graded], budget: u64) -> Vec<f64> {
    let class_of = |instance: &Graded| &rules.instances[instance.position].class;
    let cost = |it: &Graded| correct_run(it).map_or(budget, |run| run.total().symbols) as f64;
    let mut values = Vec::new();
    for class in instances.chunk_by(|a, b| class_of(a) == class_of(b)) {
        let costs = Vec::from_iter(class.iter().map(cost));
        let is_pooled = class.len() < instances.len();
        if is_pooled && rules.repeated_systems.contains(class_of(&class[0])) {
            values.extend(COSTS.mean(&costs));
        } else {
            values.extend(costs);
        }
    }
    values
}
