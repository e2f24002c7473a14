//! What the guided tests need to know of a hypothesis: its routes, and the words of its states.

use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Stream;
use crate::learning::oracles::identifiers::{Identifiers, Lead, Words};
use crate::learning::{Machine, State};
use crate::models::automata::Symbol;

const UNREACHED: u32 = u32::MAX;
/// What the routes take for each pair of states.
const BYTES_PER_PAIR: usize = 8;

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
    exits: Vec<usize>,
    is_telling: Vec<bool>,
}

impl<'h> Atlas<'h> {
    pub fn new(machine: &'h Machine, budget: &Budget) -> Result<Self, Exhausted> {
        let states = machine.state_count();
        budget.hold(BYTES_PER_PAIR * states * states)?;
        let successors: Vec<_> = (0..states).map(|state| successors(machine, state)).collect();
        let routes = (0..states).map(|start| Routes::new(start, &successors, budget));
        let routes: Vec<Routes> = routes.collect::<Result<_, _>>()?;
        let leads_on = |target: &&u32| !successors[**target as usize].is_empty();
        let is_telling = |input| {
            (1..states).any(|state| machine.step(state, input).1 != machine.step(0, input).1)
        };
        Ok(Self {
            machine,
            access: machine.access_words(),
            identifiers: Identifiers::new(machine, Lead::Unique, budget)?.by_state,
            routes,
            exits: successors.iter().map(|next| next.iter().filter(leads_on).count()).collect(),
            is_telling: machine.inputs().map(is_telling).collect(),
        })
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_PAIR * self.routes.len() * self.routes.len()
    }

    /// Whether it is a state that cannot be left, among others.
    pub fn is_dead_end(&self, state: State) -> bool {
        self.routes.len() > 1 && self.count_ahead(state) == 1
    }

    /// The number of states that can be reached from it, with itself.
    pub fn count_ahead(&self, state: State) -> usize {
        self.routes[state].reachable.len()
    }

    /// The number of other states that are one step away, without dead ends.
    pub fn exits(&self, state: State) -> usize {
        self.exits[state]
    }

    /// Whether some two states answer it differently.
    pub fn is_telling(&self, input: Symbol) -> bool {
        self.is_telling[input.index()]
    }

    /// A shortest word to any state ahead.
    pub fn route_onwards(&self, from: State, stream: &mut Stream) -> Vec<Symbol> {
        let reachable = &self.routes[from].reachable;
        self.route(from, reachable[stream.below(reachable.len())] as State, stream)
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

/// The other states that are one step away.
fn successors(machine: &Machine, state: State) -> Vec<u32> {
    let targets = machine.inputs().map(|input| machine.step(state, input).0);
    let mut others: Vec<_> = targets.filter(|&target| target != state).map(|t| t as u32).collect();
    others.sort_unstable();
    others.dedup();
    others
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
