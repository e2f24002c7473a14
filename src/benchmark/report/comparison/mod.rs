//! Miners compared on the same programs, from one experiment or several.
//!
//! `docs/comparing.md` has the rules.

mod advice;
mod analysis;
mod failures;
mod html;
mod instances;
mod pool;
mod sample;
mod selection;
mod tables;
#[cfg(test)]
mod tests;

use serde::Serialize;
use utoipa::ToSchema;

pub use advice::{Advice, Question};
pub use analysis::{Analysis, MinerStanding, Pair};
pub use failures::FailedTrials;
pub use html::Sections;
pub use pool::{Origin, Pool};
pub use sample::LeftOut;
pub(crate) use sample::{Block, Sample, Scope};
pub(crate) use selection::labels;
pub use selection::{Conditions, Metric, Selection};
pub use tables::ComparisonTable;

use super::counting::sample_size;
use super::figures::{p_clause, score};
use super::{Failures, Unit};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::experiment::Plan;
use selection::find;

#[derive(Debug)]
pub struct Comparison {
    pub pool: Pool,
    pub metric: Metric,
    pub analysis: Analysis,
    /// In every class, strategy and number of traces.
    pub failures: Vec<FailedTrials>,
    pub(crate) scope: Scope,
    pub(crate) sample: Sample,
    /// The miner that meets each other one head to head.
    pub(crate) champion: usize,
}

/// A comparison, as JSON.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Comparison)]
pub struct ComparisonRecord {
    /// Null for all but logs.
    class: Option<String>,
    strategy: String,
    traces: u32,
    measure: String,
    metric: Metric,
    failures: Failures,
    /// In words.
    findings: Vec<String>,
    warnings: Vec<String>,
    #[serde(flatten)]
    analysis: Analysis,
    /// In every class, strategy and number of traces.
    failed_trials: Vec<FailedTrials>,
}

impl Comparison {
    pub fn new(
        pool: Pool,
        conditions: &Conditions,
        selection: &Selection,
    ) -> Result<Self, Diagnostic> {
        let scope = Scope::new(&pool, conditions)?;
        let traces = find_traces(pool.plan(), selection.traces)?;
        let champion = find("miner", selection.miner.as_deref(), pool.miners())?;
        let base = Scope { traces, ..scope };
        let scope_of = |metric: Metric| Scope { weight: metric.weight(), ..base };
        let is_defined = |&metric: &Metric| !Sample::new(&pool, scope_of(metric)).blocks.is_empty();
        let metric = selection.metric.or_else(|| Metric::ALL.into_iter().find(is_defined));
        let metric = metric.unwrap_or(Metric::F1);
        let (scope, sample) = (scope_of(metric), Sample::new(&pool, scope_of(metric)));
        let analysis = Analysis::new(&pool, &sample, sample.intervals(&pool).as_ref());
        Ok(Self {
            champion: champion.or(analysis.miners.first().map(|best| best.index)).unwrap_or(0),
            failures: FailedTrials::all(&pool),
            pool,
            metric,
            analysis,
            scope,
            sample,
        })
    }

    pub fn record(&self) -> ComparisonRecord {
        ComparisonRecord {
            class: self.class().map(String::from),
            strategy: self.strategy().to_owned(),
            traces: self.traces(),
            measure: self.pool.measure().to_owned(),
            metric: self.metric,
            failures: self.scope.failures,
            findings: self.findings(),
            warnings: self.warnings(),
            analysis: self.analysis.clone(),
            failed_trials: self.failures.clone(),
        }
    }

    pub fn class(&self) -> Option<&str> {
        self.scope.class.map(|class| self.pool.plan().classes()[class].label.as_str())
    }

    pub fn strategy(&self) -> &str {
        &self.pool.plan().strategies()[self.scope.strategy].label
    }

    /// The numbers of traces that its class, or all classes, can be compared at.
    pub fn trace_counts(&self) -> Vec<u32> {
        self.pool.plan().trace_counts_of(self.scope.class)
    }

    pub fn traces(&self) -> u32 {
        self.trace_counts()[self.scope.traces]
    }

    /// Such as `mean F1`.
    pub(crate) fn quantity(&self) -> String {
        match self.metric {
            Metric::F1 => "mean F1".to_owned(),
            other => format!("mean {other}"),
        }
    }

    /// What was compared, as a sentence.
    pub fn description(&self) -> String {
        format!("{} on {}.", self.metric.title(), describe(&self.pool, self.scope, &self.sample))
    }

    /// What a reader must know if a table or chart of the sample travels alone.
    pub(crate) fn notes(&self) -> String {
        let mut notes = [vec![self.description()], self.caveats()].concat();
        notes.extend(self.sample.note_on_missing_labels());
        notes.join(" ")
    }

    fn caveats(&self) -> Vec<String> {
        [Sample::caveats(std::iter::once(&self.sample)), self.pool.unfairness()].concat()
    }

    /// What must stay with a chart of the sample, also in print.
    pub(crate) fn chart_caveats(&self) -> Vec<String> {
        self.caveats().into_iter().chain(self.pool.measure_caveat()).collect()
    }

    /// Such as `29 programs a class`, for samples of one class each.
    pub(crate) fn size_of_each<'a>(
        &self,
        samples: impl Iterator<Item = (usize, &'a Sample)>,
    ) -> String {
        let counted = samples.filter(|(_, sample)| !sample.blocks.is_empty());
        let counts = counted.map(|(class, sample)| (class, sample.blocks.len() as u64));
        sample_size(self.pool.plan(), counts)
    }

    /// What is not in the numbers, or in them as 0.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.caveats();
        let here: u64 = self.sample.tallies.iter().map(|tally| tally.failed).sum();
        let elsewhere = self.failures.iter().map(|failed| failed.trials).sum::<u64>() - here;
        if elsewhere > 0 {
            let trials = counted(elsewhere, "trial");
            warnings.push(format!(
                "In other classes, strategies or numbers of traces, {trials} failed."
            ));
        }
        warnings.extend(self.pool.repeats());
        warnings
    }

    /// The result in a few sentences.
    pub fn findings(&self) -> Vec<String> {
        let Some(best) = self.analysis.miners.first() else {
            return vec![nothing_counts(&self.sample)];
        };
        let (quantity, mean) = (self.quantity(), score(&Some(best.mean)));
        let mut findings = vec![
            format!("{} has the highest {quantity}, {mean}.", best.miner),
            lead(&self.analysis, &self.sample),
        ];
        findings.extend(self.friedman_sentence());
        findings
    }

    pub(crate) fn friedman_sentence(&self) -> Option<String> {
        let test = self.analysis.friedman?;
        Some(format!(
            "Friedman's test finds {} difference among the miners: χ²({}) = {:.1}, {}, Kendall's W = {:.2}.",
            if self.analysis.may_differ() { "a" } else { "no" },
            self.analysis.miners.len() - 1,
            test.statistic,
            p_clause(test.p),
            test.kendalls_w
        ))
    }
}

/// The index of a number of traces. A log that is mined whole has its own number for the only one.
fn find_traces(plan: &Plan, asked: Option<u32>) -> Result<usize, Diagnostic> {
    let is_of_whole_log = |class: usize| {
        plan.mines_whole_log(class) && plan.trace_counts_of(Some(class)).first() == asked.as_ref()
    };
    if (0..plan.classes().len()).any(is_of_whole_log) {
        return Ok(0);
    }
    let counts = Vec::from_iter(plan.trace_counts().iter().map(u32::to_string));
    let asked = asked.map(|count| count.to_string());
    Ok(find("traces", asked.as_deref(), &counts)?.unwrap_or(0))
}

/// Such as `100 programs of G, 100 traces, uniform strategy, length measure`.
fn describe(pool: &Pool, scope: Scope, sample: &Sample) -> String {
    let (plan, size) = (pool.plan(), sample.size());
    let traces = counted(plan.trace_counts_of(scope.class)[scope.traces], "trace");
    let mut chosen = (0..plan.classes().len()).filter(|&class| !plan.is_log(class));
    let only = scope.class.or_else(|| chosen.next().filter(|_| chosen.next().is_none()));
    let classes = match only {
        Some(class) => &plan.classes()[class].label,
        None if plan.systems().any(|info| info.log_traces.is_some()) => "all classes but logs",
        None => "all classes",
    };
    if sample.is_log() {
        return format!("{size} of the log {classes}, up to {traces}, cross-validated");
    }
    let (strategy, measure) = (&plan.strategies()[scope.strategy].label, pool.measure_text());
    let subjects = match sample.unit {
        Unit::Subject => format!("{size} ({})", kinds_of_subjects(pool, sample)),
        Unit::Round => format!("{size} on {classes}"),
        _ => format!("{size} of {classes}"),
    };
    format!("{subjects}, {traces}, {strategy} strategy, {measure}")
}

/// Such as `100 generated programs, and means over 30 rounds a system`.
fn kinds_of_subjects(pool: &Pool, sample: &Sample) -> String {
    let plan = pool.plan();
    let (systems, programs): (Vec<&Block>, Vec<&Block>) =
        sample.blocks.iter().partition(|block| Unit::of(plan, block.class) == Unit::Round);
    let rounds = sample_size(plan, systems.iter().map(|it| (it.class, it.rounds as u64)));
    let generated = counted(programs.len(), "generated program");
    match (programs.len(), systems.len()) {
        (_, 0) => generated,
        (0, _) => format!("means over {rounds}"),
        _ => format!("{generated}, and means over {rounds}"),
    }
}

fn nothing_counts(sample: &Sample) -> String {
    let cause = match sample.left_out {
        LeftOut { undefined: 1.., .. } if sample.is_log() => "a log gives only recall",
        LeftOut { failed: 1.., .. } => "a miner failed on each program",
        LeftOut { undefined: 1.., .. } => {
            "this measure leaves the score undefined; try precision or recall alone"
        }
        _ => "no program has a result of every miner",
    };
    format!("Nothing can be compared, as {cause}.")
}

/// Whether the miner with the highest mean is significantly ahead, as a sentence.
fn lead(analysis: &Analysis, sample: &Sample) -> String {
    let contenders: Vec<_> = analysis.contenders().collect();
    let mut pairs = analysis.pairs_of_best().iter();
    let upset = pairs.find(|pair| pair.better.as_ref() == Some(&pair.rival)).map(|pair| {
        format!(
            " By ranks, which discount a few large differences, {} is significantly better.",
            pair.rival
        )
    });
    match analysis.pairs.first() {
        None => "No other miner was measured.".to_owned(),
        Some(_) if sample.is_log() => {
            "Folds of a log are not independent, so its lead is not tested.".to_owned()
        }
        Some(Pair { p: None, .. }) => format!("One {} is too few to test its lead.", sample.unit),
        Some(_) if contenders.is_empty() && sample.unit == Unit::Round => {
            "On this system, its lead over every other miner is significant.".to_owned()
        }
        Some(_) if contenders.is_empty() => {
            "Its lead over every other miner is significant.".to_owned()
        }
        Some(_) => format!(
            "Its lead is not significant over {}.{}",
            contenders.join(", "),
            upset.unwrap_or_default()
        ),
    }
}
