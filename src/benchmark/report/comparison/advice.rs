//! Which miner, learner or oracle to use, from measured results alone.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::cost_tables::ranking_by_cost;
use super::cost_wording::{findings_around, note_on_correctness, note_on_means};
use super::selection::find;
use super::tables::ranking_rows;
use super::wording::{describe, lead, nothing_counts, objection};
use super::{Analysis, Conditions, MinerStanding, Pool, Ranked, Sample, Scope, Tuning};
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::benchmark::report::Grid;
use crate::benchmark::report::basis::logs::meaning;
use crate::benchmark::report::figures::of_metric;
use crate::mining::scoring::{Better, F1, Metric, MetricUnit, RECALL};

/// A model that knows nothing of a log can score a little above 0 by luck, so it takes this much
/// for a miner to be advised.
const LEAST_USEFUL_SCORE: f64 = 0.05;

#[derive(Clone, Debug, Default, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Question {
    /// How many traces you can give a miner; without it, the most that were measured
    #[arg(long, value_name = "N")]
    pub traces: Option<u32>,
    /// The weight of precision against recall, from 0 (only recall) to 1; without it 0.5, which is F1, or else the metric that the results are ranked by
    #[arg(long, allow_negative_numbers = true)]
    pub weight: Option<f64>,
    /// The metric to advise by in the place of a weight, such as precision or symbols_until_correct
    #[arg(long, conflicts_with = "weight")]
    pub metric: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Advice {
    /// The entrant with the best mean; under a cost, among the reliable ones. Null if nothing within the budget was measured, or none can be advised.
    pub best: Option<String>,
    /// Whether it is significantly better than every other one that could be advised.
    pub significant: bool,
    /// Whether another has the same mean.
    #[serde(skip)]
    pub(crate) is_tied: bool,
    /// Those that it is not significantly better than.
    pub contenders: Vec<String>,
    /// The traces that were asked about.
    /// It is null for learners.
    pub budget: Option<u32>,
    pub measured_at_budget: bool,
    /// The traces that the advice rests on: the most within the budget that were measured.
    pub traces: Option<u32>,
    /// The weight of precision. It is null if the advice rests on another metric.
    pub weight: Option<f64>,
    /// What the means are of, such as `f1` or `symbols`. With other weights it is `score`.
    #[schema(value_type = String)]
    pub metric: &'static Metric,
    /// What `miners` lists in results of learners. It is null for miners.
    pub rank: Option<Ranked>,
    #[serde(skip)]
    table: Option<Grid>,
    /// It is null unless `tune` was asked for.
    pub tuning: Option<Tuning>,
    /// The advice in words.
    pub findings: Vec<String>,
    pub warnings: Vec<String>,
    /// The best mean first.
    pub miners: Vec<MinerStanding>,
}

impl Advice {
    /// The budget of a question that gives none.
    pub fn most_traces(pool: &Pool, conditions: &Conditions) -> Option<u32> {
        let class = Scope::new(pool, conditions).ok().and_then(|scope| scope.class);
        pool.plan().trace_counts_of(class).into_iter().max()
    }

    /// Whether results are ranked by precision and recall, which a weight trades off.
    pub fn takes_weight(pool: &Pool, conditions: &Conditions) -> bool {
        Scope::new(pool, conditions).is_ok_and(|scope| [&F1, &RECALL].contains(&scope.metric))
    }

    /// The metric with this name, unless it is the one that the results are ranked by anyway.
    pub fn unusual_metric(
        pool: &Pool,
        conditions: &Conditions,
        name: Option<&str>,
    ) -> Result<Option<&'static Metric>, Diagnostic> {
        let usual = Scope::new(pool, conditions)?.metric;
        let names = Vec::from_iter(pool.metrics().iter().map(|metric| metric.name.to_owned()));
        let asked = find("metric", name, &names)?.map(|place| pool.metrics()[place]);
        Ok(asked.filter(|&metric| metric != usual))
    }

    pub fn new(
        pool: &Pool,
        conditions: &Conditions,
        question: Question,
    ) -> Result<Self, Diagnostic> {
        let mut scope = Scope::new(pool, conditions)?;
        let asked = Self::unusual_metric(pool, conditions, question.metric.as_deref())?;
        if asked.is_some() && question.weight.is_some() {
            return Err(Diagnostic::new("give a weight or a metric, not both").in_field("weight"));
        }
        scope.metric = asked.unwrap_or(scope.metric);
        let is_weighted = asked.is_none() && Self::takes_weight(pool, conditions);
        let weight = question.weight.or(is_weighted.then_some(0.5));
        if let Some(weight) = weight {
            if !(0.0..=1.0).contains(&weight) {
                let message = format!("must be from 0 to 1, not {weight}");
                return Err(Diagnostic::new(message).in_field("weight"));
            }
            scope = scope.weighted(weight);
        }
        let counts = pool.plan().trace_counts_of(scope.class);
        let most = counts.iter().max().copied();
        if most.is_none() && question.traces.is_some() {
            return Err(
                Diagnostic::new("these results were made without traces").in_field("traces")
            );
        }
        let budget = question.traces.or(most);
        let affordable = (0..counts.len()).filter(|&at| Some(counts[at]) <= budget);
        let within = affordable.max_by_key(|&at| counts[at]);
        let mut advice = Self {
            best: None,
            significant: false,
            is_tied: false,
            contenders: Vec::new(),
            budget,
            measured_at_budget: budget.is_none_or(|budget| counts.contains(&budget)),
            traces: within.map(|at| counts[at]),
            weight,
            metric: scope.metric,
            rank: pool.roster().ranked,
            table: None,
            tuning: None,
            findings: Vec::new(),
            warnings: [pool.unfairness(), pool.warnings()].concat(),
            miners: Vec::new(),
        };
        if let Some(budget) = budget.filter(|_| !advice.measured_at_budget) {
            let mut sorted = counts.clone();
            sorted.sort_unstable();
            let measured: Vec<_> = sorted.iter().map(grouped).collect();
            advice.findings.push(format!(
                "Nothing was measured with {}, only with {}. {}",
                counted(budget, "trace"),
                measured.join(" and "),
                match advice.traces {
                    Some(count) => format!(
                        "This rests on {}, and with more another miner may lead.",
                        grouped(count)
                    ),
                    None => "That is over the budget, so there is no advice.".to_owned(),
                }
            ));
        }
        if let Some(traces) = within.or(budget.is_none().then_some(0)) {
            let scope = Scope { traces: Some(traces), ..scope };
            scope.require_discreet(pool.plan())?;
            let (pool, tuning) = pool.tuned(conditions, scope)?;
            advice.choose(&pool, scope);
            advice.findings.extend(tuning.iter().flat_map(Tuning::findings));
            advice.tuning = tuning;
        }
        Ok(advice)
    }

    fn choose(&mut self, pool: &Pool, scope: Scope) {
        let sample = Sample::new(pool, scope);
        let analysis = Analysis::new(pool, &sample, sample.intervals(pool).as_ref());
        self.warnings.splice(..0, Sample::caveats(std::iter::once(&sample)));
        let Some(best) = analysis.miners.first() else {
            self.findings.push(nothing_counts(pool, &sample));
            let lead = pool.lead_metric(scope.class);
            let hint = match self.weight {
                _ if *lead == RECALL => meaning(lead).map(String::from),
                Some(_) if *lead != F1 => Some(format!("Without a weight, {} ranks.", lead.title)),
                _ => None,
            };
            return self.findings.extend(hint);
        };
        self.warnings.extend(note_on_means(pool, &sample));
        let objection = objection(pool, &analysis, &sample);
        if let Some(objection) = objection.or_else(|| uselessness(pool, scope, best)) {
            // Its shares of correct runs show how far each one is from being advised.
            if sample.costs().is_some() {
                self.list(pool, &sample, &analysis);
            }
            return self.findings.push(objection);
        }
        self.findings.push(format!(
            "{} has the {} {}, {}, on {}.",
            best.miner,
            self.metric.best(),
            if self.weight.is_some() { "mean score".to_owned() } else { sample.mean_title() },
            of_metric(self.metric, Some(best.mean)),
            describe(pool, scope, &sample)
        ));
        let lead = lead(pool, &analysis, &sample);
        self.findings.extend(findings_around(lead, pool, &analysis, &sample));
        self.findings.extend(pool.hint_at_tuning(best.index));
        self.best = Some(best.miner.clone());
        self.contenders = analysis.contenders(&sample).map(String::from).collect();
        self.is_tied = analysis.tied_with_best(&sample).next().is_some();
        let mut rivals = analysis.pairs_of_best().iter();
        let is_ahead = rivals.any(|pair| pair.better.as_ref() == Some(&pair.miner));
        self.significant = is_ahead && self.contenders.is_empty();
        self.list(pool, &sample, &analysis);
    }

    /// The ranking that it rests on, if there is one.
    pub fn table(&self) -> Option<&Grid> {
        self.table.as_ref()
    }

    fn list(&mut self, pool: &Pool, sample: &Sample, analysis: &Analysis) {
        self.miners.clone_from(&analysis.miners);
        if sample.costs().is_some() {
            let notes = note_on_correctness(pool, sample).unwrap_or_default();
            self.table = Some(ranking_by_cost(pool, sample, analysis, &notes));
            return;
        }
        let notes = match self.weight {
            Some(weight) => format!(
                "The score is the harmonic mean of precision and recall, with a weight of {weight} on precision."
            ),
            None => format!("The means are of {}.", self.metric.title),
        };
        let noun = pool.vocabulary().entrant;
        self.table = Some(ranking_rows(&self.miners, self.metric, noun, &notes));
    }
}

/// A sentence if the scope has only logs, and even the best miner is of no use on them.
fn uselessness(pool: &Pool, scope: Scope, best: &MinerStanding) -> Option<String> {
    let has_only_logs = scope.classes(pool).into_iter().all(|class| pool.plan().is_log(class));
    let is_near_zero = scope.metric.unit == MetricUnit::Score
        && scope.metric.better == Better::Higher
        && best.mean < LEAST_USEFUL_SCORE;
    (has_only_logs && is_near_zero).then(|| {
        format!(
            "None of these miners is of use here: the highest {} is only {}, that of {}. Try \
             more traces, or other miners.",
            scope.metric.mean_title(),
            of_metric(scope.metric, Some(best.mean)),
            best.miner
        )
    })
}
