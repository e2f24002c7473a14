//! Which trials are compared, and by what.

use super::pool::Observation;
use super::selection::{find, labels};
use super::{Conditions, Pool, Ranked};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Plan, Setting};
use crate::benchmark::report::aggregator::{Aggregator, Failures, Reading};
use crate::benchmark::report::price::USUAL_MIN_CORRECT;
use crate::mining::scoring::{F1, Metric, PRECISION, RECALL};

/// The harmonic mean of precision and recall, with any weights.
static WEIGHTED: Metric = Metric::score("score", "score", "Score");

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// It is `None` for [`Pool::pooled_classes`].
    pub class: Option<usize>,
    /// `None` for all. Only frozen instances allow that, as no two of them share a program.
    pub strategy: Option<usize>,
    /// `None` for all, likewise.
    pub traces: Option<usize>,
    pub metric: &'static Metric,
    /// The weight of precision against recall, if the metric is made of those.
    pub weight: Option<f64>,
    pub failures: Failures,
    /// The share of correct runs that it takes for a cost to count.
    pub min_correct: f64,
}

impl Scope {
    /// For the metric that ranks by default. What the conditions leave open is the first strategy and number
    /// of traces of an experiment, or all those of a challenge.
    pub(super) fn new(pool: &Pool, conditions: &Conditions) -> Result<Self, Diagnostic> {
        let plan = pool.plan();
        let asks_for_oracles = conditions.learner.is_some()
            || conditions.rank.is_some_and(|rank| rank != Ranked::Learners);
        if asks_for_oracles && plan.is_frozen() {
            return Err(Diagnostic::new("a challenge ranks its submissions").in_field("rank"));
        }
        let class = find("class", conditions.class.as_deref(), &labels(plan.classes()))?;
        let strategy = find("strategy", conditions.strategy.as_deref(), &labels(plan.evidence()))?;
        let first_of = |choices: usize| (choices == 1 || !plan.is_frozen()).then_some(0);
        let class = class.or((!pool.pools_classes()).then_some(0));
        Ok(Self {
            min_correct: min_correct(pool, conditions)?,
            class,
            strategy: strategy.or(first_of(plan.evidence().len())),
            traces: first_of(plan.trace_counts().len()),
            metric: pool.lead_metric(class),
            weight: None,
            failures: conditions.failures.unwrap_or_default(),
        })
    }

    /// For the harmonic mean of precision and recall, with this weight on precision.
    pub(super) fn weighted(self, weight: f64) -> Self {
        match weight {
            0.5 => Self { metric: &F1, ..self },
            1.0 => Self { metric: &PRECISION, ..self },
            0.0 => Self { metric: &RECALL, ..self },
            _ => Self { metric: &WEIGHTED, weight: Some(weight), ..self },
        }
    }

    /// A metric that the pooled classes lack is compared on those that have it.
    pub(super) fn classes(self, pool: &Pool) -> Vec<usize> {
        if let Some(class) = self.class {
            return vec![class];
        }
        let pooled = pool.pooled_classes();
        let all = 0..pool.plan().classes().len();
        let giving = Vec::from_iter(all.filter(|&class| self.is_given_in(pool, class)));
        let is_of_others = !giving.is_empty() && !giving.iter().any(|class| pooled.contains(class));
        if is_of_others { giving } else { pooled }
    }

    pub fn of_class(self, class: usize) -> Self {
        Self { class: Some(class), ..self }
    }

    pub(super) fn strategy_label(self, plan: &Plan) -> &str {
        self.strategy.map_or("every", |strategy| &plan.evidence()[strategy].label)
    }

    /// What all entrants share, such as `uniform strategy` or `ttt learner`. Pairings share nothing.
    pub fn held_fixed(self, pool: &Pool) -> Option<String> {
        let roster = pool.roster();
        let name = match roster.ranks_oracles() {
            true => roster.learner.as_deref()?,
            false => self.strategy_label(pool.plan()),
        };
        Some(format!("{name} {}", pool.vocabulary().evidence))
    }

    /// Its settings in one class, for the first entrant.
    pub(super) fn settings(self, plan: &Plan, class: usize) -> Vec<Setting> {
        let chosen = |one: Option<usize>, all: usize| one.map_or(0..all, |one| one..one + 1);
        let of_strategy = |evidence: usize| {
            let counts = chosen(self.traces, plan.trace_counts().len());
            counts.map(move |traces| Setting { class, evidence, traces, entrant: 0 })
        };
        chosen(self.strategy, plan.evidence().len()).flat_map(of_strategy).collect()
    }

    /// Fails if its figures could tell the score of a single instance whose reference is hidden.
    pub(super) fn require_discreet(self, plan: &Plan) -> Result<(), Diagnostic> {
        let Some(group) = plan.hidden_group() else { return Ok(()) };
        let instances = self.settings(plan, 0).len() * plan.spec().programs() as usize;
        let (field, cause) = if self.failures == Failures::Omit {
            ("failures", "no instance can be left out")
        } else if self.weight.is_some() {
            // Each weight would give one more equation in the same few scores.
            ("weight", "the weight must be 0, 0.5 or 1")
        } else if !instances.is_multiple_of(group) {
            let is_strategy = self.strategy.is_some() && plan.evidence().len() > 1;
            let field = if is_strategy { "strategy" } else { "traces" };
            (field, "a class with so few programs is only compared as a whole")
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(format!("the references are hidden, so {cause}")).in_field(field))
    }

    pub(super) fn aggregator(self) -> Aggregator {
        Aggregator { metric: self.metric, failures: self.failures }
    }

    /// Whether trials of a class can have its metric.
    pub(super) fn is_given_in(self, pool: &Pool, class: usize) -> bool {
        pool.gives(class, if self.weight.is_some() { &F1 } else { self.metric })
    }

    pub(super) fn reading(self, pool: &Pool, seen: &Observation) -> Reading {
        let Some(weight) = self.weight else { return pool.reading(seen, self.metric) };
        let precision = pool.reading(seen, &PRECISION);
        let value = match (precision.value, pool.reading(seen, &RECALL).value) {
            (Some(0.0), _) | (_, Some(0.0)) => Some(0.0),
            (Some(precision), Some(recall)) => {
                Some(1.0 / (weight / precision + (1.0 - weight) / recall))
            }
            _ => None,
        };
        Reading { value, is_forfeited: false, ..precision }
    }
}

fn min_correct(pool: &Pool, conditions: &Conditions) -> Result<f64, Diagnostic> {
    let refuse = |cause: &str| Err(Diagnostic::new(cause).in_field("min_correct"));
    match conditions.min_correct {
        None => Ok(USUAL_MIN_CORRECT),
        Some(_) if pool.roster().ranked.is_none() => refuse("these results are of miners"),
        Some(share) if share > 0.0 && share <= 1.0 => Ok(share),
        Some(share) => refuse(&format!("must be above 0 and at most 1, not {share}")),
    }
}
