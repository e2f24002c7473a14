//! A known machine, which plays the system and judges what was learned.

use std::sync::Arc;

use super::{BlackBox, MAX_INPUTS, Machine, Output, Outputs, State, Sul};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::models::automata::{Alphabet, Mealy, StateId, Symbol};

/// States times inputs.
const MAX_CELLS: usize = 20_000_000;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Reference {
    inputs: Arc<Alphabet>,
    outputs: Arc<Alphabet>,
    machine: Arc<Machine>,
}

impl Reference {
    /// Fails if the machine is not deterministic, or too large.
    pub fn new(mealy: &Mealy) -> Result<Self, Diagnostic> {
        let states = mealy.state_count();
        let width = mealy.inputs().len();
        if let Some((state, input)) = mealy.first_choice() {
            return Err(Diagnostic::new(format!(
                "only a deterministic machine can be learned, and state number {} has several \
                 transitions for {}",
                state.0,
                quoted(mealy.inputs().label(input))
            )));
        }
        Self::check_size(states, width)?;
        // The initial state changes places with state 0.
        let renamed = |state: StateId| match state {
            _ if state == mealy.initial() => 0,
            StateId(0) => mealy.initial().index(),
            _ => state.index(),
        };
        let mut machine = Machine::new(width, states);
        for (source, edge) in mealy.transitions() {
            machine.set(renamed(source), edge.input, renamed(edge.target), Output(edge.output.0));
        }
        let inputs = mealy.inputs().clone();
        let outputs = mealy.outputs().clone();
        Ok(Self { inputs, outputs, machine: Arc::new(machine) })
    }

    /// Fails if a machine of so many states and inputs is too large.
    pub fn check_size(states: usize, width: usize) -> Result<(), Diagnostic> {
        if (1..=MAX_INPUTS).contains(&width) && states * width <= MAX_CELLS {
            return Ok(());
        }
        let [states, width, inputs, cells] = [states, width, MAX_INPUTS, MAX_CELLS].map(grouped);
        Err(Diagnostic::new(format!(
            "a machine to learn has 1 to {inputs} inputs and at most {cells} states times \
             inputs, and this has {states} states and {width} inputs"
        )))
    }

    /// The machine with its labels. It starts in state 0.
    pub fn to_mealy(&self) -> Mealy {
        self.machine.to_mealy(&self.inputs, &Outputs::starting_with((*self.outputs).clone()))
    }

    /// Its outputs are numbered as those of [`Reference::black_box`].
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// A black box that runs this many simulations of the machine.
    pub fn black_box(&self, instances: usize) -> BlackBox {
        let simulation = |_| Box::new(Simulation { machine: self.machine.clone(), state: 0 }) as _;
        BlackBox {
            inputs: self.inputs.clone(),
            outputs: Outputs::starting_with((*self.outputs).clone()),
            instances: (0..instances).map(simulation).collect(),
        }
    }
}

struct Simulation {
    machine: Arc<Machine>,
    state: State,
}

impl Sul for Simulation {
    fn reset(&mut self) -> Result<(), String> {
        self.state = 0;
        Ok(())
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        let (target, output) = self.machine.step(self.state, input);
        self.state = target;
        Ok(output)
    }
}
