//! Merges the states that the traces do not tell apart.

use super::counts::Counts;
use super::lanes::Matrix;
use super::losses::pairs;

/// A state takes in more than one other in a round only if they have at most this share of its
/// visits. The losses of larger ones would no longer hold.
const SMALL_SHARE: f32 = 0.1;

/// What a state has to be worth, in nats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    pub of_state: f32,
    pub of_parameter: f32,
}

impl Price {
    /// The price of a whole model.
    pub fn of_model(self, counts: &Counts) -> f64 {
        let parameters: f32 = counts.parameters().iter().sum();
        f64::from(self.of_state * counts.shape.states as f32 + self.of_parameter * parameters)
    }
}

/// Two states that could be merged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Merge {
    /// The loss, as a multiple of the price of the state that is saved.
    pub dearness: f32,
    /// The less visited state.
    pub rare: usize,
    pub common: usize,
}

/// Every merge, the cheapest first.
pub(super) fn ranked(counts: &Counts, losses: &Matrix, price: Price) -> Vec<Merge> {
    let visits = counts.visits();
    let parameters = counts.parameters();
    let mut merges = Vec::from_iter(pairs(counts.shape.states).map(|(a, b)| {
        let price = price.of_state + price.of_parameter * parameters[a].min(parameters[b]);
        let (rare, common) = if visits[a] < visits[b] { (a, b) } else { (b, a) };
        Merge { dearness: losses[(a, b)] / price, rare, common }
    }));
    merges.sort_by(|a, b| a.dearness.total_cmp(&b.dearness));
    merges
}

/// Makes the ranked merges that lose less than they save. It goes on to dearer ones while there
/// are more than `most` states.
pub(super) fn merged(counts: &Counts, merges: &[Merge], most: usize) -> Counts {
    let states = counts.shape.states;
    let visits = counts.visits();
    let mut hosts = Vec::from_iter(0..states);
    let mut is_touched = vec![false; states];
    let mut left = states;
    for &Merge { dearness, rare, common } in merges {
        if dearness > 1.0 && left <= most {
            break;
        }
        let has_room = !is_touched[common] || visits[rare] <= SMALL_SHARE * visits[common];
        if !is_touched[rare] && hosts[common] == common && has_room {
            hosts[rare] = common;
            is_touched[rare] = true;
            is_touched[common] = true;
            left -= 1;
        }
    }
    let survivors = Vec::from_iter((0..states).filter(|&state| hosts[state] == state));
    let numbers = hosts.iter().map(|&host| survivors.partition_point(|&state| state < host));
    counts.renumbered(&Vec::from_iter(numbers), left)
}
