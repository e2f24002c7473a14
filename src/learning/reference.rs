//! A known machine, which plays the system and judges what was learned.

use std::sync::Arc;

use super::noise::Noisy;
use super::{BlackBox, MAX_INPUTS, Machine, MachineKind, Output, Outputs, State, Sul};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Dfa, Mealy, Moore, StateId, Symbol, as_machine};

/// States times inputs.
const MAX_CELLS: usize = 20_000_000;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Reference {
    inputs: Arc<Alphabet>,
    outputs: Arc<Alphabet>,
    machine: Arc<Machine>,
    kind: MachineKind,
    /// The chance of a wrong output. With any, even 0, a learner is guarded as on a live system.
    noise: Option<f64>,
}

impl Reference {
    /// Fails if the machine is not deterministic, or too large.
    pub fn new(mealy: &Mealy) -> Result<Self, Diagnostic> {
        let states = mealy.state_count();
        let width = mealy.inputs().len();
        if let Some((state, input)) = mealy.first_choice() {
            return Err(Diagnostic::new(format!(
                "expected a deterministic machine, and state number {} has several transitions \
                 for {}; only `minerbench learn` takes a nondeterministic Mealy machine",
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
        let machine = Arc::new(machine);
        Ok(Self { inputs, outputs, machine, kind: MachineKind::Mealy, noise: None })
    }

    pub fn of_moore(moore: &Moore) -> Result<Self, Diagnostic> {
        let first_output = moore.outputs().label(moore.output(moore.initial())).to_owned();
        Ok(Self::new(&moore.to_mealy())?.of_kind(MachineKind::Moore { first_output }))
    }

    /// A machine that refuses an input as soon as no trace goes on with it.
    pub fn of_prefixes(dfa: &Dfa) -> Result<Self, Diagnostic> {
        Self::check_size(dfa.state_count() + 1, dfa.alphabet().len() + 1)?;
        Self::new(&as_machine(dfa))
    }

    /// A machine that tells only whether a whole word is accepted, when its last input asks that.
    pub fn of_membership(dfa: &Dfa) -> Result<Self, Diagnostic> {
        let mut reference = Self::of_prefixes(dfa)?.of_kind(MachineKind::Dfa);
        let machine = Arc::make_mut(&mut reference.machine);
        // This is `ok`, by which a learned machine is read as an automaton again.
        let silence = Output(0);
        for state in 0..machine.state_count() {
            for input in machine.inputs().take(dfa.alphabet().len()) {
                machine.set(state, input, machine.step(state, input).0, silence);
            }
        }
        Ok(reference)
    }

    #[must_use]
    pub fn of_kind(self, kind: MachineKind) -> Self {
        Self { kind, ..self }
    }

    /// The same machine with its inputs in another order.
    pub fn reordered(&self, inputs: Arc<Alphabet>) -> Result<Self, Diagnostic> {
        let mealy = self.to_mealy().over(inputs, self.outputs.clone());
        Ok(Self { kind: self.kind.clone(), noise: self.noise, ..Self::new(&mealy)? })
    }

    /// The same machine as a system that gives another of its outputs by this chance in each step.
    #[must_use]
    pub fn flaky(self, noise: f64) -> Self {
        Self { noise: Some(noise), ..self }
    }

    pub fn kind(&self) -> &MachineKind {
        &self.kind
    }

    pub fn inputs(&self) -> &Arc<Alphabet> {
        &self.inputs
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

    /// One simulation with its noise, if the machine is [flaky](Reference::flaky).
    pub(super) fn flaky_black_box(&self, seed: Seed) -> Option<BlackBox> {
        let noise = self.noise?;
        let mut system = self.black_box(1);
        let spoil = |sul| Box::new(Noisy::new(sul, noise, self.outputs.len(), seed)) as _;
        system.instances = system.instances.into_iter().map(spoil).collect();
        Some(system)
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
