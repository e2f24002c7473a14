//! Shortest words that tell two states apart, each of which may be a node or a machine's state.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, Node, Output, State, Tree};
use crate::models::automata::Symbol;

/// Something that knows the answers to some words.
pub(super) trait Answers {
    type Place: Copy + Eq + Hash;

    fn answer(&self, from: Self::Place, input: Symbol) -> Option<(Self::Place, Output)>;
}

impl Answers for Tree {
    type Place = Node;

    fn answer(&self, from: Node, input: Symbol) -> Option<(Node, Output)> {
        self.child(from, input).map(|child| (child, self.output(child)))
    }
}

impl Answers for Machine {
    type Place = State;

    fn answer(&self, from: State, input: Symbol) -> Option<(State, Output)> {
        Some(self.step(from, input))
    }
}

/// The shortest words of the first `width` inputs that the two answer differently. They differ
/// only in their last input, and there are none if the two agree wherever both have an answer.
pub(super) fn witnesses<A: Answers, B: Answers>(
    (first, first_start): (&A, A::Place),
    (second, second_start): (&B, B::Place),
    width: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Symbol>>, Exhausted> {
    let mut seen = FxHashSet::default();
    // Each pair has the index of the pair before it, and the input between them.
    let mut pairs = vec![((first_start, second_start), 0, Symbol(0))];
    let mut next = 0;
    while let Some(&((ours, theirs), ..)) = pairs.get(next) {
        budget.spend(width)?;
        budget.hold(2 * size_of_val(&pairs[..]))?;
        let mut telling = Vec::new();
        for input in (0..width as u32).map(Symbol) {
            let Some((our_target, our_output)) = first.answer(ours, input) else { continue };
            let Some((their_target, their_output)) = second.answer(theirs, input) else { continue };
            if our_output != their_output {
                telling.push(input);
            } else if seen.insert((our_target, their_target)) {
                pairs.push(((our_target, their_target), next, input));
            }
        }
        if !telling.is_empty() {
            let back = std::iter::successors(Some(next), |&at| Some(pairs[at].1));
            let mut prefix: Vec<_> = back.take_while(|&at| at > 0).map(|at| pairs[at].2).collect();
            prefix.reverse();
            return Ok(telling.into_iter().map(|last| [&prefix[..], &[last]].concat()).collect());
        }
        next += 1;
    }
    Ok(Vec::new())
}
