//! A known observable machine, which plays the system and judges what was learned.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::merging::MAX_STATES;
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::base::random::{Seed, Stream};
use crate::learning::{BlackBox, NO_OUTPUT, Output, Outputs, Reference, Sul};
use crate::models::automata::{Mealy, MealyEdge, StateId, Symbol};

/// About what a state takes in a set, for the memory limit.
const BYTES_PER_MEMBER: usize = 128;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Simulation(Arc<Mealy>);

impl Simulation {
    /// Fails if the machine is not observable, or too large.
    pub fn new(mealy: &Mealy) -> Result<Self, Diagnostic> {
        for state in mealy.states() {
            let is_ambiguous = |pair: &&[MealyEdge]| {
                (pair[0].input, pair[0].output) == (pair[1].input, pair[1].output)
            };
            if let Some(pair) = mealy.edges(state).windows(2).find(is_ambiguous) {
                return Err(Diagnostic::new(format!(
                    "a nondeterministic machine can be learned only if input and output decide the \
                     next state, and state number {} has several transitions for {} with the \
                     output {}",
                    state.0,
                    quoted(mealy.inputs().label(pair[0].input)),
                    quoted(mealy.outputs().label(pair[0].output))
                )));
            }
        }
        if mealy.state_count() > MAX_STATES {
            return Err(Diagnostic::new(format!(
                "a nondeterministic machine to learn has at most {MAX_STATES} states, and this \
                 has {}",
                grouped(mealy.state_count())
            )));
        }
        Reference::check_size(mealy.state_count(), mealy.inputs().len())?;
        Ok(Self(Arc::new(mealy.clone())))
    }

    /// One instance, which draws uniformly among a state's edges for the input.
    pub fn black_box(&self, seed: Seed) -> BlackBox {
        let player =
            Player { mealy: self.0.clone(), state: self.0.initial(), stream: seed.stream() };
        BlackBox {
            inputs: self.0.inputs().clone(),
            outputs: Outputs::starting_with((**self.0.outputs()).clone()),
            instances: vec![Box::new(player)],
        }
    }

    /// Whether `model` has the same traces, by labels. It need not be observable. A missing
    /// transition answers [`NO_OUTPUT`] and stays.
    pub fn is_equivalent(&self, model: &Mealy, budget: &Budget) -> Result<bool, Exhausted> {
        let machines = [&*self.0, model];
        let inputs: BTreeSet<_> = machines.iter().flat_map(|m| m.inputs().labels()).collect();
        let mut open = vec![machines.map(|mealy| BTreeSet::from([mealy.initial()]))];
        let mut seen: FxHashSet<_> = open.iter().cloned().collect();
        let mut members = 0;
        while let Some([our_states, their_states]) = open.pop() {
            members += 1 + their_states.len();
            budget.hold(members * BYTES_PER_MEMBER)?;
            budget.spend(inputs.len() * their_states.len())?;
            for input in &inputs {
                let ours = targets_by_output(&self.0, &our_states, input);
                let theirs = targets_by_output(model, &their_states, input);
                if ours.keys().ne(theirs.keys()) {
                    return Ok(false);
                }
                let pairs = ours.into_values().zip(theirs.into_values()).map(<[_; 2]>::from);
                open.extend(pairs.filter(|pair| seen.insert(pair.clone())));
            }
        }
        Ok(true)
    }
}

fn edges_for(mealy: &Mealy, state: StateId, input: Symbol) -> &[MealyEdge] {
    let edges = mealy.edges(state);
    let start = edges.partition_point(|edge| edge.input < input);
    &edges[start..edges.partition_point(|edge| edge.input <= input)]
}

fn targets_by_output<'a>(
    mealy: &'a Mealy,
    states: &BTreeSet<StateId>,
    input: &str,
) -> BTreeMap<&'a str, BTreeSet<StateId>> {
    let mut targets = BTreeMap::<_, BTreeSet<_>>::new();
    let input = mealy.inputs().symbol(input);
    for &state in states {
        let edges = input.map_or(&[][..], |input| edges_for(mealy, state, input));
        if edges.is_empty() {
            targets.entry(NO_OUTPUT).or_default().insert(state);
        }
        for edge in edges {
            targets.entry(mealy.outputs().label(edge.output)).or_default().insert(edge.target);
        }
    }
    targets
}

struct Player {
    mealy: Arc<Mealy>,
    state: StateId,
    stream: Stream,
}

impl Sul for Player {
    fn reset(&mut self) -> Result<(), String> {
        self.state = self.mealy.initial();
        Ok(())
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        let edges = edges_for(&self.mealy, self.state, input);
        let Some(edge) = edges.get(self.stream.below(edges.len())) else { return Ok(Output::NONE) };
        self.state = edge.target;
        Ok(Output(edge.output.0))
    }
}
