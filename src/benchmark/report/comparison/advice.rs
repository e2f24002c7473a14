//! Which miner to use, from measured results alone.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::tables::ranking_rows;
use super::{
    Analysis, Conditions, MinerStanding, Pool, Sample, Scope, describe, lead, nothing_counts,
};
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::benchmark::report::Grid;
use crate::benchmark::report::figures::score;

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Question {
    /// How many traces you can give a miner; without it, the most that were measured
    #[arg(long, value_name = "N")]
    pub traces: Option<u32>,
    /// The weight of precision against recall, from 0 (only recall) to 1; without it 0.5, which is F1
    #[arg(long, allow_negative_numbers = true)]
    pub weight: Option<f64>,
}

#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Advice {
    /// The miner with the highest mean. Null if nothing within the budget was measured.
    pub best: Option<String>,
    /// Whether it is significantly better than every other miner.
    pub significant: bool,
    /// Those that it is not significantly better than.
    pub contenders: Vec<String>,
    /// The traces that were asked about.
    pub budget: u32,
    pub measured_at_budget: bool,
    /// The traces that the advice rests on: the most within the budget that were measured.
    pub traces: Option<u32>,
    pub weight: f64,
    /// The advice in words.
    pub findings: Vec<String>,
    pub warnings: Vec<String>,
    /// The highest mean first.
    pub miners: Vec<MinerStanding>,
}

impl Advice {
    /// The budget of a question that gives none.
    pub fn most_traces(pool: &Pool, conditions: &Conditions) -> Option<u32> {
        let class = Scope::new(pool, conditions).ok().and_then(|scope| scope.class);
        pool.plan().trace_counts_of(class).into_iter().max()
    }

    pub fn new(
        pool: &Pool,
        conditions: &Conditions,
        question: Question,
    ) -> Result<Self, Diagnostic> {
        let weight = question.weight.unwrap_or(0.5);
        if !(0.0..=1.0).contains(&weight) {
            return Err(
                Diagnostic::new(format!("must be from 0 to 1, not {weight}")).in_field("weight")
            );
        }
        let scope = Scope { weight, ..Scope::new(pool, conditions)? };
        let counts = pool.plan().trace_counts_of(scope.class);
        let budget = question.traces.or(Self::most_traces(pool, conditions)).unwrap_or(0);
        let within =
            (0..counts.len()).filter(|&at| counts[at] <= budget).max_by_key(|&at| counts[at]);
        let mut advice = Self {
            best: None,
            significant: false,
            contenders: Vec::new(),
            budget,
            measured_at_budget: counts.contains(&budget),
            traces: within.map(|at| counts[at]),
            weight,
            findings: Vec::new(),
            warnings: [pool.unfairness(), pool.repeats()].concat(),
            miners: Vec::new(),
        };
        if !advice.measured_at_budget {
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
        if let Some(traces) = within {
            advice.choose(pool, Scope { traces, ..scope });
        }
        Ok(advice)
    }

    fn choose(&mut self, pool: &Pool, scope: Scope) {
        let sample = Sample::new(pool, scope);
        let analysis = Analysis::new(pool, &sample, sample.intervals(pool).as_ref());
        self.warnings.splice(..0, Sample::caveats(std::iter::once(&sample)));
        let Some(best) = analysis.miners.first() else {
            self.findings.push(nothing_counts(&sample));
            return self
                .findings
                .extend(sample.is_log().then(|| "Ask with a weight of 0.".to_owned()));
        };
        self.findings.push(format!(
            "{} has the highest mean score, {}, on {}.",
            best.miner,
            score(&Some(best.mean)),
            describe(pool, scope, &sample)
        ));
        self.findings.push(lead(&analysis, &sample));
        self.best = Some(best.miner.clone());
        self.contenders = analysis.contenders().map(String::from).collect();
        self.significant = analysis.miners.len() > 1 && self.contenders.is_empty();
        self.miners = analysis.miners;
    }

    pub fn table(&self) -> Grid {
        let notes = format!(
            "The score is the harmonic mean of precision and recall, with a weight of {} on precision.",
            self.weight
        );
        ranking_rows(&self.miners, &notes)
    }
}
