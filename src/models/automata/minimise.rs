//! Hopcroft's minimisation, for partial automata.

use std::ops::Range;

use super::{Dfa, Edge, Graph, Nfa, StateId, by_symbol, trim};
use crate::base::budget::{Budget, Exhausted};

/// The smallest partial DFA for the same language, numbered breadth first.
/// It has no dead state, except that the empty language gets one rejecting state.
pub fn minimise(dfa: &Dfa, budget: &Budget) -> Result<Dfa, Exhausted> {
    budget.hold(3 * dfa.bytes() + 48 * dfa.state_count())?;
    let trimmed = trim(dfa);
    if trimmed.state_count() == 0 {
        let mut graph = Graph::default();
        graph.push_state([]);
        return Ok(Dfa::new(dfa.alphabet().clone(), graph, vec![false]));
    }
    let reversed = trimmed.graph().reversed();
    let mut partition = Partition::new(trimmed.state_count());
    partition.split(trimmed.accepting_states());
    let mut incoming = Vec::new();
    // Every block splits the others once. When a block is split, its smaller part gets a new
    // number, so it comes up here later; the larger part need not come up again.
    let mut splitter = 0;
    while splitter < partition.blocks.len() {
        reversed.collect_edges(partition.members(splitter), &mut incoming);
        budget.spend(1 + incoming.len())?;
        for (_, run) in by_symbol(&incoming) {
            partition.split(run.iter().map(|edge| edge.target));
        }
        splitter += 1;
    }
    Ok(quotient(&trimmed, &partition))
}

fn quotient(dfa: &Nfa, partition: &Partition) -> Dfa {
    let mut numbers = vec![None; partition.blocks.len()];
    let mut representatives = dfa.initial().to_vec();
    numbers[partition.block_of[representatives[0].index()]] = Some(Dfa::START);
    let mut graph = Graph::default();
    while let Some(&state) = representatives.get(graph.state_count()) {
        graph.push_state(dfa.graph().edges(state).iter().map(|edge| Edge {
            symbol: edge.symbol,
            target: *numbers[partition.block_of[edge.target.index()]].get_or_insert_with(|| {
                representatives.push(edge.target);
                StateId::new(representatives.len() - 1)
            }),
        }));
    }
    let accepting = representatives.iter().map(|&state| dfa.is_accepting(state)).collect();
    Dfa::new(dfa.alphabet().clone(), graph, accepting)
}

/// Blocks of states, each a range of one array, so that a split costs only what it moves.
struct Partition {
    states: Vec<StateId>,
    position_of: Vec<usize>,
    block_of: Vec<usize>,
    blocks: Vec<Range<usize>>,
    /// During a split, how many states at the front of each block are marked.
    marked: Vec<usize>,
    touched: Vec<usize>,
}

impl Partition {
    fn new(states: usize) -> Self {
        Self {
            states: (0..states).map(StateId::new).collect(),
            position_of: (0..states).collect(),
            block_of: vec![0; states],
            blocks: std::iter::once(0..states).collect(),
            marked: vec![0; states],
            touched: Vec::new(),
        }
    }

    fn members(&self, block: usize) -> &[StateId] {
        &self.states[self.blocks[block].clone()]
    }

    /// Separates some distinct states from the rest of their blocks.
    fn split(&mut self, states: impl Iterator<Item = StateId>) {
        for state in states {
            let block = self.block_of[state.index()];
            if self.marked[block] == 0 {
                self.touched.push(block);
            }
            let front = self.blocks[block].start + self.marked[block];
            let displaced = self.states[front];
            self.states.swap(front, self.position_of[state.index()]);
            self.position_of.swap(state.index(), displaced.index());
            self.marked[block] += 1;
        }
        while let Some(block) = self.touched.pop() {
            let Range { start, end } = self.blocks[block];
            let middle = start + std::mem::take(&mut self.marked[block]);
            if middle == end {
                continue;
            }
            let (smaller, larger) = if middle - start <= end - middle {
                (start..middle, middle..end)
            } else {
                (middle..end, start..middle)
            };
            for state in &self.states[smaller.clone()] {
                self.block_of[state.index()] = self.blocks.len();
            }
            self.blocks[block] = larger;
            self.blocks.push(smaller);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{language, seeded, small_nfa};
    use crate::models::automata::{Transition, determinise};

    fn reverse_and_determinise(nfa: &Nfa) -> Dfa {
        let transitions: Vec<Transition> = nfa.graph().reversed().transitions().collect();
        let accepting = nfa.graph().states().map(|s| nfa.initial().contains(&s)).collect();
        let initial = nfa.accepting_states().collect();
        let reversed = Nfa::new(nfa.alphabet().clone(), initial, accepting, &transitions);
        determinise(&reversed, usize::MAX, &Budget::unlimited()).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn it_agrees_with_brzozowskis_method(nfa in small_nfa()) {
            let budget = Budget::unlimited();
            let minimal = minimise(&determinise(&nfa, 100, &budget).unwrap(), &budget).unwrap();
            prop_assert_eq!(language(&minimal, 4), language(&nfa, 4));
            prop_assert_eq!(minimal, reverse_and_determinise(&reverse_and_determinise(&nfa)));
        }
    }
}
