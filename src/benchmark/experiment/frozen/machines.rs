//! The machine that a learner meets in one run, as a challenge stores it.

use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::benchmark::experiment::row::no_input;
use crate::benchmark::experiment::{Failure, Plan, Subject};
use crate::learning::Reference;
use crate::models::automata::{Mealy, as_machine};

impl Plan {
    /// A machine of a class, or a user's own. A program or an automaton becomes a black box.
    pub fn machine_to_freeze(
        &self,
        class: usize,
        seed: Seed,
        index: u32,
        budget: &Budget,
    ) -> Result<Mealy, Failure> {
        let subject = &self.classes()[class].value;
        let machine = match subject {
            Subject::Machines(machines) => {
                machines.machine(subject.seed(seed, index), budget).map_err(no_input)?
            }
            Subject::Supplied(supplied) if subject.is_machine() => {
                supplied.machine().ok_or_else(|| no_input("it has not been loaded"))?
            }
            _ => {
                let dfa = self.system(class, seed, index, budget)?.reference;
                Reference::check_size(dfa.state_count() + 1, dfa.alphabet().len() + 1)
                    .map_err(no_input)?;
                as_machine(&dfa)
            }
        };
        Reference::check_size(machine.state_count(), machine.inputs().len()).map_err(no_input)?;
        Ok(machine)
    }
}
