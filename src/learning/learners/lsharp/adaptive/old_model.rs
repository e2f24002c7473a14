//! The old model in the system's terms, and what it says about the states of the basis.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};
use crate::learning::learners::lsharp::basis::Basis;
use crate::learning::{Machine, State, Teacher, Tree};
use crate::models::automata::{Mealy, Symbol};

/// A transition takes 8 bytes in the old model and in each of a few machines made from it.
const BYTES_PER_TRANSITION: usize = 40;

pub(super) struct OldModel {
    /// It is minimal, and has the teacher's inputs and outputs.
    pub machine: Machine,
    /// Whether the old model has each input. The machine ignores the others.
    has_input: Vec<bool>,
}

impl OldModel {
    pub fn new(previous: &Mealy, teacher: &Teacher) -> Result<Self, Exhausted> {
        let (budget, width) = (teacher.budget(), teacher.width());
        let mut inputs = teacher.inputs().translation_to(previous.inputs());
        inputs.truncate(width);
        let mut machine = Machine::new(width, 1);
        let mut reached = vec![previous.initial()];
        let mut numbers = FxHashMap::from_iter([(previous.initial(), 0)]);
        let mut state = 0;
        while let Some(&source) = reached.get(state) {
            budget.spend(width)?;
            budget.hold(BYTES_PER_TRANSITION * width * reached.len())?;
            for (input, theirs) in machine.inputs().zip(&inputs) {
                let Some(edge) = theirs.and_then(|theirs| previous.step(source, theirs)) else {
                    continue;
                };
                let target = *numbers.entry(edge.target).or_insert_with(|| {
                    reached.push(edge.target);
                    machine.add_state()
                });
                let output = teacher.outputs().intern(previous.outputs().label(edge.output));
                machine.set(state, input, target, output);
            }
            state += 1;
        }
        let has_input = inputs.iter().map(Option::is_some).collect();
        Ok(Self { machine: machine.minimised(budget)?, has_input })
    }

    pub fn has_input(&self, input: Symbol) -> bool {
        self.has_input[input.index()]
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_TRANSITION * self.machine.state_count() * self.machine.width()
    }

    /// The basis with a guess for each trusted transition, from the old state that `matches` gives
    /// its source. The old states come after those of the basis. `None` if the tree refutes some
    /// guesses, which are then no longer trusted.
    pub fn complete(
        &self,
        basis: &mut Basis,
        matches: &[State],
        tree: &Tree,
        budget: &Budget,
    ) -> Result<Option<Machine>, Exhausted> {
        let count = basis.nodes.len();
        let mut stand_ins: Vec<State> = (count..count + self.machine.state_count()).collect();
        // An old state that no state follows may have been merged into one of them.
        for index in (0..count * self.machine.width()).filter(|&index| !basis.is_trusted(index)) {
            let (state, input) = basis.transition(index);
            let (old_target, old_output) = self.machine.step(matches[state], input);
            let (target, output) = basis.machine.step(state, input);
            if output == old_output {
                stand_ins[old_target] = target;
            }
        }
        for (state, &old) in matches.iter().enumerate().rev() {
            stand_ins[old] = state;
        }
        let mut draft = basis.machine.clone();
        for old in 0..self.machine.state_count() {
            let state = draft.add_state();
            for input in draft.inputs() {
                let (target, output) = self.machine.step(old, input);
                draft.set(state, input, stand_ins[target], output);
            }
        }
        let mut is_refuted = false;
        let mut steps = draft.state_count() * draft.width();
        for index in 0..count * draft.width() {
            if !basis.is_trusted(index) {
                continue;
            }
            let (state, input) = basis.transition(index);
            let (old_target, old_output) = self.machine.step(matches[state], input);
            let target = if old_target == matches[state] { state } else { stand_ins[old_target] };
            let node = tree.child(basis.nodes[state], input);
            let output = node.map_or(old_output, |node| tree.output(node));
            let is_elsewhere = node
                .zip(basis.nodes.get(target))
                .is_some_and(|(node, &target)| tree.are_apart(node, target, &mut steps));
            if is_elsewhere || !self.has_input(input) {
                basis.doubt(index, None);
                is_refuted = true;
            }
            draft.set(state, input, target, output);
        }
        budget.spend(steps)?;
        Ok((!is_refuted).then_some(draft))
    }
}
