//! Counting words by length, by dynamic programming.

use super::{Graph, Nfa, StateId, Weight, by_symbol};
use crate::base::budget::{Budget, Exhausted};

/// Spreads a unit of weight from `start` along every path of up to `max_length` edges.
///
/// `visit` gets a length, a state and the weight that arrives there by paths of that length, and
/// returns the weight that leaves along each edge. If it returns what it got, and the graph is
/// deterministic, the weights are numbers of words.
pub fn spread(
    graph: &Graph,
    start: StateId,
    max_length: usize,
    budget: &Budget,
    mut visit: impl FnMut(usize, StateId, Weight) -> Weight,
) -> Result<(), Exhausted> {
    budget.hold(graph.bytes() + 36 * graph.state_count())?;
    // Only states that some path reaches are listed, so an acyclic graph is cheap.
    let mut current = vec![(start, Weight::ONE)];
    let mut next: Vec<(StateId, Weight)> = Vec::new();
    let mut place_in_next = vec![0u32; graph.state_count()];
    for length in 0..=max_length {
        let mut steps = current.len();
        for (state, arriving) in current.drain(..) {
            let leaving = visit(length, state, arriving);
            if leaving.is_zero() {
                continue;
            }
            let edges = graph.edges(state);
            steps += edges.len();
            for edge in edges {
                let place = &mut place_in_next[edge.target.index()];
                match next.get_mut(*place as usize) {
                    Some((listed, weight)) if *listed == edge.target => *weight += leaving,
                    _ => {
                        *place = next.len() as u32;
                        next.push((edge.target, leaving));
                    }
                }
            }
        }
        budget.spend(steps)?;
        std::mem::swap(&mut current, &mut next);
    }
    Ok(())
}

/// For each state and length, the number of accepted words of that length from that state.
///
/// If some word has several paths, the numbers are upper bounds. Even then a number is zero only
/// where there is no word.
#[derive(Clone, Debug)]
pub struct SuffixCounts {
    states: usize,
    counts: Vec<Weight>,
    /// For each length, the number of all words over the labels in use.
    ceilings: Vec<Weight>,
}

impl SuffixCounts {
    pub fn new(nfa: &Nfa, max_length: usize, budget: &Budget) -> Result<Self, Exhausted> {
        let (graph, states) = (nfa.graph(), nfa.state_count());
        let entries = states.saturating_mul(max_length.saturating_add(1));
        budget.hold(entries.saturating_mul(size_of::<Weight>()).saturating_add(nfa.bytes()))?;
        let mut used = vec![false; nfa.alphabet().len()];
        graph.transitions().for_each(|(_, symbol, _)| used[symbol.index()] = true);
        let labels = used.iter().filter(|&&used| used).count() as f64;
        let mut ceilings = vec![Weight::ONE];
        let mut counts = Vec::with_capacity(entries);
        counts.extend(graph.states().map(|state| match nfa.is_accepting(state) {
            true => Weight::ONE,
            false => Weight::ZERO,
        }));
        for shorter in 0..max_length {
            let (row, ceiling) = (shorter * states, ceilings[shorter]);
            for state in graph.states() {
                let from = |target: StateId| counts[row + target.index()];
                let count = match graph.edges(state) {
                    [only] => from(only.target),
                    edges => by_symbol(edges)
                        .map(|(_, run)| match run {
                            [only] => from(only.target),
                            _ => run.iter().map(|e| from(e.target)).sum::<Weight>().min(ceiling),
                        })
                        .sum(),
                };
                counts.push(count);
            }
            ceilings.push(ceiling.times(labels));
            budget.spend(states + graph.edge_count())?;
        }
        Ok(Self { states, counts, ceilings })
    }

    #[inline]
    pub fn of_state(&self, state: StateId, length: usize) -> Weight {
        self.counts[length * self.states + state.index()]
    }

    /// An upper bound on the words of this length that any of `states` accepts.
    pub fn of_any(&self, states: &[StateId], length: usize) -> Weight {
        let counts = states.iter().map(|&state| self.of_state(state, length));
        counts.sum::<Weight>().min(self.ceilings[length])
    }

    /// The lengths at which any of `states` accepts a word, with their counts.
    pub fn feasible_lengths(&self, states: &[StateId]) -> Vec<(usize, Weight)> {
        (0..self.ceilings.len())
            .map(|length| (length, self.of_any(states, length)))
            .filter(|(_, count)| !count.is_zero())
            .collect()
    }
}
