//! CARE's rule for keeping a program: every simulated strategy must yield traces from it
//! without too many runs being cut off as too long.

use super::class::Class;
use super::simulate::{Simulation, Simulator};
use super::state_vector::MAX_ROUNDS;
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::grammar::Structure;

const SIMULATIONS: [Simulation; 6] = [
    Simulation::Biased,
    Simulation::Unbiased,
    Simulation::StateVector { noise: 0.0 },
    Simulation::StateVector { noise: 0.2 },
    Simulation::StateVector { noise: 0.5 },
    Simulation::StateVector { noise: 1.0 },
];

/// Trace number `y`, counted from 0, gets `y` tries more than this.
const FIRST_TRIES: usize = 10;

pub(super) fn admits(
    structure: &Structure,
    class: &Class,
    seed: Seed,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    let (shortest, longest) = structure.length_range();
    if shortest > class.max_length || longest <= class.max_length {
        return Ok(shortest <= class.max_length);
    }
    let mut trace = Vec::new();
    let state_vectors_fit = structure.lengths_within(Some(MAX_ROUNDS)).1 <= class.max_length;
    for (number, simulation) in (0..).zip(SIMULATIONS) {
        if state_vectors_fit && matches!(simulation, Simulation::StateVector { .. }) {
            continue;
        }
        let stream = seed.named("admission").numbered(number).stream();
        let mut simulator = Simulator::new(structure, simulation, class.max_length, seed, stream);
        for yielded in 0..class.admission_traces {
            if !simulator.draw(FIRST_TRIES + yielded, &mut trace, budget)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
