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

/// This bounds the chance of a wrong verdict for each count of short and long runs at which a test
/// may stop early. The six simulations have under 10^6 such counts, so the verdict is wrong for
/// fewer than one candidate in 10^12.
const NEGLIGIBLE_RISK: f64 = 1e-18;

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
    let state_vectors_fit = structure.lengths_within(Some(MAX_ROUNDS)).1 <= class.max_length;
    for (number, simulation) in (0..).zip(SIMULATIONS) {
        if state_vectors_fit && matches!(simulation, Simulation::StateVector { .. }) {
            continue;
        }
        let stream = seed.named("admission").numbered(number).stream();
        let mut simulator = Simulator::new(structure, simulation, class.max_length, seed, stream);
        if !yields(&mut simulator, class.admission_traces, budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a simulation yields so many traces. It stops as soon as the answer is beyond doubt.
fn yields(simulator: &mut Simulator, traces: usize, budget: &Budget) -> Result<bool, Exhausted> {
    let mut trace = Vec::new();
    let mut record = Record::new();
    while record.short_runs < traces {
        let remaining = (traces - record.short_runs) as f64;
        if remaining * record.risk < NEGLIGIBLE_RISK {
            break;
        }
        let mut tries_left = record.tries();
        while !simulator.run_once(&mut trace, budget)? {
            record.add_long_run();
            tries_left -= 1;
            if tries_left == 0 {
                return Ok(false);
            }
        }
        record.add_short_run();
    }
    Ok(true)
}

/// The runs of a simulation so far, and what they say of those to come.
struct Record {
    short_runs: usize,
    long_runs: usize,
    /// Runs are independent, so all orders of short and long ones are equally likely, whatever the
    /// program. This is the share of the orders in which a further trace's tries are all long:
    /// C(short + long, short) / C(short + long + tries, short).
    risk: f64,
}

impl Record {
    fn new() -> Self {
        Self { short_runs: 0, long_runs: 0, risk: 1.0 }
    }

    fn tries(&self) -> usize {
        FIRST_TRIES + self.short_runs
    }

    fn add_long_run(&mut self) {
        self.long_runs += 1;
        let [short, long, tries] = self.counts();
        self.risk *= (short + long) / long * (long + tries) / (short + long + tries);
    }

    fn add_short_run(&mut self) {
        self.short_runs += 1;
        let [short, long, tries] = self.counts();
        let all = short + long + tries;
        self.risk *= (short + long) * (long + tries) / (all * (all - 1.0));
    }

    fn counts(&self) -> [f64; 3] {
        [self.short_runs, self.long_runs, self.tries()].map(|count| count as f64)
    }
}

#[cfg(test)]
mod tests {
    use statrs::function::factorial::ln_binomial;

    use super::*;
    use crate::mining::programs::generate;

    #[test]
    fn the_risk_is_the_ratio_of_binomials() {
        let mut stream = Seed::new(1).stream();
        let mut record = Record::new();
        for _ in 0..200 {
            if stream.chance(0.4) {
                record.add_long_run()
            } else {
                record.add_short_run()
            }
            let [short, long, tries] = record.counts().map(|count| count as u64);
            let wanted =
                ln_binomial(short + long, short) - ln_binomial(short + long + tries, short);
            assert!((record.risk.ln() - wanted).abs() < 1e-9, "{short} short, {long} long");
        }
    }

    #[test]
    fn stopping_early_gives_the_verdict_of_all_the_runs() {
        let budget = Budget::unlimited();
        let class = Class::choose("G:admission_traces=0").unwrap().value;
        let mut verdicts = [0; 2];
        for index in 0..40 {
            let program = generate(&class, Seed::new(1), index, &budget).unwrap();
            for simulation in SIMULATIONS {
                let seed = program.seed;
                let start =
                    || Simulator::new(&program.structure, simulation, 100, seed, seed.stream());
                let (mut plain, mut trace) = (start(), Vec::new());
                let wanted = (0..100)
                    .all(|number| plain.draw(FIRST_TRIES + number, &mut trace, &budget).unwrap());
                assert_eq!(yields(&mut start(), 100, &budget), Ok(wanted));
                verdicts[usize::from(wanted)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
    }
}
