//! Seeded random Mealy machines.

use std::sync::Arc;

use super::{Machine, Outputs};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Mealy, Symbol};

/// A complete minimal machine with exactly so many states and inputs, and at most so many outputs.
///
/// A random tree makes all states reachable; other targets and all outputs are uniform. Machines
/// are drawn until one is minimal. There is at least one state and input, and there are two outputs.
pub fn random_machine(
    [states, inputs, outputs]: [usize; 3],
    seed: Seed,
    budget: &Budget,
) -> Result<Mealy, Exhausted> {
    let states = states.max(1);
    let inputs = inputs.max(1);
    let mut stream = seed.stream();
    budget.hold(states.saturating_mul(inputs).saturating_mul(64))?;
    let labels = Outputs::default();
    let outputs: Vec<_> = (0..outputs.max(2)).map(|n| labels.intern(&format!("o{n}"))).collect();
    loop {
        let mut machine = Machine::new(inputs, states);
        let mut free = Vec::new();
        for state in 0..states {
            if state > 0 {
                let (source, input): (usize, Symbol) = free.swap_remove(stream.below(free.len()));
                machine.set(source, input, state, outputs[stream.below(outputs.len())]);
            }
            free.extend(machine.inputs().map(|input| (state, input)));
        }
        for (source, input) in free {
            machine.set(source, input, stream.below(states), outputs[stream.below(outputs.len())]);
        }
        let machine = machine.minimised(budget)?;
        if machine.state_count() == states {
            let inputs: Arc<Alphabet> = Arc::new((0..inputs).map(|n| format!("i{n}")).collect());
            return Ok(machine.to_mealy(&inputs, &labels));
        }
    }
}
