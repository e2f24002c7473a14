//! Every miner's score on the same independent subjects, and an account of what has no score.

use serde::Serialize;
use utoipa::ToSchema;

use super::pool::Observation;
use super::selection::{find, labels};
use super::{Conditions, Pool};
use crate::base::diagnostic::Diagnostic;
use crate::base::stats::{Mean, PairedIntervals};
use crate::benchmark::experiment::{Outcome, Setting};
use crate::benchmark::report::counting::caveat;
use crate::benchmark::report::{Failures, Unit};

/// Which trials are compared, and by what.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// `None` for all but logs.
    pub class: Option<usize>,
    pub strategy: usize,
    pub traces: usize,
    /// Of precision, from 0 to 1.
    pub weight: f64,
    pub failures: Failures,
}

impl Scope {
    /// For F1 at the first number of traces.
    pub(super) fn new(pool: &Pool, conditions: &Conditions) -> Result<Self, Diagnostic> {
        let plan = pool.plan();
        let has_only_logs = (0..plan.classes().len()).all(|class| plan.is_log(class));
        let class = find("class", conditions.class.as_deref(), &labels(plan.classes()))?;
        let strategy =
            find("strategy", conditions.strategy.as_deref(), &labels(plan.strategies()))?;
        Ok(Self {
            class: class.or((has_only_logs || plan.classes().len() == 1).then_some(0)),
            strategy: strategy.unwrap_or(0),
            traces: 0,
            weight: 0.5,
            failures: conditions.failures.unwrap_or_default(),
        })
    }

    pub fn of_class(self, class: usize) -> Self {
        Self { class: Some(class), ..self }
    }

    pub fn setting(self, class: usize, miner: usize) -> Setting {
        Setting { class, strategy: self.strategy, traces: self.traces, miner }
    }

    /// The weighted harmonic mean of precision and recall.
    fn value(self, seen: &Observation) -> Option<f64> {
        match (self.weight, seen.precision, seen.recall) {
            (0.5, ..) => seen.f1,
            (1.0, precision, _) => precision,
            (0.0, _, recall) => recall,
            (_, Some(0.0), _) | (_, _, Some(0.0)) => Some(0.0),
            (weight, precision, recall) => {
                Some(1.0 / (weight / precision? + (1.0 - weight) / recall?))
            }
        }
    }
}

/// Programs and rounds that count for no miner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct LeftOut {
    /// Not every miner has been run on them.
    pub unfinished: u64,
    /// No miner's score is defined on them.
    pub undefined: u64,
    /// A miner failed on them, and `failures` is `omit`.
    pub failed: u64,
}

/// One miner's trials in a scope.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// On any program, also one that is left out.
    pub failed: u64,
    /// Scored trials that count as 0, since they lack the score.
    pub undefined: u64,
    pub cpu_seconds: Mean,
}

/// What a test takes as one independent value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub class: usize,
    /// The program or round. Where rounds are averaged, it is the first.
    pub program: u32,
    /// How many rounds are averaged.
    pub rounds: usize,
}

/// Every miner's trial on one program, or in one round on a system.
struct Contest {
    program: u32,
    trials: Vec<Observation>,
}

#[derive(Debug, Default)]
pub(crate) struct Sample {
    pub unit: Unit,
    pub blocks: Vec<Block>,
    /// For each miner, on each of the blocks.
    pub scores: Vec<Vec<f64>>,
    pub tallies: Vec<Tally>,
    pub left_out: LeftOut,
    /// Failed trials on the programs that count.
    zeroed: u64,
    /// Trials on the programs that count whose scores are estimates.
    estimated: u64,
    /// Trials on the programs that count whose models lack labels of the system.
    lacking_labels: u64,
    /// Trials on the programs that count whose models have labels that the system lacks.
    with_foreign_labels: u64,
}

impl Sample {
    pub fn new(pool: &Pool, scope: Scope) -> Self {
        let plan = pool.plan();
        let is_chosen =
            |&class: &usize| scope.class.map_or(!plan.is_log(class), |one| one == class);
        let classes: Vec<usize> = (0..plan.classes().len()).filter(is_chosen).collect();
        let is_system = |class: usize| Unit::of(plan, class) == Unit::Round;
        let mut sample = Self {
            unit: match classes[..] {
                [only] => Unit::of(plan, only),
                _ if classes.iter().copied().any(is_system) => Unit::Subject,
                _ => Unit::Program,
            },
            scores: vec![Vec::new(); pool.miners().len()],
            tallies: vec![Tally::default(); pool.miners().len()],
            ..Self::default()
        };
        for class in classes {
            let contests = sample.contests_that_count(pool, scope, class);
            // More rounds on one system are no new evidence about systems at large.
            let is_averaged = sample.unit == Unit::Subject && is_system(class);
            let per_block = if is_averaged { contests.len().max(1) } else { 1 };
            for block in contests.chunks(per_block) {
                sample.add_block(class, block, scope);
            }
        }
        sample
    }

    /// It keeps an account of the others.
    fn contests_that_count(&mut self, pool: &Pool, scope: Scope, class: usize) -> Vec<Contest> {
        let plan = pool.plan();
        let miners = pool.miners().len();
        let trials_on = |program| {
            (0..miners).map(move |miner| pool.observation(scope.setting(class, miner), program))
        };
        let programs = 0..plan.spec().programs;
        // Where a measure never gives the score, failures must not pass for scores of 0.
        let is_given = has_score(programs.clone().flat_map(trials_on).flatten(), scope)
            && (!plan.is_log(class) || scope.weight == 0.0);
        let mut contests = Vec::new();
        for program in programs {
            for (tally, seen) in self.tallies.iter_mut().zip(trials_on(program)) {
                tally.failed += u64::from(seen.as_ref().is_some_and(has_failed));
            }
            let Some(trials) = trials_on(program).collect::<Option<Vec<_>>>() else {
                self.left_out.unfinished += 1;
                continue;
            };
            if !is_given || !has_score(trials.iter().copied(), scope) {
                self.left_out.undefined += 1;
            } else if scope.failures == Failures::Omit && trials.iter().any(has_failed) {
                self.left_out.failed += 1;
            } else {
                contests.push(Contest { program, trials });
            }
        }
        contests
    }

    fn add_block(&mut self, class: usize, contests: &[Contest], scope: Scope) {
        self.blocks.push(Block { class, program: contests[0].program, rounds: contests.len() });
        let mut means = Vec::new();
        for (miner, tally) in self.tallies.iter_mut().enumerate() {
            let mut sum = 0.0;
            let mut cpu_seconds = Mean::default();
            for seen in contests.iter().map(|contest| &contest.trials[miner]) {
                let value = scope.value(seen);
                sum += value.unwrap_or(0.0);
                cpu_seconds.extend(seen.cpu_seconds);
                self.zeroed += u64::from(has_failed(seen));
                self.lacking_labels += u64::from(seen.lacks_labels);
                self.with_foreign_labels += u64::from(seen.has_foreign_labels);
                self.estimated += u64::from(seen.is_estimate);
                tally.undefined += u64::from(value.is_none() && !has_failed(seen));
            }
            tally.cpu_seconds.extend(cpu_seconds.value());
            means.push(sum / contests.len() as f64);
        }
        for (all, mean) in self.scores.iter_mut().zip(with_ties(means)) {
            all.push(mean);
        }
    }

    /// Folds of a log share most of their traces, so they get no tests and no intervals.
    pub fn is_log(&self) -> bool {
        self.unit == Unit::Fold
    }

    pub fn mean(&self, miner: usize) -> Option<f64> {
        let scores = &self.scores[miner];
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    }

    /// Whether some of a miner's trials failed or lack the score.
    pub fn has_gaps(&self, miner: usize) -> bool {
        self.tallies[miner].failed + self.tallies[miner].undefined > 0
    }

    pub fn intervals(&self, pool: &Pool) -> Option<PairedIntervals> {
        let mut stream = pool.plan().seed().named("bootstrap").stream();
        (!self.is_log()).then(|| PairedIntervals::of(&self.scores, |bound| stream.below(bound)))?
    }

    /// Such as `500 programs`.
    pub fn size(&self) -> String {
        self.unit.counted(self.blocks.len())
    }

    /// It is no caveat, since few samples of traces have every label.
    pub fn note_on_missing_labels(&self) -> Option<String> {
        let why = " without some label of the system, usually as no mined trace had it";
        caveat("Included", self.lacking_labels, "model", why)
    }

    /// The caveats for a table or chart that shows each sample, and marks [`Sample::has_gaps`].
    pub fn caveats_on_each(samples: &[Self]) -> Vec<String> {
        let mut notes = Self::caveats(samples.iter());
        if samples.iter().any(|sample| (0..sample.scores.len()).any(|miner| sample.has_gaps(miner)))
        {
            notes.insert(0, "A star marks where trials failed or lack the score.".to_owned());
        }
        if samples.iter().any(|sample| sample.is_log()) {
            notes.push("A log gives only recall, the same under every strategy, with no tests or intervals.".to_owned());
        }
        notes
    }

    /// A sentence on each way in which trials of these samples have no score of their own.
    pub fn caveats<'a>(samples: impl Iterator<Item = &'a Self> + Clone) -> Vec<String> {
        let total = |count: fn(&Self) -> u64| samples.clone().map(count).sum::<u64>();
        let failed = total(|sample| sample.tallies.iter().map(|tally| tally.failed).sum());
        let undefined = total(|sample| sample.tallies.iter().map(|tally| tally.undefined).sum());
        let zeroed = total(|sample| sample.zeroed);
        let has_programs_only = samples.clone().all(|sample| sample.unit == Unit::Program);
        let noun = if has_programs_only { "program" } else { "round" };
        let left_out = |count: fn(&Self) -> u64, why| caveat("Left out", total(count), noun, why);
        let unfinished = total(|sample| sample.left_out.unfinished);
        let foreign = total(|sample| sample.with_foreign_labels);
        let sentences = [
            caveat("Counted as 0", zeroed, "failed trial", ""),
            caveat("Not counted", failed - zeroed, "failed trial", ""),
            caveat("Counted as 0", undefined, "trial", " whose score is undefined"),
            left_out(|sample| sample.left_out.failed, " on which a miner failed"),
            left_out(|sample| sample.left_out.undefined, " on which no miner has this score"),
            caveat("Incomplete", unfinished, noun, " left out until every miner has run"),
            caveat("Estimated", total(|sample| sample.estimated), "score", ""),
            caveat("Labels differ", foreign, "model", " with labels that the system lacks"),
        ];
        sentences.into_iter().flatten().collect()
    }
}

fn has_failed(seen: &Observation) -> bool {
    seen.outcome != Outcome::Scored
}

/// Gives one value to scores that differ only by rounding, as those of two automata with one
/// language may.
fn with_ties(mut scores: Vec<f64>) -> Vec<f64> {
    const TOLERANCE: f64 = 1e-11;
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    for pair in order.windows(2) {
        if scores[pair[1]] >= scores[pair[0]] * (1.0 - TOLERANCE) {
            scores[pair[1]] = scores[pair[0]];
        }
    }
    scores
}

/// False if some trials were scored, and the score applies to none of them.
fn has_score(trials: impl Iterator<Item = Observation>, scope: Scope) -> bool {
    let mut scored = trials.filter(|seen| seen.outcome == Outcome::Scored).peekable();
    scored.peek().is_none()
        || scored.any(|seen| seen.is_of_empty_model || scope.value(&seen).is_some())
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_errors_are_ties_and_small_scores_are_not() {
        let scores = vec![0.3, 1e-22, 0.1 + 0.2, 0.0, 0.300_000_1];
        assert_eq!(super::with_ties(scores), [0.1 + 0.2, 1e-22, 0.1 + 0.2, 0.0, 0.300_000_1]);
    }
}
