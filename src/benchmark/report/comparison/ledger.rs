//! What each entrant's runs spent on each subject, and how many of them were correct.
//!
//! Costs span orders of magnitude between systems, so they are compared by their ratios. Being
//! correct comes first: a cost counts only where enough of the runs behind it were correct.

use crate::base::stats::{Interval, Mean};
use crate::benchmark::report::Failures;
use crate::benchmark::report::figures::percentage;
use crate::benchmark::report::price::Price;

/// A lower cost counts as this much, since 0 has no logarithm.
pub(super) const LEAST_COST: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct Ledger {
    /// Each entrant's runs on each block of a sample.
    prices: Vec<Vec<Price>>,
    /// For each block, whether it has several runs on the same system.
    is_repeated: Vec<bool>,
    /// Whether each block is one run, and all are on the same system.
    is_one_system: bool,
    failures: Failures,
    pub min_correct: f64,
    reliable: Vec<bool>,
    /// For each block, the highest cost that counts of a reliable entrant, or else 0.
    dearest_reliable: Vec<f64>,
    /// The blocks on which all that could lead have a price. Means across systems are over these,
    /// or an entrant would gain by missing the dear ones.
    common: Vec<usize>,
}

/// One entrant's cost as a multiple of another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    pub value: f64,
    pub interval: Option<Interval>,
    /// The blocks that it rests on.
    pub blocks: usize,
}

impl Ledger {
    pub fn new(entrants: usize, is_one_system: bool, failures: Failures, min_correct: f64) -> Self {
        Self {
            prices: vec![Vec::new(); entrants],
            is_repeated: Vec::new(),
            is_one_system,
            failures,
            min_correct,
            reliable: Vec::new(),
            dearest_reliable: Vec::new(),
            common: Vec::new(),
        }
    }

    /// Takes each entrant's runs on the next block.
    pub fn add(&mut self, prices: Vec<Price>, is_repeated: bool) {
        self.is_repeated.push(is_repeated);
        self.prices.iter_mut().zip(prices).for_each(|(all, price)| all.push(price));
    }

    /// Works out what depends on all blocks, once the last is added.
    pub fn close(&mut self) {
        let entrants = 0..self.prices.len();
        let is_reliable = |entrant: usize| {
            self.total(entrant).share() >= self.min_correct
                && self.blind_spots(entrant).next().is_none()
        };
        self.reliable = entrants.clone().map(is_reliable).collect();
        let mut leaders = Vec::from_iter(entrants.clone().filter(|&it| self.reliable[it]));
        let dearest = |block: usize| {
            let costs = leaders.iter().map(|&it| self.judged_cost(it, block));
            costs.filter(|cost| cost.is_finite()).fold(0.0, f64::max)
        };
        self.dearest_reliable = self.blocks().map(dearest).collect();
        if leaders.is_empty() {
            let most = entrants.clone().map(|it| self.total(it).correct).max();
            leaders.extend(entrants.filter(|&it| Some(self.total(it).correct) == most));
        }
        let is_common = |&block: &usize| leaders.iter().all(|&it| self.cost(it, block).is_finite());
        self.common = self.blocks().filter(is_common).collect();
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.is_repeated.len()
    }

    pub fn total(&self, entrant: usize) -> Price {
        Price::total(&self.prices[entrant])
    }

    /// Whether every run of every entrant was correct.
    pub fn is_flawless(&self) -> bool {
        self.prices.iter().flatten().all(|price| price.correct == price.runs)
    }

    pub fn share(&self, entrant: usize, block: usize) -> f64 {
        self.prices[entrant][block].share()
    }

    /// The blocks of systems on which most of an entrant's runs went wrong. That is no bad luck,
    /// however many easier systems there are.
    pub fn blind_spots(&self, entrant: usize) -> impl Iterator<Item = usize> {
        let least = self.min_correct.min(0.5);
        self.blocks().filter(move |&it| self.is_repeated[it] && self.share(entrant, it) < least)
    }

    /// Whether an entrant is correct often enough to lead.
    pub fn is_reliable(&self, entrant: usize) -> bool {
        self.reliable[entrant]
    }

    /// What [`Ledger::is_reliable`] asks for, such as `correct in 95% of its runs`.
    pub fn demand(&self) -> String {
        let overall = format!("correct in {} of its runs", percentage(&Some(self.min_correct)));
        match self.is_repeated.contains(&true) && self.min_correct > 0.5 {
            true => format!("{overall}, and in half of those on each system"),
            false => overall,
        }
    }

    /// The price of a correct model on a block. It may be infinite.
    pub fn cost(&self, entrant: usize, block: usize) -> f64 {
        self.prices[entrant][block].value(self.failures)
    }

    /// As [`Ledger::cost`], but infinite if too few of the block's runs were correct.
    pub fn judged_cost(&self, entrant: usize, block: usize) -> f64 {
        let counts = self.share(entrant, block) >= self.min_correct;
        if counts { self.cost(entrant, block) } else { f64::INFINITY }
    }

    /// A number that orders the entrants on a block, where higher is better. Those whose cost does
    /// not count come last, in the order of their shares of correct runs. An unreliable one was
    /// right there by luck, for all that its user knows, so it passes no reliable one by its cost.
    pub fn merit(&self, entrant: usize, block: usize) -> f64 {
        let floor = if self.reliable[entrant] { 0.0 } else { self.dearest_reliable[block] };
        match self.judged_cost(entrant, block) {
            f64::INFINITY => self.share(entrant, block) - 1.0,
            cost => 1.0 / cost.max(floor).max(LEAST_COST),
        }
    }

    /// How far the first is ahead on a block: the logarithm of the ratio of their costs. A lead
    /// that correctness decides is infinite, and so outranks every other in a test.
    pub fn lead(&self, pair: [usize; 2], block: usize) -> f64 {
        let [ours, theirs] = pair.map(|it| self.judged_cost(it, block).max(LEAST_COST));
        if ours.max(theirs) == f64::INFINITY {
            let gap = self.merit(pair[0], block) - self.merit(pair[1], block);
            return if gap == 0.0 { 0.0 } else { f64::INFINITY.copysign(gap) };
        }
        // The unreliable one must not win by its cost. If it could still lose by it, a test would
        // find a lead in pure noise.
        if self.reliable[pair[0]] != self.reliable[pair[1]] {
            return 0.0;
        }
        // The greater is always divided by the less, so that equal ratios are ties to the last digit.
        libm::log(ours.max(theirs) / ours.min(theirs)).copysign(theirs - ours)
    }

    /// Whether its means are geometric, as they are across systems.
    pub fn is_geometric(&self) -> bool {
        !self.is_one_system
    }

    /// How many blocks the means leave out.
    pub fn left_out_of_means(&self) -> usize {
        let has_means = self.is_geometric() && !self.common.is_empty();
        if has_means { self.blocks().len() - self.common.len() } else { 0 }
    }

    /// An entrant's mean cost, which may be infinite, with its interval. It needs a block.
    pub fn mean(&self, entrant: usize) -> (f64, Option<Interval>) {
        if self.is_one_system {
            let total = self.total(entrant);
            return (total.value(self.failures), total.interval(self.failures));
        }
        let costs = Vec::from_iter(self.common.iter().map(|&block| self.cost(entrant, block)));
        match costs[..] {
            _ if costs.contains(&f64::INFINITY) => (f64::INFINITY, None),
            [] => (f64::INFINITY, None),
            [only] => (only, None),
            _ => geometric_mean(costs.iter().map(|cost| cost.max(LEAST_COST))),
        }
    }

    /// The first one's cost over the second's, on the blocks where both have a price.
    pub fn ratio(&self, pair: [usize; 2]) -> Option<Ratio> {
        if self.is_one_system {
            return self.ratio_on_one_system(pair);
        }
        let costs = self.blocks().map(|block| pair.map(|it| self.cost(it, block).max(LEAST_COST)));
        let priced = costs.filter(|costs| !costs.contains(&f64::INFINITY));
        let ratios = Vec::from_iter(priced.map(|[ours, theirs]| ours / theirs));
        let blocks = Some(ratios.len()).filter(|&blocks| blocks > 0)?;
        let (value, interval) = geometric_mean(ratios.into_iter());
        Some(Ratio { value, interval, blocks })
    }

    fn ratio_on_one_system(&self, pair: [usize; 2]) -> Option<Ratio> {
        let prices = pair.map(|entrant| self.total(entrant).value(self.failures));
        if !prices.iter().all(|price| price.is_finite() && *price > 0.0) {
            return None;
        }
        let value = prices[0] / prices[1];
        let [ours, theirs] = pair.map(|entrant| {
            let total = self.total(entrant);
            self.prices[entrant].iter().map(move |run| total.pull_of(run, self.failures))
        });
        let pulls = Mean::from_iter(ours.zip(theirs).map(|(ours, theirs)| ours - theirs));
        let interval = pulls.interval().map(|around_zero| factors(around_zero, value));
        Some(Ratio { value, interval, blocks: self.blocks().len() })
    }
}

/// It has Student's interval of the logarithms. It needs a value.
fn geometric_mean(values: impl Iterator<Item = f64>) -> (f64, Option<Interval>) {
    let logarithms = Mean::from_iter(values.map(libm::log));
    let value = logarithms.value().map_or(f64::NAN, libm::exp);
    (value, logarithms.interval().map(|interval| factors(interval, 1.0)))
}

/// Turns an interval of logarithms into one of multiples of a value.
fn factors(logarithms: Interval, value: f64) -> Interval {
    Interval { low: value * libm::exp(logarithms.low), high: value * libm::exp(logarithms.high) }
}
