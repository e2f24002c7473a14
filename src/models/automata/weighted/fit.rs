//! Weights for any automaton, from how often its training traces take each transition.
//!
//! A trace with several accepting paths counts on each by that path's share of its chance. Those
//! shares depend on the weights, so counting and weighing then take turns, as in Baum–Welch.

use super::counting::{Counter, Tally, count_on_one_path};
use super::{Chances, Smoothing, Weighted};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Nfa, Symbol, TraceSet};

/// The most times that the traces are counted.
const MAX_ROUNDS: usize = 10;
/// No further round starts after so many steps. A count, unlike a time, is the same everywhere.
const STEPS_FOR_ROUNDS: usize = 50_000_000;

impl Weighted {
    /// Weighs an automaton by the positive training traces that it accepts. Every trace that it
    /// accepts gets a chance above 0, and those chances sum to 1. The weights carry a smoothing.
    pub fn fit(model: &Nfa, training: &TraceSet, budget: &Budget) -> Result<Self, Exhausted> {
        budget.spend(model.transition_count())?;
        let prior = even_chances(model);
        let held = model.bytes() + 3 * prior.bytes();
        budget.hold(held)?;
        let tally = match model.is_deterministic() {
            true => count_on_one_path(model, training, budget)?,
            false => count_in_rounds(model, training, &prior, held, budget)?,
        };
        let chances = posterior(model, &prior, &tally.counts);
        let visits: Vec<f64> =
            model.graph().states().map(|state| tally.counts.total_in(model, state)).collect();
        let mut smoothing = Smoothing::estimate(model, training, &visits, tally.rejected);
        if chances.starts.iter().all(|&chance| chance == 0.0) {
            smoothing.escape_at_start = 1.0;
        }
        Ok(Self::new(model.clone(), chances, Some(smoothing)))
    }
}

/// `held` is the number of bytes that the fit holds already.
fn count_in_rounds(
    model: &Nfa,
    training: &TraceSet,
    prior: &Chances,
    held: usize,
    budget: &Budget,
) -> Result<Tally, Exhausted> {
    let symbols = training.alphabet.translation_to(model.alphabet());
    let mut traces: Vec<&[Symbol]> = training.positive.iter().collect();
    budget.spend(training.positive.events())?;
    traces.sort_unstable();
    let held = held + size_of_val(&traces[..]);
    let mut chances = prior.clone();
    let (mut rounds, mut steps) = (0, 0);
    loop {
        let mut counter = Counter::new(model, &chances, held, budget);
        for copies in traces.chunk_by(|a, b| a == b) {
            counter.count(copies[0], &symbols, copies.len())?;
        }
        let tally = counter.tally;
        rounds += 1;
        steps += tally.steps;
        if !tally.is_ambiguous || rounds == MAX_ROUNDS || steps > STEPS_FOR_ROUNDS {
            return Ok(tally);
        }
        chances = posterior(model, prior, &tally.counts);
    }
}

/// Equal chances for all the options after which a trace can still be completed.
fn even_chances(model: &Nfa) -> Chances {
    let to_end = model.graph().reversed().distances_from(model.accepting_states());
    let is_live = |state: usize| f64::from(to_end[state].is_some());
    let options = Chances {
        starts: model.initial().iter().map(|state| is_live(state.index())).collect(),
        steps: model.transitions().map(|(_, _, target)| is_live(target.index())).collect(),
        stops: model.graph().states().map(|state| f64::from(model.is_accepting(state))).collect(),
    };
    normalised(model, options)
}

/// The frequencies after one further visit to each state, which is spread as `prior` says.
fn posterior(model: &Nfa, prior: &Chances, counts: &Chances) -> Chances {
    let sum = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a + b).collect();
    let counts = Chances {
        starts: sum(&prior.starts, &counts.starts),
        steps: sum(&prior.steps, &counts.steps),
        stops: sum(&prior.stops, &counts.stops),
    };
    normalised(model, counts)
}

fn normalised(model: &Nfa, mut counts: Chances) -> Chances {
    let starts: f64 = counts.starts.iter().sum();
    if starts > 0.0 {
        counts.starts.iter_mut().for_each(|count| *count /= starts);
    }
    for state in model.graph().states() {
        let total = counts.total_in(model, state);
        if total > 0.0 {
            counts.divide_in(model, state, total);
        }
    }
    counts
}
