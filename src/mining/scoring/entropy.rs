//! Precision and recall from how fast languages grow, after Polyvyanyy and others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::Score;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Dfa, Graph, Product, StateId};

pub(super) fn score(
    product: &Product,
    [reference, model]: [&Dfa; 2],
    budget: &Budget,
) -> Result<Score, Exhausted> {
    let shared = radius(product.graph(), |state| product.accepting(state) == [true; 2], budget)?;
    let share = |side: usize, dfa: &Dfa| {
        let whole = radius(dfa.graph(), |state| dfa.is_accepting(state), budget)?;
        let has_more = product
            .graph()
            .states()
            .any(|state| product.accepting(state) == [side == 0, side == 1]);
        Ok(whole.map(|whole| if has_more { (shared.unwrap_or(0.0) / whole).min(1.0) } else { 1.0 }))
    };
    Ok(Score::exact(share(1, model)?, share(0, reference)?))
}

/// The spectral radius of the useful part of a DFA, with an edge from each accepting state to
/// the start. `None` if it accepts nothing.
///
/// Power iteration crawls on the long cycles that programs have. But the radius is below `r`
/// just if, with every edge worth `1 / r`, states can be eliminated with no loop reaching 1.
fn radius(
    graph: &Graph,
    is_accepting: impl Fn(StateId) -> bool,
    budget: &Budget,
) -> Result<Option<f64>, Exhausted> {
    let to_end =
        graph.reversed().distances_from(graph.states().filter(|&state| is_accepting(state)));
    if to_end.first().copied().flatten().is_none() {
        return Ok(None);
    }
    let useful = graph.transitions().filter(|&(_, _, target)| to_end[target.index()].is_some());
    let back = graph.states().filter(|&state| is_accepting(state)).map(|state| (state.index(), 0));
    let edges = useful.map(|(source, _, target)| (source.index(), target.index())).chain(back);
    let plan = Elimination::new(graph.state_count(), edges, budget)?;
    let widest = graph.states().map(|state| graph.edges(state).len()).max().unwrap_or(0);
    let (mut low, mut high) = (1.0, widest as f64 + 2.0);
    while high - low > 1e-13 * high {
        budget.spend(plan.counts.len() + plan.updates.len())?;
        let middle = (low + high) / 2.0;
        *(if plan.succeeds(1.0 / middle) { &mut high } else { &mut low }) = middle;
    }
    Ok(Some(low))
}

/// The steps of Gaussian elimination on a sparse graph, worked out once. Edges are known by number.
struct Elimination {
    /// How many transitions each edge stands for. Those that elimination adds have none.
    counts: Vec<f64>,
    /// For each state in turn, its loop, and the end of its updates.
    pivots: Vec<(Option<u32>, usize)>,
    /// An edge into a pivot, one out of it, and the edge that gains their product.
    updates: Vec<[u32; 3]>,
}

impl Elimination {
    fn new(
        states: usize,
        edges: impl Iterator<Item = (usize, usize)>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut plan = Self { counts: Vec::new(), pivots: Vec::new(), updates: Vec::new() };
        // For each state, the edges out of it and those into it, by their other end.
        let mut sides = vec![[BTreeMap::new(), BTreeMap::new()]; states];
        for (source, target) in edges {
            budget.spend(1)?;
            budget.hold(60 * plan.counts.len() + 400 * states)?;
            let edge = plan.edge(&mut sides, source, target);
            plan.counts[edge as usize] += 1.0;
        }
        // The state that adds the fewest edges goes first.
        let cost = |[out, into]: &[BTreeMap<usize, u32>; 2]| out.len() * into.len();
        let mut queue: BinaryHeap<_> = sides.iter().map(cost).zip(0..).map(Reverse).collect();
        while let Some(Reverse((known, state))) = queue.pop() {
            if cost(&sides[state]) > known {
                queue.push(Reverse((cost(&sides[state]), state)));
                continue;
            }
            budget.spend(1 + known)?;
            budget.hold(
                12 * (plan.updates.len() + known) + 60 * (plan.counts.len() + known) + 400 * states,
            )?;
            let [mut out, mut into] = std::mem::take(&mut sides[state]);
            let own_loop = out.remove(&state).and(into.remove(&state));
            for (&source, &first) in &into {
                sides[source][0].remove(&state);
                for (&target, &second) in &out {
                    let joined = plan.edge(&mut sides, source, target);
                    plan.updates.push([first, second, joined]);
                }
            }
            for &target in out.keys() {
                sides[target][1].remove(&state);
            }
            plan.pivots.push((own_loop, plan.updates.len()));
        }
        Ok(plan)
    }

    fn edge(
        &mut self,
        sides: &mut [[BTreeMap<usize, u32>; 2]],
        source: usize,
        target: usize,
    ) -> u32 {
        let edge = *sides[source][0].entry(target).or_insert_with(|| {
            self.counts.push(0.0);
            self.counts.len() as u32 - 1
        });
        sides[target][1].insert(source, edge);
        edge
    }

    fn succeeds(&self, worth: f64) -> bool {
        let (mut weights, mut start): (Vec<_>, _) =
            (self.counts.iter().map(|count| count * worth).collect(), 0);
        self.pivots.iter().all(|&(own_loop, end)| {
            let rest = 1.0 - own_loop.map_or(0.0, |edge| weights[edge as usize]);
            for &[first, second, joined] in &self.updates[std::mem::replace(&mut start, end)..end] {
                weights[joined as usize] +=
                    weights[first as usize] * weights[second as usize] / rest;
            }
            rest > 0.0
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::models::automata::testing::{nfa, seeded, small_nfa};
    use crate::models::automata::{Nfa, determinise, minimise};

    fn radius_of(nfa: &Nfa) -> Option<f64> {
        radius(nfa.graph(), |state| nfa.is_accepting(state), &Budget::unlimited()).unwrap()
    }

    #[test]
    fn it_has_the_known_values() {
        let golden = (1.0 + 5f64.sqrt()) / 2.0;
        for (automaton, expected) in [
            (nfa(&[(0, "a", 1), (1, "b", 2)], &[2]), 1.0),
            (nfa(&[(0, "a", 1)], &[0, 1]), golden),
            (nfa(&[(0, "a", 0), (0, "b", 0), (0, "c", 1), (1, "a", 1)], &[0]), 3.0),
        ] {
            assert!((radius_of(&automaton).unwrap() - expected).abs() < 1e-11);
        }
        assert_eq!(radius_of(&nfa(&[(0, "a", 0)], &[])), None);
    }

    #[test]
    fn a_dense_graph_stops_at_the_time_limit() {
        let pairs = (0..40).flat_map(|source| (0..40).map(move |target| (source, "a", target)));
        let dense = nfa(&Vec::from_iter(pairs), &[0]);
        let budget = Budget::new(std::time::Duration::ZERO, usize::MAX);
        assert_eq!(radius(dense.graph(), |_| true, &budget), Err(Exhausted::Time));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn it_agrees_with_power_iteration(nfa in small_nfa()) {
            let dfa = determinise(&nfa, 100, &Budget::unlimited()).unwrap();
            let Some(found) = radius_of(&dfa) else { return Ok(()) };
            let minimal = minimise(&dfa, &Budget::unlimited()).unwrap();
            // Adding the identity makes it converge on periodic graphs too.
            let (mut vector, mut growth) = (vec![1.0; minimal.state_count()], 0.0);
            for _ in 0..3000 {
                let mut next = vector.clone();
                minimal.graph().transitions().for_each(|(from, _, to)| next[from.index()] += vector[to.index()]);
                minimal.accepting_states().for_each(|state| next[state.index()] += vector[0]);
                growth = next.iter().copied().fold(0.0, f64::max);
                vector = next.iter().map(|value| value / growth).collect();
            }
            prop_assert!((found - (growth - 1.0)).abs() < 1e-6, "{found} {growth}");
        }
    }
}
