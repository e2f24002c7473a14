//! Random automata in the style of the STAMINA competition.
//!
//! They grow by a "forest fire": a new state hangs on an old one, and leads back to states near
//! that one. That gives hubs and long paths, as software has and uniformly random automata lack.
//!
//! About a third of the states that grow are dead or equal to another. Those are the ones with the
//! fewest transitions, so replacing them would make the automaton denser than the fire does.
//! Instead they take transitions over from other states, which keeps the number of both.

use std::sync::Arc;

use crate::base::budget::{Budget, Exhausted};
use crate::base::parameters::{Description, Parameter};
use crate::base::random::Stream;
use crate::models::automata::{Alphabet, Dfa, Nfa, StateId, Symbol, determinise, minimise};

pub const STAMINA: Description =
    Description::new("stamina", "Random automata in the style of STAMINA, with no calls")
        .with(&[
            Parameter::whole("states", [2, 50, 1000], "States of the minimal automaton"),
            Parameter::whole("labels", [2, 5, 100], "Size of the alphabet"),
            Parameter::whole("max_length", [2, 30, 1000], "Longest trace that is drawn or scored"),
        ])
        .in_version(2);

/// The chance that the fire takes one more predecessor of a state. The competition calls it f.
const TO_PREDECESSOR: f64 = 0.31;
/// The same for a successor. The competition gives it as the ratio b to f.
const TO_SUCCESSOR: f64 = 0.385 * TO_PREDECESSOR;
const SELF_LOOP: f64 = 0.2;
const PARALLEL: f64 = 0.2;
const ACCEPTING: f64 = 0.5;
/// A forest that is not minimal after this many rounds of mending is grown anew.
const MAX_MENDING_ROUNDS: usize = 100;

/// A minimal DFA whose initial state accepts, so that it has a trace under any bound.
pub(super) fn automaton(
    states: usize,
    labels: usize,
    mut stream: Stream,
    budget: &Budget,
) -> Result<Dfa, Exhausted> {
    let alphabet: Arc<Alphabet> = Arc::new((0..labels).map(|label| format!("a{label}")).collect());
    loop {
        let root = State { is_accepting: true, ..State::default() };
        let mut forest = Forest { labels, stream: &mut stream, states: vec![root] };
        while forest.states.len() < states {
            budget.spend(forest.states.len())?;
            forest.grow();
        }
        for _ in 0..MAX_MENDING_ROUNDS {
            let dfa = minimise(&determinise(&forest.to_nfa(&alphabet), states, budget)?, budget)?;
            if dfa.state_count() == states {
                return Ok(dfa);
            }
            for state in forest.redundant_states(&dfa) {
                budget.spend(states)?;
                forest.mend(state);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    label: Symbol,
    target: usize,
}

/// States are numbered as they grow. So an edge to a higher number leads to a child, and any
/// other edge leads back.
#[derive(Default)]
struct State {
    is_accepting: bool,
    edges: Vec<Edge>,
    /// Only the fire needs these, so mending does not keep them up.
    predecessors: Vec<usize>,
}

struct Forest<'a> {
    labels: usize,
    stream: &'a mut Stream,
    states: Vec<State>,
}

impl Forest<'_> {
    fn has_free_label(&self, state: usize) -> bool {
        self.states[state].edges.len() < self.labels
    }

    fn grow(&mut self) {
        let new = self.states.len();
        let open = Vec::from_iter((0..new).filter(|&state| self.has_free_label(state)));
        let parent = open[self.stream.below(open.len())];
        let mut targets = self.burn_from(parent);
        targets.extend(self.stream.chance(SELF_LOOP).then_some(new));
        targets.extend(targets.first().copied().filter(|_| self.stream.chance(PARALLEL)));
        let is_accepting = self.stream.chance(ACCEPTING);
        self.states.push(State { is_accepting, ..State::default() });
        self.connect(parent, new);
        // Some label must stay free, so that the next state has somewhere to hang.
        let is_last_open = open.len() == 1 && !self.has_free_label(parent);
        targets.truncate(self.labels - usize::from(is_last_open));
        targets.into_iter().for_each(|target| self.connect(new, target));
    }

    /// The other states that a fire reaches from `start`, until they are enough for every label.
    fn burn_from(&mut self, start: usize) -> Vec<usize> {
        let mut burnt = vec![start];
        let mut spread_from = 0;
        while spread_from < burnt.len() && burnt.len() <= self.labels {
            let state = &self.states[burnt[spread_from]];
            let successors = state.edges.iter().map(|edge| edge.target).collect();
            let ways = [(state.predecessors.clone(), TO_PREDECESSOR), (successors, TO_SUCCESSOR)];
            for (mut near, chance) in ways {
                near.sort_unstable();
                near.dedup();
                near.retain(|state| !burnt.contains(state));
                while !near.is_empty() && self.stream.chance(chance) {
                    burnt.push(near.swap_remove(self.stream.below(near.len())));
                }
            }
            spread_from += 1;
        }
        burnt.split_off(1)
    }

    fn connect(&mut self, source: usize, target: usize) {
        let edges = &mut self.states[source].edges;
        let is_free = |label: &Symbol| edges.iter().all(|edge| edge.label != *label);
        let free = Vec::from_iter((0..self.labels as u32).map(Symbol).filter(is_free));
        edges.push(Edge { label: free[self.stream.below(free.len())], target });
        self.states[target].predecessors.push(source);
    }

    fn to_nfa(&self, alphabet: &Arc<Alphabet>) -> Nfa {
        let mut transitions = Vec::new();
        for (source, state) in self.states.iter().enumerate() {
            let whole = |edge: &Edge| (StateId::new(source), edge.label, StateId::new(edge.target));
            transitions.extend(state.edges.iter().map(whole));
        }
        let accepting = self.states.iter().map(|state| state.is_accepting).collect();
        Nfa::new(alphabet.clone(), vec![StateId(0)], accepting, &transitions)
    }

    /// The states that `minimal` drops, or merges with an earlier one. Those with such a child are
    /// left out, since mending the child often mends them too.
    fn redundant_states(&self, minimal: &Dfa) -> Vec<usize> {
        let mut images = vec![None; self.states.len()];
        images[0] = Some(Dfa::START);
        let mut is_taken = vec![false; minimal.state_count()];
        let mut is_redundant = Vec::new();
        for state in 0..self.states.len() {
            let image = images[state];
            for edge in self.edges_to_children(state) {
                images[edge.target] = image.and_then(|image| minimal.step(image, edge.label));
            }
            let take = |image: StateId| std::mem::replace(&mut is_taken[image.index()], true);
            is_redundant.push(image.is_none_or(take));
        }
        let needs_mending = |&state: &usize| {
            is_redundant[state] && !self.edges_to_children(state).any(|it| is_redundant[it.target])
        };
        (0..self.states.len()).filter(needs_mending).collect()
    }

    fn edges_to_children(&self, state: usize) -> impl Iterator<Item = &Edge> {
        self.states[state].edges.iter().filter(move |edge| edge.target > state)
    }

    /// Gives a state a transition of another's, or a new one if none can be spared.
    fn mend(&mut self, state: usize) {
        if !self.has_free_label(state) {
            return self.redraw(state);
        }
        let mut spare = Vec::new();
        for (source, other) in self.states.iter().enumerate() {
            // A state that is left with one transition back is often equal to another.
            if other.edges.len() > 2 || self.edges_to_children(source).next().is_some() {
                let leads_back = |&place: &usize| other.edges[place].target < source.min(state);
                let places = (0..other.edges.len()).filter(leads_back);
                spare.extend(places.map(|place| (source, place)));
            }
        }
        let target = match spare.len() {
            0 => self.stream.below(state + 1),
            count => {
                let (source, place) = spare[self.stream.below(count)];
                self.states[source].edges.swap_remove(place).target
            }
        };
        self.connect(state, target);
    }

    /// Draws anew whether a state accepts, and where one of its transitions leads back to.
    fn redraw(&mut self, state: usize) {
        let State { is_accepting, edges, .. } = &mut self.states[state];
        *is_accepting = self.stream.chance(ACCEPTING);
        if let Some(edge) = edges.iter_mut().find(|edge| edge.target <= state) {
            edge.target = self.stream.below(state + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Seed;

    fn drawn(states: usize, labels: usize, index: u64) -> Dfa {
        let stream = Seed::new(1).numbered(index).stream();
        automaton(states, labels, stream, &Budget::unlimited()).unwrap()
    }

    #[test]
    fn fifty_states_have_about_95_transitions() {
        for (labels, expected) in [(2, 78.0..88.0), (5, 90.0..100.0), (50, 90.0..100.0)] {
            let automata = Vec::from_iter((0..100).map(|index| drawn(50, labels, index)));
            assert!(automata.iter().all(|dfa| dfa.state_count() == 50));
            let mean =
                automata.iter().map(|it| it.transition_count()).sum::<usize>() as f64 / 100.0;
            assert!(expected.contains(&mean), "{labels} labels: {mean}");
        }
    }

    #[test]
    fn the_smallest_and_the_largest_have_their_size() {
        for index in 0..50 {
            assert!((2..6).all(|states| drawn(states, 2, index).state_count() == states));
        }
        assert_eq!(drawn(1000, 2, 0).state_count(), 1000);
    }

    /// If this fails, seeds give other automata than before: raise the version of `STAMINA`.
    #[test]
    fn a_seed_gives_the_automaton_of_this_version() {
        let digest = drawn(50, 5, 0).transitions().fold(Seed::new(0), |digest, transition| {
            digest.named(&format!("{} {} {}", transition.0.0, transition.1.0, transition.2.0))
        });
        assert_eq!((STAMINA.version, digest.stream().below(1_000_000_000)), (2, 569_358_671));
    }
}
