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

/// Merges the pairs whose loss is less than the price of a state, the cheapest first. It goes on
/// to dearer ones while there are more than `most` states.
pub(super) fn merge(counts: &Counts, losses: &Matrix, price: Price, most: usize) -> Counts {
    let states = counts.shape.states;
    let visits = counts.visits();
    let parameters = counts.parameters();
    let mut candidates = Vec::from_iter(pairs(states).map(|(a, b)| {
        let price = price.of_state + price.of_parameter * parameters[a].min(parameters[b]);
        let (rare, common) = if visits[a] < visits[b] { (a, b) } else { (b, a) };
        (losses[(a, b)] / price, rare, common)
    }));
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut hosts = Vec::from_iter(0..states);
    let mut is_touched = vec![false; states];
    let mut left = states;
    for (relative_loss, rare, common) in candidates {
        if relative_loss > 1.0 && left <= most {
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
