//! What the guard against wrong answers costs, and how often it leads to the right model.

use std::path::Path;

use crate::runs::{Result, Runs, SEEDS, models_in, name, reference};

const NOISE: f64 = 0.001;
const FEWEST_CORRECT: usize = 48;
/// These are times the symbols without a guard.
const HIGHEST_WHEN_RELIABLE: f64 = 1.1;
const HIGHEST_WHEN_NOISY: f64 = 3.0;

pub fn guard(corpus: &Path) -> Result<bool> {
    let mut is_met = true;
    for folder in ["mealy/tls", "mealy/mqtt"] {
        for path in models_in(&corpus.join(folder))? {
            let machine = reference(&path)?;
            let usual = Runs::of_default(&machine, None, SEEDS)?.symbols();
            let guarded = Runs::of_default(&machine.clone().flaky(0.0), None, SEEDS)?;
            let noisy = Runs::of_default(&machine.flaky(NOISE), None, SEEDS)?;
            let [when_reliable, when_noisy] = [&guarded, &noisy].map(|it| it.symbols() / usual);
            println!(
                "{}: reliable, {} right at {when_reliable:.3} times the symbols; noisy, {} right at \
                 {when_noisy:.3}",
                name(&path),
                guarded.correct(),
                noisy.correct()
            );
            is_met &= when_reliable <= HIGHEST_WHEN_RELIABLE && when_noisy <= HIGHEST_WHEN_NOISY;
            is_met &= noisy.correct() >= FEWEST_CORRECT;
        }
    }
    Ok(is_met)
}
