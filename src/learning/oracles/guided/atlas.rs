//! What the guided tests need to know of a hypothesis: its routes, and which steps are worth taking.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::learning::oracles::identifiers::{Identifiers, Lead, Words};
use crate::learning::{Machine, State};
use crate::models::automata::Symbol;

const UNREACHED: u32 = u32::MAX;

/// The shortest routes from one state.
struct Routes {
    reachable: Vec<u32>,
    previous: Vec<u32>,
}

pub(super) struct Atlas<'h> {
    pub machine: &'h Machine,
    pub access: Words,
    pub identifiers: Vec<Words>,
    routes: Vec<Routes>,
    /// For each transition, how many of its state's have the same target and output.
    twins: Vec<u32>,
}

impl<'h> Atlas<'h> {
    pub fn new(machine: &'h Machine, budget: &Budget) -> Result<Self, Exhausted> {
        let states = machine.state_count();
        budget.hold(8 * states * states)?;
        let mut successors = Vec::new();
        let mut twins = Vec::new();
        for state in 0..states {
            let steps = machine.inputs().map(|input| machine.step(state, input));
            let mut counts = FxHashMap::default();
            steps.clone().for_each(|step| *counts.entry(step).or_default() += 1);
            twins.extend(steps.clone().map(|step| -> u32 { counts[&step] }));
            let mut targets: Vec<_> = steps.map(|(target, _)| target as u32).collect();
            targets.sort_unstable();
            targets.dedup();
            successors.push(targets);
        }
        let routes = (0..states).map(|start| Routes::new(start, &successors, budget));
        let routes: Vec<Routes> = routes.collect::<Result<_, _>>()?;
        Ok(Self {
            machine,
            access: machine.access_words(),
            identifiers: Identifiers::new(machine, Lead::Unique, budget)?.by_state,
            routes,
            twins,
        })
    }

    /// Whether it is a state that cannot be left, among others.
    pub fn is_dead_end(&self, state: State) -> bool {
        self.routes.len() > 1 && self.routes[state].reachable.len() == 1
    }

    /// The share of the states ahead that are still ahead after an input.
    pub fn prospects(&self, state: State, input: Symbol) -> f64 {
        let ahead = |state: State| self.routes[state].reachable.len() as f64;
        ahead(self.machine.step(state, input).0) / ahead(state)
    }

    pub fn twins(&self, state: State, input: Symbol) -> f64 {
        self.twins[state * self.machine.width() + input.index()].into()
    }

    pub fn any_state_ahead(&self, state: State, stream: &mut Stream) -> State {
        let reachable = &self.routes[state].reachable;
        reachable[stream.below(reachable.len())] as State
    }

    /// A shortest word between two states. Where several inputs take a step, any may be drawn.
    pub fn route(&self, from: State, mut to: State, stream: &mut Stream) -> Vec<Symbol> {
        let mut word = Vec::new();
        while to != from {
            let previous = self.routes[from].previous[to] as State;
            let mut inputs =
                self.machine.inputs().filter(|&input| self.machine.step(previous, input).0 == to);
            word.extend(inputs.nth(stream.below(inputs.clone().count())));
            to = previous;
        }
        word.reverse();
        word
    }
}

impl Routes {
    fn new(start: State, successors: &[Vec<u32>], budget: &Budget) -> Result<Self, Exhausted> {
        let mut reachable = vec![start as u32];
        let mut previous = vec![UNREACHED; successors.len()];
        previous[start] = start as u32;
        for next in 0.. {
            let Some(&state) = reachable.get(next) else { break };
            budget.spend(successors[state as usize].len())?;
            for &target in &successors[state as usize] {
                if previous[target as usize] == UNREACHED {
                    previous[target as usize] = state;
                    reachable.push(target);
                }
            }
        }
        Ok(Self { reachable, previous })
    }
}
