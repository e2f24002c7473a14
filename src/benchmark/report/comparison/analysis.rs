//! The statistics of a sample, and the rule that says which differences are significant.

use serde::Serialize;
use utoipa::ToSchema;

use super::{LeftOut, Pool, Sample};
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
    /// The best mean first. Empty if no program counts.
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
    pub miner: String,
    /// It is null if it is infinite.
    #[schema(value_type = Option<f64>)]
    pub mean: f64,
    /// From the bootstrap, or Student's t for under ten values.
    pub interval: Option<Interval>,
    /// 1 is best.
    pub mean_rank: f64,
    /// How many of its trials failed.
    pub failed: u64,
    /// Scored trials that count as the worst value, since they lack the metric or are wrong.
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
    pub interval: Option<Interval>,
    /// The rank-biserial correlation, from −1 to 1, where 1 is always better. Null where there are no tests.
    pub effect: Option<f64>,
    /// The p-value of Wilcoxon's signed-rank test.
    pub p: Option<f64>,
    /// With Holm's correction over all pairs.
    pub p_holm: Option<f64>,
    /// The one that is significantly better, if one is. It need not have the higher mean.
    pub better: Option<String>,
}

impl Analysis {
    /// It has intervals only if it is given them.
    pub(crate) fn new(pool: &Pool, sample: &Sample, intervals: Option<&PairedIntervals>) -> Self {
        let programs = sample.blocks.len();
        let standing = |(index, mean_rank): (usize, f64)| {
            let tally = sample.tallies[index];
            let [cpu_seconds, startup_seconds, mining_seconds] = tally.times.map(|it| it.value());
            Some(MinerStanding {
                index,
                miner: pool.miners()[index].clone(),
                mean: sample.mean(index)?,
                interval: intervals.and_then(|intervals| intervals.mean(index)),
                mean_rank,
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
        miners.sort_by(|a, b| {
            merit(b).total_cmp(&merit(a)).then(a.mean_rank.total_cmp(&b.mean_rank))
        });
        let is_tested = sample.is_independent() && programs > 1 && miners.len() > 1;
        let mut pairs = Vec::new();
        for (place, first) in miners.iter().enumerate() {
            let against = |second| Pair::new(&merits, [first, second], intervals, is_tested);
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
        analysis.judge_pairs();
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

    fn judge_pairs(&mut self) {
        let may_differ = self.may_differ();
        let adjusted = holm(&self.pairs.iter().filter_map(|pair| pair.p).collect::<Vec<_>>());
        for (pair, p) in self.pairs.iter_mut().zip(adjusted) {
            pair.p_holm = Some(p);
            if may_differ && p < ALPHA && pair.wins + pair.losses >= LEAST_UNTIED {
                let better = if pair.effect > Some(0.0) { &pair.miner } else { &pair.rival };
                pair.better = Some(better.clone());
            }
        }
    }

    /// The pairs of the miner with the best mean.
    pub fn pairs_of_best(&self) -> &[Pair] {
        &self.pairs[..self.miners.len().saturating_sub(1)]
    }

    /// The miners that the one with the best mean is not significantly better than.
    pub fn contenders(&self) -> impl Iterator<Item = &str> {
        let open =
            self.pairs_of_best().iter().filter(|pair| pair.better.as_ref() != Some(&pair.miner));
        open.map(|pair| pair.rival.as_str())
    }
}

impl Pair {
    fn new(
        merits: &[Vec<f64>],
        [first, second]: [&MinerStanding; 2],
        intervals: Option<&PairedIntervals>,
        is_tested: bool,
    ) -> Self {
        // Two infinite values are a tie.
        let lead = |(ours, theirs): (&f64, &f64)| if ours == theirs { 0.0 } else { ours - theirs };
        let differences =
            Vec::from_iter(merits[first.index].iter().zip(&merits[second.index]).map(lead));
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
            effect: test.map(|test| test.effect),
            p: test.map(|test| test.p),
            p_holm: None,
            better: None,
        }
    }
}
