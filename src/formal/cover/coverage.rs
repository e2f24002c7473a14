//! The sequences that a suite for some coverage may be chosen from, and what each covers.

use std::collections::{BTreeMap, BTreeSet};

use super::nsga::{Candidate, Problem};
use super::study::followed;
use super::{Coverage, Word};
use crate::base::random::Stream;
use crate::models::automata::{Dfa, Nfa, StateId, Symbol};

/// Longer sequences often cover more than those of the conformance suite.
const WALKS: usize = 2000;

/// Feasible sequences: those of the conformance suite, and random ones that go up to the bound.
pub(super) fn pool(
    conformance: &[Word],
    feasible: &Nfa,
    bound: usize,
    stream: &mut Stream,
) -> BTreeSet<Word> {
    let starts =
        Vec::from_iter(conformance.iter().map(|word| word[..followed(feasible, word)].to_vec()));
    let mut pool = BTreeSet::from_iter(starts.iter().cloned());
    for _ in 0..WALKS {
        let start = &starts[stream.below(starts.len())];
        let mut word = start[..stream.below(start.len() + 1)].to_vec();
        let mut state = Dfa::START;
        word.iter().for_each(|&event| {
            state = feasible.graph().successors(state, event).next().unwrap_or(state)
        });
        while let edges @ [_, ..] = feasible.graph().edges(state)
            && word.len() < bound
        {
            let edge = edges[stream.below(edges.len())];
            word.push(edge.symbol);
            state = edge.target;
        }
        pool.insert(word);
    }
    pool
}

/// The goals are those that some sequence of the pool reaches. Each candidate comes with its sequence.
pub(super) fn problem(
    coverage: Coverage,
    pool: &BTreeSet<Word>,
    automaton: &Nfa,
) -> (Problem, Vec<Word>) {
    let mut goals = BTreeMap::<(Option<StateId>, Option<Symbol>), u32>::new();
    let mut shortest = BTreeMap::<_, &[Symbol]>::new();
    for word in pool {
        let mut state = Dfa::START;
        let mut covered = BTreeSet::new();
        for (index, &event) in word.iter().enumerate() {
            let Some(next) = automaton.graph().successors(state, event).next() else { break };
            let goal = match coverage {
                Coverage::State => (next != Dfa::START).then_some((Some(next), None)),
                Coverage::Transition => Some((Some(state), Some(event))),
                Coverage::Event => Some((None, Some(event))),
            };
            let fresh = goals.len() as u32;
            if goal.is_some_and(|goal| covered.insert(*goals.entry(goal).or_insert(fresh))) {
                let known = shortest
                    .entry(Vec::from_iter(covered.iter().copied()))
                    .or_insert(&word[..=index]);
                if index + 1 < known.len() {
                    *known = &word[..=index];
                }
            }
            state = next;
        }
    }
    let words = shortest.values().map(|word| word.to_vec()).collect();
    let candidates =
        shortest.into_iter().map(|(goals, word)| Candidate { goals, length: word.len() });
    (Problem::new(goals.len(), candidates.collect()), words)
}
