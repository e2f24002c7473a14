//! All paths of a trace at once, by the forward algorithm. Only the states that a prefix reaches are
//! touched, so a large automaton costs no more than a small one that branches alike.

use super::Chances;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, StateId, Symbol, Weight};

/// A state that a prefix reaches, with the chance of reading the prefix and being there.
pub(super) type Reached = (StateId, Weight);

pub(super) struct Paths<'a> {
    nfa: &'a Nfa,
    chances: &'a Chances,
    /// Where each state stands in the list that is being made. An entry may be left from an earlier
    /// list, so it counts only if the list has that state there.
    places: Vec<u32>,
}

impl<'a> Paths<'a> {
    pub fn new(nfa: &'a Nfa, chances: &'a Chances) -> Self {
        Self { nfa, chances, places: vec![0; nfa.state_count()] }
    }

    /// What the empty prefix reaches.
    pub fn start(&self) -> impl Iterator<Item = Reached> {
        (self.nfa.initial().iter().zip(&self.chances.starts))
            .filter(|&(_, &chance)| chance > 0.0)
            .map(|(&state, &chance)| (state, Weight::ONE.times_chance(chance)))
    }

    /// Replaces `next` with what one more label reaches, and gives the number of steps that took.
    /// `None` stands for a label that the automaton lacks.
    pub fn advance(
        &mut self,
        current: &[Reached],
        symbol: Option<Symbol>,
        next: &mut Vec<Reached>,
        budget: &Budget,
    ) -> Result<usize, Exhausted> {
        next.clear();
        let mut steps = 1 + current.len();
        for &(state, weight) in current {
            let edges = symbol.into_iter().flat_map(|it| self.nfa.graph().numbered_on(state, it));
            for (number, target) in edges {
                steps += 1;
                let share = weight.times_chance(self.chances.steps[number]);
                let place = &mut self.places[target.index()];
                match next.get_mut(*place as usize) {
                    Some((known, sum)) if *known == target => *sum += share,
                    _ if share.is_zero() => {}
                    _ => {
                        *place = next.len() as u32;
                        next.push((target, share));
                    }
                }
            }
        }
        budget.spend(steps).map(|()| steps)
    }

    /// The chance of reading the prefix, being in that state and stopping there.
    pub fn stopping(&self, &(state, weight): &Reached) -> Weight {
        weight.times_chance(self.chances.stops[state.index()])
    }
}
