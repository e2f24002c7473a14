//! Exact shares of traces, from the product of two automata.

use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Dfa, Product, Weight, spread};

/// Some traces of one automaton, split by whether the other accepts them.
///
/// The whole is the sum of the parts, not a count of its own that might round differently.
/// So a share is exactly 1 when nothing is rejected.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    accepted: Weight,
    rejected: Weight,
}

impl Split {
    const NONE: Self = Self { accepted: Weight::ZERO, rejected: Weight::ZERO };

    #[inline]
    fn add(&mut self, is_accepted: bool, weight: Weight) {
        *(if is_accepted { &mut self.accepted } else { &mut self.rejected }) += weight;
    }

    pub fn share(self) -> Option<f64> {
        self.accepted.share_of(self.accepted + self.rejected)
    }
}

/// For each side of the product, its number of traces of each length.
pub(super) fn count(
    product: &Product,
    max_length: usize,
    budget: &Budget,
) -> Result<[Vec<Split>; 2], Exhausted> {
    if let Some(splits) = count_within_f64(product, max_length, budget)? {
        return Ok(splits);
    }
    let mut splits = [(); 2].map(|()| vec![Split::NONE; max_length + 1]);
    spread(product.graph(), Dfa::START, max_length, budget, |length, state, words| {
        let accepting = product.accepting(state);
        for side in (0..2).filter(|&side| accepting[side]) {
            splits[side][length].add(accepting[1 - side], words);
        }
        words
    })?;
    Ok(splits)
}

/// As [`count`], but in plain numbers and with no branch in its inner loop. `None` if they overflow.
fn count_within_f64(
    product: &Product,
    max_length: usize,
    budget: &Budget,
) -> Result<Option<[Vec<Split>; 2]>, Exhausted> {
    let (graph, states) = (product.graph(), product.graph().state_count());
    budget.hold(3 * graph.bytes() + 24 * states)?;
    // A model that is too general has many edges side by side, which count as one.
    let (mut starts, mut bundles) = (Vec::with_capacity(states + 1), Vec::with_capacity(states));
    starts.push(0);
    for state in graph.states() {
        let runs = graph.edges(state).chunk_by(|a, b| a.target == b.target);
        bundles.extend(runs.map(|run| (run[0].target, run.len() as f64)));
        starts.push(bundles.len());
    }
    let mut splits = [(); 2].map(|()| Vec::with_capacity(max_length + 1));
    let (mut words, mut next_words) = (vec![0.0; states], vec![0.0; states]);
    let (mut reached, mut next_reached) =
        (vec![Dfa::START; states + 1], vec![Dfa::START; states + 1]);
    let mut listed = 1;
    words[Dfa::START.index()] = 1.0;
    for _ in 0..=max_length {
        // By whether the first side accepts, and then by whether the second does.
        let mut sums = [[0.0f64; 2]; 2];
        let (mut next_listed, mut steps) = (0, listed);
        for &state in &reached[..listed] {
            let here = std::mem::take(&mut words[state.index()]);
            let [first, second] = product.accepting(state);
            if first || second {
                sums[usize::from(first)][usize::from(second)] += here;
            }
            let bundles = &bundles[starts[state.index()]..starts[state.index() + 1]];
            steps += bundles.len();
            for &(target, edges) in bundles {
                let there = &mut next_words[target.index()];
                next_reached[next_listed] = target;
                next_listed += usize::from(*there == 0.0);
                *there += here * edges;
            }
        }
        let [[_, only_second], [only_first, both]] = sums;
        let (Some(accepted), Some(only_first), Some(only_second)) =
            (Weight::of_count(both), Weight::of_count(only_first), Weight::of_count(only_second))
        else {
            return Ok(None);
        };
        splits[0].push(Split { accepted, rejected: only_first });
        splits[1].push(Split { accepted, rejected: only_second });
        budget.spend(steps)?;
        std::mem::swap(&mut words, &mut next_words);
        std::mem::swap(&mut reached, &mut next_reached);
        listed = next_listed;
    }
    Ok(Some(splits))
}

/// The share accepted when each length that has a trace counts equally.
pub(super) fn share_by_length(splits: &[Split]) -> Option<f64> {
    let shares = splits.iter().filter_map(|split| split.share());
    let (sum, lengths) = shares.fold((0.0, 0.0), |(sum, n), share| (sum + share, n + 1.0));
    (lengths > 0.0).then(|| sum / lengths)
}

/// The share accepted when each trace counts equally.
pub(super) fn share_by_trace(splits: &[Split]) -> Option<f64> {
    let accepted = splits.iter().map(|split| split.accepted).sum();
    let rejected = splits.iter().map(|split| split.rejected).sum();
    Split { accepted, rejected }.share()
}

/// The share accepted of the random walks on one side that stop within the bound.
///
/// `dfa` is that side. It need not be minimal: without dead states, the choices in a state
/// depend only on the state's language, which minimising keeps.
pub(super) fn share_by_walk(
    product: &Product,
    side: usize,
    dfa: &Dfa,
    max_length: usize,
    budget: &Budget,
) -> Result<Option<f64>, Exhausted> {
    let mut stopped = Split::NONE;
    spread(product.graph(), Dfa::START, max_length, budget, |_, state, chance| {
        let Some(own) = product.pair(state)[side] else {
            return Weight::ZERO;
        };
        let accepting = product.accepting(state);
        let choices = dfa.graph().edges(own).len() + usize::from(accepting[side]);
        let each = chance.times(1.0 / choices.max(1) as f64);
        if accepting[side] {
            stopped.add(accepting[1 - side], each);
        }
        each
    })?;
    Ok(stopped.share())
}
