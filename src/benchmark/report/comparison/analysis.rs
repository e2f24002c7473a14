//! The statistics of a sample, and the rule that says which differences are significant.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Ledger, LeftOut, Pool, Sample};
use crate::base::stats::{
    ALPHA, Friedman, Interval, PairedIntervals, Wilcoxon, critical_difference, holm, mean_ranks,
};
use crate::benchmark::report::Unit;

/// With fewer, even a clean sweep has an exact p above 0.05, whatever the approximation says.
pub(super) const LEAST_UNTIED: usize = 6;

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Analysis {
    /// How many values each miner has in the means and tests.
    pub programs: usize,
    /// What each of them stands for.
    pub unit: Unit,
    pub left_out: LeftOut,
    /// The best mean first. Under a cost, those that are not reliable come last, by their shares of
    /// correct runs. Empty if no program counts.
    pub miners: Vec<MinerStanding>,
    /// Null with fewer than three miners, or where there are no tests.
    pub friedman: Option<Friedman>,
    /// Nemenyi's, between mean ranks.
    pub critical_difference: Option<f64>,
    /// In the order of `miners`.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct MinerStanding {
    #[serde(skip)]
    pub(crate) index: usize,
    /// The miner, learner, oracle or pairing.
    pub miner: String,
    /// It is null if it is infinite.
    #[schema(value_type = Option<f64>)]
    pub mean: f64,
    /// From the bootstrap, or Student's t for a cost and for under ten values.
    pub interval: Option<Interval>,
    /// 1 is best.
    pub mean_rank: f64,
    /// The share of its runs that ended in the right model. Miners have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share_correct: Option<f64>,
    /// Whether it is correct often enough to lead by its cost. Miners have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliable: Option<bool>,
    /// How many of its trials failed.
    pub failed: u64,
    /// Scored trials that count as the worst value, since they lack the metric.
    pub undefined: u64,
    /// The mean, failed trials included.
    pub cpu_seconds: Option<f64>,
    /// The mean time before it opened its traces. It is given if some miner is a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_seconds: Option<f64>,
    /// The mean time after that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mining_seconds: Option<f64>,
}

/// Two miners, as the first sees it. Wins, ties and losses count the analysis's units.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Pair {
    pub miner: String,
    pub rival: String,
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The first one's mean less the rival's. It is null if either is infinite.
    #[schema(value_type = Option<f64>)]
    pub difference: f64,
    /// The interval of the difference. Costs have the interval of their ratio instead.
    pub interval: Option<Interval>,
    /// The first one's cost as a multiple of the rival's. Across systems it is the geometric mean
    /// of the ratios on those where both found the right model. Only costs have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio_interval: Option<Interval>,
    /// How many of the analysis's units the ratio rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio_over: Option<usize>,
    /// The rank-biserial correlation, from −1 to 1, where 1 is always better. Null where there are no tests.
    pub effect: Option<f64>,
    /// The p-value of Wilcoxon's signed-rank test. For costs it is made on their logarithms.
    pub p: Option<f64>,
    /// With Holm's correction over all pairs.
    pub p_holm: Option<f64>,
    /// The one that is significantly better, if one is. It need not have the higher mean. Under a
    /// cost it is never one that is unreliable and less often correct than the other.
    pub better: Option<String>,
    #[serde(skip)]
    pub(crate) indices: [usize; 2],
}

impl Analysis {
    /// Its scores have intervals only if it is given them.
    pub(crate) fn new(pool: &Pool, sample: &Sample, intervals: Option<&PairedIntervals>) -> Self {
        let programs = sample.blocks.len();
        let ledger = sample.ledger.as_ref();
        let standing = |(index, mean_rank): (usize, f64)| {
            let tally = sample.tallies[index];
            let [cpu_seconds, startup_seconds, mining_seconds] = tally.times.map(|it| it.value());
            Some(MinerStanding {
                index,
                miner: pool.miners()[index].clone(),
                mean: sample.mean(index)?,
                interval: sample.interval(index, intervals),
                mean_rank,
                share_correct: ledger.map(|ledger| ledger.total(index).share()),
                reliable: ledger.map(|ledger| ledger.is_reliable(index)),
                failed: tally.failed,
                undefined: tally.undefined,
                cpu_seconds,
                startup_seconds,
                mining_seconds,
            })
        };
        let merits = sample.merits();
        let mut miners: Vec<_> =
            mean_ranks(&merits).into_iter().enumerate().filter_map(standing).collect();
        let merit = |standing: &MinerStanding| sample.metric.merit(standing.mean);
        let trust = |standing: &MinerStanding| trust(sample.costs(), standing.index);
        miners.sort_by(|a, b| {
            let by_mean = merit(b).total_cmp(&merit(a)).then(a.mean_rank.total_cmp(&b.mean_rank));
            trust(b).total_cmp(&trust(a)).then(by_mean)
        });
        let is_tested = sample.is_independent() && programs > 1 && miners.len() > 1;
        let mut pairs = Vec::new();
        for (place, first) in miners.iter().enumerate() {
            let against = |second| Pair::new(sample, [first, second], intervals, is_tested);
            pairs.extend(miners[place + 1..].iter().map(against));
        }
        let mut analysis = Self {
            programs,
            unit: sample.unit,
            left_out: sample.left_out,
            friedman: is_tested.then(|| Friedman::of(&merits)).flatten(),
            critical_difference: is_tested.then(|| critical_difference(miners.len(), programs)),
            miners,
            pairs,
        };
        analysis.judge_pairs(sample.costs());
        analysis.round_as(sample);
        analysis
    }

    fn round_as(&mut self, sample: &Sample) {
        let shown =
            |Interval { low, high }| Interval { low: sample.shown(low), high: sample.shown(high) };
        for standing in &mut self.miners {
            standing.interval = standing.interval.map(shown);
        }
        for pair in &mut self.pairs {
            pair.difference = sample.shown(pair.difference);
            pair.interval = pair.interval.map(shown);
        }
    }

    /// Whether Friedman's test, if there is one, lets pairs be told apart.
    pub fn may_differ(&self) -> bool {
        self.friedman.is_none_or(|friedman| friedman.p < ALPHA)
    }

    fn judge_pairs(&mut self, costs: Option<&Ledger>) {
        let may_differ = self.may_differ();
        let adjusted = holm(&self.pairs.iter().filter_map(|pair| pair.p).collect::<Vec<_>>());
        for (pair, p) in self.pairs.iter_mut().zip(adjusted) {
            pair.p_holm = Some(p);
            if may_differ && p < ALPHA && pair.wins + pair.losses >= LEAST_UNTIED {
                // The first of a pair is never trusted less than its rival.
                let [ours, theirs] = pair.indices.map(|index| trust(costs, index));
                pair.better = match pair.effect > Some(0.0) {
                    true => Some(pair.miner.clone()),
                    false => (ours == theirs).then(|| pair.rival.clone()),
                };
            }
        }
    }

    /// The pairs of the miner with the best mean.
    pub fn pairs_of_best(&self) -> &[Pair] {
        &self.pairs[..self.miners.len().saturating_sub(1)]
    }

    /// The miners that the one with the best mean is not significantly better than. Under a cost,
    /// only reliable ones contend.
    pub(crate) fn contenders<'a>(&'a self, sample: &'a Sample) -> impl Iterator<Item = &'a str> {
        let is_open = |pair: &&Pair| {
            pair.better.as_ref() != Some(&pair.miner) && !sample.is_unreliable(pair.indices[1])
        };
        self.pairs_of_best().iter().filter(is_open).map(|pair| pair.rival.as_str())
    }

    /// The contenders whose mean is the best one too, but for the rounding of sums.
    pub(crate) fn tied_with_best<'a>(
        &'a self,
        sample: &'a Sample,
    ) -> impl Iterator<Item = &'a str> {
        let best = self.miners.first().map_or(f64::NAN, |best| best.mean);
        self.contenders(sample).filter(move |&name| {
            let mut rivals = self.miners.iter().filter(|rival| rival.miner == name);
            rivals.any(|rival| (rival.mean - best).abs() <= 1e-12 * best.abs())
        })
    }
}

/// What orders entrants before their costs do. All reliable ones are level, above the others.
fn trust(costs: Option<&Ledger>, entrant: usize) -> f64 {
    let unreliable = costs.filter(|costs| !costs.is_reliable(entrant));
    unreliable.map_or(f64::INFINITY, |costs| costs.total(entrant).share())
}

impl Pair {
    fn new(
        sample: &Sample,
        [first, second]: [&MinerStanding; 2],
        intervals: Option<&PairedIntervals>,
        is_tested: bool,
    ) -> Self {
        let indices = [first.index, second.index];
        let differences =
            Vec::from_iter((0..sample.blocks.len()).map(|at| sample.lead(indices, at)));
        let ratio = sample.costs().and_then(|costs| costs.ratio(indices));
        let wins = differences.iter().filter(|&&difference| difference > 0.0).count();
        let losses = differences.iter().filter(|&&difference| difference < 0.0).count();
        let test = is_tested.then(|| Wilcoxon::of(&differences));
        Self {
            miner: first.miner.clone(),
            rival: second.miner.clone(),
            wins,
            ties: differences.len() - wins - losses,
            losses,
            difference: first.mean - second.mean,
            interval: intervals
                .and_then(|intervals| intervals.difference(first.index, second.index)),
            ratio: ratio.map(|ratio| ratio.value),
            ratio_interval: ratio.and_then(|it| it.interval).filter(|_| sample.is_independent()),
            ratio_over: ratio.map(|ratio| ratio.blocks),
            indices,
            effect: test.map(|test| test.effect),
            p: test.map(|test| test.p),
            p_holm: None,
            better: None,
        }
    }
}
