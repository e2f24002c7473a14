//! How much testing each transition of a hypothesis deserves.
//!
//! The factors were fitted to the wrong hypotheses that were hardest to refute, and then rounded.

use rustc_hash::FxHashMap;

use super::atlas::Atlas;
use super::slices::Odds;
use crate::base::budget::{Budget, Exhausted};
use crate::learning::{Machine, Output, State};
use crate::models::automata::Symbol;

/// The tests that open with a transition, for each unit of effort, before the factors below.
const TESTS_PER_TRANSITION: f64 = 0.25;
/// More inputs can go wrong in more ways, but past this many a transition gets no more tests.
const WIDEST: usize = 100;
/// A learner takes an input that shows no effect for a loop, so hidden states gather there.
const OPENING_WITH_A_LOOP: f64 = 2.0;
const OPENING_INTO_A_DEAD_END: f64 = 0.7;
const OPENING_IN_A_DEAD_END: f64 = 0.5;
const ADVANCING_BY_A_LOOP: f64 = 0.2;
const STROLLING_BY_A_LOOP: f64 = 0.5;
/// Three weights, and the counts that they are made from.
const BYTES_PER_TRANSITION: usize = 40;

pub(super) struct Weights {
    /// Over all transitions, state by state. A weight is a number of tests for each unit of effort.
    pub opening: Odds,
    /// For each state, over its inputs. Prefers the ones that lead on, and that no other is like.
    pub advancing: Vec<Odds>,
    /// As `advancing`, but more even, and with a liking for rare outputs.
    pub strolling: Vec<Odds>,
    pub even: Odds,
}

impl Weights {
    pub fn new(atlas: &Atlas, budget: &Budget) -> Result<Self, Exhausted> {
        let machine = atlas.machine;
        let size = machine.state_count() * machine.width();
        budget.hold(atlas.bytes() + BYTES_PER_TRANSITION * size)?;
        budget.spend(size)?;
        let census = Census::new(atlas);
        let by_state = |weight: &dyn Fn(State, Symbol) -> f64| {
            let odds = |state| Odds::new(machine.inputs().map(|input| weight(state, input)));
            (0..machine.state_count()).map(odds).collect()
        };
        let openings = transitions(machine).map(|(state, input)| census.opening(state, input));
        Ok(Self {
            opening: Odds::new(openings),
            advancing: by_state(&|state, input| census.advancing(state, input)),
            strolling: by_state(&|state, input| census.strolling(state, input)),
            even: Odds::new(machine.inputs().map(|_| 1.0)),
        })
    }
}

fn transitions(machine: &Machine) -> impl Iterator<Item = (State, Symbol)> {
    (0..machine.state_count()).flat_map(|state| machine.inputs().map(move |input| (state, input)))
}

/// How common each kind of transition is.
struct Census<'a> {
    atlas: &'a Atlas<'a>,
    /// For each transition, how many of its state's have the same target and output.
    twins: Vec<u32>,
    by_output: FxHashMap<Output, u32>,
    /// No input both tells states apart and changes the state. Twins are then no sign of anything.
    is_automaton: bool,
}

impl<'a> Census<'a> {
    fn new(atlas: &'a Atlas<'a>) -> Self {
        let machine = atlas.machine;
        let mut twins = Vec::new();
        let mut by_output = FxHashMap::default();
        for state in 0..machine.state_count() {
            let steps = machine.inputs().map(|input| machine.step(state, input));
            let mut by_step = FxHashMap::<_, u32>::default();
            for (target, output) in steps.clone() {
                *by_step.entry((target, output)).or_default() += 1;
                *by_output.entry(output).or_default() += 1;
            }
            twins.extend(steps.map(|step| by_step[&step]));
        }
        let is_automaton = transitions(machine).all(|(state, input)| {
            !atlas.is_telling(input) || machine.step(state, input).0 == state
        });
        Self { atlas, twins, by_output, is_automaton }
    }

    fn twins(&self, state: State, input: Symbol) -> f64 {
        self.twins[state * self.atlas.machine.width() + input.index()].into()
    }

    fn opening(&self, state: State, input: Symbol) -> f64 {
        let Atlas { machine, access, .. } = self.atlas;
        let (target, output) = machine.step(state, input);
        let breadth = (machine.width().min(WIDEST) as f64).sqrt();
        let suspicion = if self.atlas.is_dead_end(state) {
            OPENING_IN_A_DEAD_END
        } else if target == state {
            OPENING_WITH_A_LOOP
        } else if !self.atlas.is_dead_end(target) {
            1.0
        } else if output == machine.step(target, input).1 {
            OPENING_INTO_A_DEAD_END
        } else {
            // The system did not answer as a dead one does, so any one input may still go on.
            OPENING_INTO_A_DEAD_END * breadth
        };
        // Inputs with the same effect are mostly handled by the same code, so they share tests.
        let sharing = if self.is_automaton { 1.0 } else { self.twins(state, input).sqrt() };
        // The tests of a distant state are dearer.
        let price = (1.0 + access[state].len() as f64).sqrt();
        TESTS_PER_TRANSITION * breadth * suspicion / (sharing * price)
    }

    fn advancing(&self, state: State, input: Symbol) -> f64 {
        let (target, _) = self.atlas.machine.step(state, input);
        let motion = if target == state { ADVANCING_BY_A_LOOP } else { 1.0 };
        let twins = self.twins(state, input);
        motion * self.promise(state, target) / (twins * twins)
    }

    fn strolling(&self, state: State, input: Symbol) -> f64 {
        let (target, output) = self.atlas.machine.step(state, input);
        let motion = if target == state { STROLLING_BY_A_LOOP } else { 1.0 };
        let commonness = self.twins(state, input) * f64::from(self.by_output[&output]);
        motion * self.promise(state, target) / commonness.sqrt()
    }

    /// A step is promising if it keeps the states ahead, and has many ways on. One into a dead end
    /// is not held back, since it ends the test at little cost and its answer often tells much.
    fn promise(&self, state: State, target: State) -> f64 {
        if self.atlas.is_dead_end(target) {
            return 1.0;
        }
        let kept = self.atlas.count_ahead(target) as f64 / self.atlas.count_ahead(state) as f64;
        kept * (1.0 + self.atlas.exits(target) as f64)
    }
}
