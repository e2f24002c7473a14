//! A complete deterministic Mealy machine in one table, as learners and oracles need it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{NO_OUTPUT, Output, Outputs};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, StateId, Symbol};

/// The number of a [`Machine`]'s state. The initial one is 0.
pub type State = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    width: usize,
    states: usize,
    cells: Vec<(u32, Output)>,
}

impl Machine {
    /// A machine over the first `width` inputs, whose states have no transitions yet.
    pub fn new(width: usize, states: usize) -> Self {
        let mut machine = Self { width, states: 0, cells: Vec::new() };
        (0..states).for_each(|_| _ = machine.add_state());
        machine
    }

    pub fn add_state(&mut self) -> State {
        self.cells.extend(std::iter::repeat_n((self.states as u32, Output::NONE), self.width));
        self.states += 1;
        self.states - 1
    }

    pub fn set(&mut self, state: State, input: Symbol, target: State, output: Output) {
        self.cells[state * self.width + input.index()] = (target as u32, output);
    }

    /// The number of inputs.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn state_count(&self) -> usize {
        self.states
    }

    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        (0..self.width as u32).map(Symbol)
    }

    #[inline]
    pub fn step(&self, state: State, input: Symbol) -> (State, Output) {
        let (target, output) = self.cells[state * self.width + input.index()];
        (target as usize, output)
    }

    /// The state after each input of a word, with its answer.
    pub fn run(&self, from: State, word: &[Symbol]) -> impl Iterator<Item = (State, Output)> {
        word.iter().scan(from, |state, &input| {
            let step = self.step(*state, input);
            *state = step.0;
            Some(step)
        })
    }

    pub fn reached(&self, from: State, word: &[Symbol]) -> State {
        self.run(from, word).last().map_or(from, |(state, _)| state)
    }

    /// The reachable states by rising distance, each but the first with the step that finds it.
    fn breadth_first(&self) -> Vec<(State, Option<(State, Symbol)>)> {
        let mut order = vec![(0, None)];
        let mut is_found = vec![false; self.states];
        is_found[0] = true;
        for next in 0.. {
            let Some(&(state, _)) = order.get(next) else { break };
            for input in self.inputs() {
                let (target, _) = self.step(state, input);
                if !std::mem::replace(&mut is_found[target], true) {
                    order.push((target, Some((state, input))));
                }
            }
        }
        order
    }

    /// A hash of its targets. Outputs are left out, as each run numbers them in its own way.
    pub(super) fn fingerprint(&self) -> u64 {
        let mix = |hash: u64, &(target, _): &(u32, Output)| {
            (hash ^ u64::from(target)).wrapping_mul(0x0100_0000_01b3)
        };
        self.cells.iter().fold(self.width as u64 + 1, mix)
    }

    /// A shortest word to each state. One that cannot be reached gets the empty word.
    pub(super) fn access_words(&self) -> Vec<Vec<Symbol>> {
        let mut words = vec![Vec::new(); self.states];
        for (state, step) in self.breadth_first() {
            if let Some((source, input)) = step {
                words[state] = [&words[source][..], &[input]].concat();
            }
        }
        words
    }

    /// The smallest equivalent machine, numbered breadth first. Equivalent machines give equal ones.
    pub fn minimised(&self, budget: &Budget) -> Result<Self, Exhausted> {
        let mut classes = vec![0; self.states];
        let mut count = 1;
        loop {
            budget.spend(self.cells.len())?;
            let mut numbers = FxHashMap::default();
            let class_of = |state: State| {
                let row = self.inputs().map(|input| self.step(state, input));
                let row: Vec<_> = row.map(|(target, output)| (classes[target], output)).collect();
                let next = numbers.len() as u32;
                *numbers.entry(row).or_insert(next)
            };
            classes = (0..self.states).map(class_of).collect();
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut renamed = vec![None; count];
        let mut kept = Vec::new();
        for (state, _) in self.breadth_first() {
            renamed[classes[state] as usize].get_or_insert_with(|| {
                kept.push(state);
                kept.len() as u32 - 1
            });
        }
        let rename = |&(target, output): &(u32, Output)| {
            (renamed[classes[target as usize] as usize].unwrap_or_default(), output)
        };
        let rows = kept.iter().flat_map(|state| &self.cells[state * self.width..][..self.width]);
        Ok(Self { width: self.width, states: kept.len(), cells: rows.map(rename).collect() })
    }

    /// A shortest word that the two answer differently, over the inputs that both have.
    ///
    /// This is Hopcroft and Karp's search, which visits fewer pairs than there are states.
    pub fn difference(
        &self,
        other: &Self,
        budget: &Budget,
    ) -> Result<Option<Vec<Symbol>>, Exhausted> {
        let mut leaders: Vec<usize> = (0..self.states + other.states).collect();
        leaders[self.states] = 0;
        let mut pairs = vec![([0, 0], 0, Symbol(0))];
        for next in 0.. {
            let Some(&([ours, theirs], ..)) = pairs.get(next) else { break };
            budget.spend(self.width)?;
            for input in self.inputs().take(other.width) {
                let our_step = self.step(ours, input);
                let their_step = other.step(theirs, input);
                if our_step.1 != their_step.1 {
                    let back = std::iter::successors(Some(next), |&at| Some(pairs[at].1));
                    let mut word = vec![input];
                    word.extend(back.take_while(|&at| at > 0).map(|at| pairs[at].2));
                    word.reverse();
                    return Ok(Some(word));
                }
                let [first, second] = [our_step.0, self.states + their_step.0]
                    .map(|state| leader(&mut leaders, state));
                if first != second {
                    leaders[second] = first;
                    pairs.push(([our_step.0, their_step.0], next, input));
                }
            }
        }
        Ok(None)
    }

    /// The machine with labels. A loop that answers [`Output::NONE`] becomes a missing transition.
    pub fn to_mealy(&self, inputs: &Alphabet, outputs: &Outputs) -> Mealy {
        let mut labels = Alphabet::default();
        let mut symbols = FxHashMap::default();
        let mut transitions = Vec::new();
        for (state, input) in (0..self.states).flat_map(|s| self.inputs().map(move |i| (s, i))) {
            let (target, output) = self.step(state, input);
            if (target, output) != (state, Output::NONE) {
                let output = *symbols.entry(output).or_insert_with(|| {
                    labels.intern(outputs.label(output).as_deref().unwrap_or(NO_OUTPUT))
                });
                let target = StateId::new(target);
                transitions.push((StateId::new(state), MealyEdge { input, output, target }));
            }
        }
        let inputs = Arc::new(inputs.labels().take(self.width).collect());
        Mealy::new(inputs, Arc::new(labels), self.states, StateId(0), transitions)
    }
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
