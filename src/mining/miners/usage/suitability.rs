//! Whether `usage` suits a log, or a miner that reads frequencies would do better.
//!
//! If a model has all the states, the events before a state say no more about the next label than
//! the state does. Where they do say more, there are states that differ only in frequencies, or
//! more than the search found. Copied traces always seem so, and suit `usage` all the same.

use std::f64::consts::LN_2;

use libm::log;
use rustc_hash::FxHashMap;

use super::sample::MAX_EVENTS;
use super::sharing::Sharing;
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{counted, grouped};
use crate::base::stats::log_rising;
use crate::models::automata::{Nfa, StateId, Symbol, TraceSet};

/// A step, and its share of the table of counts.
const BYTES_PER_EVENT: usize = 64;

/// How many events' worth of a state's own frequencies each of its contexts starts with. The one
/// that fits best is taken.
const CONCENTRATIONS: [f64; 5] = [1.0, 3.0, 10.0, 30.0, 100.0];

/// A model that has all the states seldom leaves more than a few bits to save, by chance.
const MAX_MISSED_BITS: f64 = 15.0;

/// With more states than this, the search of `usage` often ends far from the best model.
const MAX_TRUSTED_STATES: usize = 20;

/// Whether to take the model of usage, with the figures that say why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::mining::miners) enum Suitability {
    /// Two traces agree on the next label with these chances, so frequencies would mislead.
    Copied { after_same_prefix: f64, after_same_events: f64 },
    /// The traces are independent, and have more events than the search of `usage` looks at.
    Plentiful { events: usize },
    /// The model has too many states to be trusted.
    Large,
    /// The last two events add next to nothing to the model's states.
    Explained { states: usize },
    /// The last two events would shorten the code of the traces by this many bits.
    Unexplained { states: usize, bits: f64 },
}

impl Suitability {
    /// What the traces alone decide, if they do.
    pub(super) fn before_mining(
        traces: &TraceSet,
        budget: &Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let sharing = Sharing::measure(traces, budget)?;
        if sharing.shows_copying() {
            let Sharing { after_same_prefix, after_same_events, .. } = sharing;
            return Ok(Some(Self::Copied { after_same_prefix, after_same_events }));
        }
        let events = traces.positive.events();
        Ok((events > MAX_EVENTS).then_some(Self::Plentiful { events }))
    }

    /// `model` is the one that `usage` found for `traces`, which are independent and not plentiful.
    pub(super) fn of_model(
        model: &Nfa,
        traces: &TraceSet,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let states = model.state_count();
        if states > MAX_TRUSTED_STATES {
            return Ok(Self::Large);
        }
        let bits = missed_bits(model, traces, budget)?;
        Ok(match bits > MAX_MISSED_BITS {
            true => Self::Unexplained { states, bits },
            false => Self::Explained { states },
        })
    }

    /// A clause that can follow "because".
    pub fn reason(self) -> String {
        match self {
            Self::Copied { after_same_prefix, after_same_events } => format!(
                "the traces seem to copy each other: {:.0}% of those with the same prefix go on \
                 alike, against {:.0}% of those with only the same last events",
                100.0 * after_same_prefix,
                100.0 * after_same_events,
            ),
            Self::Plentiful { events } => format!(
                "the {} events of the traces are enough to tell states apart by their frequencies",
                grouped(events)
            ),
            Self::Large => format!(
                "the traces need more than the {MAX_TRUSTED_STATES} states that usage is made for"
            ),
            Self::Explained { states } => format!(
                "in a model with {}, the last two events say hardly more about the next than the \
                 state does",
                counted(states, "state"),
            ),
            Self::Unexplained { states, bits } => format!(
                "the model of usage, with {}, misses {bits:.0} bits that the last two events \
                 give about the next",
                counted(states, "state"),
            ),
        }
    }
}

/// An event, with what was known before it. Sorting puts equal contexts together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step<'a> {
    state: StateId,
    /// The last two events, or fewer at the start.
    recent: &'a [Symbol],
    label: Symbol,
}

/// The log Bayes factor, in bits, of frequencies for each state and its last two events, against
/// frequencies for each state. Endings are left out, since they often depend on the length.
pub(super) fn missed_bits(
    model: &Nfa,
    traces: &TraceSet,
    budget: &Budget,
) -> Result<f64, Exhausted> {
    let mut steps = steps(model, traces, budget)?;
    steps.sort_unstable();
    let mut state_counts = vec![0.0; model.state_count()];
    let mut label_counts = FxHashMap::<_, f64>::default();
    for step in &steps {
        state_counts[step.state.index()] += 1.0;
        *label_counts.entry((step.state, step.label)).or_default() += 1.0;
    }
    let mut best = f64::NEG_INFINITY;
    for concentration in CONCENTRATIONS {
        let mut gain = 0.0;
        for context in steps.chunk_by(|a, b| (a.state, a.recent) == (b.state, b.recent)) {
            budget.spend(context.len())?;
            gain -= log_rising(concentration, context.len() as u32);
            for equal in context.chunk_by(|a, b| a.label == b.label) {
                let Step { state, label, .. } = equal[0];
                let chance = label_counts[&(state, label)] / state_counts[state.index()];
                gain += log_rising(concentration * chance, equal.len() as u32);
                gain -= equal.len() as f64 * log(chance);
            }
        }
        best = best.max(gain);
    }
    Ok(best / LN_2)
}

fn steps<'a>(
    model: &Nfa,
    traces: &'a TraceSet,
    budget: &Budget,
) -> Result<Vec<Step<'a>>, Exhausted> {
    budget.hold(BYTES_PER_EVENT * traces.positive.events())?;
    let mut steps = Vec::new();
    for trace in traces.positive.iter() {
        budget.spend(1 + trace.len())?;
        let mut state = StateId(0);
        for (position, &label) in trace.iter().enumerate() {
            steps.push(Step { state, recent: &trace[position.saturating_sub(2)..position], label });
            let Some(next) = model.graph().successors(state, label).next() else { break };
            state = next;
        }
    }
    Ok(steps)
}
