//! A model without its rare behaviour, so that a person can read it.
//!
//! Parts are hidden in rounds. Each round takes the part that the fewest remaining traces use, and
//! with it those traces and whatever only they used. So what is left is always made of whole traces.

use std::collections::{BTreeMap, BTreeSet};

use super::usage::{Part, Usage};
use super::variants::Variants;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Nfa, StateId, Words};

/// A model with at most this many transitions is shown whole.
const MOST_TRANSITIONS_WHOLE: usize = 60;
/// A larger one is cut down to this many. The commonest transitions cross most, so it is less.
const MOST_TRANSITIONS_CUT: usize = 40;
/// The percentage that hides nothing.
pub const WHOLE: u8 = 100;

/// The commonest behaviour of a model.
#[derive(Clone, Debug)]
pub struct Outline {
    /// What is left of the model. Its states keep their order.
    pub nfa: Nfa,
    /// The number that each of its states has in the whole model.
    pub numbers: Vec<StateId>,
    /// How often the whole log uses each of its parts.
    pub counts: BTreeMap<Part, usize>,
    /// The percentage of the traces that was to be kept.
    pub keep: u8,
    /// The traces that `nfa` accepts.
    pub accepted: usize,
    pub traces: usize,
}

impl Outline {
    /// Hides rare parts for as long as `keep` percent of the traces are left. Without a percentage
    /// it keeps as much as can be read. `labels` is the alphabet of `traces`.
    pub fn new(
        model: &Nfa,
        traces: &Words,
        labels: &Alphabet,
        keep: Option<u8>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let usage = Usage::of(model, &Variants::of(traces, budget)?, labels, budget)?;
        let ranking = Ranking::of(&usage, budget)?;
        let keep = match keep {
            _ if usage.routes.is_empty() => WHOLE,
            Some(keep) => keep.min(WHOLE),
            None if model.transition_count() <= MOST_TRANSITIONS_WHOLE => WHOLE,
            None => ranking.readable(traces.len()),
        };
        let (nfa, numbers, counts) = if keep == WHOLE {
            (model.clone(), model.graph().states().collect(), usage.parts.into_iter().collect())
        } else {
            let round = ranking.round_keeping(keep, traces.len());
            let parts = usage.parts.into_iter().zip(&ranking.last_rounds);
            let left = parts.filter_map(|(part, &last)| (last >= round).then_some(part));
            made_of(model, left.collect())
        };
        // A trace may have a second path through what is left, so the rounds' count is too low.
        let accepted = nfa.count_accepted(traces, labels, budget)?;
        Ok(Self { nfa, numbers, counts, keep, accepted, traces: traces.len() })
    }

    /// The share of the traces that it accepts, if there are any.
    pub fn share(&self) -> Option<f64> {
        (self.traces > 0).then(|| self.accepted as f64 / self.traces as f64)
    }
}

/// The automaton that has only these parts, the old numbers of its states, and the parts' counts.
fn made_of(model: &Nfa, parts: Vec<(Part, usize)>) -> (Nfa, Vec<StateId>, BTreeMap<Part, usize>) {
    let states = parts.iter().map(|&(part, _)| match part {
        Part::Start(state) | Part::Step((.., state)) | Part::End(state) => state,
    });
    let numbers = Vec::from_iter(BTreeSet::from_iter(states));
    let new = |old: StateId| StateId::new(numbers.partition_point(|&state| state < old));
    let renumbered = |part| match part {
        Part::Start(state) => Part::Start(new(state)),
        Part::Step((source, symbol, target)) => Part::Step((new(source), symbol, new(target))),
        Part::End(state) => Part::End(new(state)),
    };
    let counts = BTreeMap::from_iter(parts.into_iter().map(|(part, n)| (renumbered(part), n)));
    let (mut initial, mut transitions) = (Vec::new(), Vec::new());
    let mut accepting = vec![false; numbers.len()];
    for &part in counts.keys() {
        match part {
            Part::Start(state) => initial.push(state),
            Part::Step(transition) => transitions.push(transition),
            Part::End(state) => accepting[state.index()] = true,
        }
    }
    (Nfa::new(model.alphabet().clone(), initial, accepting, &transitions), numbers, counts)
}

/// What is left at the start of a round.
#[derive(Clone, Copy)]
struct Left {
    traces: usize,
    transitions: usize,
}

/// The order in which parts are hidden.
struct Ranking {
    rounds: Vec<Left>,
    /// For each part of the usage, the round that hides it.
    last_rounds: Vec<usize>,
}

impl Ranking {
    fn of(Usage { parts, routes }: &Usage, budget: &Budget) -> Result<Self, Exhausted> {
        let is_step = |part: usize| matches!(parts[part].0, Part::Step(_));
        let mut routes_through = vec![Vec::new(); parts.len()];
        let mut traces_through = vec![0; parts.len()];
        for (index, route) in routes.iter().enumerate() {
            for &part in &route.parts {
                routes_through[part].push(index);
                traces_through[part] += route.traces;
            }
        }
        let mut rarest_first = BTreeSet::from_iter(traces_through.iter().copied().zip(0..));
        let mut left = Left {
            traces: routes.iter().map(|route| route.traces).sum(),
            transitions: (0..parts.len()).filter(|&part| is_step(part)).count(),
        };
        let mut ranking = Self { rounds: Vec::new(), last_rounds: vec![0; parts.len()] };
        let mut remaining = Vec::from_iter(routes.iter().map(Some));
        while let Some(&(_, rarest)) = rarest_first.first() {
            ranking.rounds.push(left);
            let hidden: &Vec<usize> = &routes_through[rarest];
            for route in hidden.iter().filter_map(|&route| remaining[route].take()) {
                budget.spend(route.parts.len())?;
                left.traces -= route.traces;
                for &part in &route.parts {
                    rarest_first.remove(&(traces_through[part], part));
                    traces_through[part] -= route.traces;
                    if traces_through[part] > 0 {
                        rarest_first.insert((traces_through[part], part));
                    } else {
                        ranking.last_rounds[part] = ranking.rounds.len() - 1;
                        left.transitions -= usize::from(is_step(part));
                    }
                }
            }
        }
        Ok(ranking)
    }

    /// The last round that has this percentage of all traces, or the first if none has.
    fn round_keeping(&self, percent: u8, traces: usize) -> usize {
        let has_enough = |left: &Left| 100 * left.traces >= usize::from(percent) * traces;
        self.rounds.partition_point(has_enough).saturating_sub(1)
    }

    /// The highest percentage that leaves few enough transitions, or else 0.
    fn readable(&self, traces: usize) -> u8 {
        let is_readable = |&percent: &u8| {
            self.rounds[self.round_keeping(percent, traces)].transitions <= MOST_TRANSITIONS_CUT
        };
        (0..WHOLE).rev().find(is_readable).unwrap_or(0)
    }
}
