//! A submission's line on the leaderboard.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{EntryStatus, Graded, Rules, Runs, SMALLEST_HIDDEN_GROUP};
use crate::base::diagnostic::Diagnostic;
use crate::base::stats::Interval;
use crate::benchmark::report::aggregator::coarsened;
use crate::benchmark::report::comparison::{Origin, Part, Pool};
use crate::mining::scoring::{F1, Metric, PRECISION, RECALL};

/// The mean of one metric.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MetricMean {
    /// Its name, such as `f1`.
    #[schema(value_type = String)]
    pub metric: &'static Metric,
    /// It is null if it is infinite. That of `perplexity_gap` is geometric.
    pub mean: Option<f64>,
    /// The 95% interval, which needs two independent values. With hidden references, only the
    /// metric that ranks has one.
    pub interval: Option<Interval>,
}

impl MetricMean {
    /// Only a failure can make a mean infinite.
    pub fn value(&self) -> f64 {
        self.mean.or(self.metric.failure).unwrap_or(f64::NAN)
    }
}

/// Means over some instances. What is missing or undefined counts as the metric's worst value, so
/// leaving out the hard instances gains nothing. Where classes are pooled, a repeated system counts
/// once, with its mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Figures {
    /// A class, a strategy, or `all`.
    pub group: String,
    /// The mean of each instance's F1. It and the next four repeat `metrics`, and are null if the
    /// measure lacks them.
    pub f1: Option<f64>,
    pub f1_low: Option<f64>,
    pub f1_high: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    /// The measure's metrics. The leaderboard ranks by the first.
    #[serde(default)]
    pub metrics: Vec<MetricMean>,
    /// A challenge for learners has this in the place of all scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<Runs>,
}

impl Figures {
    pub(super) fn new(group: &str, metrics: Vec<MetricMean>) -> Self {
        let of = |metric: &Metric| metrics.iter().find(|it| it.metric == metric);
        let [f1_low, f1_high] = Interval::ends(of(&F1).and_then(|it| it.interval));
        let [f1, precision, recall] = [&F1, &PRECISION, &RECALL].map(|metric| of(metric)?.mean);
        Self {
            group: group.to_owned(),
            f1,
            f1_low,
            f1_high,
            precision,
            recall,
            metrics,
            runs: None,
        }
    }
}

/// A submission's means, and how many instances ended in each way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub overall: Figures,
    pub by_class: Vec<Figures>,
    pub by_strategy: Vec<Figures>,
    pub scored: usize,
    pub missing: usize,
    pub unreadable: usize,
    pub failed: usize,
    pub unscored: usize,
    /// Scored instances whose scores are estimates.
    pub estimated: usize,
}

impl Standing {
    /// `instances` are all those of the challenge.
    pub fn new(rules: &Rules, instances: &[Graded]) -> Result<Self, Diagnostic> {
        let count = |status| instances.iter().filter(|it| it.entry.status == status).count();
        let scores = instances.iter().filter_map(|instance| instance.row.result.as_ref().ok());
        Ok(Self {
            scored: count(EntryStatus::Scored),
            missing: count(EntryStatus::Missing),
            unreadable: count(EntryStatus::Unreadable),
            failed: count(EntryStatus::Failed),
            unscored: count(EntryStatus::Unscored),
            estimated: scores.filter(|scores| !scores.exact).count(),
            ..match &rules.learning {
                Some(learning) => Self::of_runs(rules, instances, learning.symbols),
                None => Self::of_scores(rules, instances)?,
            }
        })
    }

    fn of_runs(rules: &Rules, instances: &[Graded], budget: u64) -> Self {
        let figures = |group: &str, some: &[Graded]| Figures {
            runs: Some(Runs::new(rules, some, budget)),
            ..Figures::new(group, Vec::new())
        };
        let class_of = |instance: &Graded| &rules.instances[instance.position].class;
        let classes = instances.chunk_by(|a, b| class_of(a) == class_of(b));
        let told = classes.filter(|class| !rules.hidden || class.len() >= SMALLEST_HIDDEN_GROUP);
        Self {
            overall: figures("all", instances),
            by_class: told.map(|class| figures(class_of(&class[0]), class)).collect(),
            ..Self::default()
        }
    }

    fn of_scores(rules: &Rules, instances: &[Graded]) -> Result<Self, Diagnostic> {
        // Means of single instances are exact. What may be told of them is decided below.
        let plan = Rules { hidden: false, ..rules.clone() }.plan_of_results("", 0)?;
        let origin = Origin { name: String::new(), plan, address: None };
        let mut pool = Pool::new(vec![origin], None)?;
        instances.iter().for_each(|instance| pool.add(0, &instance.row));
        let breakdown = |labels: Vec<&String>, part: fn(usize) -> Part| {
            let is_told = !rules.hidden || instances.len() / labels.len() >= SMALLEST_HIDDEN_GROUP;
            let told = labels.into_iter().enumerate().filter(|_| is_told);
            told.map(|(at, label)| figures(rules, &pool, label, part(at))).collect::<Result<_, _>>()
        };
        let classes = pool.plan().classes().iter().map(|class| &class.label).collect();
        let strategies = pool.plan().evidence().iter().map(|strategy| &strategy.label).collect();
        Ok(Self {
            overall: figures(rules, &pool, "all", Part::All)?,
            by_class: breakdown(classes, Part::Class)?,
            by_strategy: breakdown(strategies, Part::Strategy)?,
            ..Self::default()
        })
    }

    /// An entry of a competition without practice instances has none until that is closed.
    pub fn has_scores(&self) -> bool {
        self.overall.runs.is_some() || !self.overall.metrics.is_empty()
    }

    /// What the leaderboard is ordered by. It is finite, and higher is better.
    pub fn merit(&self) -> f64 {
        if let Some(runs) = &self.overall.runs {
            return runs.merit();
        }
        let ranking = self.overall.metrics.first();
        ranking.map_or(f64::MIN, |it| it.metric.merit(it.value()).max(f64::MIN))
    }
}

fn figures(rules: &Rules, pool: &Pool, name: &str, part: Part) -> Result<Figures, Diagnostic> {
    let shown = |value: f64| if rules.hidden { coarsened(value) } else { value };
    let mut metrics = Vec::new();
    for &metric in pool.metrics() {
        let (mean, interval) = pool.mean(metric, part)?;
        // An interval tells the spread of single scores, so hidden references get only one.
        let interval = interval.filter(|_| !rules.hidden || metrics.is_empty());
        metrics.push(MetricMean {
            metric,
            mean: mean.is_finite().then(|| shown(mean)),
            interval: interval.map(|it| Interval { low: shown(it.low), high: shown(it.high) }),
        });
    }
    Ok(Figures::new(name, metrics))
}
