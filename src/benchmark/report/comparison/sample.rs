//! Every miner's score on the same independent subjects, and an account of what has no score.
//!
//! If the references are hidden, a sample holds only the rounded means of fixed groups of
//! instances. No test, table or chart that is made from it can tell more than those.

use serde::Serialize;
use utoipa::ToSchema;

use super::pool::Observation;
use super::{Ledger, Pool, Scope};
use crate::base::stats::{Interval, Mean, PairedIntervals};
use crate::benchmark::experiment::{
    CPU_SECONDS, MINING_SECONDS, Outcome, STARTUP_SECONDS, Setting,
};
use crate::benchmark::report::aggregator::{
    Counted, Omission, averages_rounds, coarsened, coarsened_cost, is_defined, mean_of,
};
use crate::benchmark::report::basis::logs::one_sidedness;
use crate::benchmark::report::figures::percentage;
use crate::benchmark::report::price::{Price, is_priced};
use crate::benchmark::report::{Failures, Unit};
use crate::mining::scoring::{Metric, RECALL, first_labels};

/// The CPU time and its parts.
static TIMES: [&Metric; 3] = [&CPU_SECONDS, &STARTUP_SECONDS, &MINING_SECONDS];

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
    /// Scored trials that count as the worst value, since they lack the metric.
    pub undefined: u64,
    /// Runs that ended in a wrong model.
    pub wrong: u64,
    /// Its means of [`TIMES`].
    pub times: [Mean; 3],
}

/// What a test takes as one independent value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub class: usize,
    /// The program or round. Where rounds are averaged, it is the first.
    pub program: u32,
    /// How many rounds are averaged.
    pub rounds: usize,
    /// The first entrant's setting in that program or round.
    setting: Setting,
}

impl Block {
    pub fn setting(&self, entrant: usize) -> Setting {
        Setting { entrant, ..self.setting }
    }
}

/// Every miner's trial on one program, or in one round on a system.
struct Contest<'a> {
    setting: Setting,
    program: u32,
    trials: Vec<(&'a Observation, Counted)>,
}

#[derive(Debug)]
pub(crate) struct Sample {
    pub metric: &'static Metric,
    pub unit: Unit,
    pub blocks: Vec<Block>,
    /// Each miner's value on each of the blocks. It may be infinite.
    pub scores: Vec<Vec<f64>>,
    pub tallies: Vec<Tally>,
    pub left_out: LeftOut,
    /// Only learners and oracles have one, whatever the metric.
    pub ledger: Option<Ledger>,
    /// Whether the metric is a cost, which the ledger then judges.
    pub(super) is_priced: bool,
    pub(super) failures: Failures,
    /// What the entrants are called.
    pub(super) noun: &'static str,
    pub(super) included: Included,
    is_runs_on_one_system: bool,
    /// Whether it has several systems, each with the settings that were best on the others. Their
    /// values then depend on each other, and tests would find differences where there are none.
    pub leaves_one_out: bool,
    is_one_log: bool,
    /// These sentences name the classes that it leaves out, and warn of a one-sided metric.
    pub(super) notes_on_scope: Vec<String>,
    /// See [`Plan::hidden_group`](crate::benchmark::experiment::Plan::hidden_group).
    pub(super) hidden_group: Option<usize>,
}

/// Trials on the programs that count, of which a reader must know.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Included {
    pub failed: u64,
    pub estimated: u64,
    /// Their models lack labels of the system.
    pub lacking_labels: u64,
    /// Their models have labels that the system lacks.
    pub with_foreign_labels: u64,
}

impl Sample {
    pub fn new(pool: &Pool, scope: Scope) -> Self {
        let plan = pool.plan();
        let classes = scope.classes(pool);
        let is_averaged = |class: usize| classes.len() > 1 && averages_rounds(plan, class);
        let has_systems = classes.iter().copied().any(is_averaged);
        let is_runs_on_one_system = classes.len() == 1
            && Unit::of(plan, classes[0]) == Unit::Run
            && averages_rounds(plan, classes[0]);
        let ledger = pool.roster().ranked.map(|_| {
            let entrants = pool.miners().len();
            Ledger::new(entrants, is_runs_on_one_system, scope.failures, scope.min_correct)
        });
        let mut sample = Self {
            ledger,
            is_priced: is_priced(plan, scope.metric),
            failures: scope.failures,
            metric: scope.metric,
            unit: if has_systems { Unit::Subject } else { Unit::of(plan, classes[0]) },
            blocks: Vec::new(),
            scores: vec![Vec::new(); pool.miners().len()],
            tallies: vec![Tally::default(); pool.miners().len()],
            left_out: LeftOut::default(),
            noun: pool.vocabulary().entrant,
            included: Included::default(),
            is_runs_on_one_system,
            is_one_log: classes.len() == 1 && plan.is_log(classes[0]),
            leaves_one_out: has_systems && pool.leaves_one_out(),
            notes_on_scope: notes_on_scope(pool, scope, &classes),
            hidden_group: plan.hidden_group(),
        };
        let group = sample.hidden_group.unwrap_or(1);
        for &class in &classes {
            let contests = sample.contests_that_count(pool, scope, class);
            // A part of a group would show, by its difference from the whole, a smaller one.
            if contests.is_empty() || !contests.len().is_multiple_of(group) {
                continue;
            }
            let per_block = if is_averaged(class) { contests.len() } else { group };
            for block in contests.chunks(per_block) {
                sample.add_block(pool, block);
            }
        }
        if let Some(ledger) = &mut sample.ledger {
            ledger.close();
        }
        sample
    }

    /// Gives the instances of a class that count, and records in `left_out` why the rest do not.
    fn contests_that_count<'a>(
        &mut self,
        pool: &'a Pool,
        scope: Scope,
        class: usize,
    ) -> Vec<Contest<'a>> {
        let miners = pool.miners().len();
        let trials_on = |(setting, program): (Setting, u32)| {
            (0..miners)
                .map(move |entrant| pool.observation(Setting { entrant, ..setting }, program))
        };
        let read = |seen: &Observation| scope.reading(pool, seen);
        let programs = pool.programs(class);
        let instances = (scope.settings(pool.plan(), class).into_iter())
            .flat_map(|setting| programs.clone().map(move |program| (setting, program)));
        let is_given = scope.is_given_in(pool, class)
            && is_defined(instances.clone().flat_map(trials_on).flatten().map(read));
        let mut contests = Vec::new();
        for instance @ (setting, program) in instances {
            for (tally, seen) in self.tallies.iter_mut().zip(trials_on(instance)) {
                tally.failed += u64::from(seen.is_some_and(has_failed));
            }
            let Some(trials) = trials_on(instance).collect::<Option<Vec<_>>>() else {
                self.left_out.unfinished += 1;
                continue;
            };
            if !is_given {
                self.left_out.undefined += 1;
                continue;
            }
            let readings = Vec::from_iter(trials.iter().copied().map(read));
            let counts = match self.is_priced {
                true => scope.aggregator().spending(&readings),
                false => scope.aggregator().contest(&readings),
            };
            match counts {
                Ok(counts) => {
                    contests.push(Contest {
                        setting,
                        program,
                        trials: trials.into_iter().zip(counts).collect(),
                    });
                }
                Err(Omission::Undefined) => self.left_out.undefined += 1,
                Err(Omission::Failed) => self.left_out.failed += 1,
            }
        }
        contests
    }

    fn add_block(&mut self, pool: &Pool, contests: &[Contest]) {
        let Contest { setting, program, .. } = contests[0];
        self.blocks.push(Block { class: setting.class, program, rounds: contests.len(), setting });
        let mut means = Vec::new();
        let mut prices = Vec::new();
        for (miner, tally) in self.tallies.iter_mut().enumerate() {
            let mut values = Vec::new();
            let mut price = Price::default();
            let mut times = [Mean::default(); 3];
            for (seen, counted) in contests.iter().map(|contest| contest.trials[miner]) {
                let is_forfeited = matches!(counted, Counted::Forfeited(_));
                values.push(counted.value());
                let spent = Some(counted.value()).filter(|spent| spent.is_finite());
                price.add(spent, !has_failed(seen) && !seen.is_wrong);
                for (mean, metric) in times.iter_mut().zip(TIMES) {
                    mean.extend(pool.description(seen, metric));
                }
                self.included.failed += u64::from(matches!(counted, Counted::Failed(_)));
                // The counts below depend on the reference of a single instance.
                if self.hidden_group.is_some() {
                    continue;
                }
                tally.undefined += u64::from(is_forfeited && !self.is_priced);
                self.included.estimated += u64::from(seen.is_estimate);
                self.included.lacking_labels += u64::from(seen.lacks_labels);
                self.included.with_foreign_labels += u64::from(seen.has_foreign_labels);
                tally.wrong += u64::from(seen.is_wrong);
            }
            for (all, mean) in tally.times.iter_mut().zip(times) {
                all.extend(mean.value());
            }
            if self.hidden_group.is_some() {
                price = price.coarsened();
            }
            means.extend(match self.is_priced {
                true => Some(price.value(self.failures)),
                false => mean_of(self.metric, &values),
            });
            prices.push(price);
        }
        if let Some(ledger) = &mut self.ledger {
            ledger.add(prices, contests.len() > 1 && averages_rounds(pool.plan(), setting.class));
        }
        let means = means.into_iter().map(|mean| self.shown(mean)).collect();
        for (all, mean) in self.scores.iter_mut().zip(with_ties(means)) {
            all.push(mean);
        }
    }

    /// A mean, a difference or the end of an interval, as exactly as it may be told.
    pub fn shown(&self, value: f64) -> f64 {
        match self.hidden_group {
            Some(_) if self.is_priced => coarsened_cost(value),
            Some(_) => coarsened(value),
            None => value,
        }
    }

    /// Its ledger, if the metric is a cost.
    pub fn costs(&self) -> Option<&Ledger> {
        self.ledger.as_ref().filter(|_| self.is_priced)
    }

    /// What the entrants are ranked by on each block, where higher is better.
    pub fn merits(&self) -> Vec<Vec<f64>> {
        let of_entrant = |miner| (0..self.blocks.len()).map(|at| self.merit(miner, at)).collect();
        (0..self.scores.len()).map(of_entrant).collect()
    }

    /// A score is on the scale where it is averaged.
    fn merit(&self, miner: usize, block: usize) -> f64 {
        match self.costs() {
            Some(costs) => costs.merit(miner, block),
            None => self.metric.merit(self.metric.averaging.scaled(self.scores[miner][block])),
        }
    }

    /// How far the first of two entrants is ahead on a block. It is what a paired test takes.
    pub fn lead(&self, pair: [usize; 2], block: usize) -> f64 {
        if let Some(costs) = self.costs() {
            return costs.lead(pair, block);
        }
        let [ours, theirs] = pair.map(|miner| self.merit(miner, block));
        // Two infinite values are a tie.
        if ours == theirs { 0.0 } else { ours - theirs }
    }

    /// Whether its values are all rounds on one system.
    pub fn is_of_one_system(&self, pool: &Pool) -> bool {
        let is_round = |block: &Block| averages_rounds(pool.plan(), block.class);
        self.unit != Unit::Subject && self.blocks.first().is_some_and(is_round)
    }

    /// Rounds on one log share most of their traces, so they get no tests and no intervals.
    pub fn is_log(&self) -> bool {
        self.is_one_log
    }

    /// Whether its runs only repeat one measurement, as they do on one system when nothing is
    /// drawn at random. A test would then show no more than how many runs there were.
    pub fn is_repetition(&self) -> bool {
        let is_constant = |scores: &Vec<f64>| scores.iter().all(|score| *score == scores[0]);
        self.is_runs_on_one_system && self.blocks.len() > 1 && self.scores.iter().all(is_constant)
    }

    /// Whether its values are independent, as tests and intervals need them to be.
    pub fn is_independent(&self) -> bool {
        !self.is_log() && !self.is_repetition() && !self.leaves_one_out
    }

    pub fn mean(&self, miner: usize) -> Option<f64> {
        let mean = match self.costs() {
            Some(costs) => (!self.blocks.is_empty()).then(|| costs.mean(miner).0),
            None => mean_of(self.metric, &self.scores[miner]),
        };
        mean.map(|mean| self.shown(mean))
    }

    /// The interval of a mean. That of a score comes from [`Sample::intervals`].
    pub fn interval(&self, miner: usize, of_scores: Option<&PairedIntervals>) -> Option<Interval> {
        match self.costs() {
            Some(costs) => costs.mean(miner).1.filter(|_| self.is_independent()),
            None => of_scores?.mean(miner),
        }
    }

    pub fn has_geometric_means(&self) -> bool {
        self.costs().map_or(self.metric.averaging.is_geometric(), Ledger::is_geometric)
    }

    /// Such as `mean F1`.
    pub fn mean_title(&self) -> String {
        match self.costs() {
            Some(costs) if costs.is_geometric() => format!("geometric mean {}", self.metric.title),
            _ => self.metric.mean_title(),
        }
    }

    /// Whether the metric is a cost, and the entrant is wrong too often for its own to count.
    pub fn is_unreliable(&self, miner: usize) -> bool {
        !self.blocks.is_empty() && self.costs().is_some_and(|costs| !costs.is_reliable(miner))
    }

    /// The mean for a chart, in which an unreliable entrant must not look cheap.
    pub fn judged_mean(&self, miner: usize) -> Option<f64> {
        if self.is_unreliable(miner) { Some(f64::INFINITY) } else { self.mean(miner) }
    }

    /// The value on one block, likewise.
    pub fn judged_score(&self, miner: usize, block: usize) -> f64 {
        self.costs().map_or(self.scores[miner][block], |costs| costs.judged_cost(miner, block))
    }

    /// The share of an entrant's runs that were correct, if the metric is a cost and some were not.
    pub fn flawed_share(&self, miner: usize) -> Option<f64> {
        let total = self.costs()?.total(miner);
        (total.correct < total.runs).then(|| total.share())
    }

    /// An entrant's name, followed by [`Sample::flawed_share`].
    pub fn name_with_share(&self, pool: &Pool, miner: usize) -> String {
        let name = &pool.miners()[miner];
        match self.flawed_share(miner) {
            Some(share) => format!("{name} ({} correct)", percentage(&Some(share))),
            None => name.clone(),
        }
    }

    /// Whether some of a miner's trials failed or lack the score. Beside a cost, the share of
    /// correct runs tells that.
    pub fn has_gaps(&self, miner: usize) -> bool {
        !self.is_priced && self.tallies[miner].failed + self.tallies[miner].undefined > 0
    }

    /// It is `None` for costs, whose intervals need no resampling.
    pub fn intervals(&self, pool: &Pool) -> Option<PairedIntervals> {
        if self.is_priced {
            return None;
        }
        let mut stream = pool.plan().seed().named("bootstrap").stream();
        let draw = |bound| stream.below(bound);
        let Metric { range, averaging, .. } = *self.metric;
        self.is_independent().then(|| PairedIntervals::of(&self.scores, range, averaging, draw))?
    }

    /// Such as `500 programs`.
    pub fn size(&self) -> String {
        self.unit.counted(self.blocks.len())
    }
}

fn notes_on_scope(pool: &Pool, scope: Scope, compared: &[usize]) -> Vec<String> {
    let plan = pool.plan();
    let others =
        (0..plan.classes().len()).filter(|it| scope.class.is_none() && !compared.contains(it));
    let others = Vec::from_iter(others.map(|class| plan.classes()[class].label.clone()));
    let left_out = (!others.is_empty())
        .then(|| format!("Left out, as they are scored otherwise: {}.", first_labels(&others)));
    let has_reference = compared.iter().any(|&class| plan.has_language(class));
    let is_one_sided = *scope.metric != RECALL || !has_reference;
    left_out.into_iter().chain(one_sidedness(scope.metric).filter(|_| is_one_sided)).collect()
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
        if scores[pair[1]] >= scores[pair[0]] - scores[pair[0]].abs() * TOLERANCE {
            scores[pair[1]] = scores[pair[0]];
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_errors_are_ties_and_small_scores_are_not() {
        let scores = vec![0.3, 1e-22, 0.1 + 0.2, 0.0, 0.300_000_1];
        assert_eq!(super::with_ties(scores), [0.1 + 0.2, 1e-22, 0.1 + 0.2, 0.0, 0.300_000_1]);
    }
}
